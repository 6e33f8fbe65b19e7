"""LISTEN and NOTIFY, each in a thread of its own.

A transaction that notifies holds a lock on the whole cluster while it commits. So words are sent
after the write that they tell of, and many to a notification.
"""

import time
from collections.abc import Callable
from contextlib import closing, suppress
from queue import SimpleQueue
from secrets import token_hex
from threading import Event, Thread

import psycopg
from eventsourcing.persistence import PersistenceError

from engine.store.postgres.connections import Datastore

_GATHERING = 0.025
_WORDS_PER_NOTIFICATION = 100  # A payload holds 8,000 bytes.
_QUIET = 1.0


class Herald:
    def __init__(self, datastore: Datastore) -> None:
        self._datastore = datastore
        self._name = token_hex(8)
        self._unsent: SimpleQueue[str | None] = SimpleQueue()
        self._sender: Thread | None = None
        self._closed = Event()

    def announce(self, word: str) -> None:
        self._unsent.put(word)
        if self._sender is None:
            self._sender = Thread(target=self._send, name="nightledger-herald", daemon=True)
            self._sender.start()

    def listen(self, hear: Callable[[str], object]) -> None:
        Thread(target=self._listen, args=[hear], name="nightledger-listener", daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        self._unsent.put(None)
        if self._sender:
            self._sender.join()

    def _send(self) -> None:
        while True:
            gathered = {self._unsent.get()}
            gathered.update(self._unsent.get() for _ in range(self._unsent.qsize()))
            with suppress(PersistenceError):
                self._notify([word for word in gathered if word])
            if None in gathered:
                return
            time.sleep(_GATHERING)

    def _notify(self, words: list[str]) -> None:
        for start in range(0, len(words), _WORDS_PER_NOTIFICATION):
            payload = " ".join([self._name, *words[start : start + _WORDS_PER_NOTIFICATION]])
            with self._datastore.get_connection() as connection:
                connection.execute("SELECT pg_notify('nightledger', %s)", [payload])

    def _listen(self, hear: Callable[[str], object]) -> None:
        while not self._closed.is_set():
            with suppress(psycopg.Error), closing(self._datastore.connect()) as connection:
                while not self._closed.is_set():
                    connection.execute("LISTEN nightledger")  # Said again, it tests the line.
                    for notification in connection.notifies(timeout=_QUIET):
                        sender, *words = notification.payload.split(" ")
                        if sender != self._name and not self._closed.is_set():
                            for word in words:
                                hear(word)
            self._closed.wait(_QUIET)
