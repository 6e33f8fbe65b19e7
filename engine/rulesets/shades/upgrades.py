"""Upgrades, which go dark in place of a connection that a character does not have."""

from collections.abc import Mapping

from msgspec.structs import replace

from engine.events import EVERYONE, Entry, Events
from engine.fields import RollId
from engine.rulesets.shades.backlashes import offer_backlash
from engine.rulesets.shades.prompts import UPGRADE, Setback, prompt
from engine.rulesets.shades.state import Character, Ctx, Outage, Shades, SheetEvent, Until, Upgrade
from engine.table.choices import ChoiceMade

HOW_LONG: Mapping[Until, str] = {"scene_end": "until the scene ends", "refresh": "until a refresh"}


class UpgradeDisabled(SheetEvent, frozen=True):
    """An upgrade stops working."""

    TYPE = "shades.upgrade_disabled"
    upgrade: Upgrade
    until: Until
    roll: RollId

    def summary(self) -> str:
        return f"{self.name}'s upgrade “{self.upgrade.name}” is disabled {HOW_LONG[self.until]}."

    def evolve(self, state: Shades) -> Shades:
        return state.with_item(self.character, "upgrades", self.upgrade.id, self.upgrade)


class UpgradeRestored(SheetEvent, frozen=True):
    """An upgrade works again."""

    TYPE = "shades.upgrade_restored"
    upgrade: Upgrade

    def summary(self) -> str:
        return f"{self.name}'s upgrade “{self.upgrade.name}” works again."

    def evolve(self, state: Shades) -> Shades:
        return state.with_item(self.character, "upgrades", self.upgrade.id, self.upgrade)


def working_upgrades(character: Character) -> dict[str, str]:
    return {id: each.name for id, each in character.upgrades.items() if not each.outage}


def offer_upgrade(setback: Setback, ctx: Ctx) -> Entry:
    """With no upgrade left to disable, it is a backlash."""
    victim = ctx.state.characters[setback.character]
    if not (upgrades := working_upgrades(victim)):
        return offer_backlash(setback, ctx)
    chooser = ctx.state.characters[setback.attacker or victim.id]
    question = f"Which of {victim.name}'s upgrades is disabled {HOW_LONG[setback.until]}?"
    return prompt(UPGRADE, chooser, question, upgrades, setback, ctx)


def disable_upgrade(state: Shades, answer: ChoiceMade, ctx: Ctx) -> Events:
    setback, [id] = Setback.behind(answer), answer.picked
    victim = state.characters[setback.character]
    if id not in working_upgrades(victim):
        # Something else took it while the choice was open, and one upgrade cannot pay twice.
        yield offer_upgrade(setback, ctx)
        return
    upgrade = replace(victim.upgrades[id], outage=Outage(setback.until, setback.cause(ctx)))
    yield UpgradeDisabled(victim.id, victim.name, upgrade, setback.until, setback.roll).to(EVERYONE)
