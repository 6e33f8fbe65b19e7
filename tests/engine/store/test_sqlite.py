import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from engine.store import CannotOpen, Row, open_database
from engine.store.sqlite import connect


def test_the_file_is_private_in_wal_mode_and_synced_in_full(tmp_path):
    path = tmp_path / "odd ?#% mode=memory" / "log.db"
    with closing(open_database(str(path))) as database:
        database.insert("log", [Row("a", 1, "", b"")])
        assert [tuple(row) for row in database._execute("PRAGMA synchronous")] == [(2,)]
        assert [tuple(row) for row in database._execute("PRAGMA fullfsync")] == [(1,)]
        assert {each.stat().st_mode & 0o777 for each in path.parent.iterdir()} == {0o600}
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA journal_mode").fetchall() == [("wal",)]


def test_it_opens_and_reads_while_another_process_holds_the_write_lock(tmp_path):
    path = tmp_path / "log.db"
    open_database(str(path)).close()
    with closing(connect(path)) as rival:
        rival.execute("BEGIN IMMEDIATE")
        with closing(open_database(str(path))) as database:
            assert database.select("log", "a") == []


def test_a_file_of_another_kind_is_refused_and_left_alone(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("The fixer is lying." * 100)
    with pytest.raises(CannotOpen, match=r"notes\.txt cannot be opened as a SQLite database"):
        open_database(str(path))
    assert path.read_text() == "The fixer is lying." * 100


def test_serving_from_sqlite_never_imports_psycopg(tmp_path):
    program = (
        "import sys, api.cli, api.http.worker, engine.store;"
        "engine.store.open_database(sys.argv[1]);"
        "print('psycopg' in sys.modules)"
    )
    command = [sys.executable, "-c", program, tmp_path / "log.db"]
    assert subprocess.check_output(command, text=True) == "False\n"


def test_a_new_file_wastes_little_room_on_commits_of_a_usual_size(tmp_path):
    with closing(open_database(str(path := tmp_path / "log.db"))) as database:
        database.insert("log", [Row("a", n, "f" * 64, bytes(2_100)) for n in range(1, 501)])
    assert path.stat().st_size < 1.5 * 500 * 2_100
