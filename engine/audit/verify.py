"""Check an export without knowing any ruleset: the chain here, the dice in `audit.dice`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import DecodeError, Struct, json

from engine.audit.checkpoints import Signed
from engine.audit.dice import DiceAudit, DiceEvent, Unspent, dice_events
from engine.audit.erasures import ErasureAudit
from engine.audit.shares import TrustCount, draw_in
from engine.log.format import (
    FORMAT,
    LATEST_VERSION,
    VERSION,
    Body,
    Broken,
    Header,
    Line,
    Manifest,
    decode_line,
    opened,
)

_SALT = re.compile("[0-9a-f]{32}")
_LONGEST_ID = 200


class KeptReceipt(NamedTuple):
    """The hash that a commit had when someone saw it."""

    position: int
    hash: str


class Fault(Struct, frozen=True):
    position: int | None
    """The first commit that fails, or None if the file's first line does."""
    reason: str

    def __str__(self) -> str:
        place = "The export" if self.position is None else f"Commit {self.position}"
        return f"{place} fails: {self.reason}."


class Verdict(Struct, frozen=True):
    sound: bool
    fault: Fault | None
    campaign: str | None
    commits: int
    hash: str | None
    hidden_events: int
    rolls: dict[str, int]
    """How many rolls were `derived`, `reused`, `physical`, or `unchecked` for want of a key."""
    receipts: int
    unspent: list[Unspent]
    """Commitments that were replaced before they were used."""
    trust: dict[str, int] = {}
    """How many rolls of server dice are `witnessed`, have `entropy`, or are only `committed`."""
    witnesses: dict[str, int] = {}
    """For each seat, how many rolls have a share in its name."""
    erased: list[int] = []
    """The commits whose notes are erased."""
    erased_later: list[int] = []
    """Those of them that are said to be erased by a commit after the export's last."""


class Verifier:
    def __init__(
        self, receipts: Iterable[KeptReceipt] = (), checkpoints: Iterable[Signed] = ()
    ) -> None:
        self._checkpoints = list(checkpoints)
        self._receipts: dict[int, set[str]] = defaultdict(set)
        for position, hash in receipts:
            self._receipts[position].add(hash)
        self._dice, self._trust = DiceAudit(), TrustCount()
        self._erasures = ErasureAudit()
        self._manifest: Manifest | None = None
        self._fault: Fault | None = None
        self._position = 0
        self._hash: str | None = None
        self._hidden = 0
        self.dice_events: list[DiceEvent | None] = []
        """Those of the last commit that passed."""

    def check(self, lines: Iterable[str]) -> Iterator[tuple[Line, Header, list[Body | None]]]:
        """Yield each commit once it has passed, and stop at the first that does not."""
        rest, self._dice.is_of_export = iter(lines), True
        try:
            self._manifest = manifest = manifest_in(next(rest, ""))
            for line in map(decode_line, rest):
                yield line, *self.check_next(line)
            self._check_end(manifest)
        except (Broken, DecodeError, RecursionError) as error:
            reason = str(error) if isinstance(error, Broken) else f"it cannot be read ({error})"
            self._fault = Fault(self._position + 1 if self._manifest else None, reason)

    @property
    def expected(self) -> int:
        """How many commits the first line promises."""
        return self._manifest.position if self._manifest else 0

    @property
    def hash(self) -> str | None:
        """That of the last commit that passed."""
        return self._hash

    @property
    def verdict(self) -> Verdict:
        return Verdict(
            sound=self._fault is None,
            fault=self._fault,
            campaign=self._manifest.campaign if self._manifest else None,
            commits=self._position,
            hash=self._hash,
            hidden_events=self._hidden,
            rolls=self._dice.counts,
            receipts=sum(position <= self._position for position in self._receipts),
            unspent=self._dice.unspent,
            trust=self._trust.by_trust,
            witnesses=dict(sorted(self._trust.by_witness.items())),
            erased=self._erasures.erased,
            erased_later=self._erasures.unconfirmed,
        )

    def check_next(self, line: Line) -> tuple[Header, list[Body | None]]:
        """Check one more commit, as from a stream. Raises `Broken` or `msgspec.DecodeError`."""
        position, manifest = self._position + 1, self._manifest
        header, bodies = opened(line)
        for event in line.events:
            if event and not _SALT.fullmatch(event.salt):
                raise Broken("a salt is not 32 hex digits")
        if header.position != position:
            raise Broken(f"commit {header.position} stands in its place")
        if header.previous != self._hash:
            raise Broken("it does not follow from the commit before it")
        if manifest and position > manifest.position:
            raise Broken(f"the first line says that the log ends at {manifest.position}")
        if manifest and position == manifest.position and line.hash != manifest.hash:
            raise Broken("its hash is not the one in the first line")
        if position in self._receipts and self._receipts[position] != {line.hash}:
            raise Broken("its hash is not the one on your receipt, so the log was rewritten")
        self._check_checkpoints(position, line.hash)
        self._hidden += 0 if line.erased else bodies.count(None)
        version = manifest.version if manifest else LATEST_VERSION
        self._erasures.check(line, header, bodies, version=version)
        dice = dice_events(bodies)
        self._dice.check(header, bodies, whole_log=not self._hidden, version=version, events=dice)
        if draw := draw_in(bodies, dice):
            if draw.witnessed and not self._dice.seats >= set(draw.witnessed.seats):
                raise Broken("it has a share from a seat that never joined")
            self._trust.add(header, draw)
        self._position, self._hash, self.dice_events = position, line.hash, dice
        return header, bodies

    def _check_checkpoints(self, position: int, hash: str) -> None:
        for each in self._checkpoints:
            if not self._manifest or each.campaign != self._manifest.campaign:
                continue
            if each.position == position and each.hash != hash:
                raise Broken(f"the log was rewritten: another hash was signed by {each.key}")
            if each.position == position and each.key != self._checkpoints[0].key:
                raise Broken(
                    "its checkpoint has another key than the first, and a campaign has one"
                )

    def _check_end(self, manifest: Manifest) -> None:
        if self._position < manifest.position:
            raise Broken(f"it is missing: the file is cut off before commit {manifest.position}")
        if beyond := [position for position in self._receipts if position > self._position]:
            raise Broken(f"it is missing, but you hold a receipt for commit {min(beyond)}")
        for each in self._checkpoints:
            if each.position > self._position:
                raise Broken(f"it is missing, but commit {each.position} was signed by {each.key}")


def verify(lines: Iterable[str], receipts: Iterable[KeptReceipt] = ()) -> Verdict:
    verifier = Verifier(receipts)
    for _ in verifier.check(lines):
        pass
    return verifier.verdict


def manifest_in(text: str) -> Manifest:
    """Decode an export's first line. Raises `Broken`."""
    try:
        manifest = json.decode(text, type=Manifest)
    except (DecodeError, RecursionError):
        if '"urn:nightledger:problem:' in text:  # curl saves a refusal as it would an export.
            raise Broken("it is the server's refusal, and no log. Read its `detail`") from None
        raise Broken(
            f'its first line is not a whole JSON object with "format": "{FORMAT}". An export has '
            "one object on each line, and must not be reformatted"
        ) from None
    if manifest.format != FORMAT or manifest.position < 1 or len(manifest.campaign) > _LONGEST_ID:
        raise Broken("its first line does not describe a Nightledger log")
    if not VERSION <= manifest.version <= LATEST_VERSION:
        raise Broken(
            f"it is in format {manifest.version}, and this program reads 1 to {LATEST_VERSION}"
        )
    return manifest
