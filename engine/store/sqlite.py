"""SQLite: one file, in WAL mode, synced in full at every commit."""

import json
import os
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from eventsourcing.persistence import IntegrityError, OperationalError, StoredEvent
from eventsourcing.sqlite import SQLiteAggregateRecorder, SQLiteCursor, SQLiteDatastore

from engine.refusals import UNAVAILABLE
from engine.store.channel import Channel
from engine.store.database import (
    LASTING,
    TIMEOUT,
    TOMBSTONE,
    CannotOpen,
    Conflict,
    Database,
    Row,
    not_compacted,
    translated_errors,
)
from engine.store.pool import Pool
from engine.store.sqlite_channel import SQLiteChannel
from engine.store.sqlite_schema import migrate, schema_version

# A column can hold a value of any type, whatever was declared.
_SELECT = """
    SELECT originator_id, originator_version, topic, CAST(coalesce(state, '') AS BLOB) AS state
    FROM {} WHERE originator_id = ? """
_LAST_POSITIONS = """
    SELECT value, (SELECT coalesce(max(originator_version), 0) FROM log WHERE originator_id = value)
    FROM json_each(?)"""

_SELECT_SOME = """
    SELECT originator_version, topic, state FROM log WHERE rowid IN (
        SELECT id FROM (
            SELECT log.rowid AS id, total(length(state)) OVER (
                ORDER BY key ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS before
            FROM json_each(?2) CROSS JOIN log ON (originator_id, originator_version) = (?1, value)
        ) WHERE before < ?3)"""
_THIN = """
    DELETE FROM derived
    WHERE originator_id = ? AND originator_version < ? AND originator_version % ? != 0"""

_DISCARD = "DELETE FROM derived WHERE NOT (originator_id GLOB ? OR originator_id GLOB ?)"
_SWAP = """
    INSERT INTO derived VALUES (?, ?, ?, ?) ON CONFLICT (originator_id, originator_version)
    DO UPDATE SET topic = excluded.topic, state = excluded.state WHERE topic = ?"""

_ERASE = (
    "UPDATE log SET topic = ?3, state = ?4 WHERE (originator_id, originator_version) = (?1, ?2)"
)
_OF_CAMPAIGN = "substr(originator_id, instr(originator_id, '/') + 1) || '/' GLOB ? || '/*'"

_CHECKPOINT_ATTEMPTS = 6
_ROWS_PER_STATEMENT = 240  # Some builds allow only 999 parameters.


class _Datastore(SQLiteDatastore):
    def __init__(self, connect: Callable[[], sqlite3.Connection]) -> None:
        self.originator_id_type = "text"
        self._connections = Pool(connect)

    @contextmanager
    def transaction(self, *, commit: bool) -> Iterator[SQLiteCursor]:
        """Each statement is a transaction of its own, unless the caller begins a longer one."""
        try:
            connection = self._connections.take()
            try:
                yield SQLiteCursor(connection.cursor())
            finally:
                if connection.in_transaction:
                    connection.rollback()
                self._connections.put_back(connection)
        except sqlite3.IntegrityError as error:
            raise IntegrityError(error) from error
        except sqlite3.Error as error:
            raise OperationalError(error) from error

    def close(self) -> None:
        self._connections.close_idle()


class _Recorder(SQLiteAggregateRecorder):
    def __init__(self, datastore: _Datastore, table: str, verb: str) -> None:
        super().__init__(datastore, table)
        self._insert = f"{verb} INTO {table} VALUES "
        self.select_events_statement = _SELECT.format(table)

    def _insert_events(
        self, c: SQLiteCursor, stored_events: Sequence[StoredEvent], **_: Any
    ) -> None:
        # After each statement, this thread queues for the GIL behind the event loop. So use few.
        starts = range(0, len(stored_events), _ROWS_PER_STATEMENT)
        if len(starts) > 1:
            c.execute("BEGIN IMMEDIATE")
        for start in starts:
            events = stored_events[start : start + _ROWS_PER_STATEMENT]
            rows = [(e.originator_id, e.originator_version, e.topic, e.state) for e in events]
            values = ",".join(["(?,?,?,?)"] * len(rows))
            c.execute(self._insert + values, [value for row in rows for value in row])
        if len(starts) > 1:
            c.execute("COMMIT")


class SQLite(Database):
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self._inodes: dict[str, int | None] = {}
        """Of the database and its WAL, as they were when they were opened."""
        self._datastore = _Datastore(self._connect_and_note_files)
        super().__init__(
            _Recorder(self._datastore, "log", "INSERT"),
            _Recorder(self._datastore, "derived", "INSERT OR REPLACE"),
        )

    def set_up(self) -> None:
        try:
            if self.read_only:
                with closing(self._connect()) as connection:
                    if schema_version(connection):
                        return
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch(mode=0o600)  # It holds the dice secrets.
            with closing(self._connect()) as connection:
                self._prepare(connection)
        except (OSError, sqlite3.Error) as error:
            message = f"{self.path} cannot be opened as a SQLite database: {error}."
            raise CannotOpen(message) from error

    def require_in_place(self) -> None:
        if any(_inode(path) != inode for path, inode in self._inodes.items()):
            raise UNAVAILABLE.because(
                "The database's files were deleted, moved or replaced while the server was running."
            )

    def select_some(self, stream: str, positions: Sequence[int], most_bytes: int) -> list[Row]:
        found = self._execute(_SELECT_SOME, stream, json.dumps(list(positions)), most_bytes)
        return [Row(stream, *each) for each in found]

    def thin(self, stream: str, *, before: int, spacing: int) -> None:
        self._execute(_THIN, stream, before, spacing)

    def swap(self, row: Row, *, topic: str) -> None:
        with translated_errors(), self._datastore.transaction(commit=True) as cursor:
            cursor.execute(_SWAP, (*row, topic))
            if not cursor.sqlite_cursor.rowcount:
                raise Conflict

    def streams(self, prefix: str) -> list[str]:
        query = "SELECT DISTINCT originator_id FROM log WHERE originator_id GLOB ? ORDER BY 1"
        return [stream for (stream,) in self._execute(query, f"{prefix}*")]

    def last_positions(self, streams: Sequence[str]) -> dict[str, int]:
        return dict(self._execute(_LAST_POSITIONS, json.dumps(streams)))

    def discard_derived(self, *, but_prefix: str | None = None) -> None:
        spared = (f"{but_prefix}*", f"{LASTING}*") if but_prefix else ("", "")
        self._execute(_DISCARD, *spared)

    def erase(self, campaign: str, rows: Sequence[Row]) -> None:
        discard = "DELETE FROM derived WHERE originator_id GLOB ?", [f"*/{campaign}/*"]
        self._execute_all([*((_ERASE, row) for row in rows), discard])

    def remove(self, campaign: str) -> None:
        where = f"WHERE {_OF_CAMPAIGN} AND originator_version != {TOMBSTONE}"
        self._execute_all([(f"DELETE FROM {t} {where}", [campaign]) for t in ("log", "derived")])

    def compact(self) -> None:
        try:
            with closing(connect(self.path)) as connection:
                connection.execute("VACUUM")
                for _ in range(_CHECKPOINT_ATTEMPTS):
                    busy, *_pages = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
                    if not busy:
                        return
                    time.sleep(0.2)  # A server's own checkpoint is not waited for.
        except sqlite3.Error as error:
            raise not_compacted(error) from error
        raise not_compacted("a long read, such as a backup, is keeping the WAL")

    def announce(self, message: str) -> None:
        """SQLite has no channel between processes. They learn of each other's rows by polling."""

    def listen(self, callback: Callable[[str], object]) -> None:
        """See `announce`."""

    def channel(self) -> Channel:
        return SQLiteChannel(self.path)

    def close(self) -> None:
        self._datastore.close()
        self._inodes = {}

    def _prepare(self, connection: sqlite3.Connection) -> None:
        # Only a new file takes it. The default of 4 KiB holds just one commit of the usual 2 kB.
        connection.execute("PRAGMA page_size = 8192")
        migrate(connection)
        _enter_wal_mode(connection)

    def _connect(self) -> sqlite3.Connection:
        return connect_to_read(self.path) if self.read_only else connect(self.path)

    def _connect_and_note_files(self) -> sqlite3.Connection:
        connection = self._connect()
        if not self._inodes:
            self._inodes = {path: _inode(path) for path in (str(self.path), f"{self.path}-wal")}
        return connection

    def _execute(self, statement: str, *parameters: object) -> list[Any]:
        with translated_errors(), self._datastore.transaction(commit=True) as cursor:
            cursor.execute(statement, parameters)
            return list(cursor.fetchall())

    def _execute_all(self, statements: Sequence[tuple[str, Sequence[object]]]) -> None:
        with translated_errors(), self._datastore.transaction(commit=True) as cursor:
            for statement, parameters in (("BEGIN IMMEDIATE", ()), *statements, ("COMMIT", ())):
                cursor.execute(statement, parameters)


def connect(path: Path, mode: str = "rw") -> sqlite3.Connection:
    """Connect to a file that exists."""
    uri = f"{path.as_uri()}?mode={mode}"
    connection = sqlite3.connect(
        uri, uri=True, timeout=TIMEOUT, isolation_level=None, check_same_thread=False
    )
    connection.row_factory = sqlite3.Row
    try:
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA fullfsync = ON")  # On macOS, fsync does not flush the drive.
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def connect_to_read(path: Path) -> sqlite3.Connection:
    """Even a reader must make a WAL. Where it can't and there is none, the file is all there is."""
    try:
        return connect(path)
    except sqlite3.OperationalError as error:
        code = error.sqlite_errorcode & 0xFF
        if code not in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN) or _inode(f"{path}-wal"):
            raise
        return connect(path, "ro&immutable=1")


def _inode(path: str) -> int | None:
    try:
        return os.stat(path).st_ino  # noqa: PTH116
    except OSError:
        return None


def _enter_wal_mode(connection: sqlite3.Connection) -> None:
    deadline = time.monotonic() + TIMEOUT
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            # SQLite does not wait for this lock, since that could deadlock.
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
