"""Cred, and the debts of those who had none when the bill came."""

from typing import Annotated

from msgspec import Meta

from engine.events import EVERYONE, Entry, Events
from engine.fields import Reason
from engine.refusals import Grounds
from engine.ruleset import Command, command
from engine.rulesets.pbta.state import CHARACTER, Character, CharacterId, Consequence, Ctx, Pbta

NOT_ENOUGH_CRED = Grounds("blocked", "pbta.not_enough_cred", "The character lacks the Cred")
NO_DEBT = Grounds("blocked", "pbta.no_debt", "The character owes nothing")

Amount = Annotated[int, Meta(ge=1, le=1_000_000)]


class CredChanged(Consequence, frozen=True):
    """A character earns or spends Cred."""

    TYPE = "pbta.cred_changed"
    character: CharacterId
    name: str
    before: int
    after: int
    reason: str

    def summary(self) -> str:
        amount, change = abs(self.after - self.before), f"({self.before} → {self.after})"
        verb = "earns" if self.after > self.before else "pays"
        return f"{self.name} {verb} {amount} Cred for {self.reason} {change}."

    def evolve(self, state: Pbta) -> Pbta:
        return state.with_character(self.character, cred=self.after)


class DebtChanged(Consequence, frozen=True):
    """A character runs up a debt, or pays one down."""

    TYPE = "pbta.debt_changed"
    character: CharacterId
    name: str
    before: int
    after: int

    def summary(self) -> str:
        return f"{self.name} now owes {self.after} Cred ({self.before} → {self.after})."

    def evolve(self, state: Pbta) -> Pbta:
        return state.with_character(self.character, debt=self.after)


def earn(pc: Character, amount: int, reason: str) -> Entry:
    return CredChanged(pc.id, pc.name, pc.cred, pc.cred + amount, reason).to(EVERYONE)


def spend(pc: Character, amount: int, reason: str, *, field: str) -> Events:
    if amount > pc.cred:
        raise NOT_ENOUGH_CRED.because(f"{pc.name} has {pc.cred} Cred, not {amount}.", field=field)
    yield from bill(pc, amount, reason)


def bill(pc: Character, amount: int, reason: str, roll: str | None = None) -> Events:
    """A bill cannot be refused: whatever goes unpaid is a debt."""
    if paid := min(amount, pc.cred):
        yield CredChanged(pc.id, pc.name, pc.cred, pc.cred - paid, reason, roll=roll).to(EVERYONE)
    if unpaid := amount - paid:
        yield DebtChanged(pc.id, pc.name, pc.debt, pc.debt + unpaid, roll=roll).to(EVERYONE)


class EarnCred(Command, frozen=True):
    """Pay a character."""

    character: CharacterId
    amount: Amount
    reason: Reason
    """What it is for, such as `a bribe`."""


_PAYMENT = {"character": "ash", "amount": 2}


@command("earn-cred", EarnCred, who="gm", plays=CHARACTER, example=_PAYMENT | {"reason": "the job"})
def earn_cred(state: Pbta, command: EarnCred, ctx: Ctx) -> Events:
    yield earn(state.characters[command.character], command.amount, command.reason)


class SpendCred(EarnCred, frozen=True):
    """Spend Cred on anything, such as a price that the MC named."""


@command(
    "spend-cred", SpendCred, who="player", plays=CHARACTER, example=_PAYMENT | {"reason": "a bribe"}
)
def spend_cred(state: Pbta, command: SpendCred, ctx: Ctx) -> Events:
    pc = state.characters[command.character]
    yield from spend(pc, command.amount, command.reason, field="amount")


def _can_repay(state: Pbta, character: str, ctx: Ctx) -> None:
    pc = state.characters[character]
    if not pc.debt:
        raise NO_DEBT.because(f"{pc.name} has no debt to pay.")
    if not pc.cred:
        raise NOT_ENOUGH_CRED.because(f"{pc.name} has no Cred to pay with.")


class PayDebt(Command, frozen=True):
    """Pay off as much of a character's debt as their Cred covers."""

    character: CharacterId


@command(
    "pay-debt",
    PayDebt,
    who="player",
    plays=CHARACTER,
    needs=_can_repay,
    example={"character": "ash"},
)
def pay_debt(state: Pbta, command: PayDebt, ctx: Ctx) -> Events:
    pc = state.characters[command.character]
    paid = min(pc.debt, pc.cred)
    yield from bill(pc, paid, "a debt")
    yield DebtChanged(pc.id, pc.name, pc.debt, pc.debt - paid).to(EVERYONE)
