"""The verifier's check of witnessed dice, and its count of how far the rolls can be trusted."""

import re
from collections import Counter
from collections.abc import Sequence

from msgspec import Struct, json

from engine.audit.dice import DiceEvent, dice_events
from engine.dice.events import Drawn, Rolled
from engine.dice.ids import stem_of
from engine.dice.witnessed import DrawTrust, Witnessed, least_of, trust_of
from engine.log.format import Body, Broken, Header

_SHARE = re.compile("[0-9a-f]{64}")
_decode = json.Decoder(Witnessed).decode


class Draw(Struct, frozen=True, gc=False):
    """A commit's server dice, as far as the reader sees them."""

    drawn: Drawn
    witnessed: Witnessed | None
    rolls: list[Rolled]
    starts_in_sight: bool
    """Whether its first dice are certainly open: nothing hidden comes between it and them."""


def draw_in(bodies: Sequence[Body | None], events: Sequence[DiceEvent | None] = ()) -> Draw | None:
    """The commit's draw, with its mixing checked. Raises `Broken` or `msgspec.DecodeError`.

    Pass its `dice_events` as `events` if they are at hand.
    """
    drawn, witnessed, may_hide_a_roll = None, None, False
    rolls: list[Rolled] = []
    for body, event in zip(bodies, events or dice_events(bodies), strict=True):
        if body is None:
            may_hide_a_roll |= drawn is not None and not rolls
        elif body.type == Witnessed.TYPE:
            if witnessed or drawn or body.audience is not None:
                raise Broken(f"its {body.type} is hidden or out of place")
            witnessed = _decode(body.data)
        elif type(event) is Drawn:
            drawn = event
        elif type(event) is Rolled and event.first is not None:
            rolls.append(event)
    if witnessed:
        _check_mixing(witnessed, drawn)
    in_sight = bool(rolls) and rolls[0].source == "open" and not may_hide_a_roll
    return Draw(drawn, witnessed, rolls, in_sight) if drawn else None


def _check_mixing(witnessed: Witnessed, drawn: Drawn | None) -> None:
    shares = list(witnessed.shares)
    if drawn is None:
        raise Broken("it has shares and no draw")
    if shares != sorted(set(shares)) or not all(_SHARE.fullmatch(each.share) for each in shares):
        raise Broken("its shares are not distinct, in order, and 64 hex digits each")
    if drawn.entropy != witnessed.mixed:
        raise Broken("its entropy is not the mix of the roller's and the witnesses' shares")


class _Backing(Struct, frozen=True, gc=False):
    trust: DrawTrust
    seats: tuple[str, ...]
    """Those with a share in every die."""

    def and_that_of(self, other: "_Backing") -> "_Backing":
        seats = tuple(seat for seat in self.seats if seat in other.seats)
        return _Backing(least_of([self.trust, other.trust]), seats)


class TrustCount:
    def __init__(self) -> None:
        self.by_trust = {"witnessed": 0, "entropy": 0, "committed": 0}
        self.by_witness = Counter[str]()
        self._earlier: dict[str, _Backing] = {}
        """By the stem that all the tellings of a roll share."""

    def add(self, header: Header, draw: Draw) -> None:
        witnessed = draw.witnessed
        trust = trust_of(draw.drawn, witnessed, header.by or header.seat)
        own = _Backing(trust, tuple(witnessed.seats) if witnessed else ())
        for roll in draw.rolls:
            earlier = self._earlier.get(stem := stem_of(roll.id))
            if roll.reuses and not earlier:
                continue  # Its first dice were typed in, or are hidden.
            self._earlier[stem] = least = own.and_that_of(earlier) if earlier else own
            counted = least if roll.reuses else own
            self.by_trust[counted.trust] += 1
            for seat in counted.seats:
                self.by_witness[seat] += 1
