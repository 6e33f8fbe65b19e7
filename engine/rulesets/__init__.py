"""The games that Nightledger plays."""

from collections.abc import Mapping
from typing import Any

from engine.ruleset import Ruleset
from engine.rulesets.netrunning import NETRUNNING
from engine.rulesets.pbta import PBTA
from engine.rulesets.shades import SHADES
from engine.rulesets.softwired import SOFTWIRED

_ALL: tuple[Ruleset[Any], ...] = (SOFTWIRED, SHADES, NETRUNNING, PBTA)

RULESETS: Mapping[str, Ruleset[Any]] = {ruleset.id: ruleset for ruleset in _ALL}
