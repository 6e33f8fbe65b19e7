"""A commit with its events decoded: one command and all that came of it."""

from collections.abc import Container, Iterator, Sequence
from functools import lru_cache
from os import urandom
from time import time_ns
from typing import Any

from msgspec import Struct, json
from msgspec.structs import force_setattr

from engine.dice.events import RollAdjusted, Rolled
from engine.dice.ids import stem_of
from engine.events import EVERYONE, GM_VIEW, Audience, Entry, Event, Lane, Viewer, only, sees
from engine.fields import timestamp
from engine.history.upcasting import decoder_for
from engine.log.format import (
    Body,
    Broken,
    Digest,
    Header,
    Line,
    Salted,
    commit_hash,
    event_digest,
    size_of,
)
from engine.registry.event_types import EVENTS
from engine.registry.rulesets import RULESETS
from engine.state import Erasure, State, Table
from engine.table.notes import NoteWritten, note
from engine.table.record import Commanded, RetconRefused

_DECODERS = {name: decoder_for(event) for name, event in EVENTS.items()}
_encode = json.Encoder().encode


class _Body(Struct, gc=False):
    """A `Body` on its way into the log."""

    type: str
    lane: Lane
    audience: Audience
    data: Any


class _Unknown(Event[Table], frozen=True):
    """Stands for an event of a ruleset that is not installed, so that the table still folds."""

    TYPE = "unknown"
    LANE = "table"
    type: str

    def evolve(self, state: Table) -> Table:
        ruleset = self.type.partition(".")[0]
        if ruleset in RULESETS or ruleset not in state.rulesets:
            raise _unknown(self.type)
        return state


def _unknown(type: str) -> Broken:
    return Broken(f"it holds a {type[:100]} event, which this version does not know")


class Commit(Struct, frozen=True):
    header: Header
    line: Line
    entries: tuple[Entry, ...]
    erasure: Erasure | None = None
    position: int = 0
    hash: str = ""
    size: int = 0
    """A little under the bytes of its row."""

    def __post_init__(self) -> None:
        """`position`, `hash` and `size` are read too often to be properties."""
        force_setattr(self, "position", self.header.position)
        force_setattr(self, "hash", self.line.hash)
        force_setattr(self, "size", self.size or size_of(self.line))

    @property
    def command(self) -> Commanded:
        command = self.entries[0].event
        assert isinstance(command, Commanded)
        return command

    @property
    def origin(self) -> int:
        """Where its command was first played, before any retcon."""
        return self.command.origin or self.position

    @property
    def place(self) -> int:
        """Where it comes in the story: its origin, unless a retcon inserted or moved it."""
        return self.command.place or self.origin

    @property
    def in_retcon(self) -> bool:
        """Whether a retcon wrote it, after its head move."""
        return bool(self.header.replaces or (self.command.place and not self.is_void))

    @property
    def is_void(self) -> bool:
        """Whether it only records the dice of a retcon that failed."""
        return isinstance(self.entries[-1].event, RetconRefused)

    def rolls(self) -> Iterator[tuple[Rolled, Audience]]:
        for entry in self.entries:
            if isinstance(entry.event, Rolled):
                yield entry.event, entry.audience

    def concerns_roll(self, id: str) -> bool:
        """Whether it holds a telling of a roll, or adjusts one."""
        ids = [roll.id for roll, _ in self.rolls()]
        ids += (each.event.roll for each in self.entries if isinstance(each.event, RollAdjusted))
        return stem_of(id) in map(stem_of, ids)

    def erased(self, erasure: Erasure) -> "Commit":
        """What is left of a note's commit, which is the same before and after a purge."""
        line = Line(self.line.header, self.hash, (None,) * len(self.line.events), erasure.position)
        return Commit(self.header, line, _erased_entries(self.header), erasure)

    def seen_by(self, viewer: Viewer, disclosed: Container[int]) -> list[Entry]:
        """The one filter through which events reach a reader."""
        if self.position not in disclosed:
            return [e for e in self.entries if e.audience is None or sees(viewer, e.audience)]
        return list(filter(None, self._masked(viewer, disclosed)))

    def exported_for(self, viewer: Viewer, disclosed: Container[int]) -> Line:
        if viewer == GM_VIEW or self.line.erased:
            return self.line
        pairs = zip(self.line.events, self._masked(viewer, disclosed), strict=True)
        return Line(self.line.header, self.hash, tuple(e if shown else None for e, shown in pairs))

    def _masked(self, viewer: Viewer, disclosed: Container[int]) -> Iterator[Entry | None]:
        dice_are_open = self.position in disclosed
        for entry in self.entries:
            if dice_are_open and entry.event.TYPE.startswith("dice."):
                yield entry.event.to(EVERYONE)
            else:
                yield entry if sees(viewer, entry.audience) else None


def _erased_entries(header: Header) -> tuple[Entry]:
    return (Commanded(note.name, {}, seed="").to(only(header.seat)),)


def _passes_for_a_note(entries: Sequence[Entry]) -> bool:
    """Whether its header must say that it is none. Of a hidden event, that would tell too much."""
    event, audience = entries[-1].event, entries[-1].audience
    is_alike = len(entries) == 2 and event.LANE == "table" and audience is None
    return is_alike and not isinstance(event, NoteWritten)


_whole_second = lru_cache(maxsize=1)(timestamp)


def _now() -> str:
    """In RFC 3339 and UTC, to the millisecond."""
    seconds, milliseconds = divmod(time_ns() // 10**6, 1_000)
    return f"{_whole_second(seconds)[:-1]}.{milliseconds:03}Z"


def commit_after(
    state: State, entries: Sequence[Entry], *, seat: str, by: str | None, replaces: int | None
) -> Commit:
    """Salt, hash and chain these events as the next commit."""
    events, digests, parent = [], [], None
    salts = urandom(16 * len(entries)).hex()
    for n, entry in enumerate(entries):
        event = entry.event
        body = _encode(_Body(event.TYPE, event.LANE, entry.audience, event)).decode()
        events.append(salted := Salted(salts[32 * n : 32 * n + 32], body))
        digests.append(Digest(event_digest(salted), entry.audience is None))
        if event.LANE == "game":
            parent = state.table.timeline.head
    header = Header(
        position=state.position + 1,
        previous=state.hash,
        at=_now(),
        seat=seat,
        by=by,
        replaces=replaces,
        parent=parent,
        permanent=_passes_for_a_note(entries),
        events=tuple(digests),
    )
    text = _encode(header).decode()
    return Commit(header, Line(text, commit_hash(text), tuple(events)), tuple(entries))


def decoded(
    line: Line, header: Header, bodies: Sequence[Body | None], *, strict: bool = True, size: int = 0
) -> Commit:
    """Give a whole, opened line its typed events. Raises `Broken` or `msgspec.DecodeError`.

    Unless `strict`, an event of an unknown type is left for the fold to judge. Given its `size`,
    the line need not hold its text.
    """
    if line.erased is not None:
        return Commit(header, line, _erased_entries(header))
    entries = []
    for body in bodies:
        if body is None:
            raise Broken("it withholds an event")
        if strict and body.type not in _DECODERS:
            raise _unknown(body.type)
        decode = _DECODERS.get(body.type)
        entries.append(Entry(decode(body.data) if decode else _Unknown(body.type), body.audience))
    if not entries or not isinstance(entries[0].event, Commanded):
        raise Broken("it does not start with its command")
    return Commit(header, line, tuple(entries), size=size)
