"""Every view, by its owner: the table, or a ruleset."""

from collections.abc import Mapping
from typing import Any

from projections import rulesets, table
from projections.views import View

VIEWS: Mapping[str, tuple[View[Any], ...]] = {"table": table.VIEWS, **rulesets.VIEWS}


def path_of(owner: str, view: View[Any]) -> str:
    return view.name if owner == "table" else f"{owner}/{view.name}"
