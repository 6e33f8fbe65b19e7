"""What the engine needs of a database, on eventsourcing's aggregate recorders. Calls block."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Literal, NamedTuple

from eventsourcing.persistence import (
    AggregateRecorder,
    IntegrityError,
    PersistenceError,
    StoredEvent,
)

from engine.refusals import UNAVAILABLE, Refusal
from engine.store.channel import Channel

SCHEMA_VERSION = 2

ERASED = "erased/"
"""A row of the log may be overwritten only with its twin in `erased/{campaign}/{its stream}`."""

LASTING = "lasting/"
"""Derived streams that no fold made start with this, and outlast an upgrade."""

TOMBSTONE = 2**53
"""A row at this position closes its stream. One in `log/{campaign}` also lets every other row of
the streams named `{kind}/{campaign}` and `{kind}/{campaign}/…` be deleted."""

TIMEOUT = 5
"""The seconds that a call waits for a database that is locked or silent."""

TableName = Literal["log", "derived"]
"""The log is append-only. Derived rows may be overwritten or deleted at any time."""


class Row(NamedTuple):
    stream: str
    position: int
    topic: str
    data: bytes


class Conflict(Exception):
    """One of the rows is already there, and none was written."""


class CannotOpen(Exception):
    """The database cannot be used. The message tells the operator why."""


class NotGranted(PersistenceError):
    """The database's role lacks a privilege, which the message names."""


class Database(ABC):
    read_only = False
    """If so, `set_up` leaves any known schema as it is, and no derived row is kept."""
    writes_in_parallel = False
    """Whether two connections can insert at the same time."""

    def __init__(self, log: AggregateRecorder, derived: AggregateRecorder) -> None:
        self._recorders: dict[TableName, AggregateRecorder] = {"log": log, "derived": derived}

    @abstractmethod
    def set_up(self) -> None:
        """Create or migrate the schema, or raise `CannotOpen`. Processes may race."""

    def require_in_place(self) -> None:  # noqa: B027
        """Refuse if what is written now could not be found again. It does not block."""

    def insert(self, table: TableName, rows: Sequence[Row]) -> None:
        """Write all of the rows durably, or none."""
        with translated_errors():
            self._recorders[table].insert_events([StoredEvent(*row) for row in rows])

    def select(
        self,
        table: TableName,
        stream: str,
        *,
        after: int | None = None,
        upto: int | None = None,
        limit: int | None = None,
        newest_first: bool = False,
    ) -> list[Row]:
        with translated_errors():
            found = self._recorders[table].select_events(
                stream, gt=after, lte=upto, limit=limit, desc=newest_first
            )
        return [Row(stream, each.originator_version, each.topic, each.state) for each in found]

    def select_some(self, stream: str, positions: Sequence[int], most_bytes: int) -> list[Row]:
        """The log's rows at the first few of these positions, in any order.

        A database that can tell their sizes stops at the row that reaches `most_bytes`.
        """
        return self.select("log", stream, after=min(positions) - 1, upto=max(positions))

    def thin(self, stream: str, *, before: int, spacing: int) -> None:  # noqa: B027
        """Delete a stream's derived rows before a position, but for each multiple of `spacing`."""

    def swap(self, row: Row, *, topic: str) -> None:
        """Save a derived row, or raise `Conflict` if the one that is there has another topic."""
        raise NotImplementedError

    @abstractmethod
    def streams(self, prefix: str) -> list[str]:
        """The log's streams whose names start with a prefix, in order."""

    @abstractmethod
    def last_positions(self, streams: Sequence[str]) -> dict[str, int]:
        """Where each of these streams of the log ends, in one query. An empty one ends at 0."""

    @abstractmethod
    def discard_derived(self, *, but_prefix: str | None = None) -> None:
        """Delete derived rows. With a prefix, spare the streams that start with it or `LASTING`."""

    def scan(self, prefix: str) -> list[Row]:
        """The rows of all the log's streams whose names start with a prefix."""
        return [row for stream in self.streams(prefix) for row in self.select("log", stream)]

    def erase(self, campaign: str, rows: Sequence[Row]) -> None:
        """In one transaction, overwrite rows of the log, and discard what was derived from them.

        Each must have its twin: see `ERASED`.
        """
        raise NotImplementedError

    def remove(self, campaign: str) -> None:
        """In one transaction, delete all of a campaign's rows but its `TOMBSTONE`."""
        raise NotImplementedError

    def compact(self) -> None:
        """Rewrite the files without what was overwritten or deleted. Writers wait meanwhile."""
        raise NotImplementedError

    @abstractmethod
    def announce(self, message: str) -> None:
        """Notify other workers, without blocking. A message may be lost."""

    @abstractmethod
    def listen(self, callback: Callable[[str], object]) -> None:
        """From now on, call `callback` in some thread with each message that others announce."""

    def channel(self) -> Channel:
        """A new channel to the other workers, for messages that cannot wait."""
        return Channel()

    @abstractmethod
    def close(self) -> None: ...


@contextmanager
def translated_errors() -> Iterator[None]:
    try:
        yield
    except IntegrityError as error:
        raise Conflict from error
    except NotGranted as error:
        raise not_granted(error) from error
    except PersistenceError as error:
        raise unavailable() from error


def unavailable() -> Refusal:
    return UNAVAILABLE.because(
        "The database is away, busy or full. Try again, with the same Idempotency-Key."
    )


def not_granted(reason: object) -> Refusal:
    return UNAVAILABLE.because(f"The server's database role lacks a GRANT: {reason}.")


def not_compacted(reason: object) -> Refusal:
    return UNAVAILABLE.because(
        f"The rows are gone, but the database's files may still hold them: {reason}. Purge again."
    )


def require_known_schema(version: int) -> None:
    if version > SCHEMA_VERSION:
        raise CannotOpen(
            f"The database has schema version {version}, and this Nightledger knows only up to "
            f"{SCHEMA_VERSION}. Upgrade Nightledger."
        )
