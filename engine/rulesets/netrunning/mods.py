"""Modding programs and decks: eight hours a point, and worn away by every natural 1."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from engine.events import Events
from engine.refusals import Grounds, find
from engine.ruleset import Command, command
from engine.rulesets.netrunning.builds import DECK_RANGES
from engine.rulesets.netrunning.guards import idle
from engine.rulesets.netrunning.memory import fit_memory
from engine.rulesets.netrunning.rigs import MODDED_WALLS, DeckStat, Rig
from engine.rulesets.netrunning.rolling import Effort, natural_one
from engine.rulesets.netrunning.state import (
    RUNNER,
    Ctx,
    Netrunning,
    NetrunningEvent,
    ProgramId,
    RigEvent,
    Runner,
    RunnerId,
    Work,
    whose,
)
from engine.table.time import HOUR, TimePassed, moment

A_POINT = 8 * HOUR
MOST_STRENGTH = 10

MODS_OFF = Grounds("blocked", "netrunning.mods_off", "This table plays without mods")
MOD_LIMIT = Grounds("blocked", "netrunning.mod_limit", "The mod would go over a limit")
NOT_AT_WORK = Grounds("blocked", "netrunning.not_at_work", "The runner is not working on a mod")

Points = Annotated[int, Meta(ge=1, le=100)]


class WorkPlanned(NetrunningEvent, frozen=True):
    """A runner starts on a mod, gets on with it, or is done."""

    TYPE = "netrunning.work_planned"
    runner: RunnerId
    name: str
    subject: str
    work: Work | None

    def summary(self) -> str:
        if not self.work:
            return f"{self.name} stops work on {self.subject}."
        done = self.work.next_at + (self.work.points - 1) * A_POINT
        return f"{self.name} works on {self.subject} (+{self.work.points}) until {moment(done)}."

    def evolve(self, state: Netrunning) -> Netrunning:
        return state.with_runner(self.runner, work=self.work)


class ModChanged(RigEvent, frozen=True):
    """A program or a deck stat gains modded points, or loses them back to the pool."""

    TYPE = "netrunning.mod_changed"
    program: str | None
    stat: DeckStat | None
    subject: str
    before: int
    after: int

    def summary(self) -> str:
        verb = "grows" if self.after > self.before else "is worn down"
        return f"{self.name}'s mod of {self.subject} {verb} (+{self.before} → +{self.after})."

    def evolve_rig(self, rig: Rig) -> Rig:
        if self.stat:
            return replace(rig, mods=rig.mods | {self.stat: self.after})
        return rig.with_program(self.program or "", mod=self.after)


def program_pool(runner: Runner) -> int:
    """The points that Programming has left to give."""
    used = sum(program.mod for program in runner.rig.programs.values())
    return max(0, runner.skills["programming"] - used)


def deck_pool(runner: Runner) -> int:
    """The points that Cyberdeck Design has left to give."""
    return max(0, runner.skills["cyberdeck_design"] // 2 - sum(runner.rig.mods.values()))


def change_mod(runner: Runner, program: str | None, stat: DeckStat | None, by: int) -> Events:
    """Never below the original."""
    rig = runner.rig
    before = rig.mods.get(stat, 0) if stat else rig.programs[program or ""].mod
    if (after := max(0, before + by)) != before:
        subject = _subject(runner, program, stat)
        yield ModChanged(*whose(runner), program, stat, subject, before, after).to(runner.audience)


def wear(effort: Effort, ctx: Ctx) -> Events:
    if natural_one(effort.roll) and isinstance(effort.party, Runner):
        id = effort.party.id
        if effort.program:
            yield from change_mod(ctx.state.runners[id], effort.program.id, None, -1)
        if effort.deck_stat:
            yield from change_mod(ctx.state.runners[id], None, effort.deck_stat, -1)


def work_goes_on(state: Netrunning, passed: TimePassed, ctx: Ctx) -> Events:
    for runner in state.runners.values():
        if (work := runner.work) and work.next_at <= passed.after and not runner.fate:
            done = min(work.points, 1 + (passed.after - work.next_at) // A_POINT)
            yield from change_mod(runner, work.program, work.stat, done)
            rest = replace(work, points=work.points - done, next_at=work.next_at + done * A_POINT)
            yield from _plan(runner, work, rest if rest.points else None)
            yield from fit_memory(runner, ctx)


def _subject(runner: Runner, program: str | None, stat: DeckStat | None) -> str:
    if stat:
        return f"the deck's {stat.replace('_', ' ')}"
    return runner.rig.programs[program or ""].name


def _plan(runner: Runner, job: Work, left: Work | None) -> Events:
    subject = _subject(runner, job.program, job.stat)
    yield WorkPlanned(runner.id, runner.name, subject, left).to(runner.audience)


def _mods_allowed(state: Netrunning, ctx: Ctx) -> None:
    if ctx.options.mods == "off":
        raise MODS_OFF.because("This table plays without mods (option netrunning.mods).")


def _require_room(points: int, room: int, rule: str) -> None:
    if points > room:
        detail = f"{rule}, which leaves room for {max(0, room)} more, not {points}."
        raise MOD_LIMIT.because(detail, field="points")


class ModProgram(Command, frozen=True):
    """Start adding STR to a program. A point is done with every 8 hours that the clock moves.

    Programming gives its level in points, across all programs.
    """

    runner: RunnerId
    program: ProgramId
    points: Points = 1
    """A program goes up to one and a half times its STR, and never past 10."""


@command(
    "mod-program",
    ModProgram,
    who="player",
    plays=RUNNER,
    when=_mods_allowed,
    needs=idle,
    example={"runner": "wren", "program": "auger", "points": 2},
)
def mod_program(state: Netrunning, command: ModProgram, ctx: Ctx) -> Events:
    runner = state.runners[command.runner]
    program = find(runner.rig.programs, command.program, "program", field="program")
    most = min(MOST_STRENGTH, program.strength * 3 // 2)
    rule = f"A mod takes {program.name} to STR {most} at most (1.5 times its own, up to 10)"
    _require_room(command.points, most - program.strength - program.mod, rule)
    rule = f"Programming gives a pool of {runner.skills['programming']}"
    _require_room(command.points, program_pool(runner), rule)
    work = Work(program.id, None, command.points, ctx.stage.time + A_POINT)
    yield from _plan(runner, work, work)


class ModDeck(Command, frozen=True):
    """Start upgrading a deck stat. A point is done with every 8 hours that the clock moves.

    Cyberdeck Design gives half its level in points, across all stats.
    """

    runner: RunnerId
    stat: DeckStat
    points: Points = 1
    """No stat goes past a deck's maximum."""


@command(
    "mod-deck",
    ModDeck,
    who="player",
    plays=RUNNER,
    when=_mods_allowed,
    needs=idle,
    example={"runner": "wren", "stat": "wall_1"},
)
def mod_deck(state: Netrunning, command: ModDeck, ctx: Ctx) -> Events:
    runner, stat = state.runners[command.runner], command.stat
    rig = runner.rig
    values = {"power": rig.modded_power, "speed": rig.modded_speed, "memory": rig.modded_memory}
    values |= dict(zip(MODDED_WALLS.values(), rig.modded_walls, strict=False))
    if stat not in values:
        raise MOD_LIMIT.because(f"{runner.name}'s deck has only one wall layer.", field="stat")
    what = stat.partition("_")[0]
    most = DECK_RANGES[what][1]
    _require_room(command.points, most - values[stat], f"A deck's {what} goes up to {most}")
    rule = f"Cyberdeck Design gives a pool of {runner.skills['cyberdeck_design'] // 2}"
    _require_room(command.points, deck_pool(runner), rule)
    work = Work(None, stat, command.points, ctx.stage.time + A_POINT)
    yield from _plan(runner, work, work)


class StopWork(Command, frozen=True):
    """Leave a mod unfinished. The points that are done stay."""

    runner: RunnerId


def _at_work(state: Netrunning, runner: str, ctx: Ctx) -> None:
    if not state.runners[runner].work:
        raise NOT_AT_WORK.because(f"{state.runners[runner].name} is not working on a mod.")


@command(
    "stop-work", StopWork, who="player", plays=RUNNER, needs=_at_work, example={"runner": "wren"}
)
def stop_work(state: Netrunning, command: StopWork, ctx: Ctx) -> Events:
    runner = state.runners[command.runner]
    assert runner.work is not None
    yield from _plan(runner, runner.work, None)
