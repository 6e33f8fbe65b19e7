"""The ways out of a run."""

from engine.events import Events
from engine.fields import Reason
from engine.ruleset import Command, Rolling, command
from engine.rulesets.netrunning.actions import spend
from engine.rulesets.netrunning.guards import has_action, under_way
from engine.rulesets.netrunning.intel import look_around
from engine.rulesets.netrunning.memory import fit_memory
from engine.rulesets.netrunning.rigs import Rig
from engine.rulesets.netrunning.rolling import roll_under
from engine.rulesets.netrunning.state import (
    RUN,
    Ctx,
    Ending,
    Netrunning,
    NetrunningEvent,
    RunId,
    RunnerId,
)

LOG_OFF = 8

_TOLD: dict[Ending, str] = {
    "logged_off": "{} logs off",
    "crashed": "{} is thrown out by a crashed deck",
    "traced": "{} is cut off by the trace",
    "flatlined": "{} flatlines, and the run is over",
    "ended": "The GM ends {}'s run",
}


class RunEnded(NetrunningEvent, frozen=True):
    """A run is over. The deck and its programs recover."""

    TYPE = "netrunning.run_ended"
    run: RunId
    runner: RunnerId
    name: str
    ending: Ending
    reason: str | None
    deck: Rig

    def summary(self) -> str:
        told = _TOLD[self.ending].format(self.name)
        return told + (f": {self.reason}" if self.reason else ".")

    def evolve(self, state: Netrunning) -> Netrunning:
        state = state.with_run(self.run, ending=self.ending)
        return state.with_runner(self.runner, run=None, rig=self.deck)


def jack_out(id: str, ending: Ending, ctx: Ctx, reason: str | None = None) -> Events:
    """End a runner's run, if they are on one."""
    runner = ctx.state.runners[id]
    if runner.run:
        run, deck = ctx.state.runs[runner.run], runner.rig.mended(raised=False)
        yield RunEnded(run.id, id, runner.name, ending, reason, deck).to(run.audience)
        yield from fit_memory(runner, ctx)
        yield from look_around(run.fortress, ctx)


def eject_if_down(id: str, ctx: Ctx) -> Events:
    runner = ctx.state.runners[id]
    if runner.fate or runner.rig.crashed:
        yield from jack_out(id, "flatlined" if runner.fate else "crashed", ctx)


class LogOff(Rolling, frozen=True):
    """Try to leave the Net. It takes an action, and a d10 of 8 or less."""

    run: RunId


@command("log-off", LogOff, who="player", plays=RUN, needs=has_action, example={"run": "job"})
def log_off(state: Netrunning, command: LogOff, ctx: Ctx) -> Events:
    run = state.runs[command.run]
    yield spend(run, "action")
    if roll_under(state.runners[run.runner], "Log off", LOG_OFF, ctx):
        yield from jack_out(run.runner, "logged_off", ctx)


class EndRun(Command, frozen=True):
    """End a run at once, with no roll."""

    run: RunId
    reason: Reason | None = None


@command(
    "end-run",
    EndRun,
    who="gm",
    plays=RUN,
    needs=under_way,
    example={"run": "job", "reason": "Moth pulls the plug"},
)
def end_run(state: Netrunning, command: EndRun, ctx: Ctx) -> Events:
    yield from jack_out(state.runs[command.run].runner, "ended", ctx, command.reason)
