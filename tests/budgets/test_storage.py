"""What a campaign takes in the database and in memory, beside its log."""

from collections import Counter
from random import Random

import pytest

from engine.auth.vault import PREFIX
from engine.campaigns import cache
from engine.campaigns.importing import replay_check
from engine.history import commits, snapshots, states
from engine.history.derived import FOLD_VERSION
from tests.support.excess import LONG_NOTE, large_sheet
from tests.support.host import Host
from tests.support.table import Table


def rows(host, table, stream):
    return host.campaigns.store.database.select(table, stream)


def size(rows):
    return sum(len(row.data) for row in rows)


def test_snapshots_are_thinned_to_stay_smaller_than_the_log(location, monkeypatch):
    for module in (commits, snapshots, states):
        monkeypatch.setattr(module, "PAGE", 4)
    with Host(location) as host:
        table = Table.playing(host, "shades")
        table.do("gm", "shades/add-npc", **large_sheet("large", Random(0), connections=100))
        while table.do("ana", "roll", notation="2d6")["position"] < 70:
            pass
        sheet = table.get("gm", "shades/characters/large")
        for seat in table.tokens:
            for at in (70, 50, 30, 10):
                assert table.get(seat, "shades/characters/large", at=at) == sheet
    with Host(location) as host:
        viewers = ("*", "", "ana", "ben", "eve")
        kept = [rows(host, "derived", f"{FOLD_VERSION}/{table.id}/state/{v}") for v in viewers]
        assert kept[0][-1].position == 68
        assert sum(map(size, kept)) < size(rows(host, "log", f"log/{table.id}"))
        assert table.through(host).get("ana", "shades/characters/large") == sheet


def test_an_import_is_appended_in_batches_that_are_bounded_by_bytes(tmp_path, monkeypatch):
    with Host(str(tmp_path / "log.db")) as host:
        table = Table.playing(host)
        for _ in range(30):
            table.do("ana", "note", **LONG_NOTE)
        export = table.send("gm", "GET", "export").content
        database, appended = host.campaigns.store.database, []
        insert = database.insert
        monkeypatch.setattr(database, "insert", lambda *to: appended.append(to[1]) or insert(*to))
        copy = Table.founded(host, host.request("POST", "/v1/imports", content=export))
        assert len(copy.items("gm", "notes")) == 30
        assert sum(map(size, appended)) > len(export)
        assert max(size(batch[:-1]) for batch in appended) < commits.BATCH_BYTES < len(export) / 2


def test_an_import_folds_little_twice_for_undos_into_the_page_before(host, table, monkeypatch):
    seats = [f"s{n}" for n in range(16)]
    for seat in seats:
        table.add_seat(seat)
        table.do("gm", "attach", subject="campaign", key=seat, value=1, to=[seat])
    while (last := table.do("gm", "end-scene")["position"]) < 3 * commits.PAGE + 5:
        if last % commits.PAGE == 2:
            table.do("gm", "undo", position=last - 15, and_later=True, reason="A slip")
    export, folded, advance = table.export(), Counter(), states.States.advance

    def counting(self, state, some, viewer, **more):
        folded[viewer] += len(some)
        return advance(self, state, some, viewer, **more)

    monkeypatch.setattr(states.States, "advance", counting)
    monkeypatch.setattr(replay_check, "FULLY_CHECKED", 0)
    assert host.request("POST", "/v1/imports", content=export).status_code == 201
    assert all(last - commits.PAGE <= folded[seat] < 2 * last for seat in seats), folded


def test_the_vault_grows_in_step_with_its_holders_and_reads_back_whole(location):
    with Host(location) as host, Host(location) as other:
        table = Table.playing(host)
        for n in range(60):
            table.add_seat(f"s{n}")
        assert size(rows(host, "log", PREFIX + table.id)[-40:]) < 40 * 250
        for n in range(25):
            old = table.headers(seat := f"s{n % 2}")
            table.tokens[seat] = table.send("gm", "POST", f"seats/{seat}/token").json()["token"]
            assert other.request("GET", table.url, headers=old).status_code == 401
            assert table.through(other).get(seat)
        table.do("gm", "rotate-dice")
        here, there = (each.run(each.campaigns.current(table.id)).vault for each in (host, other))
        assert here == there
        assert len(here.holders) == 64
        assert 0 < here.changes < 25


def test_the_cache_lets_campaigns_go_by_their_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MOST_CACHED_BYTES", 100_000)
    with Host(str(tmp_path / "log.db")) as host:
        tables = [Table.playing(host) for _ in range(4)]
        for table in tables:
            table.do("gm", "note", **LONG_NOTE)
            assert table.position == 5
            assert 40_000 < host.campaigns.cached_bytes <= 100_000
        assert [len(table.items("ana", "notes")) for table in tables] == [1] * 4


def test_only_so_many_bytes_of_one_campaigns_states_are_held(host, monkeypatch):
    monkeypatch.setattr(states, "MOST_HELD_BYTES", 1)
    table = Table.playing(host, "shades")
    table.do("gm", "shades/add-npc", **large_sheet("large", Random(0), connections=200))
    for seat in table.tokens:  # A secret each, so that none shares a state.
        table.do("gm", "attach", subject="campaign", key=seat, value=1, to=[seat])
    sheets = [table.get(seat, "shades/characters/large") for seat in [*table.tokens] * 2]
    assert sheets == sheets[:1] * 8
    held = host.run(host.campaigns.current(table.id)).history.states
    assert held.held_bytes == 3 * held.size == pytest.approx(3 * 80_000, rel=0.2)
