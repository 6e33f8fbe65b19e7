"""Long work on the event loop stops now and then, so that other tables go on."""

import asyncio
from time import perf_counter
from weakref import WeakKeyDictionary

from engine.store.threads import is_any_call_awaited

_STRETCH, _PAUSE = 0.005, 0.001
_ITERATIONS = 12
"""Of the event loop: enough to take a request from a new connection to the store."""

_turns: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Lock] = WeakKeyDictionary()
"""Long jobs pause one after another, so that many hold up a request no longer than one does."""


class Pauses:
    """One job's pauses. Call `take` between its steps, and it stops when one is due."""

    def __init__(self) -> None:
        self._due = perf_counter() + _STRETCH

    async def take(self) -> None:
        if perf_counter() > self._due:
            async with _turns.setdefault(asyncio.get_running_loop(), asyncio.Lock()):
                # In a task of its own, since the job's deep stack is slow to resume.
                await asyncio.create_task(_let_others_run())
            self._due = perf_counter() + _STRETCH


async def _let_others_run() -> None:
    """If nobody else has work, this takes almost no time."""
    end = perf_counter() + _PAUSE
    for _ in range(_ITERATIONS):
        if is_any_call_awaited():
            # With `sleep(0)` the loop takes the GIL straight back, and the store starves.
            await asyncio.sleep(_PAUSE)
            return
        await asyncio.sleep(0)
        if perf_counter() > end:
            return
