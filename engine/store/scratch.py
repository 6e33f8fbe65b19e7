"""A SQLite file that is written once, in order, and then copied and thrown away.

Its log is stored in packs of rows, which takes half the time. A pack has its last row's position.
"""

import sqlite3
from collections.abc import Generator, Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any

from msgspec import msgpack

from engine.store.database import Row, TableName, translated_errors
from engine.store.sqlite import SQLite
from engine.store.sqlite_schema import migrate

_MOST_ROWS, _MOST_BYTES = 240, 512 * 2**10
"""A batch ends with the row that reaches either, so that other campaigns' writes go in between."""

_decode_pack = msgpack.Decoder(list[Row]).decode


class Scratch(SQLite):
    def insert(self, table: TableName, rows: Sequence[Row]) -> None:
        super().insert(table, list(_packed(rows)) if table == "log" else rows)

    def select(self, table: TableName, stream: str, **bounds: Any) -> list[Row]:
        if table != "log":
            return super().select(table, stream, **bounds)
        after, upto = bounds.get("after"), bounds.get("upto")
        packs = super().select(table, stream, after=after, upto=upto)
        if upto is not None:
            packs += super().select(table, stream, after=upto, limit=1)
        rows = [
            row
            for row in _unpacked(packs)
            if (after is None or after < row.position) and (upto is None or row.position <= upto)
        ]
        return rows[:: -1 if bounds.get("newest_first") else 1][: bounds.get("limit")]

    def select_some(self, stream: str, positions: Sequence[int], most_bytes: int) -> list[Row]:
        pack, wanted = super().select("log", stream, after=positions[0] - 1, limit=1), {*positions}
        return [row for row in _unpacked(pack) if row.position in wanted]

    def batches(self, table: TableName) -> Generator[list[Row], None, None]:
        """All of a table, in the order in which it was written."""
        with translated_errors(), self._datastore.transaction(commit=False) as cursor:
            cursor.execute(f"SELECT * FROM {table} ORDER BY rowid")
            rows = map(Row._make, cursor.sqlite_cursor)
            yield from _batched(_unpacked(rows) if table == "log" else rows)

    def _prepare(self, connection: sqlite3.Connection) -> None:
        connection.execute("PRAGMA page_size = 32768")  # Each page costs system calls.
        migrate(connection)

    def _connect(self) -> sqlite3.Connection:
        connection = super()._connect()
        connection.execute("PRAGMA synchronous = OFF")
        connection.execute("PRAGMA journal_mode = MEMORY")  # A WAL would write each row twice.
        return connection


def _packed(rows: Iterable[Row]) -> Iterator[Row]:
    for stream, run in groupby(rows, attrgetter("stream")):
        for pack in _batched(run):
            yield Row(stream, pack[-1].position, "", msgpack.encode(pack))


def _unpacked(packs: Iterable[Row]) -> Iterator[Row]:
    for pack in packs:
        yield from _decode_pack(pack.data)


def _batched(rows: Iterable[Row]) -> Iterator[list[Row]]:
    batch, size = [], 0
    for row in rows:
        batch.append(row)
        size += len(row.data)
        if size >= _MOST_BYTES or len(batch) == _MOST_ROWS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
