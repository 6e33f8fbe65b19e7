"""Files that are large enough to be verified by a second process."""

import asyncio
import gzip
import os
import signal
import subprocess
import sys
from functools import partial
from io import BytesIO

import pytest

from engine.audit.verify import verify
from engine.campaigns.importing import import_campaign
from engine.log.exports import export_lines
from engine.refusals import Refusal
from projections.views.view_check import ViewCheck
from tests.support.sql import run_sql
from tests.support.table import Table

ROWS = "SELECT count(*) FROM log"
LATE = 60
"""A commit well past the first MiB, and far enough from the end that the process is at work."""

pytestmark = pytest.mark.skipif(os.name != "posix", reason="Processes are listed with ps.")


def verifiers():
    listing = subprocess.check_output(["ps", "-Aww", "-o", "pid=,ppid=,args="], text=True)
    rows = (line.split() for line in listing.splitlines() if "engine.audit.batches" in line)
    return [int(pid) for pid, parent, *_ in rows if int(parent) == os.getpid()]


class Watching(ViewCheck):
    """Notes the verifiers at work when the import reaches one commit, and then acts."""

    def __init__(self, at=LATE, then=lambda pids: None):
        super().__init__()
        self._at, self._then, self.seen = at, then, None

    def draw(self, before, after):
        if after.position == self._at and self.seen is None:
            self.seen = verifiers()
            self._then(self.seen)
        super().draw(before, after)


@pytest.fixture(scope="module")
def large(host):
    """Nearly 7 MB, with an erased note, a fraction and an undo after the first MiB."""
    table = Table.playing(host)
    for n in range(170):
        note = table.do("ana", "note", text=f"{n} " + "Tōkyō rain. " * 1_400)["position"]
        if n == 100:
            table.do("ana", "erase", position=note, reason="Private")
            table.do("ana", "attach", subject="seats/ana", key="zoom", value=0.5)
            table.do("ana", "roll", notation="4dF")
            scene = table.do("gm", "end-scene")["position"]
    table.do("gm", "undo", position=scene, reason="A slip")
    return table.export()


@pytest.fixture
def path(tmp_path, large):
    (tmp_path / "export").write_bytes(large)
    return tmp_path / "export"


def imported(host, path, checker, opener=open):
    with opener(path, "rb") as file:
        return host.run(import_campaign(host.campaigns, file, checker))


def assert_is_whole(host, made, export):
    copy = Table(host, made.id, {"gm": made.token}).export()
    assert copy.split(b"\n")[1:-2] == export.split(b"\n")[1:-1]
    assert verifiers() == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_large_file_is_verified_by_a_second_process(host, path, large, encoding, caplog):
    path.write_text(large.decode(), encoding, newline="\r\n")
    assert_is_whole(host, imported(host, path, watching := Watching()), large)
    assert len(watching.seen) == 1
    assert caplog.messages == []


@pytest.mark.parametrize("at", [1, LATE])
def test_a_process_that_is_killed_costs_only_time(host, path, large, at, caplog):
    killing = Watching(at, lambda pids: os.kill(pids[0], signal.SIGKILL))
    buffered = partial(open, buffering=2 * 2**20)  # Its start is still in the buffer afterwards.
    assert_is_whole(host, imported(host, path, killing, buffered), large)
    assert caplog.messages == ["An import did without its second process, which stopped early."]


def test_a_process_that_cannot_start_costs_only_time(host, path, large, monkeypatch, caplog):
    monkeypatch.setattr(sys, "executable", str(path.with_name("uninstalled")))
    assert_is_whole(host, imported(host, path, ViewCheck()), large)
    assert "could not be started (No such file or directory)" in caplog.text


def test_a_pipe_that_cannot_be_widened_will_do(host, path, large, monkeypatch, caplog):
    monkeypatch.setattr("engine.campaigns.importing.verifier_process._PIPE_BYTES", -1)
    assert_is_whole(host, imported(host, path, ViewCheck()), large)
    assert caplog.messages == []


def test_the_process_runs_no_code_from_the_working_folder(host, path, large, monkeypatch, caplog):
    path.with_name("msgspec.py").write_text("raise SystemExit")
    monkeypatch.chdir(path.parent)
    assert_is_whole(host, imported(host, path, ViewCheck()), large)
    assert caplog.messages == []


def test_a_file_that_is_unpacked_as_it_is_read_is_not_handed_on(host, path, large, caplog):
    path.write_bytes(gzip.compress(large, 0))
    assert_is_whole(host, imported(host, path, watching := Watching(), gzip.open), large)
    assert (watching.seen, caplog.messages) == ([], [])


def test_imports_at_the_same_time_have_one_process_between_them(host, path, large):
    async def both(*checkers):
        with path.open("rb") as one, path.open("rb") as other:
            pairs = zip((one, other), checkers, strict=True)
            return await asyncio.gather(*(import_campaign(host.campaigns, *p) for p in pairs))

    first, second = Watching(), Watching()
    for made in host.run(both(first, second)):
        assert_is_whole(host, made, large)
    assert len({*first.seen, *second.seen}) == 1


def test_an_import_that_is_cancelled_ends_its_process_and_leaves_the_next_one_its_own(host, path):
    before = run_sql(host.database, ROWS)
    for _ in range(2):
        cancelling = Watching(then=lambda _: asyncio.current_task().cancel())
        with pytest.raises(asyncio.CancelledError):
            imported(host, path, cancelling)
        assert (len(cancelling.seen), verifiers()) == (1, [])
    assert run_sql(host.database, ROWS) == before


@pytest.mark.parametrize(
    "spoil",
    [
        lambda export: export.replace(b"3 T", b"3 K", 1),
        lambda export: export.replace(b"150 T", b"150 K"),
        lambda export: export.replace(b"150 T", b"150 \xff"),
        lambda export: export.rsplit(b"\n", 2)[0],
        lambda export: export[:-40],
        lambda export: export + export.split(b"\n")[-2],
    ],
    ids=["early edit", "late edit", "not text", "line missing", "cut off", "line repeated"],
)
def test_a_fault_is_reported_as_verify_reports_it(host, path, large, spoil, caplog):
    path.write_bytes(spoilt := spoil(large))
    before, fault = run_sql(host.database, ROWS), verify(export_lines(BytesIO(spoilt))).fault
    with pytest.raises(Refusal) as raised:
        imported(host, path, ViewCheck())
    assert (raised.value.detail, raised.value.positions) == (str(fault), (fault.position,))
    assert (run_sql(host.database, ROWS), verifiers(), caplog.messages) == (before, [], [])
