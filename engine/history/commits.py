"""One campaign's commits, checked as they are read."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from itertools import takewhile

from msgspec import DecodeError, json

from engine.history.commit import Commit, decoded
from engine.history.lookups import lookups_of
from engine.log.format import Broken, Line, decode_line, opened
from engine.refusals import DAMAGED, Refusal
from engine.state import Erasure
from engine.store import Row, Store

PAGE = 200
"""The log is read, snapshotted and indexed in pages that end at multiples of this."""

YIELD_EVERY = 20
"""Long work lets other requests run after this many commits."""

BATCH_BYTES = 512 * 2**10
"""One read of the log stops at the commit that reaches this."""

_RECENT, _RECENT_BYTES = 24, 2**20


def stream_of(campaign: str) -> str:
    return f"log/{campaign}"


def damaged(campaign: str, position: int, reason: object) -> Refusal:
    detail = f"Commit {position} of campaign {campaign} cannot be used: {reason}."
    return DAMAGED.because(detail, positions=[position])


class Commits:
    def __init__(self, store: Store, campaign: str) -> None:
        self.store, self.campaign = store, campaign
        self.erased: Mapping[int, Erasure] = {}
        """Today's erasures. Every commit that is read passes through them."""
        self._stream = stream_of(campaign)
        self._recent: deque[Commit] = deque()
        self.recent_bytes = 0
        self._lookups, self._key = lookups_of(store), object()

    def row(self, position: int, line: Line) -> Row:
        return Row(self._stream, position, line.hash, json.encode(line))

    def remember(self, commits: Iterable[Commit]) -> None:
        """Keep the newest commits at hand, for streams and for viewers who are a little behind."""
        for commit in commits:
            last = self._recent[-1].position if self._recent else 0
            if commit.position > last + 1:
                self._recent.clear()
                self.recent_bytes = 0
            if commit.position > last:
                self._recent.append(commit)
                self.recent_bytes += commit.size
        recent = self._recent
        while len(recent) > (1 if self.recent_bytes > _RECENT_BYTES else _RECENT):
            self.recent_bytes -= recent.popleft().size

    async def last_position(self, *, known: int = 0) -> int:
        """Ask the store how long the log is. It has at least `known` commits."""
        rows = await self.store.read("log", self._stream, after=known, limit=1, newest_first=True)
        return rows[0].position if rows else known

    async def hash_at(self, position: int) -> str | None:
        rows = await self.store.read("log", self._stream, after=position - 1, upto=position)
        return rows[0].topic if rows else None

    async def hashes_at(self, positions: Sequence[int]) -> dict[int, str]:
        """The hashes at some positions, as far as the log has them."""
        hashes: dict[int, str] = {}
        while positions:
            rows = await self.store.read_some(self._stream, positions[:PAGE], BATCH_BYTES)
            hashes |= {row.position: row.topic for row in rows}
            positions = [each for each in positions[1:] if each not in hashes]
        return hashes

    async def at(self, position: int) -> Commit:
        return (await self.among([position]))[0]

    async def among(self, positions: Sequence[int]) -> list[Commit]:
        """The commits at a few positions, all at once. For many, see `each`."""
        return [commit async for commit in self.each(positions)]

    async def each(self, positions: Sequence[int]) -> AsyncIterator[Commit]:
        """The commits at some positions, in their order, holding only a batch at a time."""
        while positions:
            batch = await self.batch(positions)
            positions = positions[len(batch) :]
            for commit in batch:
                yield commit

    async def looked_up(self, positions: Sequence[int]) -> AsyncIterator[Commit]:
        """As `each`, for commits that are likely to be asked for again."""
        while positions:
            found = self._lookups.held(self._key, wanted := positions[:PAGE])
            for commit in await self._stored([p for p in wanted if p not in found], BATCH_BYTES):
                self._lookups.hold(self._key, commit)
                found[commit.position] = commit
            batch = [found[each] for each in takewhile(found.__contains__, wanted)]
            positions = positions[len(batch) :]
            for commit in self._without_erased(batch):
                yield commit

    async def batch(self, positions: Sequence[int], most_bytes: int = BATCH_BYTES) -> list[Commit]:
        """The commits at the first few of some positions: at least one, and at most a page."""
        return self._without_erased(await self._stored(positions[:PAGE], most_bytes))

    def _without_erased(self, commits: list[Commit]) -> list[Commit]:
        if not (erased := self.erased):
            return commits
        return [c.erased(erased[c.position]) if c.position in erased else c for c in commits]

    async def _stored(self, positions: Sequence[int], most_bytes: int) -> list[Commit]:
        if not positions:
            return []
        first, last = min(positions), max(positions)
        if self._recent and self._recent[0].position <= first and last <= self._recent[-1].position:
            return [self._recent[each - self._recent[0].position] for each in positions]
        found = await self.store.read_some(self._stream, positions, most_bytes)
        rows = {row.position: row for row in found}
        commits: list[Commit] = []
        for position in positions:
            if commits and position not in rows:
                break
            commits.append(self._decode(rows.get(position), position))
            if len(commits) % YIELD_EVERY == 0:
                await asyncio.sleep(0)
        return commits

    async def page(self, after: int, upto: int) -> list[Commit]:
        """A batch of the commits after a position, no further than the end of their page."""
        return await self.batch(range(after + 1, min(after - after % PAGE + PAGE, upto) + 1))

    async def pages(self, after: int, upto: int) -> AsyncIterator[list[Commit]]:
        while after < upto:
            yield (page := await self.page(after, upto))
            after += len(page)

    async def between(self, after: int, upto: int) -> AsyncIterator[Commit]:
        async for page in self.pages(after, upto):
            for commit in page:
                yield commit

    def damaged(self, position: int, reason: object) -> Refusal:
        return damaged(self.campaign, position, reason)

    def _decode(self, row: Row | None, position: int) -> Commit:
        if row is None:
            raise self.damaged(position, "it is missing")
        try:
            line = decode_line(row.data)
            commit = decoded(line, *opened(line), strict=False)
        except Broken as error:
            raise self.damaged(position, error) from error
        except (DecodeError, UnicodeError, TypeError, RecursionError) as error:
            raise self.damaged(position, "it cannot be decoded") from error
        if commit.position != position:
            raise self.damaged(position, f"its row holds commit {commit.position}")
        return commit
