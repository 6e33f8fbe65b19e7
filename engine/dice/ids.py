"""A roll's id is `r<position>-<stem>`: the commit that holds it, and a random part.

The position finds the roll without an index. A retcon that reuses the dice keeps the stem, so
a ruleset that keys its state by stem lets commands name a reused roll by any id it has had.
"""

import re

_ROLL_ID = re.compile(r"r([1-9][0-9]{0,8})-[a-z0-9]+")


def roll_id(position: int, stem: str) -> str:
    return f"r{position}-{stem}"


def stem_of(id: str) -> str:
    return id.partition("-")[2] or id


def position_of(id: str) -> int | None:
    match = _ROLL_ID.fullmatch(id)
    return int(match[1]) if match else None
