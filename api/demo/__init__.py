"""A demo campaign, played through real commands."""

from collections.abc import Awaitable, Callable, Mapping

from api.demo import netrunning, pbta, shades, softwired
from api.demo.table import DemoTable

SCRIPTS: Mapping[str, Callable[[DemoTable], Awaitable[None]]] = {
    "softwired": softwired.play,
    "shades": shades.play,
    "netrunning": netrunning.play,
    "pbta": pbta.play,
}
