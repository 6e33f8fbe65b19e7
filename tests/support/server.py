"""A real server on a free loopback port."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx

NIGHTLEDGER = str(Path(sys.executable).with_name("nightledger"))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def children_of(parent):
    """The command line of each live child of a process, by its id."""
    columns = ["-o", "pid=", "-o", "ppid=", "-o", "args="]
    listing = subprocess.check_output(["ps", "-A", "-ww", *columns], text=True, errors="replace")
    rows = (line.split(maxsplit=2) for line in listing.splitlines())
    return {int(pid): command for pid, ppid, command in rows if int(ppid) == parent}


class Server:
    def __init__(self, database, *flags, **environment):
        self.database, self.port = database, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.client = httpx.Client(base_url=self.url, trust_env=False, timeout=30)
        self._command = [NIGHTLEDGER, "serve", "--port", str(self.port), "--database", database]
        self._command += flags
        self._environment = os.environ | {"NIGHTLEDGER_RATE_LIMIT": "0"} | environment

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.client.close()
        self.kill()

    def start(self):
        self._output = tempfile.NamedTemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            self._command,
            env=self._environment,
            stdout=self._output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        deadline = time.monotonic() + 90
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                return self.client.get("/healthz")
            except httpx.TransportError:
                time.sleep(0.1)
        self.kill()
        raise AssertionError(f"The server did not start:\n{self.output}")

    def kill(self):
        """SIGKILL the server and its workers."""
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    @property
    def workers(self):
        """The process ids of the workers of a server that has several."""
        children = children_of(self.process.pid)
        return [pid for pid, command in children.items() if "spawn_main" in command]

    @property
    def output(self):
        return Path(self._output.name).read_text()

    def request(self, method, path, **more):
        return self.client.request(method, path, **more)
