"""Exports whose hashes and dice are sound, and which no server of ours could have written."""

import json
import re
from io import BytesIO
from random import Random

import pytest

from api.logs import JsonFormatter
from engine.audit.verify import verify
from engine.campaigns.importing import replay_check
from engine.log.exports import export_lines
from tests.engine.rulesets.softwired.crew import KIT, objective
from tests.support.forgery import Forgery
from tests.support.sql import run_sql
from tests.support.table import Table

MOVED, ROLL, COMMAND = "table.head_moved", "dice.rolled", "table.command"
ROWS = "SELECT count(*) FROM log"


def physical(log):
    return log.data(ROLL, label="Physical")


def nest(log):
    body = log.data(COMMAND, name="roll")["body"]
    for _ in range(100):
        body["more"] = body = {}


DEEP = json.loads("[" * 64 + "]" * 64)

NONSENSE = {
    "no campaign": lambda log: log.remove("table.campaign_created"),
    "no options": lambda log: log.remove("table.options_set"),
    "no command": lambda log: log.remove(COMMAND, 3),
    "no GM": lambda log: log.data("table.seat_added").update(role="player"),
    "unknown ruleset": lambda log: log.data("table.campaign_created").update(rulesets=["chess"]),
    "unknown event": lambda log: log.event("table.session_ended").update(type="table.exploded"),
    "unknown seat": lambda log: log.commit("table.session_started").update(seat="zed"),
    "unknown stand-in": lambda log: log.commit("table.session_started").update(by="zed"),
    "illegal option": lambda log: log.data("table.options_set")["options"]["table"].update(x=1),
    "hidden seat": lambda log: log.event("table.seat_added", 1).update(audience=[]),
    "hidden undo": lambda log: log.event(MOVED).update(audience=[]),
    "wrong lane": lambda log: log.event("softwired.tested").update(lane="table"),
    "wrong parent": lambda log: log.commit("softwired.tested").update(parent=1),
    "huge parent": lambda log: log.commit("softwired.tested").update(parent=10**30),
    "no parent": lambda log: log.commit("softwired.tested").update(parent=None),
    "no time": lambda log: log.commit("table.session_started").update(at="<b>teatime"),
    "undo to the future": lambda log: log.data(MOVED).update(after=999),
    "undo to a seat": lambda log: log.data(MOVED).update(after=2),
    "undo to undone play": lambda log: log.data(MOVED, 1).update(after=12),
    "undo of elsewhere": lambda log: log.data(MOVED).update(position=3),
    "redo of nothing": lambda log: log.data(MOVED).update(cause="redo"),
    "origin to come": lambda log: log.data(COMMAND, name="softwired/roll-test").update(origin=999),
    "session to come": lambda log: log.data(COMMAND, name="roll").update(session=7),
    "session out of turn": lambda log: log.data("table.session_started").update(session=2),
    "session from nowhere": lambda log: log.data("table.session_started").update(position=999),
    "roll from elsewhere": lambda log: physical(log).update(id="r2-abc"),
    "dice unlike their notation": lambda log: physical(log).update(notation="2d6"),
    "endless die": lambda log: physical(log)["dice"][0].update(sides=2**32),
    "huge number": lambda log: log.data("softwired.tested").update(total=10**30),
    "fraction": lambda log: log.data(COMMAND, name="roll")["body"].update(x=[1, -0.5]),
    "exponent": lambda log: log.data(COMMAND, name="roll")["body"].update(x=[1e100]),
    "deep nesting": nest,
    "deep field in a header": lambda log: log.commit("table.session_started").update(x=DEEP),
    "deep field beside data": lambda log: log.event(ROLL).update(x=['\\"]]]', DEEP]),
    "undone nonsense": lambda log: log.data("softwired.cool_changed").update(character="zed"),
    "phantom crew": lambda log: log.data("softwired.mission_started")["crew"].append("zed"),
    "stranger's choice": lambda log: log.data("table.choice_opened")["choice"].update(seat="zed"),
    "stranger's dice": lambda log: log.data("dice.committed", seat="eve").update(seat="zed"),
    "ruling on nothing": lambda log: log.data("table.dispute_ruled").update(dispute="other"),
}


def send(host, log, padding=0):
    """With megabytes of padding in its first line, every commit comes from the second process."""
    return host.request("POST", "/v1/imports", content=b" " * padding + log.export())


def logged_error(caplog):
    """The traceback of the one error that was logged, as the operator reads it."""
    [record] = (each for each in caplog.records if each.levelname == "ERROR")
    return json.loads(JsonFormatter().format(record))["error"]


@pytest.fixture(params=["early in a log", "late in a log"])
def anywhere(request, monkeypatch):
    """Early commits are folded one by one, and later ones in runs."""
    if request.param == "late in a log":
        monkeypatch.setattr(replay_check, "FULLY_CHECKED", 0)


@pytest.mark.usefixtures("anywhere")
def test_a_log_that_was_only_hashed_again_is_imported(host, export):
    assert send(host, Forgery(export)).status_code == 201


@pytest.mark.usefixtures("anywhere")
@pytest.mark.parametrize("nonsense", NONSENSE)
def test_nonsense_is_refused_by_its_commit_and_nothing_is_imported(host, export, nonsense):
    log, before = Forgery(export), run_sql(host.database, ROWS)
    NONSENSE[nonsense](log)
    assert verify(export_lines(BytesIO(log.export()))).sound
    problem = send(host, log).json()
    assert (problem["status"], problem["code"]) == (422, "bad_export")
    assert problem["positions"] == [log.touched]
    assert send(host, log, padding=3 * 2**20).json()["detail"] == problem["detail"]
    assert run_sql(host.database, ROWS) == before


def test_brackets_in_text_are_not_taken_for_nesting(host, table):
    table.do("ana", "note", text='\\"' + "[{" * 100 + "\\")
    table.do("ana", "roll", notation="100d6")
    assert send(host, Forgery(table.export())).status_code == 201


@pytest.mark.usefixtures("anywhere")
def test_of_several_faults_in_play_the_earliest_is_blamed(host, export):
    log = Forgery(export)
    log.data("softwired.tested").update(character="zed")  # It folds, and names nobody.
    earliest = log.touched
    log.data("softwired.mission_started").update(mission="other")  # It does not fold.
    assert earliest < log.touched
    assert send(host, log).json()["positions"] == [earliest]


@pytest.mark.usefixtures("anywhere")
def test_undone_play_must_fold_too_though_it_names_nothing_new(host, crew):
    created = crew.do("gm", "softwired/create-character", **KIT | {"id": "zed"})["position"]
    crew.set("zed", cool=5)
    crew.do("gm", "undo", position=created, and_later=True, reason="Never was")
    crew.set("kit", cool=5)
    missed = crew.test(3, 4, difficulty=8, dangerous=True)["position"]
    crew.do("gm", "undo", position=missed, reason="A slip")
    crew.do("gm", "end-scene")
    log = Forgery(crew.export())
    log.data("softwired.cool_changed", -1).update(character="zed")
    assert send(host, log).json()["positions"] == [log.touched]


@pytest.mark.usefixtures("anywhere")
def test_an_event_that_folds_and_has_no_summary_is_refused_by_its_commit(host, crew):
    crew.set_out(objective("door"), objective("files", secret=True))
    crew.do("gm", "softwired/reveal-objective", mission="heist", objective="files")
    crew.end()
    log = Forgery(crew.export())
    log.data("softwired.objective_revealed").update(objective="other")
    assert send(host, log).json()["positions"] == [log.touched]


@pytest.mark.usefixtures("anywhere")
def test_public_play_that_needs_a_hidden_event_is_refused(host, export):
    log = Forgery(export)
    for event in log.commit("softwired.character_created")["events"]:
        event["audience"] = ["ana"]
    log.event("softwired.character_overridden")["audience"] = []
    assert send(host, log).json()["code"] == "bad_export"


@pytest.mark.parametrize("spoilt", [{"name": "softwired/hack"}, {"body": {"character": 7}}])
def test_a_command_that_todays_rules_cannot_read_blocks_only_a_retcon(host, export, spoilt):
    log = Forgery(export)
    log.data(COMMAND, name="softwired/start-mission").update(spoilt)
    copy = Table.founded(host, send(host, log))
    [finding] = copy.items("gm", "recheck")
    assert (finding["position"], finding["refusal"][:13]) == (log.touched, "Today's rules")
    drop = {"position": log.touched - 1, "command": None, "reason": "No plan"}
    assert copy.refused("obsolete_command", "gm", "retcon", **drop)["positions"] == [log.touched]


def test_a_choice_that_the_rules_could_not_have_asked_is_refused_when_it_is_answered(
    host, export, caplog
):
    log = Forgery(export)
    log.data("table.choice_opened")["choice"]["about"] = {}
    copy = Table.founded(host, send(host, log))
    [choice] = copy.items("gm", "pending")
    answer = {"pending": choice["id"], "options": [choice["options"][0]["id"]]}
    copy.refused("unsound_import", "gm", "choose", **answer)
    assert re.search("rulesets.softwired.*KeyError", logged_error(caplog), re.DOTALL)
    copy.do("gm", "undo", position=log.touched, reason="Edited")
    assert copy.items("gm", "pending") == []


def test_code_that_fails_on_an_export_is_logged_since_the_fault_may_be_ours(host, export, caplog):
    log = Forgery(export)
    NONSENSE["undone nonsense"](log)
    assert send(host, log).json()["code"] == "bad_export"
    assert re.search("rulesets.softwired.*KeyError", logged_error(caplog), re.DOTALL)


def places(value):
    for key, member in enumerate(value) if isinstance(value, list) else value.items():
        yield value, key
        if isinstance(member, dict | list):
            yield from places(member)


def mutate(log, rng):
    event = rng.choice(rng.choice(log.commits)["events"])
    holder, key = rng.choice([(event, "audience"), *places(event["data"])])
    others = {int: [0, -1, 3, 2**40], str: ["", "zed", "ben", "moth"], list: [[], None]}
    holder[key] = rng.choice(others.get(type(holder[key]), [None, [], True, {}]))


@pytest.mark.parametrize("seed", range(30))
def test_a_log_changed_at_random_is_refused_or_can_be_read_and_played(host, export, seed):
    log = Forgery(export)
    mutate(log, Random(seed))
    reply = send(host, log)
    if reply.status_code != 201:
        assert reply.json()["code"] == "bad_export"
        return
    copy = Table.founded(host, reply)
    paths = ["commits", "rolls.csv", "dice/statistics", "sessions/1/replay", "sessions/1/recap.md"]
    paths += [f"rolls/{roll['id']}" for roll in copy.items("gm", "rolls")]
    replies = [copy.send("gm", "GET", f"{path}?as_seat=ana") for path in paths]
    replies += [copy.send("gm", "GET", "recheck")]
    for choice in copy.items("gm", "pending"):
        replies += [copy.attempt("gm", "choose", pending=choice["id"], options=["killed"])]
    replies += [copy.attempt("gm", "retcon", position=14, command=None, reason="Test")]
    replies += [copy.attempt("gm", "undo", session=1, reason="Test")]
    assert [each.request.url for each in replies if each.status_code >= 500] == []
