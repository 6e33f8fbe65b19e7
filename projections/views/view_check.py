"""Checks an imported log against the views, which alone know the items that a state holds."""

from collections.abc import Iterable
from typing import Any

from msgspec import json
from msgspec.structs import replace

from engine.archive import Archive
from engine.log.format import Broken
from engine.state import State
from engine.views import Collection, Single, ViewContext
from projections.paths import path_of
from projections.views.lookup import VIEWS, view_context

_NAMED_BY_EVENTS = {
    path_of(owner, view): (owner, view)
    for owner, views in VIEWS.items()
    for view in views
    if isinstance(view, Collection) and view.has_history
}


class ViewCheck:
    def __init__(self) -> None:
        self._met: set[tuple[str, str]] = set()

    def draw(self, before: State, after: State) -> None:
        """`before` has been drawn."""
        was, now = before.table, after.table
        # Most commits only roll, and no view shows the next dice or the timeline.
        is_same_table = replace(now, draws=was.draws, timeline=was.timeline) == was
        is_same_stage = is_same_table and before.game.stage is after.game.stage
        for owner in ("table", *now.rulesets):
            if is_same_stage and before.game.rules.get(owner) is after.game.rules.get(owner):
                continue
            old = view_context(owner, before) if owner in ("table", *was.rulesets) else None
            new = view_context(owner, after)
            for view in VIEWS[owner]:
                if isinstance(view, Single):
                    json.encode(view.show(new))
                elif isinstance(view, Collection):
                    for item in _changed(view, old, new):
                        json.encode(view.show(item, new))

    def require_known(self, path: str, id: str, *states: State) -> None:
        if path in _NAMED_BY_EVENTS and (path, id) not in self._met:
            owner, view = _NAMED_BY_EVENTS[path]
            if not any(id in view.items(view_context(owner, state)) for state in states):
                raise Broken(f"it names the {view.noun} '{id}', which does not exist")
            self._met.add((path, id))


def _changed(
    view: Collection[Any, Any], old: ViewContext[Any, Any] | None, new: ViewContext[Any, Any]
) -> Iterable[Any]:
    """The items whose documents may differ from those that were drawn in `old`."""
    items = view.items(new)
    if old is None:
        return items.values()
    drawn = view.items(old)
    if view.self_contained and items is drawn:
        return ()
    if view.self_contained and isinstance(items, Archive) and isinstance(drawn, Archive):
        return items.unshared(drawn).values()
    return [
        item
        for id, item in items.items()
        if drawn.get(id) is not item or not view.shows_alike(item, old, new)
    ]
