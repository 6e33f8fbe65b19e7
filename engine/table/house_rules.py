"""A change of house rules. It is apart from the command, so that a ruleset can react to it."""

import json
from typing import Any

from msgspec.structs import replace

from engine.table.state import Stage, StageEvent


class OptionsSet(StageEvent, frozen=True):
    """House rules are set."""

    TYPE = "table.options_set"
    changed: dict[str, dict[str, Any]]
    options: dict[str, dict[str, Any]]
    """All of them as they now stand, so that a later release's defaults change nothing."""

    def summary(self) -> str:
        changes = [
            f"{owner}.{name} = {value if isinstance(value, str) else json.dumps(value)}"
            for owner, options in self.changed.items()
            for name, value in options.items()
        ]
        return f"House rules: {', '.join(changes) or 'the defaults'}."

    def evolve(self, state: Stage) -> Stage:
        return replace(state, options=self.options)
