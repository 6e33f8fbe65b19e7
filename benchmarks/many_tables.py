"""Many campaigns at once: streams that follow them, and the memory that they take."""

import asyncio
import re
from contextlib import AsyncExitStack
from time import perf_counter

from uvloop import run

from benchmarks.bench import Bench, Figures, new_tables, resident_megabytes, roll_test
from benchmarks.client import Connection, Seat, percentile

STREAMED, READERS, RATE, SECONDS = 100, 5, 100, 15
CROWD = 10_000

_ID = re.compile(rb"^id: ?(\d+)", re.MULTILINE)


def streams(bench: Bench) -> Figures:
    with bench.nightledger() as server:
        delays = run(_delays(server.port))
    p50, p99 = (percentile(delays, share) * 1e3 for share in (0.5, 0.99))
    yield "500 streams: from sending a command to delivery, p50 and p99", f"{p50:.1f}, {p99:.1f} ms"


async def _delays(port: int) -> list[float]:
    seats = await new_tables(port, STREAMED)
    sent: dict[tuple[str, int], float] = {}
    heard: list[tuple[str, int, float]] = []
    ready = asyncio.Barrier(STREAMED * READERS + 1)

    async def follow(seat: Seat) -> None:
        live = False
        async with Connection(port) as connection:
            async for chunk in connection.chunks(seat.request("GET", "stream?after=0")):
                if live:
                    heard.extend(
                        (seat.campaign, int(id), perf_counter()) for id in _ID.findall(chunk)
                    )
                elif live := b"caught_up" in chunk:
                    await ready.wait()

    async def command(connection: Connection, seat: Seat) -> None:
        start = perf_counter()
        sent[seat.campaign, (await connection.call(roll_test(seat)))["position"]] = start

    readers = [asyncio.create_task(follow(seat)) for seat in seats for _ in range(READERS)]
    await asyncio.wait_for(ready.wait(), 60)
    async with AsyncExitStack() as stack, asyncio.TaskGroup() as commands:
        connections = [await stack.enter_async_context(Connection(port)) for _ in seats]
        start = perf_counter()
        for n in range(RATE * SECONDS):
            await asyncio.sleep(start + n / RATE - perf_counter())
            commands.create_task(command(connections[n % STREAMED], seats[n % STREAMED]))
    await asyncio.sleep(1)
    for reader in readers:
        reader.cancel()
    if len(heard) != len(sent) * READERS:
        raise RuntimeError(f"{len(heard)} deliveries, for {len(sent)} commits.")
    return [at - sent[campaign, position] for campaign, position, at in heard]


def crowd(bench: Bench) -> Figures:
    async def touch(port: int, seats: list[Seat]) -> None:
        async with Connection(port) as connection:
            for seat in seats:
                await connection.send(roll_test(seat))
                await connection.send(seat.request("GET", "softwired/characters/kit"))

    with bench.nightledger() as server:
        run(touch(server.port, run(new_tables(server.port, CROWD))))
        peak = resident_megabytes(server, "VmHWM")
    yield "10,000 campaigns, each touched in turn: peak resident", f"{peak:.0f} MB"
