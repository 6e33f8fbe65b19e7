"""Dice notation: sums and differences of integers and NdM, with `d%`, `!`, `kh` and `kl`."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from engine.dice.events import Die
from engine.refusals import Grounds, Refusal

MOST_DICE = 1_000
MOST_SIDES = 1_000
LARGEST_NUMBER = 1_000_000

BAD_NOTATION = Grounds("illegal", "bad_notation", "The dice notation is not valid")

_TERM = re.compile(
    r"""\s*(?P<signs>(?:[-+]\s*){0,2})
    (?: (?P<count>\d*) d (?P<sides>\d+|%) (?P<bang>!?)
        (?: k(?P<keep>[hl]) (?P<kept>\d*) )? (?P<late_bang>!?)
      | (?P<number>\d+) )\s*""",
    re.VERBOSE | re.ASCII,
)
_TYPOGRAPHY = str.maketrans({"−": "-", "–": "-", "\u00a0": " "})


class Pool(Struct, frozen=True):
    """Some dice of one kind. For keeping, a die and its explosions count as one."""

    count: int
    sides: int
    sign: Literal[1, -1] = 1
    explodes: bool = False
    keep: Literal["highest", "lowest"] | None = None
    kept: int = 0

    def throw(self, next_face: Callable[[int], int]) -> list[Die]:
        if not (self.explodes or self.keep):
            return [Die(self.sides, next_face(self.sides), self.sign) for _ in range(self.count)]
        chains = [self._chain(next_face) for _ in range(self.count)]
        dropped: set[int] = set()
        if self.keep:
            highest = self.keep == "highest"
            ranked = sorted(range(self.count), key=lambda n: sum(chains[n]), reverse=highest)
            dropped = set(ranked[self.kept :])
        return [
            Die(self.sides, face, 0 if n in dropped else self.sign)
            for n, chain in enumerate(chains)
            for face in chain
        ]

    def _chain(self, next_face: Callable[[int], int]) -> list[int]:
        faces = [next_face(self.sides)]
        while self.explodes and faces[-1] == self.sides:
            faces.append(next_face(self.sides))
        return faces

    def __str__(self) -> str:
        keep = f"k{self.keep[0]}{self.kept}" if self.keep else ""
        return (
            f"{'+' if self.sign > 0 else '-'}{self.count}d{self.sides}{'!' * self.explodes}{keep}"
        )


class Notation(Struct, frozen=True):
    pools: tuple[Pool, ...]
    numbers: tuple[int, ...]
    dice: str
    """The pools alone, in their standard spelling."""

    def throw(self, next_face: Callable[[int], int]) -> tuple[Die, ...]:
        return tuple(die for pool in self.pools for die in pool.throw(next_face))

    @property
    def handful(self) -> list[tuple[int, int, bool]]:
        """What is physically thrown, whichever dice are then kept or subtracted."""
        return [(pool.count, pool.sides, pool.explodes) for pool in self.pools]


@lru_cache(maxsize=512)
def parse(notation: str) -> Notation:
    text = notation.lower().translate(_TYPOGRAPHY)
    pools: list[Pool] = []
    numbers: list[int] = []
    start = 0
    while start < len(text):
        term = _TERM.match(text, start)
        if term is None or (start and not term["signs"]):
            raise _bad(
                f"'{notation}' cannot be read from character {start + 1}. "
                "Write something like 2d6+1, d%, 4d6kh3 or 1d10!."
            )
        sign: Literal[1, -1] = -1 if term["signs"].count("-") == 1 else 1
        if term["number"] is None:
            pools.append(_pool(term, sign))
        elif int(term["number"]) <= LARGEST_NUMBER:
            numbers.append(sign * int(term["number"]))
        else:
            raise _bad(f"A number in a roll goes up to {LARGEST_NUMBER:,}.")
        start = term.end()
    if not 1 <= sum(pool.count for pool in pools) <= MOST_DICE:
        raise _bad(f"A roll takes 1 to {MOST_DICE:,} dice.")
    return Notation(tuple(pools), tuple(numbers), "".join(map(str, pools)).removeprefix("+"))


def _pool(term: re.Match[str], sign: Literal[1, -1]) -> Pool:
    count = int(term["count"] or 1)
    sides = 100 if term["sides"] == "%" else int(term["sides"])
    explodes = bool(term["bang"] or term["late_bang"])
    if not 1 <= count <= MOST_DICE:
        raise _bad(f"A roll takes 1 to {MOST_DICE:,} dice.")
    if not 1 <= sides <= MOST_SIDES:
        raise _bad(f"A die has 1 to {MOST_SIDES:,} sides.")
    if explodes and sides == 1:
        raise _bad("A one-sided die would explode for ever.")
    if term["keep"] is None:
        return Pool(count, sides, sign, explodes)
    kept = int(term["kept"] or 1)
    if not 1 <= kept <= count:
        raise _bad(f"Keep 1 to {count} of {count} dice.")
    return Pool(count, sides, sign, explodes, "highest" if term["keep"] == "h" else "lowest", kept)


def _bad(detail: str) -> Refusal:
    return BAD_NOTATION.because(detail, field="notation")
