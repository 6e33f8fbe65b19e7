"""Each ruleset's views."""

from collections.abc import Mapping
from typing import Any

from projections.rulesets import netrunning, pbta, shades, softwired
from projections.views import View

VIEWS: Mapping[str, tuple[View[Any], ...]] = {
    "softwired": softwired.VIEWS,
    "shades": shades.VIEWS,
    "netrunning": netrunning.VIEWS,
    "pbta": pbta.VIEWS,
}
