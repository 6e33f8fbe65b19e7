"""The log format: the bytes of a commit, and how they are hashed. See docs/log-format.md."""

from hashlib import sha256
from itertools import count
from typing import Final

from msgspec import Raw, Struct, json

from engine.events import Audience, Lane

FORMAT: Final = "nightledger-log"
VERSION: Final = 1
"""What an export declares, unless it holds something that only a later version can say."""
LATEST_VERSION: Final = 2

_FRAMING = 65
"""The least that a row adds to a header or an event: a hash or a salt, keys and escapes."""


class Manifest(Struct, frozen=True):
    """The first line of an export. It names the last commit, so that a cut-off file is noticed."""

    format: str
    version: int
    campaign: str
    position: int
    hash: str


class Digest(Struct, frozen=True, gc=False):
    digest: str
    open: bool


class Header(Struct, frozen=True, kw_only=True, omit_defaults=True):
    position: int
    previous: str | None
    at: str
    seat: str
    by: str | None = None
    replaces: int | None = None
    parent: int | None
    permanent: bool = False
    events: tuple[Digest, ...]

    @property
    def erasable(self) -> bool:
        """Whether it may be a note's. Server dice take three events, and game events a parent."""
        return self.parent is None and len(self.events) == 2 and not self.permanent


class Body(Struct, frozen=True):
    type: str
    lane: Lane
    audience: Audience
    data: Raw


class Salted(Struct, frozen=True, gc=False):
    salt: str
    body: str


class Line(Struct, frozen=True, omit_defaults=True):
    """A commit as it is stored and exported. An event that the reader may not see is None."""

    header: str
    hash: str
    events: tuple[Salted | None, ...]
    erased: int | None = None
    """Only if it held a note that is erased: the position of the commit that erased it."""


class Broken(Exception):
    """A commit is not what its hashes, its dice or the format say it must be."""


decode_line = json.Decoder(Line).decode
_decode_header = json.Decoder(Header).decode
_decode_body = json.Decoder(Body).decode


def size_of(line: Line) -> int:
    """A little under the bytes of its row."""
    texts = [line.header, *[each.body for each in line.events if each]]
    return sum(map(len, texts)) + _FRAMING * len(texts)


def event_digest(event: Salted) -> str:
    return sha256(f"nightledger/event/v1\n{event.salt}\n{event.body}".encode()).hexdigest()


def commit_hash(header: str) -> str:
    return sha256(f"nightledger/commit/v1\n{header}".encode()).hexdigest()


def opened(line: Line) -> tuple[Header, list[Body | None]]:
    """Decode a line, checking its hash and digests. Raises `Broken` or `msgspec.DecodeError`."""
    if commit_hash(line.header) != line.hash:
        raise Broken("its header does not match its hash")
    header = _decode_header(line.header)
    if len(header.events) != len(line.events):
        raise Broken(f"its header lists {len(header.events)} events, not {len(line.events)}")
    if line.erased is not None:
        _check_erased(line.events, header, line.erased)
        return header, [None] * len(line.events)
    return header, list(map(_opened_event, count(1), header.events, line.events))


def _check_erased(events: tuple[Salted | None, ...], header: Header, by: int) -> None:
    if not header.erasable:
        raise Broken("it is erased, and is not a note: dice and game events are never erased")
    if any(events):
        raise Broken("it is erased, and still shows an event")
    if by <= header.position:
        raise Broken("it is erased by a commit that does not come after it")


def _opened_event(number: int, listed: Digest, event: Salted | None) -> Body | None:
    if event is None:
        if listed.open:
            raise Broken(f"event {number} is open to everyone, but was withheld")
        return None
    if event_digest(event) != listed.digest:
        raise Broken(f"event {number} does not match its digest")
    body = _decode_body(event.body)
    if listed.open != (body.audience is None):
        raise Broken(f"the header and event {number} disagree on whether it is open")
    return body
