"""What this program keeps true of every commit that it writes, and relies on when it reads one."""

from array import array
from bisect import bisect_right
from collections.abc import Sequence
from functools import cache
from operator import attrgetter, itemgetter
from typing import Any

from msgspec import convert

from engine.audit.form import check_data, check_nesting, check_roll, check_time, require
from engine.dice.events import Rolled
from engine.events import Entry, Event
from engine.history.commit import Commit
from engine.history.states import with_commit
from engine.log.format import Body, Broken
from engine.log.timeline import Cut, Timeline
from engine.registry.attachments import Attached, attach
from engine.registry.campaign_rules import RulesetEnabled
from engine.registry.options import OPTIONS
from engine.registry.rulesets import RULESETS
from engine.state import Remark, Table
from engine.table.choices import ChoiceOpened
from engine.table.erasing import NoteErased
from engine.table.house_rules import OptionsSet
from engine.table.notes import NoteWritten
from engine.table.record import CampaignCreated, Commanded, HeadMoved
from engine.table.seats import MOST_SEATS
from engine.table.sessions import SessionEnded, SessionRenamed, SessionStarted

_known_to_all = attrgetter(
    "name",
    "rulesets",
    "owner",
    "seniority",
    "first_options",
    "seats",
    "draws",
    "sessions",
    "disclosed",
    "timeline",
)


class Invariants:
    """Follows the table lane through a log. `check` raises `Broken` at what makes no sense."""

    def __init__(self) -> None:
        self.table = Table()
        self.insiders: set[str] = set()
        """The seats that know of some change which others do not."""
        self._joined: dict[str, int] = {}
        self._played: set[int] = set()
        self._notes: set[int] = set()
        self._heads = array("l", [0])
        """The head after each position."""
        self._cuts: list[tuple[int, tuple[Cut, ...]]] = [(0, ())]
        """The cuts after each head move."""

    def check(self, commit: Commit, bodies: Sequence[Body], *, well_formed: bool = False) -> None:
        """With `well_formed`, the checks of `audit.form` are known to pass."""
        position, before, plays = commit.position, self.table, False
        last = type(commit.entries[-1].event)
        if commit.line.erased or last is NoteWritten:
            self._notes.add(position)
        if not well_formed:
            check_nesting(commit.line)
            check_time(commit.header)
        for entry, body in zip(commit.entries, bodies, strict=not commit.line.erased):
            if body.lane != entry.event.LANE:
                raise Broken(f"its {body.type} is in the wrong lane")
            plays = plays or body.lane == "game"
            if not well_formed:
                _check_form(entry.event, body, position)
        head = before.timeline.head
        require(commit.header.parent == (head if plays else None), "it has the wrong parent")
        for entry in commit.entries:
            if _may_have_a_case(kind := type(entry.event)):
                self._check_event(entry, commit)
            if kind.evolve is not Remark.evolve:
                self._enter(entry, position)
        require(position > 1 or _creates(commit), "it does not create a campaign")
        self._check_seats(commit, before)
        self._check_place(commit)
        if plays:
            self._played.add(position)
        self.table = with_commit(self.table, commit)
        self._heads.append(self.table.timeline.head)
        if last is HeadMoved:
            self._cuts.append((position, self.table.timeline.cuts))

    def _check_seats(self, commit: Commit, before: Table) -> None:
        header, table, position = commit.header, self.table, commit.position
        # No seat's draw is ever removed, so a new one shows in the count.
        if table.seats is not before.seats or len(table.draws) != len(before.draws):
            require(len(table.seats) <= MOST_SEATS, "it adds too many seats")
            require(table.draws.keys() <= table.seats.keys(), "it commits to a stranger's dice")
        if table.seats is not before.seats or table.owner != before.owner:
            require(bool(table.gms), "it leaves no GM")
            require(table.owner in (None, *(gm.id for gm in table.gms)), "its owner is not a GM")
        require((header.by or header.seat) in table.seats, "it is by a seat that never joined")
        joined = self._joined.get(header.seat, position + 1)
        earliest = joined + 1 if header.parent else joined
        require(earliest <= commit.origin <= position, "its seat was not there to play it")

    def _check_place(self, commit: Commit) -> None:
        header, command, position = commit.header, commit.command, commit.position
        if header.replaces:
            require(header.replaces in self._played, "it replaces no play")
        if remembered := command.left_out + command.dropped:
            require(self._played.issuperset(remembered), "it remembers play that never was")
        if command.place or command.origin:
            require(1 < commit.place <= position or position == 1, "it has no place")
        require(0 <= (command.session or 0) <= len(self.table.sessions), "it is in no session")

    def _check_event(self, entry: Entry, commit: Commit) -> None:
        """Only `table.` events come here, since trying every case on the rest would be slow."""
        table, position = self.table, commit.position
        match event := entry.event:
            case CampaignCreated():
                require(position == 1, "it creates the campaign a second time")
                for id in event.rulesets:
                    require(id in RULESETS, f"this version does not know the ruleset {id[:100]}")
            case RulesetEnabled(ruleset=id):
                require(id in RULESETS, f"this version does not know the ruleset {id[:100]}")
                require(id not in table.rulesets, "it enables a ruleset a second time")
                convert(event.options, OPTIONS[id])
            case SessionRenamed():
                require(1 <= event.session <= len(table.sessions), "it renames no session")
            case SessionStarted():
                in_turn = (event.session, event.position) == (len(table.sessions) + 1, position)
                require(in_turn and not table.session, "it starts a session out of turn")
            case SessionEnded():
                require(bool(table.session) and event.position == position, "it ends no session")
            case HeadMoved():
                alone = len(commit.entries) == 2
                require(alone and self._is_move(event, position), "it moves the head astray")
            case OptionsSet():
                # A retcon may retell house rules from before a ruleset was enabled.
                stated = {*event.options, *table.first_options}
                known = entry.audience is None and {"table", *table.rulesets} <= stated
                require(known and "physical_dice" in event.options["table"], "it lacks options")
                for owner, options in event.options.items():
                    convert(options, OPTIONS[owner])
            case NoteErased():
                is_new = event.note in self._notes and event.note not in table.erased
                in_place = entry.audience is None and event.erasure.position == position
                require(is_new and in_place, "it erases no note")
            case ChoiceOpened():
                require(event.choice.seat in table.seats, "it asks a seat that never joined")

    def _is_move(self, moved: HeadMoved, position: int) -> bool:
        timeline = self.table.timeline
        if (moved.position, moved.before) != (position, timeline.head):
            return False
        if moved.cause == "restore" or moved.restores:
            return self._is_restore(moved)
        if moved.cause == "redo":
            cut = timeline.redoable
            return cut is not None and moved.after == cut.before
        stands = moved.after in self._played and not timeline.cut_of(moved.after)
        return stands and moved.after < moved.before

    def _is_restore(self, moved: HeadMoved) -> bool:
        to = moved.restores.position if moved.restores and moved.cause == "restore" else 0
        if not 0 < to < moved.position:
            return False
        _, cuts = self._cuts[bisect_right(self._cuts, to, key=itemgetter(0)) - 1]
        expected = self.table.timeline.restoring(Timeline(cuts=cuts), to, moved.position)
        return (moved.after, moved.evolve(self.table).timeline.cuts) == (self._heads[to], expected)

    def _enter(self, entry: Entry, position: int) -> None:
        before, event = self.table, entry.event
        if entry.audience:
            self.insiders.update(before.seats.keys() & set(entry.audience))
        if event.LANE == "game":
            return
        self.table = event.evolve(before)
        if entry.audience is not None:
            hides = _known_to_all(self.table) != _known_to_all(before)
            require(not hides, f"its {event.TYPE} is hidden, and must be open to everyone")
        if self.table.seats is not before.seats:
            self._joined = dict.fromkeys(self.table.seats, position) | self._joined


@cache
def _may_have_a_case(event: type[Event[Any]]) -> bool:
    """Whether `_check_event` need be tried on a type of event."""
    return event.TYPE.startswith("table.") and event is not Commanded


def _check_form(event: Event[Any], body: Body, position: int) -> None:
    check_data(body, free=_attachment_in(event))
    if isinstance(event, Rolled):
        check_roll(event, position)


def _creates(commit: Commit) -> bool:
    return {CampaignCreated, OptionsSet} <= {type(entry.event) for entry in commit.entries}


def _attachment_in(event: Event[Any]) -> tuple[str, ...] | None:
    """The way to a front-end's own JSON in an event. No rule does sums with its numbers."""
    if isinstance(event, Commanded) and event.name == attach.name:
        return "body", "value"
    return ("value",) if isinstance(event, Attached) else None
