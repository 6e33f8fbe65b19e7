"""Which game commits stand. Undo moves a head, as in git, and leaves a cut behind."""

from bisect import bisect_right
from collections.abc import Iterator
from operator import attrgetter, itemgetter

from msgspec import Struct
from msgspec.structs import replace


class Cut(Struct, frozen=True, array_like=True, gc=False):
    """The commit at `position` moved the head back from `before` to `after`."""

    position: int
    before: int
    after: int
    is_restore: bool = False
    """A restore also lifts other cuts, so removing its own would not reverse it."""


class Timeline(Struct, frozen=True):
    head: int = 0
    """The latest game commit that stands."""
    cuts: tuple[Cut, ...] = ()
    """The head moves that have not been redone or restored, oldest first."""
    retcons: tuple[tuple[int, int], ...] = ()
    """The first and last position of each retcon, whether or not it stands."""

    def cut_of(self, position: int) -> Cut | None:
        """The cut that took back the game commit at this position, if one has."""
        if not self.cuts or self.cuts[-1].position <= position:
            return None
        first_later = bisect_right(self.cuts, position, key=attrgetter("position"))
        for cut in self.cuts[first_later:]:
            if cut.after < position <= cut.before:
                return cut
        return None

    @property
    def redoable(self) -> Cut | None:
        """The latest cut, until new play follows it."""
        last = self.cuts[-1] if self.cuts else None
        return last if last and last.after == self.head and not last.is_restore else None

    def standing(self, after: int, upto: int) -> Iterator[tuple[int, int]]:
        """The stretches of a range that no cut covers, each as `(after, upto)`."""
        upto = min(upto, self.head)
        for cut in sorted(self.cuts, key=attrgetter("after")):
            if after < min(cut.after, upto):
                yield after, min(cut.after, upto)
            after = max(after, cut.before)
        if after < upto:
            yield after, upto

    def not_in(self, other: "Timeline") -> Iterator[tuple[int, int]]:
        """The stretches that stand on this timeline and not on another."""
        gone = tuple(Cut(0, upto, after) for after, upto in other.standing(0, other.head))
        return replace(self, cuts=self.cuts + gone).standing(0, self.head)

    def end_of_retcon(self, position: int) -> int | None:
        """If a position lies in a retcon, the last position of that retcon."""
        index = bisect_right(self.retcons, position, key=itemgetter(0))
        return (
            self.retcons[index - 1][1] if index and position <= self.retcons[index - 1][1] else None
        )

    def after_commit(self, position: int, *, plays: bool, in_retcon: bool) -> "Timeline":
        retcons = self.retcons
        if in_retcon and retcons and retcons[-1][1] == position - 1:
            retcons = (*retcons[:-1], (retcons[-1][0], position))
        return Timeline(position if plays else self.head, self.cuts, retcons)

    def restoring(self, then: "Timeline", to: int, position: int) -> tuple[Cut, ...]:
        """The cuts once the commit at `position` has restored `then`, the timeline at `to`.

        Later cuts stay, as far as they lie after `to`, so that each still says who undid what.
        """
        later = (cut for cut in self.cuts if cut.before > to)
        clipped = (replace(cut, after=max(cut.after, to)) for cut in later)
        return (*then.cuts, *clipped, Cut(position, position - 1, to, is_restore=True))
