"""Connections for the store's few threads.

One is made when none is idle, so the first call after an outage succeeds. The libraries' pools
reconnect in the background with a growing delay, or keep a lock when connecting fails.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Generic, Protocol, TypeVar


class _Closable(Protocol):
    def close(self) -> None: ...


C = TypeVar("C", bound=_Closable)


class Pool(Generic[C]):
    def __init__(self, connect: Callable[[], C]) -> None:
        self._connect = connect
        self._idle: list[C] = []

    def take(self) -> C:
        with suppress(IndexError):
            return self._idle.pop()
        return self._connect()

    def put_back(self, connection: C) -> None:
        self._idle.append(connection)

    def close_idle(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop().close()
