"""Snapshots and indexes only save time. Whatever is done to them, no answer changes."""

import asyncio
import sqlite3
from contextlib import closing, suppress

import pytest
from msgspec import DecodeError

from benchmarks.long_play import SHEET
from engine.campaigns.cache import Campaigns
from engine.campaigns.importing import replay_check
from engine.events import GM_VIEW, OUTSIDER
from engine.history.commits import PAGE
from engine.history.compression import compressed, decompressed
from engine.history.sizes import encoded
from engine.history.snapshots import StoredSnapshots
from engine.history.states import States
from engine.registry.rulesets import BEGINNING
from engine.store import Store, open_database
from tests.play.evening import Evening
from tests.support.host import Host
from tests.support.table import Table
from tests.support.views import game_views


def answers(table):
    views = [game_views(table, seat, at=at) for seat in ("gm", "ana") for at in (210, 410)]
    return views, table.items("ana", "rolls")


def run(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).rowcount


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    with Host(str(tmp_path_factory.mktemp("derived") / "log.db")) as host:
        table = Evening(host, ("softwired",), seed=3).play(520).table
        return table, answers(table)


@pytest.mark.parametrize(
    "harm",
    [
        "DELETE FROM derived WHERE originator_version = 200",
        "UPDATE derived SET state = x'00'",
        # Rows that decode well, but come from a log with other hashes, and would show secrets.
        """UPDATE derived SET topic = 'another hash', state = (SELECT state FROM derived AS gms
           WHERE gms.originator_id GLOB '*/state/[*]'
           AND gms.originator_version = derived.originator_version)
           WHERE originator_id GLOB '*/state/'""",
        "UPDATE derived SET state = NULL",
        "UPDATE derived SET state = 'text'",
        "UPDATE derived SET topic = CAST(x'ff' AS TEXT), state = 7",
        "DELETE FROM derived",
    ],
    ids=[
        "some are missing",
        "all are unreadable",
        "some are stale",
        "null",
        "text",
        "bad topics",
        "all are missing",
    ],
)
def test_derived_rows_are_never_trusted_above_the_log(played, harm):
    table, expected = played
    assert run(table.host.database, harm) > 0
    with Host(table.host.database) as restarted:
        assert answers(table.through(restarted)) == expected


def test_a_row_with_any_one_bit_changed_is_unreadable_or_unharmed():
    row = compressed(data := encoded(BEGINNING))
    for bit in range(8 * len(row)):
        with suppress(DecodeError):
            assert decompressed((int.from_bytes(row) ^ 1 << bit).to_bytes(len(row))) == data


async def folded_alone(history, position, viewer):
    """With no snapshot, and nothing shared with another viewer."""
    states, state = States(history.commits), BEGINNING
    async for commit in history.commits.between(0, position):
        state = await states.advance(state, [commit], viewer)
    return state


def test_each_seats_state_is_its_own_fold_whether_or_not_it_is_shared(tmp_path):
    with Host(path := str(tmp_path / "log.db")) as host:
        table = Evening(host, ("netrunning",), seed=3).play(80).table

    async def compare():
        campaigns = Campaigns(Store(open_database(path)))
        campaign = await campaigns.current(table.id)
        today = campaign.state
        assert set() < today.insiders.keys() - {GM_VIEW} < today.table.seats.keys()
        hidden = today.insiders[GM_VIEW]
        for seat in (OUTSIDER, *today.table.seats):
            since = today.insiders.get(seat, 20)
            for position in (hidden - 1, hidden, since, since - 1, today.position):
                alone = await folded_alone(campaign.history, position, seat)
                assert encoded(await campaign.history.states.at(position, seat)) == encoded(alone)
        await campaigns.store.close()

    asyncio.run(compare())


def test_an_import_stores_the_snapshots_that_each_viewers_own_fold_gives(host, monkeypatch):
    monkeypatch.setattr(replay_check, "FULLY_CHECKED", 0)
    table = Evening(host, ("netrunning",), seed=3).play(80).table
    while table.do("gm", "end-scene")["position"] < PAGE + 1:
        pass
    table.do("gm", "undo", position=PAGE - 30, and_later=True, reason="A slip")
    while table.do("gm", "end-scene")["position"] < 2 * PAGE:
        pass
    copy = Table.founded(host, host.request("POST", "/v1/imports", content=table.export()))

    async def compare():
        campaign = await host.campaigns.current(copy.id)
        stored = StoredSnapshots(campaign.history.commits)
        for viewer in (OUTSIDER, *campaign.state.insiders):
            snapshot = await stored.latest(viewer, after=PAGE, upto=2 * PAGE)
            alone = await folded_alone(campaign.history, 2 * PAGE, viewer)
            assert encoded(snapshot) == encoded(alone)

    host.run(compare())


def test_a_seat_that_has_never_read_starts_from_a_snapshot(tmp_path):
    with Host(path := str(tmp_path / "log.db")) as host:
        table = Table.playing(host, "softwired")
        table.do("gm", "softwired/create-character", **SHEET, id="kit", seat="ana")
        table.do("gm", "attach", subject="campaign", key="secret", value=1, to=["ana"])
        while table.do("gm", "end-scene")["position"] < 230:
            pass
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("DROP TRIGGER log_refuses_update")
        connection.execute("UPDATE log SET state = x'00' WHERE originator_version = 100")
    with Host(path) as restarted:
        table = table.through(restarted)
        table.add_seat("new")
        for seat in ("ana", "eve", "new"):
            assert table.get(seat, "softwired/characters/kit")["name"] == "Kit"
