"""Asking the rules "what if", with only what one viewer knows. Nothing hidden can come out."""

from collections.abc import Mapping

from engine.context import Decision
from engine.dice.cup import Cup
from engine.events import Entry
from projections.reading import Reading


def imagined(reading: Reading, cup: Cup, past: Mapping[int, list[Entry]]) -> Decision:
    """A decision that is never written, in which the viewer's state is the whole truth."""
    table, game = reading.state.table, reading.state.game
    return Decision(table, game, game, reading.seat, reading.position + 1, "", cup, past)
