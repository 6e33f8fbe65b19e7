"""Each ruleset's views."""

from collections.abc import Mapping
from typing import Any

from projections.rulesets import softwired
from projections.views import View

VIEWS: Mapping[str, tuple[View[Any], ...]] = {
    "softwired": softwired.VIEWS,
}
