"""The Bloom filters of one page of the log: no text, only a bit for each fragment of a word.

A page has eight blocks of commits, each with a filter. They are interleaved, so that one byte
answers for them all. A hidden fragment has another slot for each viewer who sees it, so the time
that a search takes tells nobody else of it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, reduce
from itertools import groupby
from operator import and_
from typing import Any
from zlib import crc32

from engine.events import EVERYONE, GM_VIEW, Audience, Event, Viewer
from engine.history.commit import Commit
from engine.history.commits import PAGE
from engine.history.pauses import Pauses
from engine.history.searchable import facet, folded, text_of

_BLOCK, _SLOTS = PAGE // 8, 16_381
_LONGEST_FRAGMENT = 4
_PIECE = 1_000
"""A longer word is hashed a piece at a time, with pauses."""
_SHORT = 32
"""In characters. The slots of a longer word are not remembered."""

EMPTY = bytes(_SLOTS)


def block_of(position: int) -> int:
    """The bit that stands for a commit's block."""
    return 1 << (position - 1) % PAGE // _BLOCK


class Query:
    def __init__(self, terms: Iterable[str], viewer: Viewer) -> None:
        slots, shift = {slot for term in terms for slot in _slots_of(term)}, _shift_for(viewer)
        self._slots = [(slot, (slot - shift) % _SLOTS) for slot in slots]

    def blocks_in(self, filters: bytes) -> int:
        """The bits of the blocks in which the viewer may see all of the terms."""
        return reduce(and_, (filters[open] | filters[own] for open, own in self._slots))


async def with_commits(filters: bytes, commits: Sequence[Commit], pauses: Pauses) -> bytes:
    """Play repeats most of its words, so they are gathered first, and each is hashed once."""
    found: dict[Audience, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for bit, block in groupby(commits, lambda commit: block_of(commit.position)):
        for audience, terms in _terms_in(block):
            blocks = found[audience]
            for term in terms:
                blocks[term] |= bit
            await pauses.take()
    merged = int.from_bytes(filters)
    for audience, blocks in found.items():
        own = await _filters_of(blocks, pauses)
        for shift in (0,) if audience is None else map(_shift_for, (GM_VIEW, *audience)):
            merged |= int.from_bytes(own[shift:] + own[:shift])
            await pauses.take()
    return merged.to_bytes(_SLOTS)


def _terms_in(block: Iterable[Commit]) -> Iterator[tuple[Audience, Iterable[str]]]:
    """Facets, and words as they were written."""
    events: dict[Audience, list[Event[Any]]] = defaultdict(list)
    seats, sessions = set(), set()
    for commit in block:
        seats.add(commit.header.seat)
        sessions.add(commit.command.session)
        for entry in commit.entries:
            events[entry.audience].append(entry.event)
    yield EVERYONE, (facet("seat", seat) for seat in seats)
    yield EVERYONE, (facet("session", session) for session in sessions)
    for audience, seen in events.items():
        yield audience, (facet("type", type) for type in {event.TYPE for event in seen})
        yield audience, set(text_of(*seen).split())


async def _filters_of(blocks_by_term: Mapping[str, int], pauses: Pauses) -> bytearray:
    filters = bytearray(_SLOTS)
    for written, blocks in blocks_by_term.items():
        # Folding can make a word many times longer, unless it is ASCII.
        is_short = len(written) <= _SHORT and (written.isascii() or len(folded(written)) <= _SHORT)
        for slots in _slots_of_short(written) if is_short else _slots_in(written):
            for slot in slots:
                filters[slot] |= blocks
            await pauses.take()
    return filters


def _slots_in(written: str) -> Iterator[list[int]]:
    """Those of a term as it was written, a piece at a time."""
    for term in (written,) if _is_facet(written) else folded(written).split():
        for start in range(0, len(term), _PIECE):
            yield _slots_of(term[start : start + _PIECE + _LONGEST_FRAGMENT])


@lru_cache(maxsize=1_024)
def _slots_of_short(written: str) -> list[list[int]]:
    """Most of a page's words were in the pages before it."""
    return list(_slots_in(written))


def _is_facet(term: str) -> bool:
    return " " in term


def _slots_of(term: str) -> list[int]:
    """One for each of a word's runs of a few characters, or two for a facet."""
    if _is_facet(term):
        return [crc32(each.encode()) % _SLOTS for each in (term, term[::-1])]
    return [
        crc32(term[n : n + size].encode()) % _SLOTS
        for size in range(1, _LONGEST_FRAGMENT + 1)
        for n in range(len(term) - size + 1)
    ]


def _shift_for(viewer: Viewer) -> int:
    """How far a viewer's slots lie from those of what everyone sees."""
    return crc32(viewer.encode()) % (_SLOTS - 1) + 1
