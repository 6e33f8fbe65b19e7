"""Which game commits stand. Undo moves a head, as in git, and leaves a cut behind."""

from bisect import bisect_right
from operator import attrgetter

from msgspec import Struct


class Cut(Struct, frozen=True, array_like=True, gc=False):
    """The commit at `position` moved the head back from `before` to `after`."""

    position: int
    before: int
    after: int


class Timeline(Struct, frozen=True):
    head: int = 0
    """The latest game commit that stands."""
    cuts: tuple[Cut, ...] = ()
    """The head moves that have not been redone, oldest first."""

    def cut_of(self, position: int) -> Cut | None:
        """The cut that took back the game commit at this position, if one has."""
        first_later = bisect_right(self.cuts, position, key=attrgetter("position"))
        for cut in self.cuts[first_later:]:
            if cut.after < position <= cut.before:
                return cut
        return None

    @property
    def redoable(self) -> Cut | None:
        """The latest cut, until new play follows it."""
        return self.cuts[-1] if self.cuts and self.cuts[-1].after == self.head else None
