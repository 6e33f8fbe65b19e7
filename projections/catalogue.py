"""Every command and view, by its owner: the table, or a ruleset."""

from collections.abc import Mapping
from typing import Any, Literal

from engine.catalogue import TABLE_RULES
from engine.ruleset import Declared
from engine.rulesets import RULESETS
from engine.time_travel import JOURNEYS
from projections import rulesets, table
from projections.views import View

COMMANDS: Mapping[str, tuple[Declared, ...]] = {
    "table": (*TABLE_RULES, *JOURNEYS.values()),
    **{id: ruleset.rules for id, ruleset in RULESETS.items()},
}

VIEWS: Mapping[str, tuple[View[Any], ...]] = {"table": table.VIEWS, **rulesets.VIEWS}


def path_of(owner: str, view: View[Any]) -> str:
    return view.name if owner == "table" else f"{owner}/{view.name}"


def route_of(owner: str, kind: Literal["commands", "odds"], declared: Declared) -> str:
    return f"{owner}/{kind}/{declared.name}".removeprefix("table/")
