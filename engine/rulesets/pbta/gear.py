"""Cyberware, weapons, armour and vehicles: gaining, losing and repairing them."""

from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from engine.events import EVERYONE, Entry, Events
from engine.fields import Name, Slug
from engine.refusals import INVALID, LIMIT_REACHED, Grounds, find
from engine.ruleset import Command, command
from engine.rulesets.pbta.cred import spend
from engine.rulesets.pbta.state import (
    CHARACTER,
    Character,
    CharacterId,
    Consequence,
    Count,
    Cred,
    Ctx,
    Gear,
    GearId,
    GearKind,
    Pbta,
    PbtaEvent,
    Sense,
)

MOST_GEAR = 100
BROKEN_DOWN_AT, DESTROYED_AT = 4, 5

BEYOND_REPAIR = Grounds("blocked", "pbta.beyond_repair", "The vehicle is destroyed")
NOTHING_TO_REPAIR = Grounds("blocked", "pbta.nothing_to_repair", "There is nothing to repair")

Senses = Annotated[tuple[Sense, ...], Meta(max_length=2)]
Change = Literal["gains", "breaks", "repairs"]


class GearChanged(Consequence, frozen=True):
    """A character gains a piece of gear, or one of theirs breaks or is repaired."""

    TYPE = "pbta.gear_changed"
    character: CharacterId
    name: str
    change: Change
    gear: Gear

    def summary(self) -> str:
        if self.change == "breaks":
            return f"{self.name} loses the use of {self.gear.name} until it is repaired."
        return f"{self.name} {self.change} {self.gear.name} ({self.gear.kind})."

    def evolve(self, state: Pbta) -> Pbta:
        return with_gear(state, self.character, self.gear)


class GearDropped(PbtaEvent, frozen=True):
    """A character no longer has a piece of gear."""

    TYPE = "pbta.gear_dropped"
    character: CharacterId
    name: str
    gear: Gear

    def summary(self) -> str:
        return f"{self.name} parts with {self.gear.name}."

    def evolve(self, state: Pbta) -> Pbta:
        gear = state.characters[self.character].gear
        kept = {id: each for id, each in gear.items() if id != self.gear.id}
        return state.with_character(self.character, gear=kept)


def with_gear(state: Pbta, character: str, gear: Gear) -> Pbta:
    return state.with_character(character, gear=state.characters[character].gear | {gear.id: gear})


def working_cyberware(pc: Character) -> dict[str, Gear]:
    return {each.id: each for each in pc.carried if each.kind == "cyberware"}


def breaks(pc: Character, gear: Gear, roll: str) -> Entry:
    return GearChanged(pc.id, pc.name, "breaks", replace(gear, broken=True), roll=roll).to(EVERYONE)


def require_senses_fit(gear: Gear, field: str) -> None:
    if gear.senses and gear.kind != "cyberware":
        raise INVALID.because("Only cyberware can be eyes or ears.", field=field)


class NewGear(Command, frozen=True):
    """A piece of cyberware, a weapon, armour or a vehicle."""

    name: Name
    kind: GearKind
    harm: Count = 0
    """What it deals in a fight. Cyberware can be a weapon too."""
    armour: Count = 0
    """What it takes off harm. A character's best working piece counts; a vehicle's is its own."""
    senses: Senses = ()
    """For cyberware. Either lets Chrome stand in for Mind to Check Out The Scene."""
    id: Slug | None = None

    def made(self, id: str, field: str) -> Gear:
        gear = Gear(id, self.name, self.kind, self.harm, self.armour, self.senses)
        require_senses_fit(gear, f"{field}.senses")
        return gear


class GainGear(Command, frozen=True):
    """Buy, find or be given a piece of gear."""

    character: CharacterId
    gear: NewGear
    price: Cred = 0
    """The Cred that the MC named."""


@command(
    "gain-gear",
    GainGear,
    who="player",
    plays=CHARACTER,
    example={"character": "ash", "gear": {"name": "Shotgun", "kind": "weapon", "harm": 3}},
)
def gain_gear(state: Pbta, command: GainGear, ctx: Ctx) -> Events:
    pc = state.characters[command.character]
    gear = command.gear.made(ctx.claim_id(command.gear.id, pc.gear, "gear"), "gear")
    if len(pc.gear) >= MOST_GEAR:
        raise LIMIT_REACHED.because(f"{pc.name} has {MOST_GEAR} pieces of gear. Drop one first.")
    yield from spend(pc, command.price, gear.name, field="price")
    yield GearChanged(pc.id, pc.name, "gains", gear).to(EVERYONE)


class DropGear(Command, frozen=True):
    """Lose, sell or give up a piece of gear."""

    character: CharacterId
    gear: GearId


@command(
    "drop-gear",
    DropGear,
    who="player",
    plays=CHARACTER,
    example={"character": "ash", "gear": "pistol"},
)
def drop_gear(state: Pbta, command: DropGear, ctx: Ctx) -> Events:
    pc = state.characters[command.character]
    yield GearDropped(pc.id, pc.name, find(pc.gear, command.gear, "gear", field="gear")).to(
        EVERYONE
    )


def _has_damaged_gear(state: Pbta, character: str, ctx: Ctx) -> None:
    pc = state.characters[character]
    if not any(each.broken or each.damage for each in pc.gear.values()):
        raise NOTHING_TO_REPAIR.because(f"All of {pc.name}'s gear is in working order.")


class Repair(Command, frozen=True):
    """Have broken cyberware or a damaged vehicle made good as new."""

    character: CharacterId
    gear: GearId
    price: Cred = 0
    """The Cred that the MC named."""


@command(
    "repair",
    Repair,
    who="player",
    plays=CHARACTER,
    needs=_has_damaged_gear,
    example={"character": "ash", "gear": "optics", "price": 1},
)
def repair(state: Pbta, command: Repair, ctx: Ctx) -> Events:
    pc = state.characters[command.character]
    gear = find(pc.gear, command.gear, "gear", field="gear")
    if gear.damage >= DESTROYED_AT:
        raise BEYOND_REPAIR.because(f"{gear.name} is destroyed, and past repair.", field="gear")
    if not gear.broken and not gear.damage:
        raise NOTHING_TO_REPAIR.because(f"{gear.name} is in working order.", field="gear")
    yield from spend(pc, command.price, f"repairs to {gear.name}", field="price")
    yield GearChanged(pc.id, pc.name, "repairs", replace(gear, broken=False, damage=0)).to(EVERYONE)
