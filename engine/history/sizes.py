"""The bytes of a state, as an uncompressed snapshot would hold it."""

from typing import Any

from msgspec import Struct, msgpack
from msgspec.structs import astuple

from engine import archive

_ITEM_DEPTH = 5
"""From a state to its game, the rulesets, one of them, a collection and an item."""


def encoded(value: object) -> bytes:
    return msgpack.encode(value, enc_hook=archive.pack)


def growth(old: Any, new: Any, depth: int = _ITEM_DEPTH) -> int:
    """How many bytes `new` has more than `old`. What they share is not looked at."""
    if old is new:
        return 0
    if depth and isinstance(new, Struct) and type(old) is type(new):
        pairs = zip(astuple(old), astuple(new), strict=True)
        return sum(growth(was, now, depth - 1) for was, now in pairs)
    if depth and isinstance(new, dict) and isinstance(old, dict):
        changed = [key for key, item in new.items() if key in old and old[key] is not item]
        added = {key: new[key] for key in new.keys() - old.keys()}
        removed = {key: old[key] for key in old.keys() - new.keys()}
        within = sum(growth(old[key], new[key], depth - 1) for key in changed)
        return within + growth(removed, added, depth=0)
    if type(old) is type(new) is archive.Archive:
        old, new = old.unshared(new), new.unshared(old)
    return len(encoded(new)) - len(encoded(old))
