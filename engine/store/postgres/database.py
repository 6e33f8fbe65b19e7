"""The store's contract, on eventsourcing's PostgreSQL aggregate recorder."""

from collections.abc import Callable, Sequence
from contextlib import closing
from inspect import unwrap
from operator import attrgetter
from typing import Any, TypeVar

import psycopg
from eventsourcing.persistence import IntegrityError, StoredEvent
from eventsourcing.postgres import PostgresAggregateRecorder
from psycopg.errors import InsufficientPrivilege, InvalidSchemaName
from psycopg.rows import DictRow
from psycopg.sql import SQL, Identifier

from engine.store.channel import Channel
from engine.store.database import (
    LASTING,
    TOMBSTONE,
    CannotOpen,
    Conflict,
    Database,
    Row,
    not_compacted,
    not_granted,
    translated_errors,
    unavailable,
)
from engine.store.postgres.channel import PostgresChannel
from engine.store.postgres.compaction import compact
from engine.store.postgres.connections import Connection, Datastore, Hangup
from engine.store.postgres.notifier import Notifier
from engine.store.postgres.schema import create_schema, schema_version

T = TypeVar("T")

_INSERT = """
    INSERT INTO {} SELECT * FROM unnest(%b::text[], %b::bigint[], %b::text[], %b::bytea[])"""
_OVERWRITE = f"""{_INSERT}
    ON CONFLICT (originator_id, originator_version)
    DO UPDATE SET topic = excluded.topic, state = excluded.state"""
_LAST_POSITIONS = """
    SELECT stream, (
        SELECT coalesce(max(originator_version), 0) FROM nightledger_log
        WHERE originator_id = stream
    ) AS position FROM unnest(%b::text[]) AS stream"""
_SELECT_SOME = """
    SELECT position, topic, state FROM (
        SELECT position, topic, state, sum(octet_length(state)) OVER (
            ORDER BY n ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS before
        FROM unnest(%b::bigint[]) WITH ORDINALITY AS wanted (position, n), LATERAL (
            SELECT topic, state FROM nightledger_log
            WHERE originator_id = %s AND originator_version = position LIMIT 1) AS found
    ) AS sized WHERE coalesce(before, 0) < %s"""
_THIN = """
    DELETE FROM nightledger_derived
    WHERE originator_id = %s AND originator_version < %s AND mod(originator_version, %s) <> 0"""
_DISCARD = "DELETE FROM nightledger_derived WHERE NOT originator_id ^@ ANY (%s::text[])"
# It may be tried again after a hangup, and then finds its own topic.
_SWAP = """
    INSERT INTO nightledger_derived AS held VALUES (%s, %s, %s, %s)
    ON CONFLICT (originator_id, originator_version)
    DO UPDATE SET topic = excluded.topic, state = excluded.state
    WHERE held.topic IN (%s, excluded.topic) RETURNING topic"""
_ERASE = """
    WITH discarded AS (DELETE FROM nightledger_derived WHERE originator_id LIKE %s)
    UPDATE nightledger_log SET topic = erased.topic, state = erased.state
    FROM unnest(%b::text[], %b::bigint[], %b::text[], %b::bytea[])
        AS erased (stream, version, topic, state)
    WHERE (originator_id, originator_version) = (stream, version)"""
_REMOVE = f"""
    WITH discarded AS (DELETE FROM nightledger_derived WHERE split_part(originator_id, '/', 2) = %s)
    DELETE FROM nightledger_log
    WHERE split_part(originator_id, '/', 2) = %s AND originator_version <> {TOMBSTONE}"""

_columns = attrgetter("originator_id", "originator_version", "topic", "state")

# The recorder's own method sleeps and retries for two seconds, while a queue builds up behind it.
_select_once: Callable[..., Sequence[StoredEvent]] = unwrap(PostgresAggregateRecorder.select_events)


class _Recorder(PostgresAggregateRecorder):
    def __init__(self, datastore: Datastore, table: str, insert: str) -> None:
        super().__init__(datastore, events_table_name=table)
        select = SQL("SELECT * FROM {} WHERE originator_id = %s")
        self.select_events_statement = select.format(Identifier(table))
        self._insert = insert.format(table)

    def insert_events(self, stored_events: Sequence[StoredEvent], **_: Any) -> None:
        if not stored_events:
            return
        try:
            self._insert_once(stored_events)
        except Hangup:
            try:
                self._insert_once(stored_events)
            except IntegrityError:
                # The first try may have been committed, with only its acknowledgement lost.
                if not all(map(self._holds, stored_events)):
                    raise

    def select_events(self, originator_id: Any, **bounds: Any) -> Sequence[StoredEvent]:
        return _despite_a_hangup(lambda: _select_once(self, originator_id, **bounds))

    def _insert_once(self, events: Sequence[StoredEvent]) -> None:
        rows = sorted(map(_columns, events))  # Workers that lock in one order cannot deadlock.
        columns = [list(column) for column in zip(*rows, strict=True)]
        with self.datastore.get_connection() as connection:
            connection.execute(self._insert, columns, prepare=True)

    def _holds(self, event: StoredEvent) -> bool:
        version = event.originator_version
        return self.select_events(event.originator_id, gt=version - 1, lte=version) == [event]


class Postgres(Database):
    writes_in_parallel = True

    def __init__(self, url: str) -> None:
        self._datastore = Datastore(url)
        self._notifier = Notifier(self._datastore)
        super().__init__(
            _Recorder(self._datastore, "nightledger_log", _INSERT),
            _Recorder(self._datastore, "nightledger_derived", _OVERWRITE),
        )

    def set_up(self) -> None:
        try:
            with closing(self._datastore.connect()) as connection:
                if not (self.read_only and schema_version(connection)):
                    create_schema(connection)
        except (InsufficientPrivilege, InvalidSchemaName) as error:
            raise CannotOpen(
                f"PostgreSQL cannot be used: {error.diag.message_primary}. The role must own the "
                "database, or be granted USAGE and CREATE on the schema and own our tables."
            ) from error
        except psycopg.Error as error:
            reason = " ".join(str(error).split())
            raise CannotOpen(f"PostgreSQL cannot be used: {reason}") from error

    def streams(self, prefix: str) -> list[str]:
        rows = self._at_length(
            "SELECT DISTINCT originator_id FROM nightledger_log"
            " WHERE starts_with(originator_id, %s) ORDER BY 1",
            prefix,
        )
        return [row["originator_id"] for row in rows]

    def last_positions(self, streams: Sequence[str]) -> dict[str, int]:
        found = self._execute(_LAST_POSITIONS, list(streams))
        return {row["stream"]: row["position"] for row in found}

    def select_some(self, stream: str, positions: Sequence[int], most_bytes: int) -> list[Row]:
        found = self._execute(_SELECT_SOME, list(positions), stream, most_bytes)
        return [Row(stream, row["position"], row["topic"], row["state"]) for row in found]

    def thin(self, stream: str, *, before: int, spacing: int) -> None:
        self._execute(_THIN, stream, before, spacing)

    def swap(self, row: Row, *, topic: str) -> None:
        if not self._execute(_SWAP, *row, topic):
            raise Conflict

    def discard_derived(self, *, but_prefix: str | None = None) -> None:
        self._at_length(_DISCARD, [but_prefix, LASTING] if but_prefix else [])

    def erase(self, campaign: str, rows: Sequence[Row]) -> None:
        self._at_length(_ERASE, f"%/{campaign}/%", *map(list, zip(*rows, strict=True)))

    def remove(self, campaign: str) -> None:
        self._at_length(_REMOVE, campaign, campaign)

    def compact(self) -> None:
        try:
            with closing(self._connect_at_length()) as connection:
                compact(connection)
        except psycopg.Error as error:
            raise not_compacted(" ".join(str(error).split())) from error

    def announce(self, message: str) -> None:
        self._notifier.announce(message)

    def listen(self, callback: Callable[[str], object]) -> None:
        self._notifier.listen(callback)

    def channel(self) -> Channel:
        return PostgresChannel(self._datastore)

    def close(self) -> None:
        self._notifier.close()
        self._datastore.close()

    def _execute(self, statement: str, *parameters: object) -> list[DictRow]:
        def ask() -> list[DictRow]:
            with self._datastore.get_connection() as connection:
                cursor = connection.execute(statement, parameters, binary=True)
                return cursor.fetchall() if cursor.description else []

        with translated_errors():
            return _despite_a_hangup(ask)

    def _at_length(self, statement: str, *parameters: object) -> list[DictRow]:
        """Run an operator's statement, which may scan a whole table. No request awaits it."""
        try:
            with closing(self._connect_at_length()) as connection, connection.configured():
                cursor = connection.execute(statement, parameters)
                return cursor.fetchall() if cursor.description else []
        except InsufficientPrivilege as error:
            raise not_granted(error.diag.message_primary) from error
        except psycopg.Error as error:
            raise unavailable() from error

    def _connect_at_length(self) -> Connection:
        connection = self._datastore.connect()
        connection.allow(10 * 60)
        return connection


def _despite_a_hangup(ask: Callable[[], T]) -> T:
    try:
        return ask()
    except Hangup:
        return ask()
