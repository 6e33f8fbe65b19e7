"""A new campaign from a GM's export. It cannot be reached until the last commit is written."""

import asyncio
from collections.abc import Iterator
from itertools import islice
from typing import IO, TypeVar

from msgspec import DecodeError

from engine.campaigns import Campaigns
from engine.commit import Commit, decoded
from engine.events import EVERYONE, GM_VIEW
from engine.founding import Founded, new_history, open_campaign
from engine.history.commits import PAGE
from engine.log.exports import export_lines
from engine.log.format import Broken, decode_line
from engine.log.verify import Verifier
from engine.refusals import DAMAGED, Grounds, Refusal
from engine.rulesets import RULESETS
from engine.table.record import CampaignCopied, CampaignCreated, Commanded
from engine.table.rolls import DiceRotated

T = TypeVar("T")

LARGEST_EXPORT = 4 * 2**30

BAD_EXPORT = Grounds("illegal", "bad_export", "The export fails verification")
PARTIAL_EXPORT = Grounds("illegal", "partial_export", "Only a GM's export can be imported")


async def import_campaign(campaigns: Campaigns, file: IO[bytes]) -> Founded:
    """Verify all of a GM's export, then append it a page at a time so that other tables go on."""
    verifier = Verifier()
    for _ in _pages(_whole_commits(verifier, file)):
        await asyncio.sleep(0)
    verdict = verifier.verdict
    if verdict.fault:
        positions = [verdict.fault.position] if verdict.fault.position else []
        raise BAD_EXPORT.because(str(verdict.fault), positions=positions)

    history = new_history(campaigns)
    for page in _pages(enumerate(map(decode_line, islice(export_lines(file), 1, None)), 1)):
        await campaigns.store.append([history.commits.row(*each) for each in page])
    try:
        table = (await history.states.at(verdict.commits, GM_VIEW)).table
    except Refusal as refusal:
        if refusal.grounds is not DAMAGED:
            raise
        detail = f"Commit {refusal.positions[0]} does not fit the commits before it."
        raise BAD_EXPORT.because(detail, positions=refusal.positions) from None
    if not any(seat.role == "gm" for seat in table.seated.values()):
        raise BAD_EXPORT.because("The export is sound, but holds no campaign with a GM.")
    copied = CampaignCopied(
        "import", table.name, verdict.campaign or "", verdict.commits, verdict.hash or ""
    )
    record = Commanded("import", {}, seed="")
    entries = [copied.to(EVERYONE), DiceRotated(None).to(EVERYONE)]
    return await open_campaign(campaigns, history, verdict.commits, table.gm, record, entries)


def _whole_commits(verifier: Verifier, file: IO[bytes]) -> Iterator[Commit]:
    for line, header, bodies in verifier.check(export_lines(file)):
        if None in bodies:
            raise PARTIAL_EXPORT.because(
                f"Commit {header.position} has hidden events, so this is a player's export. "
                "Ask a GM for theirs."
            )
        try:
            commit = decoded(line, header, bodies)
        except (Broken, DecodeError) as error:
            detail = f"Commit {header.position} cannot be imported: {error}."
            raise BAD_EXPORT.because(detail, positions=[header.position]) from None
        for entry in commit.entries:
            if isinstance(entry.event, CampaignCreated) and (
                unknown := set(entry.event.rulesets) - set(RULESETS)
            ):
                raise BAD_EXPORT.because(f"This version does not know the ruleset {min(unknown)}.")
        yield commit


def _pages(items: Iterator[T]) -> Iterator[list[T]]:
    while page := list(islice(items, PAGE)):
        yield page
