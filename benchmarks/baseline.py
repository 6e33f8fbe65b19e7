"""This checkout beside another, such as the last release's: commands, import and the ledger.

The two servers take turns. Their processor time is given too, since other load moves it less.
"""

import os
import subprocess
import sys
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter

from uvloop import run

from benchmarks.bench import Bench, Figures, new_tables, processor_seconds, roll_test
from benchmarks.client import Connection, Seat, request
from benchmarks.long_campaigns import imported
from benchmarks.throughput import CONNECTIONS, rate
from tests.support.server import Server

_PAGES = 50


def measure(bench: Bench) -> Figures:
    if not bench.baseline:
        return
    checkout, commits = bench.baseline.absolute(), bench.large // 10
    upload = request("POST", "/v1/imports", _export_by(checkout, commits))
    with bench.nightledger() as ours, Server(bench.database(), PYTHONPATH=str(checkout)) as theirs:
        servers = ours, theirs
        rolls = {s: list(map(roll_test, run(new_tables(s.port, CONNECTIONS)))) for s in servers}
        players: dict[Server, Seat] = {}

        async def play(server: Server) -> float:
            return await rate(server.port, rolls[server], bench.seconds) * bench.seconds

        async def import_log(server: Server) -> float:
            players[server] = (await imported(server, commits, upload)).player
            return commits

        async def read_latest(server: Server) -> float:
            async with Connection(server.port) as connection:
                for _ in range(_PAGES):
                    await connection.send(players[server].request("GET", "rolls?order=newest"))
            return _PAGES

        async def read_through(server: Server) -> float:
            player, pages, path = players[server], 0, "rolls"
            async with Connection(server.port) as connection:
                while after := (await connection.call(player.request("GET", path)))["next"]:
                    pages, path = pages + 1, f"rolls?after={after}"
            return pages + 1

        # An import has both cores busy, so one short round can be a tenth off the next.
        in_turns = partial(_in_turns, servers, 9 if commits <= 10_000 else 3)
        yield "Baseline → this: commands", in_turns(play)
        yield "Baseline → this: commits imported", in_turns(import_log)
        yield "Baseline → this: the ledger's latest page", in_turns(read_latest)
        yield "Baseline → this: each page of the ledger", in_turns(read_through)


def _export_by(checkout: Path, commits: int) -> bytes:
    """The older version plays the campaign, so that both can import it."""
    program = f"from benchmarks.long_play import long_export; print(long_export({commits}))"
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    path = subprocess.check_output([sys.executable, "-c", program], cwd=checkout, env=environment)
    return Path(path.decode().strip()).read_bytes()


def _in_turns(
    servers: tuple[Server, Server], count: int, work: Callable[[Server], Awaitable[float]]
) -> str:
    """In each of `count` rounds, `work` does something many times, and says how many."""

    async def measured(server: Server) -> tuple[float, float]:
        start, used = perf_counter(), processor_seconds(server)
        times = await work(server)
        return times / (perf_counter() - start), (processor_seconds(server) - used) / times * 1e6

    rounds = [[run(measured(server)) for server in servers] for _ in range(count)]
    (ours, our_cost), (theirs, their_cost) = (
        map(median, zip(*turns, strict=True)) for turns in zip(*rounds, strict=True)
    )
    return (
        f"{theirs:,.0f} → {ours:,.0f}/s, {ours / theirs:.2f}×; "
        f"{their_cost:,.0f} → {our_cost:,.0f} µs of processor each"
    )
