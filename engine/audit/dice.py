"""The verifier's check of the dice: commitments, draws, faces and totals."""

import re
from collections.abc import KeysView, Sequence
from typing import get_args

from msgspec import Struct, json

from engine.dice import keys
from engine.dice.events import Committed, Die, Drawn, Rolled, Sealed, faces_by_size
from engine.log.format import LATEST_VERSION, Body, Broken, Header

DiceEvent = Committed | Drawn | Sealed | Rolled

_DECODERS: dict[str, json.Decoder[DiceEvent]] = {
    event.TYPE: json.Decoder(event) for event in get_args(DiceEvent)
}
_KINDS = {"open": "derived", "sealed": "derived", "manual": "physical", "reused": "reused"}
_KEY = re.compile("[0-9a-f]{64}")
_ENTROPY = re.compile("[A-Za-z0-9_-]{0,64}")


def dice_event(body: Body) -> DiceEvent | None:
    return _DECODERS[body.type].decode(body.data) if body.type in _DECODERS else None


def dice_events(bodies: Sequence[Body | None]) -> list[DiceEvent | None]:
    """The dice event in each body, or None for any other and for one that is withheld."""
    return [dice_event(body) if body and body.type in _DECODERS else None for body in bodies]


class Unspent(Struct, frozen=True):
    position: int
    seat: str
    commitment: str


class _Draw:
    """The keys of one commit, and how many dice each has given."""

    def __init__(self, drawn: Drawn) -> None:
        self.entropy = drawn.entropy
        self.keys = {"open": drawn.key}
        self.numbered = {"open": 0, "sealed": 0}

    def unseal(self, sealed: Sealed) -> None:
        if not _KEY.fullmatch(sealed.key) or keys.open_key(sealed.key) != self.keys["open"]:
            raise Broken("its sealed key does not give its open key")
        self.keys["sealed"] = sealed.key

    def check_faces(self, roll: Rolled, source: str) -> None:
        first, key, thrown = self.numbered[source], self.keys[source], roll.thrown
        if roll.first != first:
            raise Broken(f"roll {roll.id} starts at die {roll.first}, where die {first} was next")
        for number, die in enumerate(thrown, first):
            face = keys.face(key, self.entropy, number, die.sides)
            if die.face != face:
                raise Broken(f"roll {roll.id} shows a {die.face} where its key gives a {face}")
        self.numbered[source] += len(thrown)


class DiceAudit:
    def __init__(self) -> None:
        self.is_of_export = False
        """An export shows each roll that was ever disclosed. A stream sent it once, hidden."""
        self.counts = {"derived": 0, "reused": 0, "physical": 0, "unchecked": 0}
        self.unspent: list[Unspent] = []
        self._commitments: dict[str, str] = {}
        self._draws: dict[str, int] = {}
        self._dice: dict[str, tuple[Die, ...]] = {}

    @property
    def seats(self) -> KeysView[str]:
        """Every seat so far, since each is given a commitment as it joins."""
        return self._commitments.keys()

    def check(
        self,
        header: Header,
        bodies: Sequence[Body | None],
        *,
        whole_log: bool,
        version: int = LATEST_VERSION,
        events: Sequence[DiceEvent | None] = (),
    ) -> None:
        """Check one commit. `whole_log` says that nothing so far was hidden from this reader.

        Pass its `dice_events` as `events` if they are at hand.
        """
        standing = self._commitments.get(header.seat)
        whole_commit = None not in bodies
        draw: _Draw | None = None
        for body, event in zip(bodies, events or dice_events(bodies), strict=True):
            if body is None or event is None:
                continue
            if body.audience is not None and isinstance(event, Committed | Drawn):
                raise Broken(f"its {body.type} is hidden, and must be open to everyone")
            match event:
                case Rolled() if (event.resized or event.added) and version < 2:
                    raise Broken(f"roll {event.id} is resized, which format {version} cannot say")
                case Rolled():
                    self._check_roll(event, body, draw, whole_log, whole_commit)
                case Drawn() if draw is None:
                    draw = self._draw(event, header.seat, standing)
                case Committed():
                    self._commit(event, header.position)
                case Sealed() if draw is not None:
                    draw.unseal(event)
                case _:
                    raise Broken(f"its {body.type} is out of place")
        if draw and whole_commit and not any(draw.numbered.values()):
            raise Broken("it draws dice and shows no roll")

    def _commit(self, committed: Committed, position: int) -> None:
        if replaced := self._commitments.get(committed.seat):
            self.unspent.append(Unspent(position, committed.seat, replaced))
        self._commitments[committed.seat] = committed.commitment

    def _draw(self, drawn: Drawn, seat: str, standing: str | None) -> _Draw:
        expected = self._draws.get(seat, 0) + 1
        if drawn.seat != seat:
            raise Broken(f"seat {seat} draws the dice of seat {drawn.seat}")
        if not _KEY.fullmatch(drawn.key) or keys.commitment(drawn.key) != standing:
            raise Broken("its key does not match the commitment that stood before it")
        if drawn.draw != expected:
            raise Broken(f"seat {seat} makes draw {drawn.draw}, where draw {expected} was next")
        if not _ENTROPY.fullmatch(drawn.entropy):
            raise Broken("its entropy is not in the allowed form")
        self._draws[seat], self._commitments[seat] = drawn.draw, drawn.next
        return _Draw(drawn)

    def _check_roll(
        self, roll: Rolled, body: Body, draw: _Draw | None, whole_log: bool, whole_commit: bool
    ) -> None:
        public, original = body.audience is None, self._dice.get(roll.reuses or "")
        self._enter(roll)
        source, kind = roll.source, _KINDS[roll.source]
        if source == "reused":
            source = "open" if public else "sealed"
            if original is None and not (whole_log or (public and self.is_of_export)):
                kind = "unchecked"
            elif original is None or not _keeps(roll, original):
                raise Broken(
                    f"roll {roll.id} does not show the dice of {roll.reuses}, which it reuses"
                )
        if roll.source in ("open", "sealed") or roll.added:
            if draw and source in draw.keys:
                draw.check_faces(roll, source)
            elif draw and not (whole_commit or public):
                kind = "unchecked"
            else:
                raise Broken(f"roll {roll.id} claims server dice, and no key comes before it")
        self.counts[kind] += 1

    def _enter(self, roll: Rolled) -> None:
        if roll.id in self._dice:
            raise Broken(f"the id {roll.id} is used for two rolls")
        total = 0
        for die in roll.dice:
            if not 1 <= die.face <= die.sides <= 2**32:
                raise Broken(f"roll {roll.id} shows a face that its die does not have")
            total += die.sign * die.face
        if (roll.resized or roll.added) and not _says_which_are_new(roll):
            raise Broken(f"roll {roll.id} does not say rightly which of its dice are new")
        for modifier in roll.modifiers:
            total += modifier.value
        if roll.total != total:
            raise Broken(f"roll {roll.id} adds up to {total}, not {roll.total}")
        self._dice[roll.id] = roll.dice


def _says_which_are_new(roll: Rolled) -> bool:
    in_order = list(roll.added) == sorted(set(roll.added) & set(range(len(roll.dice))))
    return in_order and roll.resized and roll.source == "reused"


def _keeps(roll: Rolled, original: tuple[Die, ...]) -> bool:
    """Whether each die has the next old face of its size, and is new only if none was left."""
    if not roll.resized and [die.sides for die in roll.dice] != [die.sides for die in original]:
        return False
    left, added = faces_by_size(original), set(roll.added)
    return all(
        n not in added and left[die.sides].pop(0) == die.face if left[die.sides] else n in added
        for n, die in enumerate(roll.dice)
    )
