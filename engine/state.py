"""A campaign at one position, as one viewer knows it, and the fold that builds it."""

from typing import Any

from msgspec import Struct

from engine.events import Event
from engine.table.state import Stage, StageEvent, Table


class Game(Struct, frozen=True):
    """All that undo can take back: the shared stage, and each ruleset's own state."""

    stage: Stage
    rules: dict[str, Any]

    def after(self, event: Event[Any]) -> "Game":
        if isinstance(event, StageEvent):
            return Game(event.evolve(self.stage), self.rules)
        ruleset = event.TYPE.partition(".")[0]
        return Game(self.stage, self.rules | {ruleset: event.evolve(self.rules[ruleset])})


class State(Struct, frozen=True):
    position: int
    hash: str | None
    table: Table
    game: Game
