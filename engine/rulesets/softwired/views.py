"""Softwired's sheets, missions, crew and changes to the setting."""

from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Struct

from engine.dice.events import RollAdjusted
from engine.events import Event
from engine.rulesets.softwired import templates
from engine.rulesets.softwired.breaking import next_open
from engine.rulesets.softwired.characters import (
    STARTING_CONNECTIONS,
    STARTING_POINTS,
    STARTING_SLOTS,
)
from engine.rulesets.softwired.connections import HINDERED_BY, carried, overload
from engine.rulesets.softwired.cool import RECOVERY, Method, methods_in_use
from engine.rulesets.softwired.objectives import Status, statuses
from engine.rulesets.softwired.skill_tests import DIFFICULTY_LABELS, SettingChallenged
from engine.rulesets.softwired.state import (
    Attribute,
    Fate,
    Item,
    Kind,
    Mission,
    MissionStatus,
    Options,
    Outcome,
    Punk,
    Softwired,
    Stakes,
)
from engine.views import Collection, Gauge, Journal, Single, View, ViewContext


class SheetConnection(Struct, frozen=True):
    """A connection, and whether it can be used."""

    id: str
    name: str
    kind: Kind
    active: bool
    disabled_until: int | None
    """The game time at which a drug wears off, in seconds."""


class Sheet(Struct, frozen=True, kw_only=True):
    """A character."""

    id: str
    name: str
    seat: str
    pronouns: str
    style: str
    status: Literal["active", "breaking", "broken", "retired"]
    """`breaking` while their player owes the choice between breaking and a sacrifice."""
    fate: Fate | None
    attributes: dict[Attribute, int]
    overload: dict[Attribute, int]
    """What each attribute's rolls lose to connections beyond their slots."""
    cool: Gauge
    """Composure. At 0 a character breaks."""
    slots: dict[Kind, int]
    slots_used: dict[Kind, int]
    connections: list[SheetConnection]
    levels_owed: int
    mission: str | None
    """The mission under way, if they are on its crew."""
    items: list[Item] = []
    """What they have bought, besides connections."""
    assisting: str | None = None
    """The ally whose next test they help with."""
    retired: bool = False
    """Whether a GM has taken them out of play, and off the lists."""


def _mission_of(punk: Punk, ctx: ViewContext[Softwired, Options]) -> str | None:
    mission = ctx.state.mission
    return mission.id if mission and punk.id in mission.crew else None


def _sheet(punk: Punk, mission: str | None) -> Sheet:
    return Sheet(
        id=punk.id,
        name=punk.name,
        seat=punk.seat,
        pronouns=punk.pronouns,
        style=punk.style,
        status=_status(punk),
        fate=punk.fate,
        attributes=punk.attributes,
        overload={attribute: overload(punk, attribute) for attribute in HINDERED_BY},
        cool=Gauge(punk.cool, punk.max_cool),
        slots=punk.slots,
        slots_used={kind: carried(punk, kind) for kind in punk.slots},
        connections=[
            SheetConnection(c.id, c.name, c.kind, c.disabled_until is None, c.disabled_until)
            for c in punk.connections.values()
        ],
        levels_owed=punk.levels_owed,
        mission=mission,
        items=list(punk.items.values()),
        assisting=punk.assisting,
        retired=punk.retired,
    )


def _status(punk: Punk) -> Literal["active", "breaking", "broken", "retired"]:
    if punk.fate or punk.retired:
        return "retired"
    if punk.breaking:
        return "breaking"
    return "active" if punk.cool else "broken"


class MissionObjective(Struct, frozen=True, kw_only=True):
    """One step of a mission."""

    id: str
    title: str
    description: str
    status: Status | Literal["secret"]
    """`waiting` hangs on a breaking point, `closed` is out of reach, and `secret` is the GMs'."""
    difficulty: int
    difficulty_label: str | None
    target: int | None
    """While it is open, what a roll must reach: its difficulty and any penalty."""
    after: tuple[str, ...]
    optional: bool
    deciding: bool
    tally: dict[str, bool] | None = None
    """If a group test was called for it, whether each character who has rolled passed."""


class MissionDoc(Struct, frozen=True, kw_only=True):
    """A mission, with its stakes and its graph of objectives."""

    id: str
    title: str
    status: MissionStatus
    stakes: Stakes
    crew: tuple[str, ...]
    penalty: int
    """What the next objective attempted adds to its difficulty."""
    objectives: list[MissionObjective]
    if_ended: Outcome | None = None
    """While it is under way, the result that ending it now would give."""
    next_open: str | None = None
    """The first open objective, which a sacrifice on a side roll wins."""


def _mission(mission: Mission, ctx: ViewContext[Softwired, Options]) -> MissionDoc:
    known = statuses(mission)
    return MissionDoc(
        id=mission.id,
        title=mission.title,
        status=mission.status,
        stakes=mission.stakes,
        crew=mission.crew,
        penalty=mission.penalty,
        objectives=[
            MissionObjective(
                id=id,
                title=each.title,
                description=each.description,
                status=known.get(id) or "secret",
                difficulty=each.difficulty,
                difficulty_label=DIFFICULTY_LABELS.get(each.difficulty),
                target=each.difficulty + mission.penalty if known.get(id) == "open" else None,
                after=each.after,
                optional=each.optional,
                deciding=each.deciding,
                tally=mission.tallies.get(id),
            )
            for id, each in mission.graph.items()
        ],
        if_ended=mission.outcome if mission.status == "active" else None,
        next_open=next_open(mission) if mission.status == "active" else None,
    )


class Crew(Struct, frozen=True):
    """What the characters have in common."""

    cred: int
    members: list[str]
    """Every character who is not retired."""
    mission: str | None
    """The mission under way."""


def _crew(ctx: ViewContext[Softwired, Options]) -> Crew:
    state = ctx.state
    members = [id for id, punk in state.punks.items() if _status(punk) != "retired"]
    return Crew(state.cred, members, state.active)


class Rules(Struct, frozen=True):
    """What a new character has to spend, and the ways to regain COOL at this table."""

    attribute_points: int
    slots: int
    connections: int
    recovery: dict[Method, str]
    """The dice of each method that the house rules allow."""


def _rules(ctx: ViewContext[Softwired, Options]) -> Rules:
    recovery = {method: RECOVERY[method][0] for method in methods_in_use(ctx.options)}
    return Rules(STARTING_POINTS, STARTING_SLOTS, STARTING_CONNECTIONS, recovery)


class SettingChange(Struct, frozen=True):
    """An attempt, between missions, to change something at street level."""

    id: str
    """The id of its roll."""
    character: str
    change: str
    changed: bool
    """Whether the roll succeeded, after any override."""


def _setting_change(tried: SettingChallenged, later: Sequence[Event[Any]]) -> SettingChange:
    overruled = [each.outcome == "success" for each in later if isinstance(each, RollAdjusted)]
    changed = overruled[-1] if overruled else tried.changed
    return SettingChange(tried.roll, tried.character, tried.change, changed)


VIEWS: tuple[View[Any], ...] = (
    Collection(
        name="characters",
        noun="character",
        doc=Sheet,
        items=lambda ctx: ctx.state.punks,
        show=lambda punk, ctx: _sheet(punk, _mission_of(punk, ctx)),
        depends_on=_mission_of,
        template=templates.of_character,
        retired=lambda punk, ctx: punk.retired,
    ),
    Collection(
        name="missions",
        noun="mission",
        doc=MissionDoc,
        items=lambda ctx: ctx.state.missions,
        show=_mission,
        template=templates.of_mission,
        caption=lambda mission, ctx: mission.title,
        self_contained=True,
    ),
    Single(name="crew", doc=Crew, show=_crew),
    Single(name="rules", doc=Rules, show=_rules),
    Journal(
        name="setting",
        noun="setting change",
        doc=SettingChange,
        opened_by=SettingChallenged,
        roll=lambda tried: tried.roll,
        show=_setting_change,
    ),
)
