"""Help or Interfere: a second roll that changes another character's open one."""

from collections.abc import Mapping

from engine.dice.events import Modifier
from engine.dice.ids import stem_of
from engine.events import EVERYONE, Events
from engine.fields import RollId
from engine.refusals import INVALID, Grounds
from engine.rulesets.pbta.basic_moves import HELP_OR_INTERFERE
from engine.rulesets.pbta.links import links_with
from engine.rulesets.pbta.making import Attempt, attempt, move_command
from engine.rulesets.pbta.rolling import adjust, still_open
from engine.rulesets.pbta.settling import ROLL_NOT_OPEN, settle
from engine.rulesets.pbta.state import CharacterId, Ctx, Mode, Pbta, PbtaEvent

_WORTH: Mapping[Mode, int] = {"help": +1, "interfere": -2}

ALREADY_TRIED = Grounds("blocked", "pbta.already_tried", "Each character gets one try at a roll")


class WeighedIn(PbtaEvent, frozen=True):
    """A character tries to help with another's roll, or to interfere."""

    TYPE = "pbta.weighed_in"
    roll: RollId
    """The roll that they weigh in on."""
    own_roll: RollId
    character: CharacterId
    name: str
    roller_name: str
    mode: Mode
    modifier: int
    """0 if they missed, or if another's help or interference already counts."""

    def summary(self) -> str:
        deed = "help for" if self.mode == "help" else "interference with"
        worth = f"is worth {self.modifier:+}" if self.modifier else "changes nothing"
        return f"{self.name}'s {deed} {self.roller_name} {worth}."

    def evolve(self, state: Pbta) -> Pbta:
        roll = state.open[stem_of(self.roll)]
        counted = (*roll.counted, self.mode) if self.modifier else roll.counted
        return state.with_open(self.roll, tried=(*roll.tried, self.character), counted=counted)


def _another_roll_is_open(state: Pbta, character: str, ctx: Ctx) -> None:
    others = [each for each in state.open.values() if each.play.character != character]
    if not others:
        detail = "No other character has an open roll. Help comes before a move settles."
        raise ROLL_NOT_OPEN.because(detail, field="roll")
    if all(character in each.tried for each in others):
        name = state.characters[character].name
        raise ALREADY_TRIED.because(
            f"{name} has had their one try at each open roll.", field="roll"
        )


class WeighingIn(Attempt, frozen=True, kw_only=True):
    roll: RollId
    """Another character's open roll. Each other character gets one try at it."""
    mode: Mode
    """One +1 and one -2 count at most."""


@move_command(
    HELP_OR_INTERFERE, WeighingIn, needs=_another_roll_is_open, roll="r12-5f1c09b2a7de", mode="help"
)
def help_or_interfere(state: Pbta, command: WeighingIn, ctx: Ctx) -> Events:
    pc, mode = state.characters[command.character], command.mode
    if ctx.latest_telling(command.roll)[0].character == pc.id:
        raise INVALID.because(f"{pc.name} cannot weigh in on their own roll.", field="roll")
    theirs = still_open(command.roll, ctx)
    roller = state.characters[theirs.play.character]
    if pc.id in theirs.tried:
        raise ALREADY_TRIED.because(f"{pc.name} has had their one try at this roll.", field="roll")
    if mode in theirs.counted:
        ctx.warn(f"One {_WORTH[mode]:+} counts at most, and {roller.name}'s roll has it already.")
    links = Modifier("Links", links_with(pc, roller.id))
    own = yield from attempt(HELP_OR_INTERFERE, command, links, ctx, target=roller.id)
    by = 0 if own.landed == "miss" or mode in theirs.counted else _WORTH[mode]
    yield from settle(own, ctx)
    yield WeighedIn(theirs.play.roll, own.play.roll, pc.id, pc.name, roller.name, mode, by).to(
        EVERYONE
    )
    if by:
        yield adjust(theirs, by, f"{pc.name} {mode}s")
