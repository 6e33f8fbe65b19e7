"""A program written against version 1 keeps working."""

import json
from pathlib import Path

import pytest
from typer.main import get_command

from api.cli import app
from api.http.openapi.serving import rendered
from tests.frozen.compatibility import breaks

V1 = (Path(__file__).parents[2] / "openapi" / "v1.json").read_bytes()
ROLLS = "/v1/campaigns/{campaign}/rolls"


def test_todays_api_breaks_nothing_in_version_1():
    assert breaks(json.loads(V1), json.loads(rendered())) == []


def test_every_flag_and_variable_of_version_1_is_still_there():
    frozen = json.loads(Path(__file__).with_name("flags.json").read_text())
    today = flags()
    assert {name: set(each) - set(today.get(name, ())) for name, each in frozen.items()} == {
        name: set() for name in frozen
    }


def flags():
    return {
        name: [word for each in command.params for word in (*each.opts, each.envvar) if word]
        for name, command in get_command(app).commands.items()
    }


def changed(change):
    document = json.loads(V1)
    change(document["paths"], document["components"]["schemas"])
    return breaks(json.loads(V1), document)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda paths, _: paths.pop(ROLLS), "rolls is gone"),
        (lambda paths, _: paths[ROLLS]["get"].update(operationId="rolls"), "is renamed"),
        (lambda paths, _: paths[ROLLS]["get"]["parameters"].pop(1), "is gone"),
        (lambda _, types: types["Roll"]["required"].append("label"), "label is now required"),
        (lambda _, types: types["Roll"]["properties"]["notation"].update(maxLength=9), "maxLength"),
        (lambda _, types: types["Roll"]["properties"]["visibility"]["enum"].pop(), "drops"),
        (lambda _, types: types["Roll"]["properties"]["visibility"].update(default="x"), "default"),
        (lambda _, types: types["Die"]["properties"].pop("face"), "face is gone"),
        (lambda _, types: types["Die"]["required"].remove("face"), "no longer required"),
        (lambda _, types: types["Die"]["properties"]["face"].update(type="string"), "may be"),
        (lambda _, types: types["Event"]["discriminator"]["mapping"].popitem(), "drops event"),
        (lambda _, types: types["SoftwiredCoolChanged"]["properties"].pop("after"), "is gone"),
    ],
)
def test_a_break_is_noticed(change, complaint):
    assert complaint in " ".join(changed(change))


@pytest.mark.parametrize(
    "change",
    [
        lambda _, types: types["Roll"]["properties"].update(colour={"type": "string"}),
        lambda _, types: types["Roll"]["properties"]["notation"].update(maxLength=9_999),
        lambda _, types: types["Die"]["properties"].update(colour={"type": "string"}),
        lambda _, types: types["Die"]["properties"]["sign"]["enum"].append(2),
    ],
)
def test_an_addition_is_no_break(change):
    assert changed(change) == []
