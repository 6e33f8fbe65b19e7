import pytest

from engine.history.commits import PAGE
from engine.history.compression import decompressed
from engine.history.derived import FOLD_VERSION
from tests.support.host import Host
from tests.support.server import Server, eventually
from tests.support.sql import run_sql
from tests.support.table import Table


def found(table, viewer, path="commits", **query):
    return [each["position"] for each in table.items(viewer, path, **query)]


@pytest.mark.parametrize(
    ("text", "query", "other"),
    [
        ("The café\u2019s back door", "DOOR cafe's", "cafe window"),
        ("Die Straße nach Łódź", "strasse LODZ", "strase"),
        ("Ёлка у двери", "елка", "елки"),
        ("ΟΔΌΣ", "οδος", "οδοι"),
        ("明日は東京で会う", "東京", "京都"),
        ("ﾊｯｶｰ", "ハッカー", "バッカー"),
        ("서울에서 만나", "서울", "서우"),
        ("مَرْحَبًا", "مرحبا", "مرحبتين"),
        ("किताब", "किताब", "कताब"),
        ("İstanbul, 100%", "istanbul 0%", "1_0"),
    ],
)
def test_a_search_ignores_case_and_accents_in_any_script(table, text, query, other):
    note = table.do("ana", "note", text=text)["position"]
    for path in ("commits", "notes"):
        assert found(table, "ben", path, q=query) == [note]
        assert found(table, "ben", path, q=other) == []


def test_a_search_finds_only_what_its_reader_sees(table):
    whisper = table.do("ana", "note", text="zeppelin", to=["ben"])["position"]
    roll = table.do("gm", "roll", notation="d6", label="zeppelin", visibility="private")["position"]
    assert found(table, "gm", q="zeppelin") == [whisper, roll]
    assert found(table, "ben", q="zeppelin") == found(table, "ana", q="zeppelin") == [whisper]
    assert found(table, "eve", q="zeppelin") == found(table, "eve", type="dice.rolled") == []
    assert found(table, "eve", "rolls", q="zeppelin") == []
    table.do("gm", "disclose", position=roll)
    assert found(table, "eve", q="zeppelin") == found(table, "eve", "rolls", q="ZEPP") == [roll]


def test_filters_combine_with_words(table):
    early = table.do("ana", "note", text="A heist")["position"]
    table.do("gm", "start-session")
    note = table.do("ana", "note", text="The heist")["position"]
    roll = table.do("ben", "roll", notation="d6", label="Heist")["position"]
    assert found(table, "eve", q="heist", session=1) == [note, roll]
    assert (
        found(table, "eve", seat="ana") == found(table, "eve", "notes", q="heist") == [early, note]
    )
    assert found(table, "eve", q="heist", type="dice.rolled") == [roll]
    assert found(table, "eve", q="heist", at=early) == [early]
    assert found(table, "eve", q="  ") == found(table, "eve")
    problem = table.send("eve", "GET", "commits?type=dice.roled").json()
    assert (problem["field"], "'dice.rolled'" in problem["detail"]) == ("type", True)


def test_a_long_log_is_searched_a_page_at_a_time_from_filters_that_hold_no_text(location):
    with Host(location) as host:
        table = Table.playing(host)
        labels = ["zeppelin" if n % 24 == 0 else "dodge" for n in range(PAGE + 20)]
        rolls = [table.do("ana", "roll", notation="d6", label=label) for label in labels]
        wanted = [each["position"] for each in rolls[::24]]
        assert found(table, "ben", q="zeppelin") == wanted
    with Host(location) as host:
        table = table.through(host)
        [row] = host.campaigns.store.database.select("derived", f"{FOLD_VERSION}/{table.id}/search")
        assert b"zepp" not in decompressed(row.data)
        for path in ("commits", "rolls"):
            for order, expected in (("oldest", wanted), ("newest", wanted[::-1])):
                query, positions = {"q": "zeppelin", "order": order, "limit": 3}, []
                while True:
                    page = table.get("ben", path, **query)
                    positions += [each["position"] for each in page["items"]]
                    if page["next"] is None:
                        break
                    query["after"] = page["next"]
                assert positions == expected


def stored_pages(database, table):
    stream = f"{FOLD_VERSION}/{table.id}/search"
    query = f"SELECT originator_version FROM derived WHERE originator_id = '{stream}' ORDER BY 1"
    return [position for (position,) in run_sql(database, query)]


def long_table(host):
    """A page and a bit, with a whisper and an erased note in the page."""
    table = Table.playing(host)
    whisper = table.do("ana", "note", text="Zeppelin", to=["ben"])["position"]
    number = table.do("ana", "note", text="Ring 555-0100")["position"]
    while table.do("gm", "end-scene")["position"] < PAGE:
        pass
    table.do("ana", "erase", position=number, reason="A real number")
    return table, whisper


def test_a_fork_and_an_import_are_searched_without_reading_the_log(tmp_path):
    with Host(location := str(tmp_path / "log.db")) as host:
        table, whisper = long_table(host)
        export = table.send("gm", "GET", "export").content
        copies = [
            Table.founded(host, table.send("gm", "POST", "forks", json={})),
            Table.founded(host, host.request("POST", "/v1/imports", content=export)),
        ]
        assert [stored_pages(location, copy) for copy in copies] == [[PAGE], [PAGE]]
    run_sql(location, "DROP TRIGGER log_refuses_update")
    run_sql(location, "UPDATE log SET state = x'00' WHERE originator_version = 100")
    with Host(location) as host:
        for copy in copies:
            assert found(copy.through(host), "gm", q="zeppelin") == [whisper]
            assert found(copy.through(host), "gm", q="555-0100") == []


def test_an_idle_server_builds_the_filters_of_a_campaign_that_is_played(tmp_path):
    with Host(location := str(tmp_path / "log.db")) as host:
        table, whisper = long_table(host)
    assert stored_pages(location, table) == []
    with Server(location) as server:
        table = table.through(server)
        table.do("gm", "end-scene")
        assert eventually(lambda: stored_pages(location, table)) == [PAGE]
        assert [found(table, seat, q="zeppelin") for seat in ("ben", "eve")] == [[whisper], []]


def test_a_part_of_a_very_long_word_is_found_wherever_it_lies(table):
    note = table.do("ana", "note", text="a" * 995 + "zeppelin" + "a" * 2_000)["position"]
    assert found(table, "ben", q="zeppelin") == [note]


def test_erased_words_are_not_found_at_any_position(table):
    note = table.do("ana", "note", text="Ring 555-0100")["position"]
    assert found(table, "gm", q="555-0100") == [note]
    table.do("ana", "erase", position=note, reason="A real number")
    for path in ("commits", "notes"):
        assert found(table, "gm", path, q="555-0100") == []
        assert found(table, "ana", path, q="555-0100", at=note) == []


def test_a_filter_that_was_begun_before_an_erasure_is_stored_without_the_note(tmp_path):
    def stored_filter(text):
        with Host(location := str(tmp_path / f"{text}.db")) as host:
            table = Table.playing(host)
            note = table.do("ana", "note", text=text)["position"]
            assert found(table, "gm", q=text) == [note]
            erasure = table.do("ana", "erase", position=note, reason="A real number")["position"]
            for _ in range(PAGE - erasure):
                table.do("ben", "note", text="Later")
            assert found(table, "gm", q=text) == []
        with Host(location) as host:
            stream = f"{FOLD_VERSION}/{table.id}/search"
            [row] = host.campaigns.store.database.select("derived", stream)
            return row.data

    assert stored_filter("555-0100") == stored_filter("555-0199")
