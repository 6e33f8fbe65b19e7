"""Vitality, wounds, conditions and rest, as they stand on a sheet."""

from collections.abc import Mapping
from typing import get_args

from engine.events import EVERYONE, Entry, Events
from engine.rulesets.pbta.definitions import Condition
from engine.rulesets.pbta.state import (
    BodyPart,
    Character,
    CharacterId,
    Consequence,
    Pbta,
    PbtaEvent,
)
from engine.table.time import HOUR, moment

CONDITIONS: Mapping[Condition, str] = {
    "unconscious": "only half conscious",
    "incapacitated": "incapacitated",
    "monitored": "in need of constant care",
    "out_of_action": "out of action",
    "untreated": "in need of a professional",
}

_HOURS: Mapping[Condition, int] = {"unconscious": 24, "incapacitated": 8, "monitored": 36}


class VitalityChanged(Consequence, frozen=True):
    """Harm drains a character's vitality, or rest restores it."""

    TYPE = "pbta.vitality_changed"
    character: CharacterId
    name: str
    before: int
    after: int

    def summary(self) -> str:
        verb, amount = "regains" if self.after > self.before else "loses", self.after - self.before
        return f"{self.name} {verb} {abs(amount)} vitality ({self.before} → {self.after})."

    def evolve(self, state: Pbta) -> Pbta:
        return state.with_character(self.character, vitality=self.after)


class WoundsChanged(Consequence, frozen=True):
    """A character is wounded, or heals."""

    TYPE = "pbta.wounds_changed"
    character: CharacterId
    name: str
    before: int
    after: int
    dying: bool

    def summary(self) -> str:
        verb, amount = (
            "takes" if self.after > self.before else "heals",
            abs(self.after - self.before),
        )
        wounds = f"{amount} wound{'s' * (amount > 1)} ({self.before} → {self.after})"
        return f"{self.name} {verb} {wounds}{', and is dying' * self.dying}."

    def evolve(self, state: Pbta) -> Pbta:
        return state.with_character(self.character, wounds=self.after)


class ConditionBegan(Consequence, frozen=True):
    """A character comes under a condition."""

    TYPE = "pbta.condition_began"
    character: CharacterId
    name: str
    condition: Condition
    until: int | None
    """The game time at which it ends, in seconds, if the clock ends it."""

    def summary(self) -> str:
        until = "" if self.until is None else f" until {moment(self.until)}"
        return f"{self.name} is {CONDITIONS[self.condition]}{until}."

    def evolve(self, state: Pbta) -> Pbta:
        conditions = state.characters[self.character].conditions | {self.condition: self.until}
        return state.with_character(self.character, conditions=conditions)


class ConditionEnded(PbtaEvent, frozen=True):
    """A condition ends."""

    TYPE = "pbta.condition_ended"
    character: CharacterId
    name: str
    condition: Condition

    def summary(self) -> str:
        return f"{self.name} is no longer {CONDITIONS[self.condition]}."

    def evolve(self, state: Pbta) -> Pbta:
        conditions = state.characters[self.character].conditions
        kept = {each: until for each, until in conditions.items() if each != self.condition}
        return state.with_character(self.character, conditions=kept)


class BodyPartLost(Consequence, frozen=True):
    """A character loses an arm, a leg or an eye."""

    TYPE = "pbta.body_part_lost"
    character: CharacterId
    name: str
    part: BodyPart

    def summary(self) -> str:
        return f"{self.name} loses {'a' if self.part == 'leg' else 'an'} {self.part}."

    def evolve(self, state: Pbta) -> Pbta:
        lost = (*state.characters[self.character].lost, self.part)
        return state.with_character(self.character, lost=lost)


class RestChanged(PbtaEvent, frozen=True):
    """A character starts or stops taking it easy."""

    TYPE = "pbta.rest_changed"
    character: CharacterId
    name: str
    since: int | None
    """The game time at which the rest began, or null when it ends."""

    def summary(self) -> str:
        return f"{self.name} {'stops resting' if self.since is None else 'takes it easy'}."

    def evolve(self, state: Pbta) -> Pbta:
        return state.with_character(self.character, resting_since=self.since)


def shift_vitality(pc: Character, by: int, roll: str | None = None) -> Events:
    after = max(0, min(pc.max_vitality, pc.vitality + by))
    if after != pc.vitality:
        yield VitalityChanged(pc.id, pc.name, pc.vitality, after, roll=roll).to(EVERYONE)


def shift_wounds(pc: Character, by: int, roll: str | None) -> Events:
    after = max(0, min(pc.max_wounds, pc.wounds + by))
    if after != pc.wounds:
        dying = after == pc.max_wounds
        yield WoundsChanged(pc.id, pc.name, pc.wounds, after, dying, roll=roll).to(EVERYONE)


def afflict(pc: Character, condition: Condition, now: int, roll: str) -> Entry:
    until = now + _HOURS[condition] * HOUR if condition in _HOURS else None
    return ConditionBegan(pc.id, pc.name, condition, until, roll=roll).to(EVERYONE)


def relieve(pc: Character, condition: Condition) -> Events:
    if condition in pc.conditions:
        yield ConditionEnded(pc.id, pc.name, condition).to(EVERYONE)


def stop_resting(pc: Character) -> Events:
    if pc.resting_since is not None:
        yield RestChanged(pc.id, pc.name, None).to(EVERYONE)


def parts_left(pc: Character) -> list[BodyPart]:
    return [part for part in get_args(BodyPart) if pc.lost.count(part) < 2]
