"""The database from the event loop's side: reads in threads, and appends in groups."""

import asyncio
import logging
from collections import deque
from collections.abc import AsyncIterable, Callable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import partial
from time import perf_counter
from typing import TypeVar

from engine.refusals import Refusal
from engine.store.circuit_breaker import CircuitBreaker
from engine.store.database import Conflict, Database, Row, TableName
from engine.store.threads import call_in

T = TypeVar("T")

logger = logging.getLogger(__name__)

Observer = Callable[[Sequence[Exception | None], float], None]
"""A callback that learns how each append of a group ended, and how many seconds the group took."""

_READERS, _LOADERS = 4, 2
"""All loads share two of the readers' threads, so they need no more connections and reads go on."""


class Store:
    def __init__(self, database: Database, observe: Observer = lambda *_: None) -> None:
        self.database, self._observe = database, observe
        self.channel = database.channel()
        self._read_breaker, self._write_breaker = CircuitBreaker(), CircuitBreaker()
        self._readers = ThreadPoolExecutor(_READERS, "nightledger-reader")
        self._loaders = asyncio.Semaphore(_LOADERS)
        self._writer = ThreadPoolExecutor(1, "nightledger-writer")
        self._packer = ThreadPoolExecutor(1, "nightledger-packer")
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
        await done

    async def load(self, batches: AsyncIterable[Sequence[Row]]) -> None:
        """Append many rows that nothing reads yet. If this raises, any of them may be there.

        Where the database allows it, one batch is sent while another is synced.
        """
        in_parallel = self.database.writes_in_parallel
        append, most = (self._append_aside, _LOADERS) if in_parallel else (self.append, 1)
        appending: deque[asyncio.Task[None]] = deque()
        try:
            async for rows in batches:
                if len(appending) == most:
                    await appending.popleft()
                appending.append(asyncio.create_task(append(rows)))
            await asyncio.gather(*appending)
        finally:
            for each in appending:
                each.cancel()

    async def read(
        self,
        table: TableName,
        stream: str,
        *,
        after: int | None = None,
        upto: int | None = None,
        limit: int | None = None,
        newest_first: bool = False,
    ) -> list[Row]:
        select = partial(self.database.select, table, stream, after=after, upto=upto, limit=limit)
        return await self._ask(partial(select, newest_first=newest_first))

    async def read_some(self, stream: str, positions: Sequence[int], most_bytes: int) -> list[Row]:
        return await self._ask(partial(self.database.select_some, stream, positions, most_bytes))

    async def streams(self, prefix: str) -> list[str]:
        return await self._ask(partial(self.database.streams, prefix))

    async def last_positions(self, streams: Sequence[str]) -> dict[str, int]:
        return await self._ask(partial(self.database.last_positions, streams))

    def keep(self, row: Row) -> None:
        """Save a derived row in the background. If that fails, it is derived again when needed."""
        if not self.database.read_only:
            self._writer.submit(self._keep, row)

    def keep_packed(self, pack: Callable[[], tuple[Row, int | None] | None]) -> None:
        """As `keep`, for a row that takes time to make. Neither requests nor appends wait for it.

        `pack` gives the row, if it is worth keeping, and any spacing to thin the earlier ones to.
        """
        if not self.database.read_only:
            self._packer.submit(self._keep_packed, pack)

    async def overwrite(self, rows: Sequence[Row]) -> None:
        """Save derived rows, and return once other workers can read them."""
        await call_in(self._writer, self._insert, "derived", rows)

    async def flush(self) -> None:
        """Return once the derived rows that were to be kept in the background have been."""
        for thread in (self._packer, self._writer):
            await call_in(thread, lambda: None)

    async def swap(self, row: Row, *, topic: str) -> None:
        """Save a derived row, or raise `Conflict` if the one that is there has another topic."""
        swap = partial(self.database.swap, row, topic=topic)
        await call_in(self._writer, self._write_breaker.call, swap)

    async def close(self) -> None:
        if self._writing:
            await self._writing
        await asyncio.to_thread(self.channel.close)
        await asyncio.to_thread(self._packer.shutdown)
        await asyncio.to_thread(self._writer.shutdown)
        await asyncio.to_thread(self._readers.shutdown)
        await asyncio.to_thread(self.database.close)

    def _ask(self, query: Callable[[], T]) -> asyncio.Future[T]:
        return call_in(self._readers, self._read_breaker.call, query)

    async def _write_waiting(self) -> None:
        while self._waiting:
            group, self._waiting = self._waiting, []
            errors = await self._write_in_place([rows for rows, _ in group], self._writer)
            for (_, done), error in zip(group, errors, strict=True):
                if done.cancelled():
                    continue
                if error is None:
                    done.set_result(None)
                else:
                    done.set_exception(error)
            await asyncio.sleep(0)  # Commands that are about to be decided join the next group.
        self._writing = None

    async def _append_aside(self, rows: Sequence[Row]) -> None:
        async with self._loaders:
            [error] = await self._write_in_place([rows], self._readers)
        if error:
            raise error

    async def _write_in_place(
        self, appends: list[Sequence[Row]], threads: Executor
    ) -> Sequence[Exception | None]:
        """The checks are made here, since in the thread each would queue for the GIL."""
        started = perf_counter()
        try:
            self.database.require_in_place()
            errors = await call_in(threads, self._write, appends)
            self.database.require_in_place()
        except Refusal as refusal:
            errors = [refusal] * len(appends)
        self._observe(errors, perf_counter() - started)
        return errors

    def _write(self, appends: list[Sequence[Row]]) -> list[Exception | None]:
        try:
            self._insert("log", [row for rows in appends for row in rows])
        except Exception as error:
            if isinstance(error, Conflict) and len(appends) > 1:
                return [self._write([rows])[0] for rows in appends]
            return [error] * len(appends)
        return [None] * len(appends)

    def _keep_packed(self, pack: Callable[[], tuple[Row, int | None] | None]) -> None:
        try:
            if packed := pack():
                self._writer.submit(self._keep, *packed).result()
        except Exception:
            logger.exception("A derived row could not be made.")

    def _keep(self, row: Row, spacing: int | None = None) -> None:
        try:
            self._insert("derived", [row])
            if spacing:
                self.database.thin(row.stream, before=row.position, spacing=spacing)
        except (Refusal, Conflict):
            logger.warning("A derived row could not be saved.")

    def _insert(self, table: TableName, rows: Sequence[Row]) -> None:
        self._write_breaker.call(partial(self.database.insert, table, rows))
