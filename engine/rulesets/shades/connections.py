"""AR connections: describing them, losing them and gaining them."""

from typing import Literal

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from engine.events import EVERYONE, Entry, Events
from engine.fields import Name, RollId, Text
from engine.refusals import INVALID, find
from engine.ruleset import Command, command
from engine.rulesets.shades.competences import (
    MOST_COMPETENCES,
    competence_called,
    list_competence,
    plain_connection,
    require_room,
)
from engine.rulesets.shades.prompts import NEW_COMPETENCE, NEW_CONNECTION, Action, Setback, prompt
from engine.rulesets.shades.state import (
    CHARACTER,
    Cause,
    Character,
    CharacterId,
    Connection,
    ConnectionId,
    Ctx,
    Outage,
    Shades,
    SheetEvent,
)
from engine.rulesets.shades.upgrades import offer_upgrade
from engine.table.choices import WRONG_ANSWER, ChoiceMade
from engine.table.overrides import given

ANOTHER = "another-competence"
LONGEST_NAME = 200

Change = Literal["glitched", "lost", "restored", "gained", "spent", "lapsed"]

_STORIES: dict[Change, str] = {
    "glitched": "glitches until the scene ends",
    "lost": "is lost until a refresh",
    "restored": "comes back",
    "gained": "opens for the scene",
    "spent": "was temporary, and is gone",
    "lapsed": "lapses",
}


class ConnectionDescribed(SheetEvent, frozen=True):
    """A player says what a connection is, and what it shows."""

    TYPE = "shades.connection_described"
    connection: Connection

    def summary(self) -> str:
        overlay = f": {self.connection.overlay}" if self.connection.overlay else "."
        return f"{self.name} describes the connection “{self.connection.name}”{overlay}"

    def evolve(self, state: Shades) -> Shades:
        return state.with_item(self.character, "connections", self.connection.id, self.connection)


class ConnectionChanged(SheetEvent, frozen=True):
    """A connection comes or goes, and its competence's rating with it."""

    TYPE = "shades.connection_changed"
    change: Change
    """`spent` is a temporary connection that takes a loss. It leaves the sheet, as if `lapsed`."""
    connection: Connection
    competence_name: str
    before: int
    after: int
    roll: RollId | None

    def summary(self) -> str:
        rating = f"{self.competence_name} {self.before} → {self.after}"
        return f"{self.name}'s “{self.connection.name}” {_STORIES[self.change]} ({rating})."

    def evolve(self, state: Shades) -> Shades:
        kept = None if self.change in ("spent", "lapsed") else self.connection
        return state.with_item(self.character, "connections", self.connection.id, kept)


def changed(
    owner: str, connection: Connection, change: Change, ctx: Ctx, roll: str | None = None
) -> Entry:
    character = ctx.state.characters[owner]
    name = character.competences[connection.competence]
    before = character.rating(connection.competence)
    after = before + (1 if change in ("gained", "restored") else -1)
    event = ConnectionChanged(owner, character.name, change, connection, name, before, after, roll)
    return event.to(EVERYONE)


def lose_connection(setback: Setback, ctx: Ctx) -> Entry:
    """Temporary connections go first, and at rating 0 an upgrade goes instead."""
    working = ctx.state.characters[setback.character].working(setback.competence)
    if not working:
        return offer_upgrade(setback, ctx)
    if temporary := [each for each in working if each.gained]:
        return changed(setback.character, temporary[-1], "spent", ctx, setback.roll)
    down = replace(working[-1], outage=Outage(setback.until, setback.cause(ctx)))
    change: Change = "glitched" if setback.until == "scene_end" else "lost"
    return changed(setback.character, down, change, ctx, setback.roll)


def offer_connection(action: Action, ctx: Ctx) -> Entry:
    character = ctx.state.characters[action.character]
    options = dict(character.competences)
    if len(options) < MOST_COMPETENCES:
        options.setdefault(ANOTHER, "A competence that is not on the sheet")
    question = f"In which competence does {character.name} gain a connection for the scene?"
    return prompt(NEW_CONNECTION, character, question, options, action, ctx)


def gain_connection(state: Shades, answer: ChoiceMade, ctx: Ctx) -> Events:
    action, [competence] = Action.behind(answer), answer.picked
    character = state.characters[action.character]
    if competence in character.competences:
        yield _gain(character, competence, action, ctx)
    else:
        question = f"Name the competence in which {character.name} gains a connection."
        yield prompt(NEW_COMPETENCE, character, question, {}, action, ctx, needs_text=True)


def gain_in_new_competence(state: Shades, answer: ChoiceMade, ctx: Ctx) -> Events:
    action, name = Action.behind(answer), (answer.text or "").strip()
    if not 1 <= len(name) <= LONGEST_NAME:
        detail = f"A competence's name has 1 to {LONGEST_NAME} characters."
        raise WRONG_ANSWER.because(detail, field="text")
    character = state.characters[action.character]
    competence = competence_called(name, character, ctx)
    require_room(character, competence, field="text")
    yield from list_competence(character, competence, name)
    yield _gain(ctx.state.characters[character.id], competence, action, ctx)


def _gain(character: Character, competence: str, action: Action, ctx: Ctx) -> Entry:
    why = f"a good success with {character.competences[action.competence]}"
    connection = temporary_connection(
        character, competence, Cause(why, ctx.stage.scene, action.roll)
    )
    return changed(character.id, connection, "gained", ctx, action.roll)


def temporary_connection(character: Character, competence: str, cause: Cause) -> Connection:
    plain = plain_connection(competence, character.competences[competence], character.connections)
    return replace(plain, gained=cause)


class DescribeConnection(Command, frozen=True):
    """Establish what a connection is in the fiction. What you leave out stays as it is."""

    character: CharacterId
    connection: ConnectionId
    name: Name | UnsetType = UNSET
    overlay: Text | UnsetType = UNSET
    """What it shows its user."""


@command(
    "describe-connection",
    DescribeConnection,
    who="player",
    plays=CHARACTER,
    example={
        "character": "iris",
        "connection": "detective-1",
        "name": "Precinct feed",
        "overlay": "Case numbers float over faces.",
    },
)
def describe_connection(state: Shades, command: DescribeConnection, ctx: Ctx) -> Events:
    character = state.characters[command.character]
    connection = find(character.connections, command.connection, "connection", field="connection")
    if not (words := given(command, "name", "overlay")):
        raise INVALID.because("Give a `name`, an `overlay` or both.")
    described = replace(connection, **words)
    yield ConnectionDescribed(character.id, character.name, described).to(EVERYONE)
