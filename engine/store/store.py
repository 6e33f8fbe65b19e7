"""The database from the event loop's side: reads in threads, and appends in groups."""

import asyncio
import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from engine.refusals import Refusal
from engine.store.database import Conflict, Database, Row, Shelf

logger = logging.getLogger(__name__)


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        self._readers = ThreadPoolExecutor(4, "nightledger-reader")
        self._writer = ThreadPoolExecutor(1, "nightledger-writer")
        self._waiting: list[tuple[Sequence[Row], asyncio.Future[None]]] = []
        self._writing: asyncio.Task[None] | None = None

    async def append(self, rows: Sequence[Row]) -> None:
        """Return once all of the rows are durable, or raise `Conflict` with none written.

        Appends that arrive during a write share the next transaction, and so its sync to disk.
        """
        done = asyncio.get_running_loop().create_future()
        self._waiting.append((rows, done))
        if self._writing is None:
            self._writing = asyncio.create_task(self._write_waiting())
        await asyncio.shield(done)

    async def read(
        self,
        shelf: Shelf,
        stream: str,
        *,
        after: int | None = None,
        upto: int | None = None,
        limit: int | None = None,
        newest_first: bool = False,
    ) -> list[Row]:
        select = partial(self.database.select, shelf, stream, after=after, upto=upto, limit=limit)
        return await asyncio.wrap_future(self._readers.submit(select, newest_first=newest_first))

    async def streams(self, prefix: str) -> list[str]:
        return await asyncio.wrap_future(self._readers.submit(self.database.streams, prefix))

    def keep(self, row: Row) -> None:
        """Save a derived row in the background. If that fails, it is derived again when needed."""
        self._writer.submit(self._keep, row)

    async def close(self) -> None:
        if self._writing:
            await self._writing
        await asyncio.to_thread(self._writer.shutdown)
        await asyncio.to_thread(self._readers.shutdown)
        self.database.close()

    async def _write_waiting(self) -> None:
        while self._waiting:
            group, self._waiting = self._waiting, []
            writing = self._writer.submit(self._write, [rows for rows, _ in group])
            for (_, done), error in zip(group, await asyncio.wrap_future(writing), strict=True):
                if error is None:
                    done.set_result(None)
                else:
                    done.set_exception(error)
        self._writing = None

    def _write(self, appends: list[Sequence[Row]]) -> list[Exception | None]:
        try:
            self.database.insert("log", [row for rows in appends for row in rows])
        except Exception as error:
            if isinstance(error, Conflict) and len(appends) > 1:
                return [self._write([rows])[0] for rows in appends]
            return [error] * len(appends)
        return [None] * len(appends)

    def _keep(self, row: Row) -> None:
        try:
            self.database.insert("derived", [row])
        except (Refusal, Conflict):
            logger.warning("A derived row could not be saved.")
