"""PostgreSQL: any number of workers on one database."""

from engine.store.postgres.database import Postgres

__all__ = ["Postgres"]
