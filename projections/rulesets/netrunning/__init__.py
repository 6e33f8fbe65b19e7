"""Netrunning's runners, fortresses and runs, and its catalogue."""

from typing import Any

from projections.rulesets.netrunning import catalogue, runs, sheets
from projections.views import View

VIEWS: tuple[View[Any], ...] = (sheets.RUNNERS, sheets.FORTRESSES, runs.RUNS, *catalogue.SHELVES)
