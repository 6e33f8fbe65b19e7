"""What a hacking attack does to its target, down to zero and below."""

from engine.events import EVERYONE, Events
from engine.fields import RollId
from engine.rulesets.shades.backlashes import offer_backlash
from engine.rulesets.shades.connections import lose_connection
from engine.rulesets.shades.prompts import BELOW_ZERO, Action, Setback, prompt
from engine.rulesets.shades.state import CharacterId, Ctx, Shades, SheetEvent
from engine.rulesets.shades.upgrades import offer_upgrade, working_upgrades
from engine.table.choices import ChoiceMade


class AttackLanded(SheetEvent, frozen=True):
    """A hacking attack gets through. The connections that it takes follow."""

    TYPE = "shades.attack_landed"
    target: CharacterId
    target_name: str
    competence: str
    competence_name: str
    damage: int
    below_zero: bool
    roll: RollId

    def summary(self) -> str:
        hit = f"{self.target_name}'s {self.competence_name} for {self.damage} damage"
        return f"{self.name} hacks {hit}{', which is more than it has' * self.below_zero}."

    def evolve(self, state: Shades) -> Shades:
        return state


def land_attack(action: Action, target: str, competence: str, ctx: Ctx) -> Events:
    attacker, victim = ctx.state.characters[action.character], ctx.state.characters[target]
    scale = ctx.options.hack_damage
    damage = scale.good_success if action.die == 6 else scale.success
    rating, name = victim.rating(competence), victim.competences[competence]
    yield AttackLanded(
        character=attacker.id,
        name=attacker.name,
        target=target,
        target_name=victim.name,
        competence=competence,
        competence_name=name,
        damage=damage,
        below_zero=damage > rating,
        roll=action.roll,
    ).to(EVERYONE)
    why = f"{attacker.name}'s attack on {name}"
    setback = Setback(target, competence, "refresh", why, action.roll, attacker.id)
    for _ in range(min(damage, rating)):
        yield lose_connection(setback, ctx)
    if damage > rating:
        options = {"upgrade": "Disable an upgrade"} if working_upgrades(victim) else {}
        options["backlash"] = "Inflict a backlash"
        question = f"{attacker.name} takes {victim.name}'s {name} below zero. What follows?"
        yield prompt(BELOW_ZERO, attacker, question, options, setback, ctx)


def go_below_zero(state: Shades, answer: ChoiceMade, ctx: Ctx) -> Events:
    offer = offer_upgrade if "upgrade" in answer.picked else offer_backlash
    yield offer(Setback.behind(answer), ctx)
