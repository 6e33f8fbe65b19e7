"""A ruleset's page under docs/, and the example of play in it."""

import json
import re
from pathlib import Path

from engine.rulesets import RULESETS


def page_of(ruleset):
    return (Path(__file__).parents[2] / "docs" / f"{ruleset}.md").read_text(encoding="utf-8")


def includes(whole, part):
    if isinstance(part, dict):
        return all(includes(whole[key], value) for key, value in part.items())
    if isinstance(part, list) and part:
        return all(any(includes(item, each) for item in whole) for each in part)
    return whole == part


def play_example(table, ruleset):
    """Send each request in the page's `play` blocks, check its reply, and return how many ran."""
    script = "".join(re.findall(r"```play\n(.*?)```", page_of(ruleset), re.DOTALL))
    steps, choice, roll = re.sub(r"\n +", " ", script).splitlines(), "", ""
    for step in steps:
        request, _, expected = step.partition(" → ")
        request = request.replace("$choice", choice).replace("$roll", roll)
        seat, method, path, *body = request.split(" ", 3)
        reply = table.send(seat, method, path, json=json.loads(body[0]) if body else None)
        assert reply.is_success, (step, reply.text)
        assert includes(reply.json(), json.loads(expected or "{}")), (step, reply.text)
        choice = next((each["id"] for each in reply.json().get("pending", ())), "")
        roll = next((each["id"] for each in reply.json().get("rolls", ())), roll)
    return len(steps)


def unmentioned(ruleset):
    """The commands, kinds of choice and options that the page leaves out."""
    game, page = RULESETS[ruleset], page_of(ruleset)
    names = (*(rule.name for rule in game.rules), *game.answers, *game.options.__struct_fields__)
    return [each for each in names if f"`{each}`" not in page]
