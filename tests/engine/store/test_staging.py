"""The store in which an import waits, beside a real one that is given the same rows."""

import asyncio
from contextlib import closing
from itertools import product

import psycopg
import pytest

from engine.store import Conflict, Row, Store, open_database
from engine.store.scratch import Scratch
from engine.store.staging import staged_for


def rows(stream, positions, size=1):
    return [Row(stream, n, f"topic {n}", bytes([n % 256]) * size) for n in positions]


async def batches(stream):
    for position in range(1, 6):
        yield rows(stream, [position])


APPENDS = [
    [*rows("log/a", range(1, 4)), *rows("log/b", [1]), *rows("log/a", [4])],
    rows("log/a", range(5, 300)),
    rows("log/a", range(300, 304), size=300_000),
]


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    folder = tmp_path_factory.mktemp("staging")
    with (
        closing(Scratch(folder / "s.db")) as scratch,
        closing(open_database(f"{folder}/r")) as real,
    ):
        scratch.set_up()
        for database, each in product((scratch, real), APPENDS):
            database.insert("log", each)
        yield scratch, real


def test_a_range_is_read_as_from_a_real_database_wherever_packs_end(both):
    ends = None, 0, 2, 4, 244, 245, 301, 400
    for after, upto, limit, newest_first in product(ends, ends, (None, 2), (False, True)):
        bounds = {"after": after, "upto": upto, "limit": limit, "newest_first": newest_first}
        packed, plain = (each.select("log", "log/a", **bounds) for each in both)
        assert packed == plain, bounds


def test_some_positions_give_the_rows_that_share_a_pack_with_the_first(both):
    scratch, _ = both
    assert scratch.select_some("log/a", [3, 1, 4], 2**20) == rows("log/a", [1, 3])
    assert scratch.select_some("log/a", [304], 2**20) == []


def test_all_rows_reach_the_target_and_none_if_the_block_raises(location):
    async def stage(target, fails):
        async with staged_for(target) as staged:
            for each in APPENDS:
                await staged.append(each)
            staged.keep(Row("fold/a", 200, "hash", b"snapshot"))
            if fails:
                raise LookupError

    async def held_after(fails):
        target = Store(open_database(location))
        await asyncio.gather(stage(target, fails), return_exceptions=fails)
        streams = ("log", "log/a"), ("log", "log/b"), ("derived", "fold/a")
        held = [row for each in streams for row in await target.read(*each)]
        await target.close()
        return held

    assert asyncio.run(held_after(fails=True)) == []
    written = sorted(row for each in APPENDS for row in each)
    assert asyncio.run(held_after(fails=False)) == [*written, ("fold/a", 200, "hash", b"snapshot")]


@pytest.mark.parametrize("taken", [1, 2, 4, 5])
def test_a_load_fails_whichever_of_its_batches_does_and_that_is_counted(location, taken):
    outcomes = []

    async def load():
        store = Store(open_database(location), lambda errors, _: outcomes.extend(errors))
        await store.append(rows("log/a", [taken]))
        with pytest.raises(Conflict):
            await store.load(batches("log/a"))
        await store.close()

    asyncio.run(load())
    assert [type(each) for each in outcomes if each] == [Conflict]


def test_reads_go_on_while_several_loads_wait_for_a_lock(postgres):
    async def read_beside_loads(locker):
        store = Store(open_database(postgres))
        locker.execute("LOCK nightledger_log IN SHARE MODE")
        loads = asyncio.gather(*(store.load(batches(f"log/{n}")) for n in range(4)))
        await asyncio.sleep(0.1)
        assert await store.last_positions(["log/0"]) == {"log/0": 0}
        locker.rollback()
        await loads
        assert await store.last_positions(["log/3"]) == {"log/3": 5}
        await store.close()

    with psycopg.connect(postgres) as locker:
        asyncio.run(read_beside_loads(locker))
