"""A second process that verifies an export, while this one replays what has passed."""

import asyncio
import os
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from subprocess import DEVNULL, PIPE, Popen
from typing import IO

from engine.audit import batches
from engine.audit.batches import Limits, Verified, decode_batch, frames_in
from engine.store.threads import read_ahead

_PIPE_BYTES = 2**20
"""About one batch. A narrower pipe takes many reads, and each must wait for the GIL."""


class Unfinished(Exception):
    """The process found a fault, or could not start, or was killed."""


@asynccontextmanager
async def verifier_process(
    file: IO[bytes], limits: Limits
) -> AsyncIterator[AsyncIterator[list[Verified]]]:
    """The process shares the file's position, so leave the file alone until the block ends."""
    try:
        process = _start(file, limits)
    except OSError as error:
        raise Unfinished(f"could not be started ({error.strerror})") from error
    assert process.stdout
    try:
        _widen(process.stdout)
        async with read_ahead(frames_in(process.stdout)) as frames:
            try:
                yield _decoded(frames)
            finally:
                process.kill()  # That ends any read.
    finally:
        await asyncio.to_thread(process.wait)
        file.seek(0, os.SEEK_END)  # No other seek makes a buffered file ask where it is.


def _start(file: IO[bytes], limits: Limits) -> Popen[bytes]:
    """asyncio's own subprocesses do not work on the event loop that uvicorn has on Windows.

    The process imports from where this one does, and with `-P` not from its working folder.
    """
    return Popen(
        [sys.executable, "-P", "-m", batches.__name__, *map(str, limits)],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        stdin=file,
        stdout=PIPE,
        stderr=DEVNULL,
    )


def _widen(pipe: IO[bytes]) -> None:
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):  # The host may have a lower limit.
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)


async def _decoded(frames: AsyncIterator[bytes]) -> AsyncIterator[list[Verified]]:
    async for frame in frames:
        if not (batch := decode_batch(frame)):
            return
        yield batch
    raise Unfinished("stopped early")
