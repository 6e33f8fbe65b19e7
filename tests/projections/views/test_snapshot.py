"""One request for a screen, and the patches that keep it current."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st
from jsonpatch import apply_patch
from msgspec import to_builtins

from engine.views import Collection, Journal
from projections.json_patch import patch_between
from projections.paths import path_of
from projections.views.journals import LATEST
from projections.views.lookup import VIEWS
from tests.api.http.listening import backlog, following
from tests.engine.rulesets.pbta.story import Story
from tests.play import PLAYERS
from tests.play.evening import Evening
from tests.support.table import Table
from tests.support.views import patched

KEYS = st.sampled_from(["a", "b", "", "a/b", "~1", "0"])
JSON = st.recursive(
    st.sampled_from([None, True, False, 0, 1, 1.5, "", "a"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None)
@given(JSON, JSON)
def test_a_patch_gives_the_same_values_of_the_same_types_in_the_same_order(before, after):
    before, after = {"view": before}, {"view": after}
    patch = to_builtins(list(patch_between(before, after)))
    assert json.dumps(apply_patch(before, patch)) == json.dumps(after)


def from_routes(table, seat):
    campaign = table.get(seat)
    found = {"campaign": campaign, "attachments": table.items(seat, "attachments")}
    for owner in ("table", *campaign["rulesets"]):
        for view in VIEWS[owner]:
            path = path_of(owner, view)
            if isinstance(view, Collection):
                everything = {"include_retired": True} if view.retired else {}
                found[path] = table.items(seat, path, **everything)
            elif isinstance(view, Journal):
                found[path] = table.items(seat, path)[-LATEST:]
            else:
                found[path] = table.get(seat, path)
    return found


def test_each_snapshot_holds_each_view_as_its_own_route_gives_it(host):
    evening = Evening(host, tuple(PLAYERS), seed=5)
    for _ in range(4):
        table = evening.play(25).table
        for seat in ("gm", "ana"):
            expected, snapshot = from_routes(table, seat), table.get(seat, "snapshot")
            assert snapshot["position"] == table.position
            assert snapshot["views"].keys() == expected.keys()
            for path, view in snapshot["views"].items():
                is_list = isinstance(expected[path], list)
                assert (list(view.values()) if is_list else view) == expected[path]


def test_a_journal_keeps_its_latest_entries_and_an_undo_brings_an_older_one_back(host, monkeypatch):
    monkeypatch.setattr("projections.views.journals.LATEST", 2)
    story = Story.begun(host)
    start = story.get("eve", "snapshot")
    for _ in range(3):
        hurt = story.do("ana", "pbta/take-wounds", 1, 1, character="ash", wounds=1)["position"]
    moves = story.items("eve", "pbta/moves")
    story.do("gm", "undo", position=hurt, reason="Missed")
    views = patched(story, "eve", start)
    assert len(moves) == 3
    assert list(views[hurt]["pbta/moves"].values()) == moves[1:]
    assert list(views[hurt + 1]["pbta/moves"].values()) == moves[:2]


def test_a_patch_holds_only_what_changed(table):
    table.do("gm", "start-clock", id="heat", name="Heat", segments=4)
    position = table.do("gm", "tick-clock", clock="heat")["position"]
    [commit, _] = backlog(table, "eve", after=position - 1, patches=True)
    assert [step for step in commit.data["patch"] if "/campaign/" not in step["path"]] == [
        {"op": "replace", "path": "/clocks/heat/filled", "value": 1}
    ]
    assert "patch" not in backlog(table, "eve", after=position - 1)[0].data


def test_a_sheet_that_did_not_change_is_patched_when_what_it_depends_on_does(crew):
    start = crew.get("eve", "snapshot")
    crew.set_out(crew=["kit"])
    ended = crew.end()["position"]
    views = patched(crew, "eve", start)
    sheets = (views[at]["softwired/characters"].values() for at in (ended - 2, ended - 1, ended))
    missions = [[sheet["mission"] for sheet in each] for each in sheets]
    assert missions == [[None, None], ["heist", None], [None, None]]


def test_patches_from_the_first_commit_need_no_snapshot(table):
    views = patched(table, "ana", {"position": 0, "views": {}})
    assert views[table.position] == table.get("ana", "snapshot")["views"]


def test_live_readers_who_see_alike_each_keep_their_own_seat(server):
    table = Table.playing(server, "softwired")
    table.add_seat("mo", "gm")
    held = {seat: table.get(seat, "snapshot")["views"] for seat in ("gm", "mo")}
    with following(table, "gm", patches=True) as gm, following(table, "mo", patches=True) as mo:
        for name, body in (("roll", {"notation": "d6"}), ("pass-time", {"hours": 1})):
            table.do("mo", name, **body)
            for seat, stream in (("gm", gm), ("mo", mo)):
                held[seat] = apply_patch(held[seat], next(stream).data["patch"])
                assert held[seat] == table.get(seat, "snapshot")["views"]
