"""Influence: a one-way count for each pair, and the extra harm that it can buy."""

from msgspec.structs import replace

from engine.events import EVERYONE, Entry
from engine.rulesets.pbta.state import (
    AnyoneId,
    CharacterId,
    Consequence,
    Pbta,
    count,
    with_count,
)


class _Tallied(Consequence, frozen=True):
    holder: AnyoneId
    holder_name: str
    target: AnyoneId
    target_name: str
    characters: tuple[CharacterId, ...]
    """Whichever of the two are players' characters."""
    before: int
    after: int


class InfluenceChanged(_Tallied, frozen=True):
    """Someone's influence on another rises or falls."""

    TYPE = "pbta.influence_changed"

    def summary(self) -> str:
        verb = "rises" if self.after > self.before else "falls"
        change = f"({self.before} → {self.after})"
        return f"{self.holder_name}'s influence on {self.target_name} {verb} {change}."

    def evolve(self, state: Pbta) -> Pbta:
        influence = with_count(state.influence, self.holder, self.target, self.after)
        return replace(state, influence=influence)


class ExtraHarmChanged(_Tallied, frozen=True):
    """Extra harm is bought with influence, or is dealt, or lapses with the scene."""

    TYPE = "pbta.extra_harm_changed"

    def summary(self) -> str:
        if self.after:
            return f"{self.holder_name}'s next harm to {self.target_name} is {self.after:+}."
        return f"{self.holder_name}'s {self.before:+} harm to {self.target_name} is used up."

    def evolve(self, state: Pbta) -> Pbta:
        extra_harm = with_count(state.extra_harm, self.holder, self.target, self.after)
        return replace(state, extra_harm=extra_harm)


def _tallied(
    event: type[_Tallied], holder: str, target: str, before: int, by: int, state: Pbta
) -> _Tallied:
    characters = tuple(id for id in (holder, target) if id in state.characters)
    names = state.who(holder).name, state.who(target).name
    return event(holder, names[0], target, names[1], characters, before, before + by)


def shift_influence(holder: str, target: str, by: int, state: Pbta, roll: str | None) -> Entry:
    before = count(state.influence, holder, target)
    event = _tallied(InfluenceChanged, holder, target, before, by, state)
    return replace(event, roll=roll).to(EVERYONE)


def shift_extra_harm(holder: str, target: str, by: int, state: Pbta) -> Entry:
    before = count(state.extra_harm, holder, target)
    return _tallied(ExtraHarmChanged, holder, target, before, by, state).to(EVERYONE)


def influence_held(holder: str, state: Pbta) -> int:
    return sum(state.influence.get(holder, {}).values())
