"""Levelling up, which a mission earns and a player takes when they like."""

from typing import Literal

from engine.events import EVERYONE, Events
from engine.refusals import Grounds
from engine.ruleset import Command, command
from engine.rulesets.softwired.state import (
    CHARACTER,
    Attribute,
    CharacterId,
    Ctx,
    Kind,
    Softwired,
    SoftwiredEvent,
    in_play,
)

Benefit = Literal["cool", "smart", "matrix", "friend"]

NO_LEVEL_OWED = Grounds("blocked", "softwired.no_level_owed", "No level is owed")


class LevelEarned(SoftwiredEvent, frozen=True):
    """A character comes through a mission, and is owed a level."""

    TYPE = "softwired.level_earned"
    character: CharacterId
    name: str
    levels_owed: int

    def summary(self) -> str:
        return f"{self.name} earns a level."

    def evolve(self, state: Softwired) -> Softwired:
        return state.with_punk(self.character, levels_owed=self.levels_owed)


class Advanced(SoftwiredEvent, frozen=True):
    """A character takes a level. The numbers are the sheet's new ones."""

    TYPE = "softwired.advanced"
    character: CharacterId
    name: str
    attribute: Attribute
    benefit: Benefit
    attributes: dict[Attribute, int]
    slots: dict[Kind, int]
    cool: int
    max_cool: int
    levels_owed: int

    def summary(self) -> str:
        score = f"{self.attribute.upper()} {self.attributes[self.attribute]}"
        if self.benefit == "cool":
            return f"{self.name} levels up to {score} and COOL {self.cool} of {self.max_cool}."
        return f"{self.name} levels up to {score} and gains a {self.benefit} slot."

    def evolve(self, state: Softwired) -> Softwired:
        return state.with_punk(
            self.character,
            attributes=self.attributes,
            slots=self.slots,
            cool=self.cool,
            max_cool=self.max_cool,
            levels_owed=self.levels_owed,
        )


def _owed_a_level(state: Softwired, character: str, ctx: Ctx) -> None:
    in_play(state, character, ctx)
    if not (punk := state.punks[character]).levels_owed:
        raise NO_LEVEL_OWED.because(f"{punk.name} is owed no level. One comes with each mission.")


class Advance(Command, frozen=True):
    """Take a level that is owed: +1 to an attribute, and one more benefit."""

    character: CharacterId
    attribute: Attribute
    benefit: Benefit
    """`cool` for +1 COOL, current and maximum, or the kind of connection slot to gain."""


@command(
    "advance",
    Advance,
    who="player",
    plays=CHARACTER,
    needs=_owed_a_level,
    example={"character": "kit", "attribute": "cyber", "benefit": "cool"},
)
def advance(state: Softwired, command: Advance, ctx: Ctx) -> Events:
    punk, cool = state.punks[command.character], int(command.benefit == "cool")
    yield Advanced(
        character=punk.id,
        name=punk.name,
        attribute=command.attribute,
        benefit=command.benefit,
        attributes={each: n + (each == command.attribute) for each, n in punk.attributes.items()},
        slots={kind: n + (kind == command.benefit) for kind, n in punk.slots.items()},
        cool=punk.cool + cool,
        max_cool=punk.max_cool + cool,
        levels_owed=punk.levels_owed - 1,
    ).to(EVERYONE)
