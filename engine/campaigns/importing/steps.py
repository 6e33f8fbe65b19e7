"""The steps of an import. The campaign cannot be reached until the last of them."""

from collections.abc import AsyncIterable, AsyncIterator
from contextlib import aclosing
from typing import IO

from engine.audit.batches import Verified
from engine.campaigns.cache import Campaigns
from engine.campaigns.copied_notes import CopiedNotes
from engine.campaigns.copies import copy_begun
from engine.campaigns.create import new_history, open_campaign
from engine.campaigns.importing.errors import PARTIAL_EXPORT, blaming
from engine.campaigns.importing.invariants import Invariants
from engine.campaigns.importing.replay_check import ViewChecker, check_replay
from engine.campaigns.importing.verifying import manifest_of, verified
from engine.campaigns.origin import NOBODY, NewCampaign, Origin
from engine.events import EVERYONE
from engine.history import History
from engine.history.commit import Commit, decoded
from engine.history.commits import stream_of
from engine.history.pauses import Pauses
from engine.store import Row
from engine.store.staging import staged_for
from engine.table.record import CampaignCopied, Commanded
from engine.table.rolls import DiceRotated

LARGEST_EXPORT = 4 * 2**30


async def import_campaign(
    campaigns: Campaigns, file: IO[bytes], checker: ViewChecker, origin: Origin = NOBODY
) -> NewCampaign:
    """Check all of a GM's export in a store of its own, and only then copy it to the real one."""
    manifest, invariants = manifest_of(file), Invariants()
    history, notes = new_history(campaigns), CopiedNotes(last := manifest.position)
    async with staged_for(campaigns.store) as store, aclosing(verified(file)) as batches:
        staged = History(store, history.campaign)
        stored = _stored(batches, invariants, staged, notes)
        await check_replay(staged, last, invariants.insiders, checker, stored)
        await campaigns.store.append([copy_begun(history.campaign)])

    table = invariants.table
    copied = CampaignCopied("import", table.name, manifest.campaign, last, manifest.hash)
    record = Commanded("import", {}, seed="")
    entries = [each.to(EVERYONE) for each in (copied, *notes.erased_again({}), DiceRotated(None))]
    return await open_campaign(campaigns, history, last, table.gm, record, entries, origin)


async def _stored(
    batches: AsyncIterable[list[Verified]],
    invariants: Invariants,
    history: History,
    notes: CopiedNotes,
) -> AsyncIterator[list[Commit]]:
    """Each batch once it is checked and stored, since an undo reads the log.

    Each step takes a batch at a time, which is a third quicker than a commit at a time.
    """
    pauses = Pauses()
    async for batch in batches:
        commits = []
        for each in batch:
            commits.append(_checked(each, invariants))
            await pauses.take()
        await history.store.append([_row(each, history, notes) for each in batch])
        yield commits


def _row(each: Verified, history: History, notes: CopiedNotes) -> Row:
    position, line = each.header.position, each.line
    if line.erased:
        return history.commits.row(position, notes.copy(position, line))
    return Row(stream_of(history.campaign), position, line.hash, each.encoded)


def _checked(each: Verified, invariants: Invariants) -> Commit:
    position, bodies = each.header.position, list(filter(None, each.bodies))
    if len(bodies) < len(each.bodies) and not each.line.erased:
        raise PARTIAL_EXPORT.because(
            f"Commit {position} has hidden events, so this is a player's export. "
            "Ask a GM for theirs."
        )
    try:
        commit = decoded(each.line, each.header, bodies, size=each.size)
        invariants.check(commit, bodies, well_formed=each.is_well_formed)
    except Exception:
        with blaming(position):  # It is too slow to enter for every commit.
            raise
    return commit
