"""What a search can find in an event, and the form in which text is compared."""

import re
from collections.abc import Sequence
from itertools import filterfalse
from typing import Any
from unicodedata import normalize

from msgspec import to_builtins

from engine.dice.events import Committed, Drawn, Sealed
from engine.events import Event
from engine.fields import SLUG_PATTERN
from engine.table.record import Commanded

_UNSEARCHED = {Commanded, Committed, Drawn, Sealed}
_is_id = re.compile(SLUG_PATTERN).match

# Accents, Hebrew and Arabic vowel points, and what cannot be seen. Other marks are kept.
_IGNORED = re.compile(
    "[\u00ad\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u0640\u064b-\u065f\u0670\u1ab0-\u1aff"
    "\u1dc0-\u1dff\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]"
)
_PLAIN = str.maketrans(
    dict(zip("øłđħı‘’ʼ“”‐–—", "oldhi'''\"\"---", strict=True)) | {"æ": "ae", "œ": "oe"}
)


def folded(text: str) -> str:
    """Text without its case, its accents or its typography."""
    if text.isascii():
        return text.lower()
    bare = _IGNORED.sub("", normalize("NFKD", normalize("NFKC", text).casefold()))
    return normalize("NFC", bare).translate(_PLAIN)


def words_of(query: str | None) -> tuple[str, ...]:
    return tuple(dict.fromkeys(folded(query or "").split()))


def facet(name: str, value: object) -> str:
    """A commit's `seat` or `session`, or an event's `type`, as a term. No word can equal one."""
    return f"{name} {value}"


def text_of(*events: Event[Any]) -> str:
    """The summaries of events and any other prose in their data, such as a mission's stakes."""
    searched = [event for event in events if type(event) not in _UNSEARCHED]
    prose = filterfalse(_is_id, _strings_in(to_builtins(searched)))
    return "\n".join([*[event.summary() for event in searched], *prose])


def holds(text: str, words: Sequence[str]) -> bool:
    """Whether each word is in the text, whole or as a part: some scripts have no spaces."""
    return not words or all(map(folded(text).__contains__, words))


def _strings_in(data: Any) -> set[str]:
    strings, values = set(), [data]
    for value in values:  # The list grows as it is walked, which is far quicker than recursion.
        if (kind := type(value)) is str:
            strings.add(value)
        elif kind is dict:
            values += value.values()
        elif kind is tuple or kind is list:
            values += value
    return strings
