"""A loopback relay in front of the tests' PostgreSQL, which can lose an acknowledgement."""

import socket
from contextlib import suppress
from threading import Thread


class Relay:
    def __init__(self, port):
        self._target, self._listener = port, socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self.lost, self.refusing = 0, False
        self._armed = self._then_refuse = False

    def __enter__(self):
        Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        _hang_up(self._listener)

    def lose_next_acknowledgement(self, *, then_refuse=False):
        """The next insert is committed, and its sender sees only a closed connection."""
        self._armed, self._then_refuse = True, then_refuse

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                if self.refusing:
                    near.close()
                    continue
                far = socket.create_connection(("127.0.0.1", self._target))
                for ends in ((near, far), (far, near)):
                    Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, source, sink):
        with suppress(OSError):
            while data := source.recv(65_536):
                if self._armed and b"INSERT 0 " in data:
                    self._armed, self.refusing, self.lost = False, self._then_refuse, self.lost + 1
                    break
                sink.sendall(data)
        _hang_up(source)
        _hang_up(sink)


def _hang_up(end):
    with suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
    end.close()
