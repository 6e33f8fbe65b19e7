"""The sheets and the rolls of a game of Digital Shades."""

from typing import Any

from engine.rulesets.shades.rolling import ActionRolled
from projections.rulesets.shades.attempts import AttemptDoc, attempt
from projections.rulesets.shades.sheets import Sheet, sheet
from projections.views import Collection, Journal, View

VIEWS: tuple[View[Any], ...] = (
    Collection(
        name="characters",
        noun="character",
        doc=Sheet,
        items=lambda sight: sight.state.characters,
        show=sheet,
        self_contained=True,
    ),
    Journal(
        name="attempts",
        noun="attempt",
        doc=AttemptDoc,
        opened_by=ActionRolled,
        roll=lambda rolled: rolled.roll,
        show=attempt,
    ),
)
