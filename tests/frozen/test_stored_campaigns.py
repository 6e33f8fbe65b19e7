"""What version 1 stored opens, whole, with the same results. These files are never regenerated.

Each export is seeded random play of one ruleset, and the database is the demo as it was served.
Beside each are its views by seat and path. A later version may add fields to them, and may reword
a summary.
"""

import json
import lzma
from io import BytesIO
from pathlib import Path

import pytest

from engine.log.exports import export_lines
from engine.log.verify import verify
from tests.support.host import Host
from tests.support.table import Table

FOLDER = Path(__file__).parent


def thawed(name):
    return lzma.decompress((FOLDER / f"{name}.xz").read_bytes())


def cut_down(document, to):
    """A document without the fields that it has gained since."""
    if isinstance(document, dict) and isinstance(to, dict):
        return {key: cut_down(document[key], to[key]) for key in to if key in document}
    if isinstance(document, list) and isinstance(to, list) and len(document) == len(to):
        return [cut_down(item, like) for item, like in zip(document, to, strict=True)]
    return document


def assert_shows(table, views):
    assert views
    for seat, expected in views.items():
        for path, document in expected.items():
            reply = table.send(seat, "GET", path)
            assert cut_down(reply.json(), document) == document, f"{seat} {path}"


@pytest.mark.parametrize("ruleset", ["softwired", "netrunning", "pbta", "shades"])
def test_an_export_verifies_and_imports_with_the_same_views(host, ruleset):
    export = thawed(f"{ruleset}.ndjson")
    assert verify(export_lines(BytesIO(export))).sound
    table = Table.founded(host, host.request("POST", "/v1/imports", content=export))
    table.tokens["ana"] = table.send("gm", "POST", "seats/ana/token").json()["token"]
    assert_shows(table, json.loads(thawed(f"{ruleset}.views.json")))


def test_a_database_opens_with_its_views_tokens_keys_and_dice_and_plays_on(tmp_path):
    (tmp_path / "old.db").write_bytes(thawed("campaigns.db"))
    frozen = json.loads(thawed("campaigns.views.json"))
    with Host(str(tmp_path / "old.db")) as host:
        table = Table(host, frozen["campaign"], frozen["tokens"])
        assert_shows(table, frozen["views"])

        key, roll = {"Idempotency-Key": "frozen"}, {"notation": "2d6"}
        again = table.send("ana", "POST", "commands/roll", headers=key, json=roll).json()
        assert cut_down(again, frozen["first_answer"]) == frozen["first_answer"]

        dice = {"entropy": "years-later", "commitment": frozen["first_answer"]["commitment"]}
        [rolled] = table.do("ana", "roll", notation="10d10", dice=dice)["rolls"]
        assert rolled["dice"] == frozen["next_dice"]
        assert verify(export_lines(BytesIO(table.export()))).sound
