"""docs/shades.md and the demo show the game as it plays."""

import json
import re
from pathlib import Path

from api.demo.campaign import open_demo
from engine.rulesets import RULESETS
from tests.shades.street import Street
from tests.support.host import Host
from tests.support.table import summaries

PAGE = (Path(__file__).parents[2] / "docs" / "shades.md").read_text(encoding="utf-8")


def includes(whole, part):
    if isinstance(part, dict):
        return all(includes(whole[key], value) for key, value in part.items())
    if isinstance(part, list) and part:
        return all(any(includes(item, each) for item in whole) for each in part)
    return whole == part


def test_the_example_of_play_goes_as_written(host):
    street, choice = Street.playing(host, "shades"), ""
    steps = "\n".join(re.findall(r"```http\n(.*?)```", PAGE, re.DOTALL)).strip().split("\n\n")
    assert len(steps) > 10
    for step in steps:
        request, *said = step.replace("$choice", choice).split("\n> ")
        seat, method, path, body = request.split(maxsplit=3)
        if method == "GET":
            assert includes(street.get(seat, path), json.loads(body))
            continue
        reply = street.send(seat, method, path, json=json.loads(body))
        assert reply.status_code == 201, reply.text
        assert [each for each in summaries(reply.json()) if each in said] == said
        choice = next((each["id"] for each in reply.json()["pending"]), "")


def test_the_page_lists_every_command_choice_and_option():
    shades = RULESETS["shades"]
    names = [*(rule.name for rule in shades.rules), *shades.answers]
    assert [
        each for each in (*names, *shades.options.__struct_fields__) if f"`{each}`" not in PAGE
    ] == []


def test_the_demo_shows_every_state_of_a_connection_and_leaves_a_choice_to_make(tmp_path):
    with Host(str(tmp_path / "demo.db")) as host:
        street = Street(host, *host.run(open_demo(host.campaigns)))
        sheets = street.items("eve", "shades/characters")
        states = {each["state"] for sheet in sheets for each in sheet["connections"]}
        assert states == {"active", "glitched", "lost", "temporary"}
        assert street.disabled("warden") == {"drone": "refresh"}
        assert street.backlashes() == [("virus", "tech")]
        assert ("ben", "stalled", ["accept", "push"]) in street.owed()
