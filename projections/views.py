"""The three kinds of view that the table or a ruleset can declare. Routes are made from these."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from msgspec import convert

from engine.commit import Commit
from engine.dice.ids import position_of
from engine.events import Event
from engine.history.index import subject, subjects_of
from engine.options import OPTIONS
from engine.refusals import NOT_FOUND, find
from engine.state import State
from engine.table.state import Stage, Table
from projections.pages import Page, by_roll, page_of
from projections.reading import Reading

S = TypeVar("S")
Options = TypeVar("Options")
Item = TypeVar("Item")
Doc = TypeVar("Doc")


@dataclass(frozen=True, slots=True)
class Sight(Generic[S, Options]):
    """What one viewer knows of one ruleset, and of the table it is played at."""

    state: S
    options: Options
    stage: Stage
    table: Table


def sight_of(owner: str, state: State) -> Sight[Any, Any]:
    stage, table = state.game.stage, state.table
    options = convert(stage.options.get(owner, {}), OPTIONS[owner])
    return Sight(table if owner == "table" else state.game.rules[owner], options, stage, table)


@dataclass(frozen=True, kw_only=True)
class View(Generic[Doc]):
    name: str
    """Its path. The docstring of `doc` describes it."""
    doc: type[Doc]


@dataclass(frozen=True, kw_only=True)
class Single(View[Doc]):
    """One document, from the state."""

    show: Callable[[Sight[Any, Any]], Doc]


@dataclass(frozen=True, kw_only=True)
class Collection(View[Doc], Generic[Item, Doc]):
    """A document for each of some items in the state."""

    noun: str
    items: Callable[[Sight[Any, Any]], Mapping[str, Item]]
    show: Callable[[Item, Sight[Any, Any]], Doc]
    self_contained: bool = False
    """Whether a document depends on its item alone, so that a diff can pass over the unchanged."""
    has_history: bool = True
    """Whether events name its items, by a field marked with `names`."""
    present: Callable[[Sight[Any, Any]], Mapping[str, Item]] | None = None
    """The items that can be read singly, if deleted ones stay in the list."""
    caption: Callable[[Item, Sight[Any, Any]], str] | None = None
    """What a recap calls an item, if not its `name`."""
    in_recap: bool = True
    """False if it only rearranges what other views show."""

    def one(self, sight: Sight[Any, Any], id: str) -> Doc:
        return self.show(find((self.present or self.items)(sight), id, self.noun), sight)

    def page(self, sight: Sight[Any, Any], after: str | None, limit: int) -> Page[Doc, str]:
        items = self.items(sight)
        ids = list(items)
        if after is not None:
            find(items, after, self.noun, field="after")
            ids = ids[ids.index(after) + 1 :]
        docs = [self.show(items[id], sight) for id in ids[:limit]]
        return Page(docs, ids[limit - 1] if len(ids) > limit else None)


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

    async def one(self, reading: Reading, id: str) -> Doc:
        start = position_of(id)
        events = (await _about([id], reading, start)).get(subject("rolls", id), []) if start else []
        for event in events:
            if isinstance(event, self.opened_by):
                return self._shown(event, events)
        raise NOT_FOUND.because(f"There is no {self.noun} '{id}'.")

    async def page(
        self, reading: Reading, after: str | None, limit: int, *, newest_first: bool = False
    ) -> Page[Doc, str]:
        def choose(commit: Commit) -> list[Event[Any]]:
            return [e for e in _standing(commit, reading) if isinstance(e, self.opened_by)]

        found = by_roll(reading, self.opened_by.TYPE, choose, self.roll, after, newest_first)
        openings = await page_of((event async for _, event in found), limit, self.roll)
        ids = [self.roll(event) for event in openings.items]
        about = await _about(ids, reading, min((position_of(id) or 1 for id in ids), default=1))
        docs = [self._shown(e, about[subject("rolls", self.roll(e))]) for e in openings.items]
        return Page(docs, openings.next)

    def _shown(self, opening: Event[Any], events: list[Event[Any]]) -> Doc:
        return self.show(opening, events[events.index(opening) + 1 :])


def _standing(commit: Commit, reading: Reading) -> list[Event[Any]]:
    return [] if reading.cut_of(commit) else [entry.event for entry in reading.visible(commit)]


async def _about(rolls: Sequence[str], reading: Reading, start: int) -> dict[str, list[Event[Any]]]:
    subjects = {subject("rolls", id) for id in rolls}
    about = defaultdict(list)
    if subjects:
        async for commit in reading.mentioning(subjects, after=start - 1):
            for event in _standing(commit, reading):
                for each in subjects.intersection(subjects_of(event)):
                    about[each].append(event)
    return about
