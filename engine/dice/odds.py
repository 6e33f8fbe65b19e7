"""How many ways each total of some dice can fall, counted exactly by icepool."""

from typing import TYPE_CHECKING

from engine.dice.notation import Notation, Pool
from engine.refusals import Grounds

if TYPE_CHECKING:
    from icepool import Die

EXPLOSION_DEPTH = 5
"""An exploding die is followed through this many further throws, and the last does not explode."""
MOST_DICE_COUNTED = 100
MOST_TOTALS = 2_000
MOST_STEPS = 200_000
MOST_FACES_KEPT_FROM = 120

TOO_INTRICATE = Grounds("illegal", "odds_too_intricate", "The dice are too many to count")


def require_countable(notation: Notation) -> None:
    """Estimate the work before doing any: 100d100 would take many seconds."""
    dice = steps = 0
    totals = 1
    for pool in notation.pools:
        faces = pool.sides * (1 + EXPLOSION_DEPTH * pool.explodes)
        spread = (pool.kept or pool.count) * (faces - 1) + 1
        if pool.keep:
            too_wide = faces > MOST_FACES_KEPT_FROM
            steps += MOST_STEPS if too_wide else (faces * pool.count) ** 2 * pool.kept // 10
        else:
            steps += spread * faces * (pool.count - 1) // 2
        dice, steps, totals = dice + pool.count, steps + totals * spread, totals + spread - 1
    if dice > MOST_DICE_COUNTED or totals > MOST_TOTALS or steps > MOST_STEPS:
        raise TOO_INTRICATE.because(
            f"{notation.dice} has too many ways to fall. Use fewer dice, or smaller ones: "
            "up to about 100d6, 20d20, 6d100 or 20d20kh10.",
            field="notation",
        )


def ways_to_fall(notation: Notation) -> dict[int, int]:
    """By the sum of the dice alone, lowest first. Call `require_countable` before this."""
    first, *others = map(_die, notation.pools)
    return dict(sum(others, first).items())


def _die(pool: Pool) -> "Die[int]":
    # Importing icepool takes a tenth of a second, which only the odds should pay.
    from icepool import Die
    from icepool.evaluator import SumEvaluator

    die: Die[int] = Die(range(1, pool.sides + 1))
    if pool.explodes:
        die = die.explode(depth=EXPLOSION_DEPTH)
    if pool.keep:
        thrown = die.pool(pool.count)
        kept = thrown.highest(pool.kept) if pool.keep == "highest" else thrown.lowest(pool.kept)
        total = SumEvaluator().evaluate(kept)  # icepool's own would cache its work for ever.
        assert isinstance(total, Die)
    else:
        total = pool.count @ die
    return total if pool.sign > 0 else -total
