"""Damage to walls, integrity, memory and programs."""

from msgspec.structs import replace

from engine.events import Events
from engine.rulesets.netrunning.mods import change_mod
from engine.rulesets.netrunning.rigs import Program, Rig
from engine.rulesets.netrunning.state import Party, RigEvent, Runner, whose


class _Damaged(RigEvent, frozen=True):
    lost: int
    left: int

    @property
    def change(self) -> str:
        return f"({self.left + self.lost} → {self.left})"


class WallDamaged(_Damaged, frozen=True):
    """The highest wall layer takes a hit."""

    TYPE = "netrunning.wall_damaged"
    layer: int
    """From 1."""
    damage: tuple[int, ...]
    """All that each layer has lost."""
    breached: bool

    def summary(self) -> str:
        breach = ", and no layer is left" * self.breached
        return f"Wall {self.layer} of {self.name} loses {self.lost} {self.change}{breach}."

    def evolve_rig(self, rig: Rig) -> Rig:
        return replace(rig, wall_damage=self.damage)


class IntegrityDamaged(_Damaged, frozen=True):
    """A system takes a hit. At 0 it crashes."""

    TYPE = "netrunning.integrity_damaged"
    damage: int
    """All that it has lost."""

    def summary(self) -> str:
        crash = "" if self.left else " and crashes"
        return f"{self.name}'s system loses {self.lost} integrity {self.change}{crash}."

    def evolve_rig(self, rig: Rig) -> Rig:
        return replace(rig, integrity_damage=self.damage)


class MemoryDamaged(_Damaged, frozen=True):
    """A system loses memory."""

    TYPE = "netrunning.memory_damaged"
    damage: int
    """All that it has lost, mods aside."""

    def summary(self) -> str:
        return f"{self.name}'s system loses {self.lost} memory {self.change}."

    def evolve_rig(self, rig: Rig) -> Rig:
        return replace(rig, memory_damage=self.damage)


class ProgramDamaged(_Damaged, frozen=True):
    """A program loses STR. At 0 it stops."""

    TYPE = "netrunning.program_damaged"
    program: str
    program_name: str
    damage: int
    """All that it has lost."""

    def summary(self) -> str:
        stop = "" if self.left else " and stops"
        return f"{self.name}'s {self.program_name} loses {self.lost} STR {self.change}{stop}."

    def evolve_rig(self, rig: Rig) -> Rig:
        return rig.with_program(self.program, damage=self.damage)


def damage_wall(party: Party, points: int) -> Events:
    """What one layer cannot absorb does not pass to the next."""
    rig = party.rig
    if lost := min(points, rig.firewall):
        layer = rig.front_layer
        damage = tuple(each + lost * (n == layer) for n, each in enumerate(rig.wall_damage))
        breached = replace(rig, wall_damage=damage).breached
        damaged = WallDamaged(*whose(party), lost, rig.firewall - lost, layer + 1, damage, breached)
        yield damaged.to(party.audience)


def damage_integrity(party: Party, points: int) -> Events:
    rig = party.rig
    if lost := min(points, rig.integrity):
        left, damage = rig.integrity - lost, rig.integrity_damage + lost
        yield IntegrityDamaged(*whose(party), lost, left, damage).to(party.audience)


def damage_memory(party: Party, points: int) -> Events:
    """Modded memory goes first, and does not come back when the run ends."""
    rig = party.rig
    modded = min(points, rig.mods.get("memory", 0))
    if isinstance(party, Runner):
        yield from change_mod(party, None, "memory", -modded)
    had = max(0, rig.current_memory - modded)
    if lost := min(points - modded, had):
        damage = rig.memory_damage + lost
        yield MemoryDamaged(*whose(party), lost, had - lost, damage).to(party.audience)


def damage_program(party: Party, program: Program, points: int) -> Events:
    lost = min(points, program.current)
    left, damage = program.current - lost, program.damage + lost
    damaged = ProgramDamaged(*whose(party), lost, left, program.id, program.name, damage)
    yield damaged.to(party.audience)
