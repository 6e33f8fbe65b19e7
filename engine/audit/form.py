"""The form that this program gives to any commit, beyond what verification asks of it."""

import re
from array import array
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from itertools import accumulate
from typing import Any

from msgspec import json

from engine.audit.dice import DiceEvent
from engine.dice.events import Die, Rolled
from engine.dice.ids import position_of, stem_of
from engine.dice.notation import parse
from engine.log.format import Body, Broken, Header, Line

_DEEPEST, _FEW_DICE = 32, 4
_DEEPEST_TEXT = 2 * _DEEPEST
_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")
"""As signed bytes, 1 for a bracket that opens and -1 for one that closes."""
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[{]}"))
_OUTLINE = bytes.maketrans(b"123456789eE,[", b"000000000..::")
_ODD_NUMBER = re.compile(rb":0(?:0{15}|0*\.)")
"""In JSON's outline, it finds every number that is not a small integer, and perhaps some text."""


def looks_well_formed(
    line: Line, header: Header, bodies: Sequence[Body | None], dice: Sequence[DiceEvent | None]
) -> bool:
    """Whether a verified commit is sure to pass each check below."""
    try:
        check_nesting(line)
        check_time(header)
        for event in dice:
            if type(event) is Rolled:
                check_roll(event, header.position)
    except Exception:  # Whoever checks the commit in full will meet this again.
        return False
    return _looks_plain(b"".join([body.data for body in bodies if body]))


def check_nesting(line: Line) -> None:
    """Decoders recurse even into fields that they ignore, and fail sooner on a deeper stack."""
    text = "".join([line.header, *[event.body for event in line.events if event]]).encode()
    if text.count(b"{") + text.count(b"[") > _DEEPEST_TEXT:
        outside_strings = text.replace(b"\\\\", b"").replace(b'\\"', b"").split(b'"')[::2]
        steps = array("b", b"".join(outside_strings).translate(_STEPS, delete=_NOT_BRACKETS))
        require(max(accumulate(steps)) <= _DEEPEST_TEXT, "it is nested too deeply")


def check_time(header: Header) -> None:
    try:
        is_time = datetime.fromisoformat(at := header.at).tzinfo and at[4] == at[7] == "-"
    except ValueError:
        is_time = False
    require(bool(is_time), "its time is not in RFC 3339")


def check_data(body: Body, *, free: tuple[str, ...] | None) -> None:
    """Nesting is shallow, and numbers are small integers, but for those under the path `free`."""
    if not _looks_plain(bytes(body.data)):
        _require_plain(json.decode(body.data), free=free)


def check_roll(roll: Rolled, position: int) -> None:
    require(position_of(roll.id) == position, "a roll's id does not name its commit")
    same_stem = not roll.reuses or stem_of(roll.reuses) == stem_of(roll.id)
    require(same_stem, "a reused roll's id does not follow from the one that it reuses")
    notation = parse(roll.notation)
    shown = (_gives_few if len(roll.dice) <= _FEW_DICE else _gives)(roll.notation, roll.dice)
    require(shown, f"roll {roll.id} does not show the dice of its notation")
    implied = notation.implied_modifiers(roll.dice)
    follows = roll.successes == notation.successes(roll.dice) and (
        roll.modifiers[: len(implied)] == implied or not roll.modifiers  # Void dice have none.
    )
    require(follows, f"roll {roll.id} does not count its dice as its notation says")


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise Broken(otherwise)


def _gives(notation: str, dice: tuple[Die, ...]) -> bool:
    return parse(notation).gives(dice)


_gives_few = lru_cache(maxsize=1_024)(_gives)
"""Most rolls are of a few dice, which have fallen that way before."""


def _looks_plain(text: bytes) -> bool:
    """Whether some JSON is sure to decode and to pass `_require_plain`. This is far quicker."""
    is_shallow = text.count(b"{") + text.count(b"[") <= _DEEPEST
    outline = text.translate(_OUTLINE, delete=b"- \t\r\n")
    return is_shallow and b"\\u" not in text and not _ODD_NUMBER.search(outline)


def _require_plain(value: Any, path: tuple[Any, ...] = (), *, free: tuple[str, ...] | None) -> None:
    if isinstance(value, dict | list):
        require(len(path) < _DEEPEST, "its data is nested too deeply")
        for key, member in value.items() if isinstance(value, dict) else enumerate(value):
            _require_plain(member, (*path, key), free=free)
    elif isinstance(value, int | float) and not (free and path[: len(free)] == free):
        require(isinstance(value, int) and abs(value) <= 2**53, "it holds a number out of range")
