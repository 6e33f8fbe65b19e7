"""Blocking calls and reads, made in other threads for the event loop."""

import asyncio
from collections.abc import AsyncIterator, Callable, Generator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import partial
from typing import Any, TypeVar

T = TypeVar("T")

_awaited: set[Future[Any]] = set()
"""Of all this process's stores, since they share one GIL."""


def call_in(threads: Executor, work: Callable[..., T], *arguments: Any) -> asyncio.Future[T]:
    """For a call to a database. Long jobs make way for it: see `Pauses`."""
    _awaited.add(future := threads.submit(work, *arguments))
    future.add_done_callback(_awaited.discard)
    return asyncio.wrap_future(future)


def is_any_call_awaited() -> bool:
    return bool(_awaited)


@asynccontextmanager
async def read_ahead(items: Generator[T, None, None]) -> AsyncIterator[AsyncIterator[T]]:
    """Each item is made while the one before it is in use. Leaving waits for that, and closes."""
    thread = ThreadPoolExecutor(1, "nightledger-read-ahead")
    run = partial(asyncio.get_running_loop().run_in_executor, thread)

    async def each(reading: asyncio.Future[T | None]) -> AsyncIterator[T]:
        while (item := await reading) is not None:
            reading = run(next, items, None)
            yield item

    try:
        yield each(run(next, items, None))
    finally:
        closed = run(items.close)
        thread.shutdown(wait=False)
        await closed
