"""Every rule and every event, by its name in the log."""

from collections.abc import Iterator, Mapping
from typing import Any

from engine import options
from engine.events import Event
from engine.ruleset import Rule
from engine.rulesets import RULESETS
from engine.state import Game, State
from engine.table import choices, clocks, disputes, invitations, notes, rolls, seats, sessions, time
from engine.table import record as record  # Its events come from no rule, but must be found below.
from engine.table.state import Stage, StageEvent, Table, TableEvent

TABLE_RULES: tuple[Rule[Table], ...] = (
    rolls.roll,
    notes.note,
    choices.choose,
    sessions.start_session,
    sessions.end_session,
    time.end_scene,
    time.pass_time,
    clocks.start_clock,
    clocks.tick_clock,
    clocks.reveal_clock,
    clocks.remove_clock,
    options.set_options,
    disputes.dispute,
    disputes.rule_on_dispute,
    rolls.override_roll,
    rolls.disclose,
    rolls.rotate_dice,
)

SEAT_RULES: tuple[Rule[Table], ...] = (
    seats.add_seat,
    seats.revoke_seat,
    seats.issue_token,
    invitations.invite,
    invitations.revoke_invitation,
)
"""These deal in credentials, and so have routes of their own."""

RULES: Mapping[str, Rule[Any]] = {rule.name: rule for rule in (*TABLE_RULES, *SEAT_RULES)} | {
    f"{id}/{rule.name}": rule for id, ruleset in RULESETS.items() for rule in ruleset.rules
}


def owner_of(name: str) -> str:
    """The ruleset that a command belongs to, or `table`."""
    return name.rpartition("/")[0] or "table"


def _events_under(base: type[Event[Any]]) -> Iterator[type[Event[Any]]]:
    for event in base.__subclasses__():
        if "TYPE" in vars(event):
            yield event
        yield from _events_under(event)


_BASES: list[type[Event[Any]]] = [TableEvent, StageEvent, *(r.events for r in RULESETS.values())]

EVENTS: Mapping[str, type[Event[Any]]] = {
    event.TYPE: event for base in _BASES for event in _events_under(base)
}


BEGINNING = State(
    0, None, Table(), Game(Stage(), {id: ruleset.state() for id, ruleset in RULESETS.items()})
)
