"""An export's verified commits in batches, which one process can pipe to another.

Run as a program, this verifies the file on standard input and writes its batches to standard
output. It loads no ruleset and no store, and so starts quickly.
"""

import gc
import sys
from collections.abc import Generator, Iterable, Iterator
from itertools import chain
from typing import IO, NamedTuple

from msgspec import Struct, json, msgpack
from msgspec.structs import replace

from engine.audit.dice import DiceEvent
from engine.audit.form import looks_well_formed
from engine.audit.verify import Verifier
from engine.log.exports import export_lines
from engine.log.format import Body, Header, Line, size_of

_SIZE_BYTES = 4
"""Each batch is piped as a frame: its size, and then that much MessagePack."""


class _PipedBody(Body, frozen=True, gc=False, array_like=True):
    data: bytes  # type: ignore[assignment]
    """MessagePack cannot hold raw JSON, and decoders take bytes as readily."""


class Verified(Struct, frozen=True, gc=False, array_like=True):
    """A commit that passed verification.

    If it is well formed and not erased, its line has no text and its header no digests. Nothing
    would read those again, and they are slow to pipe.
    """

    encoded: bytes
    """The line as it is stored, whatever its layout in the file."""
    size: int
    line: Line
    header: Header
    bodies: list[_PipedBody | None]
    is_well_formed: bool
    """Whether it is sure to pass the checks of `audit.form`."""


class Limits(NamedTuple):
    """A batch ends at each multiple of `page`, and with the commit that reaches `most_bytes`."""

    page: int
    most_bytes: int


_decode = msgpack.Decoder(list[Verified]).decode


def verified_batches(
    file: IO[bytes], verifier: Verifier, limits: Limits
) -> Iterator[Iterator[Verified]]:
    """Commits are verified as each batch is taken, up to the verifier's first fault."""
    passed = verifier.check(export_lines(file))
    commits = (_verified(*each, verifier.dice_events) for each in passed)
    for first in commits:
        yield _batch(chain([first], commits), limits)


def _batch(commits: Iterable[Verified], limits: Limits) -> Iterator[Verified]:
    size = 0
    for each in commits:
        yield each
        size += len(each.encoded)
        if size >= limits.most_bytes or each.header.position % limits.page == 0:
            return


def _verified(
    line: Line, header: Header, bodies: list[Body | None], dice: list[DiceEvent | None]
) -> Verified:
    encoded, size = json.encode(line), size_of(line)
    if (is_well_formed := looks_well_formed(line, header, bodies, dice)) and not line.erased:
        line, header = Line("", line.hash, ()), replace(header, events=())
    piped = [_PipedBody(b.type, b.lane, b.audience, bytes(b.data)) if b else None for b in bodies]
    return Verified(encoded, size, line, header, piped, is_well_formed)


def frames_in(pipe: IO[bytes]) -> Generator[bytes, None, None]:
    """The frames in a pipe, but for one that is cut short. The pipe is then closed."""
    with pipe:
        while size := int.from_bytes(pipe.read(_SIZE_BYTES)):
            if len(frame := pipe.read(size)) < size:
                return
            yield frame


def decode_batch(frame: bytes) -> list[Verified]:
    """An empty batch comes last, and only if the whole export is sound."""
    return _decode(frame)


def _write_batch(batch: Iterable[Verified], pipe: IO[bytes]) -> None:
    data = msgpack.encode(list(batch))
    pipe.write(len(data).to_bytes(_SIZE_BYTES) + data)
    pipe.flush()


def _main(limits: Limits) -> None:
    gc.set_threshold(20_000)  # Or each batch would be searched for cycles many times over.
    verifier = Verifier()
    for batch in verified_batches(sys.stdin.buffer, verifier, limits):
        _write_batch(batch, sys.stdout.buffer)
    if verifier.verdict.sound:
        _write_batch([], sys.stdout.buffer)


if __name__ == "__main__":
    _main(Limits(*map(int, sys.argv[1:])))
