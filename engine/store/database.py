"""What the engine needs of a database, on eventsourcing's aggregate recorders. All of it blocks."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal, NamedTuple

from eventsourcing.persistence import (
    AggregateRecorder,
    IntegrityError,
    PersistenceError,
    StoredEvent,
)

from engine.refusals import UNAVAILABLE

SCHEMA_VERSION = 1

Shelf = Literal["log", "derived"]
"""The log is append-only. What is derived from it may be overwritten or deleted at any time."""


class Row(NamedTuple):
    stream: str
    position: int
    topic: str
    data: bytes


class Conflict(Exception):
    """One of the rows is already there, and none was written."""


class CannotOpen(Exception):
    """The database cannot be used. The message tells the operator why."""


class Database(ABC):
    def __init__(self, log: AggregateRecorder, derived: AggregateRecorder) -> None:
        self._recorders: dict[Shelf, AggregateRecorder] = {"log": log, "derived": derived}

    def insert(self, shelf: Shelf, rows: Sequence[Row]) -> None:
        """Write all of the rows durably, or none."""
        with translated_errors():
            self._recorders[shelf].insert_events([StoredEvent(*row) for row in rows])

    def select(
        self,
        shelf: Shelf,
        stream: str,
        *,
        after: int | None = None,
        upto: int | None = None,
        limit: int | None = None,
        newest_first: bool = False,
    ) -> list[Row]:
        with translated_errors():
            found = self._recorders[shelf].select_events(
                stream, gt=after, lte=upto, limit=limit, desc=newest_first
            )
        return [Row(stream, each.originator_version, each.topic, each.state) for each in found]

    @abstractmethod
    def streams(self, prefix: str) -> list[str]:
        """The log's streams whose names start with a prefix, in order."""

    @abstractmethod
    def discard_derived(self, *, but_prefix: str | None = None) -> None:
        """Delete derived rows, sparing the streams whose names start with a prefix."""

    @abstractmethod
    def close(self) -> None: ...


@contextmanager
def translated_errors() -> Iterator[None]:
    try:
        yield
    except IntegrityError as error:
        raise Conflict from error
    except PersistenceError as error:
        detail = "The store did not answer. Try again, with the same Idempotency-Key."
        raise UNAVAILABLE.because(detail) from error


def require_known_schema(version: int) -> None:
    if version > SCHEMA_VERSION:
        raise CannotOpen(
            f"The database has schema version {version}, and this Nightledger knows only up to "
            f"{SCHEMA_VERSION}. Upgrade Nightledger."
        )
