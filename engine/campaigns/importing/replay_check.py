"""Replay an imported log, undone commits too, as each seat will come to see it."""

from collections.abc import AsyncIterable, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple, Protocol

from engine.campaigns.importing.errors import blaming
from engine.events import GM_VIEW, OUTSIDER, Viewer
from engine.fields import OF_THE_LOG, named_by, naming_fields
from engine.history import History
from engine.history.commit import Commit
from engine.history.commits import PAGE, Commits
from engine.history.pauses import Pauses
from engine.history.searchable import text_of
from engine.history.states import States
from engine.registry.rulesets import BEGINNING
from engine.state import State
from engine.table.record import HeadMoved

FULLY_CHECKED = 2_000
"""Drawing views is slow, so beyond this many commits it is done once a page."""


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
    replay = _Replay(history.commits, last, checker, pauses := Pauses())
    async for batch in batches or history.commits.pages(0, last):
        with blaming(batch[0].position):
            await replay.add_seats(insiders)
        try:
            if batches:
                await history.search_filters.take_in(batch, pauses)
            else:
                _describe(batch)
            await replay.play(batch)
        except Exception:
            for commit in batch:  # Find the first commit that fails.
                with blaming(commit.position):
                    await replay.play([commit])
                    _describe([commit])
            with blaming(batch[0].position):  # None fails alone.
                raise


def _describe(commits: Iterable[Commit]) -> None:
    text_of(*(entry.event for commit in commits for entry in commit.entries))


class _Fold(NamedTuple):
    """One viewer's progress."""

    state: State
    drawn: State
    """The last state whose views were drawn."""
    kept: Mapping[int, State]
    """The states at which it stopped in this page and the one before, by position."""


class _Replay:
    def __init__(self, commits: Commits, last: int, checker: ViewChecker, pauses: Pauses) -> None:
        self._commits, self._states = commits, States(commits)
        self._last, self._checker, self._pauses = last, checker, pauses
        self._folds = dict.fromkeys((GM_VIEW, OUTSIDER), _Fold(BEGINNING, BEGINNING, {}))

    async def add_seats(self, seats: Iterable[str]) -> None:
        for seat in seats:
            if seat not in self._folds:
                for viewer in (GM_VIEW, OUTSIDER):  # The seat's fold starts from these.
                    self._states.remember(self._folds[viewer].state, viewer)
                state = await self._states.at(self._folds[GM_VIEW].state.position, seat)
                self._folds[seat] = _Fold(state, BEGINNING, {})

    async def play(self, batch: Sequence[Commit]) -> None:
        """If a check fails, no fold moves on, and the batch can be played again in parts."""
        shown = [commit.position for commit in batch if self._is_shown(commit.position)]
        named = _first_named(batch)
        runs = _runs(batch, (*shown, *named.values(), *(each - 1 for each in named.values())))
        folds = {viewer: await self._fold(viewer, runs, shown) for viewer in self._folds}
        states = folds[GM_VIEW].kept
        for (path, id), position in named.items():
            self._checker.require_known(path, id, states[position - 1], states[position])
            await self._pauses.take()
        if batch[-1].position % PAGE == 0:
            for viewer, fold in folds.items():
                self._states.remember(fold.state, viewer)
        self._folds = folds

    async def _fold(
        self, viewer: Viewer, runs: Iterable[Sequence[Commit]], shown: Iterable[int]
    ) -> _Fold:
        state, drawn, kept = self._folds[viewer]
        oldest = state.position - state.position % PAGE - PAGE
        kept = {at: each for at, each in kept.items() if at >= oldest} | {state.position: state}
        for run in runs:
            moved = _head_move_in(run[0])
            back = await self._from_kept(moved.after, viewer, kept) if moved else None
            state = await self._states.advance(state, run, viewer, earlier=back)
            kept[state.position] = state
            await self._pauses.take()
        for position in shown:
            self._checker.draw(drawn, kept[position])
            drawn = kept[position]
            await self._pauses.take()
        return _Fold(state, drawn, kept)

    async def _from_kept(
        self, position: int, viewer: Viewer, kept: Mapping[int, State]
    ) -> State | None:
        """A recent state, for an undo. A seat's nearest snapshot can be much further back."""
        if (nearest := max((at for at in kept if at <= position), default=None)) is None:
            return None
        state = kept[nearest]
        async for commits in self._commits.pages(nearest, position):
            state = await self._states.advance(state, commits, viewer)
        return state

    def _is_shown(self, position: int) -> bool:
        return position <= FULLY_CHECKED or (self._last - position) % PAGE == 0


def _first_named(batch: Sequence[Commit]) -> dict[tuple[str, str], int]:
    """Where a batch first names each item, by its view and its id."""
    return {
        item: commit.position
        for commit in reversed(batch)
        for entry in commit.entries
        if naming_fields(type(entry.event))
        for item in named_by(entry.event)
        if item[0] not in OF_THE_LOG
    }


def _runs(batch: Sequence[Commit], stops: Iterable[int]) -> list[Sequence[Commit]]:
    """Split a batch after each stop, around each head move, and where the head moves to.

    Each run is folded at once, and a head move inside it would leave the undone play unchecked.
    """
    stops = set(stops)
    for commit in batch:
        if moved := _head_move_in(commit):
            stops |= {commit.position - 1, commit.position, moved.after}
    start = batch[0].position - 1
    ends = sorted(stop - start for stop in stops if 0 < stop - start < len(batch))
    return [batch[after:upto] for after, upto in pairwise((0, *ends, len(batch)))]


def _head_move_in(commit: Commit) -> HeadMoved | None:
    event = commit.entries[-1].event
    return event if type(event) is HeadMoved else None
