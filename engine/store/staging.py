"""A throw-away store, for rows that may yet be refused. The real log could never let them go."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.refusals import UNAVAILABLE
from engine.store.database import CannotOpen
from engine.store.scratch import Scratch
from engine.store.store import Store
from engine.store.threads import read_ahead


@asynccontextmanager
async def staged_for(target: Store) -> AsyncIterator[Store]:
    """An empty store, whose rows are copied to the target unless the block raises."""
    with TemporaryDirectory(prefix="nightledger-staging-") as folder:
        scratch = Scratch(Path(folder, "staged.db"))
        try:
            await asyncio.to_thread(scratch.set_up)
        except CannotOpen as error:
            raise UNAVAILABLE.because("The server has no room for a temporary file.") from error
        staged = Store(scratch)
        try:
            yield staged
            await staged.flush()
            async with read_ahead(scratch.batches("log")) as batches:
                await target.load(batches)
            async with read_ahead(scratch.batches("derived")) as batches:
                async for rows in batches:
                    await target.overwrite(rows)
        finally:
            await staged.close()
