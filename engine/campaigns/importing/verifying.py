"""An export's commits, as they pass verification. A large file is verified on another core.

The second process can only say that commits pass. If it stops short, this one verifies the file
again, so a fault is reported as for a small file, and a process that was killed costs only time.
"""

import logging
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from io import SEEK_END, BytesIO, FileIO
from threading import Lock
from typing import IO

from engine.audit.batches import Limits, Verified, verified_batches
from engine.audit.verify import Fault, Verifier, manifest_in
from engine.campaigns.importing.errors import BAD_EXPORT
from engine.campaigns.importing.verifier_process import Unfinished, verifier_process
from engine.history.commits import BATCH_BYTES, PAGE
from engine.history.pauses import Pauses
from engine.log.exports import export_lines
from engine.log.format import Broken, Manifest
from engine.refusals import Refusal

logger = logging.getLogger(__name__)

_LIMITS = Limits(PAGE, BATCH_BYTES)
_HEAD = 2**20
"""How many bytes of a file are verified here while the second process starts."""

_process_in_use = Lock()
"""A process takes a core and some memory, so an import that finds one at work does without."""


def manifest_of(file: IO[bytes]) -> Manifest:
    try:
        return manifest_in(next(export_lines(file), ""))
    except Broken as error:
        raise _refusal(Fault(None, str(error))) from error


async def verified(file: IO[bytes]) -> AsyncGenerator[list[Verified], None]:
    """Each commit once, in batches that lie within a page. A fault is raised in its turn."""
    last = 0
    async with aclosing(_from_each_verifier(file)) as batches:
        async for batch in batches:
            if new := [each for each in batch if each.header.position > last]:
                last = new[-1].header.position
                yield new


async def _from_each_verifier(file: IO[bytes]) -> AsyncGenerator[list[Verified], None]:
    """Each verifier starts at the first commit, so it repeats what the one before it passed."""
    unfinished = None
    if _is_worth_a_process(file) and _process_in_use.acquire(blocking=False):
        try:
            file.seek(0)
            head = BytesIO(file.read(_HEAD))  # It is cut off, so its verdict is of no use.
            async with verifier_process(file, _LIMITS) as from_process:
                for batches in (_verified_here(head, Verifier()), from_process):
                    async for batch in batches:
                        yield batch
            return
        except Unfinished as error:
            unfinished = error
        finally:
            _process_in_use.release()
    async for batch in _verified_here(file, verifier := Verifier()):
        yield batch
    if fault := verifier.verdict.fault:
        raise _refusal(fault)
    if unfinished:
        logger.warning("An import did without its second process, which %s.", unfinished)


def _is_worth_a_process(file: IO[bytes]) -> bool:
    """Only a plain file can be handed on. One that is being unpacked has a descriptor too."""
    return isinstance(getattr(file, "raw", None), FileIO) and file.seek(0, SEEK_END) > 2 * _HEAD


async def _verified_here(file: IO[bytes], verifier: Verifier) -> AsyncIterator[list[Verified]]:
    pauses = Pauses()
    for commits in verified_batches(file, verifier, _LIMITS):
        batch = []
        for commit in commits:
            batch.append(commit)
            await pauses.take()
        yield batch


def _refusal(fault: Fault) -> Refusal:
    return BAD_EXPORT.because(str(fault), positions=[fault.position] if fault.position else [])
