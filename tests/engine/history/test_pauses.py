"""Long work sleeps for the store's threads only while someone is waiting for them."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from engine.history import pauses
from engine.store.threads import call_in


def test_a_pause_is_a_real_sleep_only_while_a_call_to_the_store_is_awaited(monkeypatch):
    sleeps, sleep, answered = [], asyncio.sleep, Event()
    monkeypatch.setattr(pauses, "_STRETCH", -1)
    monkeypatch.setattr(asyncio, "sleep", lambda seconds: sleeps.append(seconds) or sleep(seconds))

    async def longest_sleep():
        sleeps.clear()
        await pauses.Pauses().take()
        return max(sleeps)

    async def before_during_and_after():
        before = await longest_sleep()
        with ThreadPoolExecutor(1) as thread:
            call = call_in(thread, answered.wait)
            during = await longest_sleep()
            answered.set()
            await call
        return before, during, await longest_sleep()

    assert asyncio.run(before_during_and_after()) == (0, 0.001, 0)
