"""Durable streams of rows. Nothing outside this package imports a database library."""

from pathlib import Path

from engine.store.database import CannotOpen, Conflict, Database, Row
from engine.store.sqlite import SQLite
from engine.store.store import Store

__all__ = ["CannotOpen", "Conflict", "Database", "Row", "Store", "open_database"]


def open_database(location: str) -> Database:
    return SQLite(Path(location).expanduser())
