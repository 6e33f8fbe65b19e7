"""Backlashes: a trace, a hack, a virus or feedback."""

from collections.abc import Mapping

from engine.events import EVERYONE, Entry, Events
from engine.fields import Reason, RollId
from engine.refusals import Grounds, find
from engine.ruleset import Command, command
from engine.rulesets.shades.prompts import BACKLASH, Setback, prompt
from engine.rulesets.shades.state import (
    CHARACTER,
    Backlash,
    BacklashId,
    BacklashKind,
    Character,
    CharacterId,
    Ctx,
    Shades,
    SheetEvent,
)
from engine.table.choices import ChoiceMade

EFFECTS: Mapping[BacklashKind, str] = {
    "trace": "Something has traced the signal, and is sending assets to look.",
    "hack": "An intruder can watch or alter what the competence shows.",
    "virus": "The competence shows overlays of things that are not there.",
    "feedback": "The senses are overloaded for the rest of the scene.",
}

LODGED: tuple[BacklashKind, ...] = ("hack", "virus")
"""The backlashes that sit on a competence until they are cleared."""

WRONG_BACKLASH = Grounds("blocked", "shades.wrong_backlash", "That backlash ends in another way")
NO_TRACE = Grounds("blocked", "shades.no_trace", "The character is not being traced")


class BacklashSuffered(SheetEvent, frozen=True):
    """A character suffers a backlash."""

    TYPE = "shades.backlash_suffered"
    backlash: Backlash
    competence_name: str | None
    roll: RollId

    def summary(self) -> str:
        where = f" on {self.competence_name}" if self.competence_name else ""
        return f"{self.name} suffers a backlash: {self.backlash.kind}{where}."

    def evolve(self, state: Shades) -> Shades:
        return state.with_item(self.character, "backlashes", self.backlash.id, self.backlash)


class BacklashEnded(SheetEvent, frozen=True):
    """A character is rid of a backlash."""

    TYPE = "shades.backlash_ended"
    backlash: str
    kind: BacklashKind
    how: str
    roll: RollId | None
    """The test that cleared it."""

    def summary(self) -> str:
        return f"{self.name} is rid of the {self.kind}: {self.how}"

    def evolve(self, state: Shades) -> Shades:
        return state.with_item(self.character, "backlashes", self.backlash, None)


def offer_backlash(setback: Setback, ctx: Ctx) -> Entry:
    victim = ctx.state.characters[setback.character]
    return prompt(
        BACKLASH,
        ctx.state.characters[setback.attacker or victim.id],
        f"Which backlash does {victim.name} suffer for {setback.why}?",
        {kind: f"{kind.capitalize()}. {effect}" for kind, effect in EFFECTS.items()},
        setback,
        ctx,
        for_gm=not setback.attacker and ctx.options.backlash_chooser == "gm",
    )


def suffer_backlash(state: Shades, answer: ChoiceMade, ctx: Ctx) -> Events:
    setback = Setback.behind(answer)
    victim = state.characters[setback.character]
    [kind] = (each for each in EFFECTS if each in answer.picked)
    competence = setback.competence if kind in LODGED else None
    backlash = Backlash(ctx.new_id("backlash"), kind, competence, setback.cause(ctx))
    where = victim.competences[competence] if competence else None
    yield BacklashSuffered(victim.id, victim.name, backlash, where, setback.roll).to(EVERYONE)


def end_backlash(victim: Character, backlash: Backlash, how: str, roll: str | None = None) -> Entry:
    return BacklashEnded(victim.id, victim.name, backlash.id, backlash.kind, how, roll).to(EVERYONE)


def _traces(character: Character) -> list[Backlash]:
    return [each for each in character.backlashes.values() if each.kind == "trace"]


def _traced(state: Shades, character: str, ctx: Ctx) -> None:
    if not _traces(state.characters[character]):
        raise NO_TRACE.because(f"Nothing is tracing {state.characters[character].name}.")


class ResolveTrace(Command, frozen=True):
    """End the threat of a trace: the assets arrive, or they lose the trail."""

    character: CharacterId
    backlash: BacklashId | None = None
    """Leave it out for their oldest trace."""
    reason: Reason | None = None
    """What came of it."""


@command(
    "resolve-trace",
    ResolveTrace,
    who="gm",
    plays=CHARACTER,
    needs=_traced,
    example={"character": "iris", "reason": "Two drones reach the roof."},
)
def resolve_trace(state: Shades, command: ResolveTrace, ctx: Ctx) -> Events:
    character = state.characters[command.character]
    id = command.backlash or _traces(character)[0].id
    backlash = find(character.backlashes, id, "backlash", field="backlash")
    if backlash.kind != "trace":
        detail = f"That backlash is not a trace: it is the {backlash.kind}."
        raise WRONG_BACKLASH.because(detail, field="backlash")
    yield end_backlash(character, backlash, command.reason or "the GM resolves it.")
