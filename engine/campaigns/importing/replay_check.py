"""Replay an imported log, undone commits too, as each seat will come to see it."""

from collections.abc import AsyncIterable, Awaitable, Callable, Iterable
from typing import Protocol

from engine.campaigns.importing.errors import blaming
from engine.events import GM_VIEW, OUTSIDER, Viewer
from engine.fields import named_by, naming_fields
from engine.history import History
from engine.history.commit import Commit
from engine.history.commits import PAGE
from engine.history.pauses import Pauses
from engine.history.searchable import text_of
from engine.history.states import States
from engine.registry.rulesets import BEGINNING
from engine.state import State
from engine.table.record import HeadMoved

FULLY_CHECKED = 2_000
"""Drawing views is slow, so beyond this many commits it is done once a page."""

_Check = Callable[[Commit], Awaitable[None]]


class ViewChecker(Protocol):
    """Checks one log against the views. Each method raises at a fault."""

    def draw(self, before: State, after: State) -> None:
        """Draw whatever differs between two states."""

    def require_known(self, path: str, id: str, *states: State) -> None:
        """Require that a view holds an item in one of these states, or held it before."""


async def check_replay(
    history: History,
    last: int,
    insiders: Iterable[str],
    checker: ViewChecker,
    batches: AsyncIterable[list[Commit]] | None = None,
) -> None:
    """Given `batches` as they are stored, each within a page, `insiders` may grow as those come.

    Their search filters are built on the way, which shows that every event has a summary.
    """
    states, pauses = States(history.commits), Pauses()
    folds = {each: _Fold(states, each, BEGINNING, checker) for each in (GM_VIEW, OUTSIDER)}
    async for batch in batches or history.commits.pages(0, last):
        with blaming(first := batch[0].position):
            for seat in insiders:
                if seat not in folds:
                    for viewer in (GM_VIEW, OUTSIDER):  # The seat's fold starts from these.
                        states.remember(folds[viewer].state, viewer)
                    folds[seat] = _Fold(states, seat, await states.at(first - 1, seat), checker)
        shown = [each for each in batch if _is_shown(each.position, last)]
        checks: list[tuple[_Check, list[Commit]]] = []
        for fold in folds.values():
            checks += (fold.play, batch), (fold.show, shown)
        checks.append((folds[GM_VIEW].find_items, batch))
        with_summaries = [*checks, (_describe, batch)]
        if batches:
            try:
                await history.search_filters.take_in(batch, pauses)
            except Exception:  # The filters cannot say which commit failed, so find it.
                await _check_in_turn(with_summaries, pauses)
                raise
        await _check_in_turn(checks if batches else with_summaries, pauses)
        for fold in folds.values():
            fold.forget_before(batch[-1].position - PAGE)


def _is_shown(position: int, last: int) -> bool:
    return position <= FULLY_CHECKED or (last - position) % PAGE == 0


async def _describe(commit: Commit) -> None:
    text_of(*(entry.event for entry in commit.entries))


async def _check_in_turn(checks: Iterable[tuple[_Check, list[Commit]]], pauses: Pauses) -> None:
    """Each check takes its commits up to the first fault so far, so the earliest is blamed."""
    fault: tuple[int, Exception] | None = None
    for check, commits in checks:
        for commit in commits:
            if fault and commit.position >= fault[0]:
                break
            try:
                await check(commit)
            except Exception as error:
                fault = commit.position, error
            await pauses.take()
    if fault:
        with blaming(fault[0]):
            raise fault[1]


class _Fold:
    def __init__(self, states: States, viewer: Viewer, state: State, checker: ViewChecker) -> None:
        self.state, self._shown = state, BEGINNING
        self._states, self._viewer, self._checker = states, viewer, checker
        self._recent = {state.position: state}

    async def play(self, commit: Commit) -> None:
        # Spare the fold a trip to the store for the state that an undo goes back to.
        moved = commit.entries[-1].event
        back = self._recent.get(moved.after) if isinstance(moved, HeadMoved) else None
        self.state = await self._states.advance(self.state, [commit], self._viewer, earlier=back)
        if commit.position % PAGE == 0:
            self._states.remember(self.state, self._viewer)
        self._recent[commit.position] = self.state

    async def show(self, commit: Commit) -> None:
        self._checker.draw(self._shown, state := self._recent[commit.position])
        self._shown = state

    async def find_items(self, commit: Commit) -> None:
        before, after = self._recent[commit.position - 1], self._recent[commit.position]
        for entry in commit.entries:
            if naming_fields(type(entry.event)):
                for path, id in named_by(entry.event):
                    self._checker.require_known(path, id, before, after)

    def forget_before(self, position: int) -> None:
        self._recent = {at: state for at, state in self._recent.items() if at >= position}
