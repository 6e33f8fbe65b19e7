"""Backgrounds and advances. The moves assume them and list none, so these are house stand-ins."""

from typing import Annotated, get_args

from msgspec import Meta
from msgspec.structs import asdict, replace

from engine.events import EVERYONE, Events
from engine.fields import Name, Reason, Slug, Text
from engine.refusals import find
from engine.ruleset import Command, command
from engine.rulesets.pbta.definitions import Advance, Background, Stat
from engine.rulesets.pbta.state import AdvanceId, BackgroundId, Count, Cred, Ctx, Pbta, PbtaEvent

_BACKGROUNDS = (
    Background(
        "courier",
        "Courier",
        ("Get something through against the odds.", "Learn what was in the package."),
    ),
    Background(
        "defector",
        "Corporate defector",
        ("Turn an inside secret on its owners.", "Be recognised by someone from the old life."),
    ),
    Background(
        "medic",
        "Back-room medic",
        ("Patch up someone who cannot pay.", "Go into danger to reach the wounded."),
    ),
    Background(
        "enforcer",
        "Enforcer",
        ("Take a hit that was meant for another.", "Collect without drawing a weapon."),
    ),
)

_ADVANCES = (
    *(Advance(stat, f"+1 {stat.title()}", stat=stat) for stat in get_args(Stat)),
    Advance("second-wind", "Second wind", "One more vitality.", vitality=1),
    Advance("scar-tissue", "Scar tissue", "It takes one more wound to leave you dying.", wounds=1),
    Advance("payday", "Payday", "An old job finally pays 5 Cred.", cred=5),
    Advance("back-ways", "Back ways", "You know an unwatched way into any district.", "courier"),
    Advance("old-badge", "Old badge", "One of your old credentials still works.", "defector"),
    Advance("own-clinic", "Own clinic", "You have a clean room, and stock for it.", "medic"),
    Advance("known-face", "Known face", "Small-time crews stand aside for you.", "enforcer"),
)


def backgrounds_in(state: Pbta) -> dict[str, Background]:
    return {each.id: each for each in _BACKGROUNDS} | state.backgrounds


def advances_in(state: Pbta) -> dict[str, Advance]:
    return {each.id: each for each in _ADVANCES} | state.advances


def require_background(id: str | None, state: Pbta) -> None:
    if id is not None:
        find(backgrounds_in(state), id, "background", field="background")


class BackgroundDefined(PbtaEvent, frozen=True):
    """The MC adds a background."""

    TYPE = "pbta.background_defined"
    background: BackgroundId
    definition: Background

    def summary(self) -> str:
        return f"There is a new background: {self.definition.name}."

    def evolve(self, state: Pbta) -> Pbta:
        return replace(state, backgrounds=state.backgrounds | {self.background: self.definition})


class AdvanceDefined(PbtaEvent, frozen=True):
    """The MC adds an advance."""

    TYPE = "pbta.advance_defined"
    advance: AdvanceId
    definition: Advance

    def summary(self) -> str:
        return f"There is a new advance: {self.definition.name}."

    def evolve(self, state: Pbta) -> Pbta:
        return replace(state, advances=state.advances | {self.advance: self.definition})


class DefineBackground(Command, frozen=True):
    """Add a background of your own."""

    name: Name
    actions: Annotated[tuple[Reason, ...], Meta(min_length=1, max_length=50)]
    """Doing any of these marks experience."""
    id: Slug | None = None


@command(
    "define-background",
    DefineBackground,
    who="gm",
    example={"id": "stringer", "name": "Stringer", "actions": ["Publish what someone buried."]},
)
def define_background(state: Pbta, command: DefineBackground, ctx: Ctx) -> Events:
    id = ctx.claim_id(command.id, backgrounds_in(state), "background")
    background = Background(id, command.name, command.actions, custom=True)
    yield BackgroundDefined(id, background).to(EVERYONE)


class DefineAdvance(Command, frozen=True):
    """Add an advance of your own. Its numbers are applied when it is taken."""

    name: Name
    text: Text = ""
    background: BackgroundId | None = None
    """The only background that may take it. Leave it out for any."""
    stat: Stat | None = None
    """A stat that it raises by 1."""
    vitality: Count = 0
    """What it adds to the most vitality that the character can have."""
    wounds: Count = 0
    """What it adds to the most wounds that the character can take."""
    cred: Cred = 0
    id: Slug | None = None


@command(
    "define-advance",
    DefineAdvance,
    who="gm",
    example={"id": "wired", "name": "Wired reflexes", "stat": "chrome", "vitality": 1},
)
def define_advance(state: Pbta, command: DefineAdvance, ctx: Ctx) -> Events:
    require_background(command.background, state)
    id = ctx.claim_id(command.id, advances_in(state), "advance")
    yield AdvanceDefined(id, Advance(**asdict(replace(command, id=id)), custom=True)).to(EVERYONE)
