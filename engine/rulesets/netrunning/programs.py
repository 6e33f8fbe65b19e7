"""Getting, losing and swapping programs."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from engine.events import Events
from engine.refusals import ID_TAKEN, LIMIT_REACHED, find, require_distinct
from engine.ruleset import Command, command
from engine.rulesets.netrunning.builds import (
    MOST_PROGRAMS,
    NewProgram,
    WantedProgram,
    described,
    program_from,
    require_fit,
)
from engine.rulesets.netrunning.fortresses import fortress_named
from engine.rulesets.netrunning.guards import between_runs, idle
from engine.rulesets.netrunning.memory import rig_changed
from engine.rulesets.netrunning.rigs import Program, Rig, spelled
from engine.rulesets.netrunning.state import (
    RUNNER,
    Ctx,
    Fortress,
    FortressId,
    IceId,
    Netrunning,
    Party,
    ProgramId,
    RigEvent,
    RunnerId,
    whose,
)


class ProgramInstalled(RigEvent, frozen=True):
    """A runner or a fortress gets a program."""

    TYPE = "netrunning.program_installed"
    program: Program

    def summary(self) -> str:
        kind = spelled(self.program.kind)
        return f"{self.name} installs {self.program.name} ({kind}, STR {self.program.strength})."

    def evolve_rig(self, rig: Rig) -> Rig:
        return replace(rig, programs=rig.programs | {self.program.id: self.program})


class ProgramRemoved(RigEvent, frozen=True):
    """A program is gone for good."""

    TYPE = "netrunning.program_removed"
    program: str
    program_name: str

    def summary(self) -> str:
        return f"{self.name} erases {self.program_name}."

    def evolve_rig(self, rig: Rig) -> Rig:
        return replace(rig, programs={i: p for i, p in rig.programs.items() if i != self.program})


class ProgramsLoaded(RigEvent, frozen=True):
    """A runner swaps the programs in their deck."""

    TYPE = "netrunning.programs_loaded"
    loaded: dict[str, str]
    """The name of each program now loaded, by its id."""

    def summary(self) -> str:
        return f"{self.name} loads {', '.join(self.loaded.values()) or 'nothing'}."

    def evolve_rig(self, rig: Rig) -> Rig:
        programs = {id: replace(p, loaded=id in self.loaded) for id, p in rig.programs.items()}
        return replace(rig, programs=programs)


class InstallProgram(Command, frozen=True):
    """Give a runner another program, between runs."""

    runner: RunnerId
    program: WantedProgram
    """A stock program's id, or a program of your own."""
    loaded: bool = True
    """Send false to put it aside, as when there is no room for it."""


@command(
    "install-program",
    InstallProgram,
    who="player",
    plays=RUNNER,
    needs=between_runs,
    example={"runner": "wren", "program": "lanyard"},
)
def install_program(state: Netrunning, command: InstallProgram, ctx: Ctx) -> Events:
    yield from _install(state.runners[command.runner], command.program, command.loaded, ctx)


class InstallIce(Command, frozen=True):
    """Give a fortress another program, at any time."""

    fortress: FortressId
    program: WantedProgram
    """A stock program's id, or a program of your own."""


@command("install-ice", InstallIce, who="gm", example={"fortress": "bank", "program": "sea-wall"})
def install_ice(state: Netrunning, command: InstallIce, ctx: Ctx) -> Events:
    yield from _install(fortress_named(command.fortress, state), command.program, True, ctx)


def _install(party: Party, wanted: str | NewProgram, loaded: bool, ctx: Ctx) -> Events:
    if len(party.rig.programs) >= MOST_PROGRAMS:
        raise LIMIT_REACHED.because(f"{party.name} can own {MOST_PROGRAMS} programs. Remove one.")
    new = described(wanted, "program")
    id = new.id or ctx.new_id("program")
    program = program_from(new, id, ice=isinstance(party, Fortress), field="program")
    if program.id in party.rig.programs:
        detail = f"{party.name} already has a program '{program.id}'."
        raise ID_TAKEN.because(detail, field="program")
    installed = ProgramInstalled(*whose(party), replace(program, loaded=loaded and program.loaded))
    if installed.program.loaded:
        require_fit(installed.evolve_rig(party.rig), "program")
    yield installed.to(party.audience)
    yield from rig_changed(party, ctx)


class RemoveProgram(Command, frozen=True):
    """Erase one of a runner's programs. Its mod points return to the pool."""

    runner: RunnerId
    program: ProgramId


@command(
    "remove-program",
    RemoveProgram,
    who="player",
    plays=RUNNER,
    needs=idle,
    example={"runner": "wren", "program": "oilskin"},
)
def remove_program(state: Netrunning, command: RemoveProgram, ctx: Ctx) -> Events:
    yield from _remove(state.runners[command.runner], command.program, ctx)


class RemoveIce(Command, frozen=True):
    """Erase one of a fortress's programs."""

    fortress: FortressId
    program: IceId


@command("remove-ice", RemoveIce, who="gm", example={"fortress": "bank", "program": "wasp"})
def remove_ice(state: Netrunning, command: RemoveIce, ctx: Ctx) -> Events:
    yield from _remove(fortress_named(command.fortress, state), command.program, ctx)


def _remove(party: Party, id: str, ctx: Ctx) -> Events:
    program = find(party.rig.programs, id, "program", field="program")
    yield ProgramRemoved(*whose(party), program.id, program.name).to(party.audience)
    yield from rig_changed(party, ctx)


class LoadPrograms(Command, frozen=True):
    """Choose what is in the deck, between runs. The runner's other programs are put aside."""

    runner: RunnerId
    programs: Annotated[tuple[ProgramId, ...], Meta(max_length=MOST_PROGRAMS)]


@command(
    "load-programs",
    LoadPrograms,
    who="player",
    plays=RUNNER,
    needs=between_runs,
    example={"runner": "wren", "programs": ["auger", "seam-ripper"]},
)
def load_programs(state: Netrunning, command: LoadPrograms, ctx: Ctx) -> Events:
    runner = state.runners[command.runner]
    require_distinct(command.programs, "programs")
    chosen = (find(runner.rig.programs, id, "program", field="programs") for id in command.programs)
    loaded = ProgramsLoaded(*whose(runner), {program.id: program.name for program in chosen})
    require_fit(loaded.evolve_rig(runner.rig), "programs")
    yield loaded.to(runner.audience)
    yield from rig_changed(runner, ctx)
