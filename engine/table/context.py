"""The table's own options, and the context that its rules are given."""

from typing import Literal

from engine.context import Context
from engine.ruleset import Command
from engine.table.state import Table


class TableOptions(Command, frozen=True):
    """House rules that hold whatever the game."""

    physical_dice: Literal["gm", "everyone", "nobody"] = "gm"
    """Who may type in the faces of real dice."""


TableContext = Context[Table, TableOptions]
