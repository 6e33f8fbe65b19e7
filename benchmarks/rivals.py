"""What Nightledger is measured against: a textbook event-sourced service, and a bare echo.

The textbook service has no tokens, hashes, committed dice or audiences. It runs with every
speed-up that the library offers one process: a cache that is neither copied nor checked against
the store. Its blocking calls go on the event loop or in threads, and the faster of the two counts.
"""

import os
import random
from collections import defaultdict
from threading import Lock
from typing import Any
from uuid import UUID

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event
from litestar import Litestar, post
from litestar.params import FromPath
from msgspec import Struct


class RollTest(Struct):
    character: str
    attribute: str
    difficulty: int
    connections: list[str] = []


class Game(Aggregate):
    def __init__(self) -> None:
        self.attributes = {"meat": 0, "cyber": 2, "punk": 1}
        self.tests = 0

    @event("Rolled")
    def roll(self, faces: list[int], total: int) -> None:
        self.last_total = total

    @event("Tested")
    def test(self, character: str, difficulty: int, passed: bool) -> None:
        self.tests += 1


class Games(Application[UUID]):
    snapshotting_intervals = {Game: 1_000}
    env = {
        "AGGREGATE_CACHE_MAXSIZE": "1000",
        "AGGREGATE_CACHE_FASTFORWARD": "n",
        "DEEPCOPY_FROM_AGGREGATE_CACHE": "n",
    }


def textbook() -> Litestar:
    games = Games()
    locks: dict[UUID, Lock] = defaultdict(Lock)
    in_threads = os.environ["TEXTBOOK_THREADS"] == "yes"

    @post("/games", sync_to_thread=in_threads)
    def create() -> str:
        games.save(game := Game())
        return str(game.id)

    @post("/games/{id:uuid}/roll-test", sync_to_thread=in_threads)
    def roll_test(id: FromPath[UUID], data: RollTest) -> dict[str, Any]:
        with locks[id]:
            game: Game = games.repository.get(id)
            faces = [random.randint(1, 6), random.randint(1, 6)]
            total = sum(faces) + game.attributes[data.attribute] + len(data.connections)
            game.roll(faces, total)
            game.test(data.character, data.difficulty, total >= data.difficulty)
            games.save(game)
            return {"version": game.version, "faces": faces, "total": total}

    return Litestar([create, roll_test], openapi_config=None)


def echo() -> Litestar:
    @post("/echo")
    async def repeat(data: RollTest) -> RollTest:
        return data

    return Litestar([repeat], openapi_config=None)
