"""Plain SQL on either kind of database, behind Nightledger's back."""

import sqlite3
from contextlib import closing

import psycopg

from tests.support.postgres import execute

SQL_ERRORS = (sqlite3.Error, psycopg.Error)


def is_postgres(location):
    return "://" in location


def run_sql(location, statement):
    """`{log}` stands for the log's table."""
    if is_postgres(location):
        return execute(location, statement.format(log="nightledger_log"))
    with closing(sqlite3.connect(location, isolation_level=None)) as connection:
        return connection.execute(statement.format(log="log")).fetchall()


def drop_guards(location):
    if is_postgres(location):
        run_sql(location, "DROP TRIGGER append_only ON {log}")
    else:
        run_sql(location, "DROP TRIGGER log_refuses_update")
        run_sql(location, "DROP TRIGGER log_refuses_delete")
