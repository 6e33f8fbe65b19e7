"""One viewer's views at one position, encoded. What has not changed is not drawn again."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from msgspec import Raw, json

from engine.events import GM_VIEW
from engine.history.commit import Commit
from engine.state import State
from engine.views import Collection, Journal, Single, ViewContext
from projections.fair_queue import over_state
from projections.paths import path_of
from projections.reading import Reading
from projections.views.attachments import attachments
from projections.views.journals import entries_after, latest_entries, shown
from projections.views.lookup import VIEWS, view_context
from projections.views.table import campaign_doc

Encoded = dict[str, Raw | dict[str, Raw]]
"""Views by path. Each document is JSON already, so that comparing two is comparing bytes."""


class Drawing(NamedTuple):
    """The views that all of one viewer's seats share, and what they were drawn from."""

    seen: State
    whole: State
    views: Encoded
    items: dict[str, Any]
    """For each list, by path, the items or entries that its documents show."""

    def for_seat(self, reading: Reading) -> Encoded:
        return {"campaign": _encoded(campaign_doc(replace(reading, state=self.seen))), **self.views}


async def drawing_of(reading: Reading) -> Drawing:
    return await draw(reading, await reading.history.states.at(reading.position, GM_VIEW))


async def draw(
    reading: Reading,
    whole: State,
    earlier: Drawing | None = None,
    since: Sequence[Commit] | None = None,
) -> Drawing:
    """`whole` is the GMs' state. `since` is every commit after `earlier`, if they are at hand."""
    # Unlike other views of the past, a drawing must not change when a roll is later disclosed.
    reading, seen = replace(reading, disclosed=whole.table.disclosed), reading.state
    attached = attachments(whole.table, seen, reading.seat.viewer)
    views: Encoded = {"attachments": {id: _encoded(doc) for id, doc in attached.items()}}
    items: dict[str, Any] = {}
    for owner in ("table", *seen.table.rulesets):
        ctx = view_context(owner, seen)
        old_ctx = view_context(owner, earlier.seen) if earlier else ctx
        for view in VIEWS[owner]:
            path = path_of(owner, view)
            old = _drawn_at(path, earlier)
            if isinstance(view, Single):
                views[path] = _encoded(view.show(ctx))
            elif isinstance(view, Collection):
                items[path] = view.items(ctx)
                views[path] = await over_state(
                    reading, partial(_collection, view, items[path], ctx, old, old_ctx)
                )
            elif isinstance(view, Journal):
                if earlier and since is not None and _only_adds(earlier.whole, whole):
                    items[path] = entries_after(view, earlier.items[path], since, reading)
                else:
                    items[path] = await latest_entries(view, reading)
                views[path] = _docs(items[path], partial(shown, view), old, lambda _: True)
    return Drawing(seen, whole, views, items)


class _Drawn(NamedTuple):
    """One list of an earlier drawing."""

    items: Mapping[str, Any]
    docs: Any


def _drawn_at(path: str, earlier: Drawing | None) -> _Drawn:
    if earlier and path in earlier.items:
        return _Drawn(earlier.items[path], earlier.views[path])
    return _Drawn({}, {})


def _only_adds(before: State, after: State) -> bool:
    """Whether the commits between two states leave all earlier ones as they read."""
    old, new = before.table, after.table
    return (
        old.timeline.cuts == new.timeline.cuts
        and old.disclosed == new.disclosed
        and old.rulesets == new.rulesets
    )


def _collection(
    view: Collection[Any, Any],
    items: Mapping[str, Any],
    ctx: ViewContext[Any, Any],
    old: _Drawn,
    old_ctx: ViewContext[Any, Any],
) -> dict[str, Raw]:
    shows_alike = partial(view.shows_alike, old=old_ctx, new=ctx)
    return _docs(items, lambda item: view.show(item, ctx), old, shows_alike)


def _docs(
    items: Mapping[str, Any],
    show: Callable[[Any], Any],
    old: _Drawn,
    shows_alike: Callable[[Any], bool],
) -> dict[str, Raw]:
    return {
        id: old.docs[id]
        if old.items.get(id) is item and shows_alike(item)
        else _encoded(show(item))
        for id, item in items.items()
    }


def _encoded(doc: Any) -> Raw:
    return Raw(json.encode(doc))
