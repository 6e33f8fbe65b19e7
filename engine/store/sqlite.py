"""SQLite: one file, in WAL mode, synced in full at every commit."""

import sqlite3
from contextlib import closing
from pathlib import Path

from eventsourcing.sqlite import (
    SQLiteAggregateRecorder,
    SQLiteConnection,
    SQLiteConnectionPool,
    SQLiteDatastore,
)

from engine.store.database import (
    SCHEMA_VERSION,
    CannotOpen,
    Database,
    require_known_schema,
    translated_errors,
)

# The recorder's own table is WITHOUT ROWID, which suits small rows. Commits are kilobytes.
_TABLE = """
    CREATE TABLE IF NOT EXISTS {} (
        originator_id TEXT NOT NULL, originator_version INTEGER NOT NULL, topic TEXT, state BLOB,
        PRIMARY KEY (originator_id, originator_version))"""
_GUARD = """
    CREATE TRIGGER IF NOT EXISTS log_refuses_{0} BEFORE {0} ON log {1}
    BEGIN SELECT RAISE(ABORT, 'The log is append-only.'); END"""
# INSERT OR REPLACE deletes a row without firing the delete trigger.
_ALREADY_THERE = """WHEN EXISTS (SELECT 1 FROM log
    WHERE originator_id = NEW.originator_id AND originator_version = NEW.originator_version)"""
_SCHEMA = (
    _TABLE.format("log"),
    _TABLE.format("derived"),
    _GUARD.format("update", ""),
    _GUARD.format("delete", ""),
    _GUARD.format("insert", _ALREADY_THERE),
    f"PRAGMA user_version = {SCHEMA_VERSION}",
)


class _DurablePool(SQLiteConnectionPool):
    def _create_connection(self) -> SQLiteConnection:
        connection = super()._create_connection()
        connection.cursor().execute("PRAGMA synchronous = FULL")
        return connection


class SQLite(Database):
    def __init__(self, path: Path) -> None:
        try:
            _set_up(path)
        except (OSError, sqlite3.Error) as error:
            raise CannotOpen(f"{path} cannot be opened as a SQLite database: {error}.") from error
        uri = path.resolve().as_uri()
        self._datastore = SQLiteDatastore(uri, originator_id_type="text")
        self._datastore.pool = _DurablePool(db_name=uri, pool_size=8)
        derived = SQLiteAggregateRecorder(self._datastore, "derived")
        derived.insert_events_statement = "INSERT OR REPLACE INTO derived VALUES (?,?,?,?)"
        super().__init__(SQLiteAggregateRecorder(self._datastore, "log"), derived)

    def streams(self, prefix: str) -> list[str]:
        query = "SELECT DISTINCT originator_id FROM log WHERE originator_id GLOB ? ORDER BY 1"
        with translated_errors(), self._datastore.transaction(commit=False) as cursor:
            cursor.execute(query, (f"{prefix}*",))
            return [stream for (stream,) in cursor.fetchall()]

    def discard_derived(self, *, but_prefix: str | None = None) -> None:
        spared = f"{but_prefix}*" if but_prefix else ""
        with translated_errors(), self._datastore.transaction(commit=True) as cursor:
            cursor.execute("DELETE FROM derived WHERE originator_id NOT GLOB ?", (spared,))

    def close(self) -> None:
        self._datastore.close()


def _set_up(path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists():
        path.touch(mode=0o600)  # It holds the dice secrets.
    with closing(sqlite3.connect(path, isolation_level=None, timeout=30)) as connection:
        connection.execute("BEGIN IMMEDIATE")  # Processes that start together take turns.
        require_known_schema(connection.execute("PRAGMA user_version").fetchone()[0])
        for statement in _SCHEMA:
            connection.execute(statement)
        connection.execute("COMMIT")
        connection.execute("PRAGMA journal_mode = WAL")
