"""How every ruleset's sheet shows a number that has a maximum."""

from msgspec import Struct


class Gauge(Struct, frozen=True):
    """A number, and the most that it can be."""

    current: int
    max: int
