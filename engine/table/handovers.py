"""What every ruleset's `hand-over` shares."""

from typing import Any

from engine.events import Event


class Handover(Event[Any], frozen=True):
    """What a hand-over's event starts with. List it before the ruleset's own base."""

    name: str
    seat: str
    seat_name: str

    def summary(self) -> str:
        return f"{self.seat_name} now plays {self.name}."
