"""The stores and servers that a measure runs on."""

import asyncio
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from psycopg.conninfo import conninfo_to_dict

from benchmarks.client import Connection, Seat, request
from benchmarks.long_play import SHEET
from tests.support.postgres import Cluster, execute, with_parameters
from tests.support.server import Server, free_port

ROLL_TEST = {"character": "kit", "attribute": "cyber", "connections": ["matrix"], "difficulty": 10}

Figures = Iterator[tuple[str, str]]
"""What a measure yields: the name of each figure, and the figure."""

_numbers = count()


@dataclass(frozen=True)
class Bench:
    folder: Path
    cluster: Cluster | None
    """A PostgreSQL cluster, or None for SQLite."""
    seconds: float
    large: int
    baseline: Path | None = None
    """Another checkout to compare with."""

    def database(self) -> str:
        name = f"bench_{next(_numbers)}"
        if not self.cluster:
            return str(self.folder / f"{name}.db")
        execute(self.cluster.url, f"CREATE DATABASE {name}")
        return with_parameters(self.cluster.url, f"dbname={name}")

    def nightledger(self, database: str | None = None) -> Server:
        return Server(database or self.database())

    @contextmanager
    def rival(self, name: str, **environment: str) -> Iterator[int]:
        """Serve one of `benchmarks.rivals` as Nightledger is served, and yield its port."""
        port = free_port()
        command = [sys.executable, "-m", "uvicorn", "--factory", f"benchmarks.rivals:{name}"]
        command += ["--port", str(port), "--no-access-log", "--log-level", "error"]
        process = subprocess.Popen(command, env=os.environ | self._persistence() | environment)
        try:
            while process.poll() is None and not _listening(port):
                time.sleep(0.1)
            yield port
        finally:
            process.kill()
            process.wait()

    def _persistence(self) -> dict[str, str]:
        if not self.cluster:
            return {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": self.database()}
        parts = conninfo_to_dict(self.database())
        settings = {f"POSTGRES_{name.upper()}": str(value) for name, value in parts.items()}
        return settings | {
            "PERSISTENCE_MODULE": "eventsourcing.postgres",
            "POSTGRES_POOL_SIZE": "8",
        }


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


async def new_tables(port: int, how_many: int) -> list[Seat]:
    """New campaigns, each with a player whose character is ready for `ROLL_TEST`."""
    creation = request("POST", "/v1/campaigns", {"name": "Bench", "rulesets": ["softwired"]})

    async def some(share: int) -> list[Seat]:
        seats = []
        async with Connection(port) as connection:
            for _ in range(share):
                made = await connection.call(creation)
                gm = Seat(made["id"], made["token"])
                seat = await connection.call(gm.request("POST", "seats", _ANA))
                seats.append(await with_kit(connection, Seat(gm.campaign, seat["token"])))
        return seats

    shares = [len(range(first, how_many, 16)) for first in range(16)]
    return [seat for seats in await asyncio.gather(*map(some, shares)) for seat in seats]


_ANA = {"name": "Ana", "role": "player"}


async def with_kit(connection: Connection, seat: Seat) -> Seat:
    body = SHEET | {"id": "kit"}
    await connection.send(seat.request("POST", "softwired/commands/create-character", body))
    return seat


def roll_test(seat: Seat) -> bytes:
    return seat.request("POST", "softwired/commands/roll-test", ROLL_TEST)


def processor_seconds(server: Server) -> float:
    """From Linux's /proc, for a server that has one worker, and the children that it has reaped."""
    fields = Path(f"/proc/{server.process.pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def resident_megabytes(server: Server, field: str = "VmRSS") -> float:
    """From Linux's /proc. `VmHWM` is the peak."""
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(status.partition(f"{field}:")[2].split()[0]) * 1024 / 1e6
