"""Tests that the GM calls for. Each waits on its player as a pending choice."""

from typing import get_args

from engine.events import EVERYONE, Events
from engine.fields import ChoiceId, Name, Slug
from engine.refusals import find
from engine.ruleset import Command, command
from engine.rulesets.softwired.objectives import CALLED_TEST
from engine.rulesets.softwired.planning import Difficulty
from engine.rulesets.softwired.skill_tests import (
    RollTest,
    as_called,
    can_test,
    difficulty_of,
    make_test,
)
from engine.rulesets.softwired.state import (
    CHARACTER,
    Attribute,
    CharacterId,
    Ctx,
    ObjectiveId,
    Softwired,
)
from engine.table.choices import ChoiceMade, ask, owed, withdraw

ATTRIBUTES: tuple[Attribute, ...] = get_args(Attribute)


class CallTest(Command, frozen=True):
    """Call for a test, which then waits on that character's player as a pending choice.

    They answer with `roll-test` to name connections, or with `choose` to roll a bare attribute.
    """

    character: CharacterId
    difficulty: Difficulty | None = None
    objective: ObjectiveId | None = None
    """An open objective, in place of `difficulty`."""
    dangerous: bool | None = None
    """Whether a miss costs its margin in COOL. By default, only an objective's does."""
    attribute: Attribute | None = None
    """Leave it out to let the player choose."""
    label: Name | None = None
    """What the test is for."""
    id: Slug | None = None
    """For the pending choice."""


@command(
    "call-test",
    CallTest,
    who="gm",
    plays=CHARACTER,
    needs=can_test,
    example={"character": "kit", "difficulty": 10, "dangerous": True, "label": "Jump the gap"},
)
def call_test(state: Softwired, call: CallTest, ctx: Ctx) -> Events:
    punk = state.punks[call.character]
    difficulty, objective = difficulty_of(punk, call.difficulty, call.objective, ctx)
    dangerous = objective is not None if call.dangerous is None else call.dangerous
    label = call.label or (objective.title if objective else None)
    # An objective's target may rise while the call waits, so the prompt leaves it to the mission.
    against = "for an objective" if objective else f"at difficulty {difficulty}"
    prompt = f"{punk.name} faces a{' dangerous' * dangerous} test {against}"
    yield ask(
        CALLED_TEST,
        prompt + (f": {label}" if label else "."),
        {each: f"Roll {each.upper()}" for each in ATTRIBUTES if call.attribute in (None, each)},
        ctx,
        seat=punk.seat,
        to=EVERYONE,
        character=punk.id,
        about={
            "difficulty": call.difficulty,
            "objective": call.objective,
            "dangerous": dangerous,
            "attribute": call.attribute,
            "label": label,
        },
        id=ctx.claim_id(call.id, ctx.stage.choices, "call"),
    )


class CancelTest(Command, frozen=True):
    """Take back a call for a test."""

    call: ChoiceId


@command("cancel-test", CancelTest, who="gm", example={"call": "5f1c09b2a7de"})
def cancel_test(state: Softwired, command: CancelTest, ctx: Ctx) -> Events:
    calls = {call.id: call for call in owed(ctx.stage, CALLED_TEST)}
    call = find(calls, command.call, "called test", field="call")
    yield withdraw(call, "the GM calls off the test.", ctx)


def roll_bare_attribute(state: Softwired, answer: ChoiceMade, ctx: Ctx) -> Events:
    character = answer.character or ""
    can_test(state, character, ctx)
    [attribute] = (each for each in ATTRIBUTES if each in answer.picked)
    yield from make_test(as_called(RollTest(character, attribute), answer.about), ctx)
