"""Stored snapshots and indexes. They only save time, and are never trusted above the log.

Each is keyed by the fold that made it and by the hash of the commit that it was made at. One that
is missing, stale or unreadable is passed over, and its caller derives it again.
"""

from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar

from msgspec import DecodeError

from engine.history.commits import Commits
from engine.history.compression import compressed, decompressed
from engine.history.sizes import encoded
from engine.refusals import Refusal
from engine.registry.rulesets import OUTSIDE_MODULES
from engine.store import Row, Store

T = TypeVar("T")


def _version(*parts: bytes) -> str:
    """A hash of these, and of all the code of outside rulesets."""
    outside = (module.partition(".")[0] for module in OUTSIDE_MODULES.values())
    return sha256(b"".join((*parts, *map(_code_of, outside)))).hexdigest()[:12]


def _code_of(top_level: str) -> bytes:
    return b"".join(path.read_bytes() for path in _sources(top_level))


def _sources(top_level: str) -> list[Path]:
    spec = find_spec(top_level)
    assert spec is not None
    if folders := spec.submodule_search_locations:
        return sorted(path for folder in folders for path in Path(folder).rglob("*.py"))
    return [Path(spec.origin or "")]


CODE_VERSION = _version(_code_of("engine"), _code_of("projections"))
"""Changes with any of the code that folds the log or draws its views."""

FOLD_VERSION = _version(Path(__file__).with_name("fold_digest.txt").read_bytes().strip())
"""Changes only with what snapshots and indexes hold. `make fold-digest` writes that file."""


def keep(
    commits: Commits,
    name: str,
    position: int,
    hash: str,
    value: object,
    spacing_for: Callable[[int], int | None] | None = None,
) -> None:
    """Save a value that will not change again, in the background.

    `spacing_for` is given its size, and says how far apart the earlier ones are to be kept, or
    with None that this one is not.
    """

    def pack() -> tuple[Row, int | None] | None:
        data = compressed(encoded(value))
        spacing = spacing_for(len(data)) if spacing_for else None
        row = Row(_stream(commits, name), position, hash, data)
        return (row, spacing) if spacing or not spacing_for else None

    commits.store.keep_packed(pack)


async def latest(
    commits: Commits, name: str, decode: Callable[[bytes], T], *, after: int, upto: int
) -> T | None:
    """The newest sound value that was made within a range of positions."""
    stream = _stream(commits, name)
    while rows := await _newest_rows(commits.store, stream, after, upto, limit=1):
        if sound := await _sound(commits, rows, decode):
            return sound[0]
        upto = rows[0].position - 1
    return None


async def every(
    commits: Commits, name: str, decode: Callable[[bytes], T], *, after: int, upto: int
) -> list[T]:
    """All the sound values that were made within a range of positions. They should be few."""
    rows = await _newest_rows(commits.store, _stream(commits, name), after, upto)
    return await _sound(commits, rows, decode)


async def _newest_rows(
    store: Store, stream: str, after: int, upto: int, limit: int | None = None
) -> list[Row]:
    try:
        return await store.read(
            "derived", stream, after=after, upto=upto, limit=limit, newest_first=True
        )
    except Refusal:  # The table may be gone. If the whole database is, reading the log will say so.
        return []


async def _sound(commits: Commits, rows: list[Row], decode: Callable[[bytes], T]) -> list[T]:
    hashes, values = await commits.hashes_at([row.position for row in rows]), []
    for row in rows:
        if row.position in hashes and row.topic == hashes[row.position]:
            with suppress(DecodeError):
                values.append(decode(decompressed(row.data)))
    return values


def _stream(commits: Commits, name: str) -> str:
    return f"{FOLD_VERSION}/{commits.campaign}/{name}"
