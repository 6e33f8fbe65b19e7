"""One request, from its token to its commit, on a draft."""

from collections.abc import Mapping
from secrets import token_hex
from typing import Any, NamedTuple

from engine.access import Caller, identify
from engine.catalogue import RULES, owner_of
from engine.commit import Commit
from engine.decide import decide, require_enabled, require_role
from engine.dice.cup import Cup, DiceInput
from engine.draft import Actor, Draft
from engine.fields import looks_back
from engine.idempotency import Answer, Key
from engine.refusals import FORBIDDEN, INVALID, Grounds
from engine.ruleset import Command, Declared, Rolling, Rule
from engine.table.seats import Grant
from engine.time_travel import JOURNEYS, Journey
from engine.vault import mint

STALE_COMMITMENT = Grounds("blocked", "stale_commitment", "Those dice are already spent")
CAMPAIGN_MOVED = Grounds("outdated", "campaign_moved", "The campaign has moved on")

COMMANDS: Mapping[str, Declared] = {**RULES, **JOURNEYS}


class Request(NamedTuple):
    name: str
    command: Command
    caller: Caller
    key: str | None = None
    """Its idempotency key."""
    expected: tuple[str, ...] | None = None
    """If given, the log's last hash must start with one of these."""

    @property
    def looks_back(self) -> bool:
        return self.name in JOURNEYS or looks_back(type(self.command))


class Performed(NamedTuple):
    actor: Actor
    commit: Commit
    answer: Answer


async def perform(draft: Draft, request: Request) -> Performed:
    """Write a request's commits to the draft. A refusal leaves the draft as it was."""
    actor = identify(request.caller, draft.state.table, draft.vault)
    key = request.key and Key(draft, actor.seat.id, request.key, request.name, request.command)
    if key and (answer := await key.first_answer(request.caller.token)):
        return Performed(actor, await draft.commit_at(answer.position), answer)
    if request.expected is not None and not (draft.state.hash or "").startswith(request.expected):
        detail = f"The campaign is now at position {draft.state.position}. Read it again."
        raise CAMPAIGN_MOVED.because(detail)
    answer = await act(draft, actor, request.name, request.command, bearer=request.caller.token)
    if key:
        key.remember(answer)
    return Performed(actor, draft.written[-1][0], answer)


async def act(draft: Draft, actor: Actor, name: str, command: Command, *, bearer: str) -> Answer:
    """Carry out a command for a seat that is already known."""
    declared = COMMANDS[name]
    require_enabled(owner_of(name), draft.state.table)
    require_role(declared, actor.seat)
    nonce = refused = None
    if isinstance(declared, Journey):
        warnings, refusal = await declared.travel(draft, actor, command)
        refused = (refusal.grounds.code, refusal.detail, refusal.positions) if refusal else None
    else:
        assert isinstance(declared, Rule)
        warnings, nonce = await _play(draft, actor, name, declared, command, bearer)
    commitment = draft.state.table.draws[actor.seat.id].commitment
    return Answer(draft.state.position, commitment, tuple(warnings), nonce, refused)


async def _play(
    draft: Draft, actor: Actor, name: str, rule: Rule[Any], command: Command, bearer: str
) -> tuple[list[str], str | None]:
    seat, table, seed = actor.seat, draft.state.table, draft.chance(12)
    dice = command.dice if isinstance(command, Rolling) else None
    if dice:
        _require_allowed(dice, draft, actor)
    cup = Cup(draft.vault.secret, seat.id, table.draws[seat.id].number, dice)
    decision = await draft.decision(table, seat, cup, seed, command)
    entries = decide(owner_of(name), rule, command, decision)
    nonce = token_hex(32) if any(isinstance(each.event, Grant) for each in entries) else None
    record = draft.record(name, command, decision)
    await draft.write(actor, record, entries, credential=nonce and mint(nonce, bearer))
    return decision.warnings, nonce


def _require_allowed(dice: DiceInput, draft: Draft, actor: Actor) -> None:
    if dice.entropy and not dice.commitment:
        detail = "Entropy proves nothing without the commitment that came before it. Send both."
        raise INVALID.because(detail, field="dice.commitment")
    allowed = draft.state.game.stage.options["table"]["physical_dice"]
    if dice.faces and allowed not in ("everyone", actor.seat.role):
        who = "nobody" if allowed == "nobody" else "only a GM"
        detail = f"At this table {who} may enter physical dice (option table.physical_dice)."
        if actor.by and allowed == "gm":
            detail += " Leave out `as_seat`: a GM can roll for any character."
        raise FORBIDDEN.because(detail, field="dice.faces")
    if dice.commitment not in (None, draft.state.table.draws[actor.seat.id].commitment):
        detail = "That is not your seat's next commitment. Read it from the campaign, and retry."
        raise STALE_COMMITMENT.because(detail, field="dice.commitment")
