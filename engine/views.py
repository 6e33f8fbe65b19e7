"""The three kinds of view that the table or a ruleset can declare. Routes are made from these."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from msgspec import Struct

from engine.events import Event
from engine.refusals import Grounds
from engine.state import Stage, Table

S = TypeVar("S")
Options = TypeVar("Options")
Item = TypeVar("Item")
Doc = TypeVar("Doc")

NO_TEMPLATE = Grounds("blocked", "no_template", "No command would make this again")

FROM_TEMPLATE = "Made from a template"
"""The `reason` in a template, where its command takes one."""


@dataclass(frozen=True, slots=True)
class ViewContext(Generic[S, Options]):
    """What one viewer knows of one ruleset, and of the table it is played at."""

    state: S
    options: Options
    stage: Stage
    table: Table


@dataclass(frozen=True, kw_only=True)
class View(Generic[Doc]):
    name: str
    """Its path. The docstring of `doc` describes it."""
    doc: type[Doc]


@dataclass(frozen=True, kw_only=True)
class Single(View[Doc]):
    """One document, from the state."""

    show: Callable[[ViewContext[Any, Any]], Doc]


@dataclass(frozen=True, kw_only=True)
class Collection(View[Doc], Generic[Item, Doc]):
    """A document for each of some items in the state."""

    noun: str
    items: Callable[[ViewContext[Any, Any]], Mapping[str, Item]]
    show: Callable[[Item, ViewContext[Any, Any]], Doc]
    self_contained: bool = False
    """Whether a document depends on its item alone, so that a diff can pass over the unchanged."""
    has_history: bool = True
    """Whether events name its items, by a field marked with `names`."""
    present: Callable[[ViewContext[Any, Any]], Mapping[str, Item]] | None = None
    """The items that can be read singly, if deleted ones stay in the list."""
    caption: Callable[[Item, ViewContext[Any, Any]], str] | None = None
    """What a recap calls an item, if not its `name`."""
    in_recap: bool = True
    """False if it only rearranges what other views show."""
    template: Callable[[Item, ViewContext[Any, Any]], Struct] | None = None
    """The body of one of the ruleset's commands that would make an item again, as it stands.

    Leave out the item's id and seat. Raise `NO_TEMPLATE` for an item that cannot be made.
    """
    retired: Callable[[Item, ViewContext[Any, Any]], bool] | None = None
    """Whether the list leaves an item out, unless it is asked to `include_retired`."""
    finished: Callable[[Item], bool] | None = None
    """Whether one item's document is self-contained, though others' are not, as an ended run's."""
    depends_on: Callable[[Item, ViewContext[Any, Any]], object] | None = None
    """All that an item's document takes from the context, if that is quick to compare."""

    def stands_alone(self, item: Item) -> bool:
        return self.self_contained or bool(self.finished and self.finished(item))

    def shows_alike(
        self, item: Item, old: ViewContext[Any, Any], new: ViewContext[Any, Any]
    ) -> bool:
        """Whether an item is sure to have the same document in two contexts."""
        if self.depends_on:
            return self.depends_on(item, old) == self.depends_on(item, new)
        return self.stands_alone(item)


@dataclass(frozen=True, kw_only=True)
class Journal(View[Doc]):
    """A document for each roll of some kind, from the log, since state holds no histories.

    An entry begins with an `opened_by` event, and is shown from every standing event that names
    the same roll in a `RollId` field. Its id is the roll's.
    """

    noun: str
    opened_by: type[Event[Any]]
    roll: Callable[[Any], str]
    """The id of the roll, from the opening event."""
    show: Callable[[Any, Sequence[Event[Any]]], Doc]
    """From the opening event, and those that follow it."""


class Gauge(Struct, frozen=True):
    """A number, and the most that it can be."""

    current: int
    max: int
