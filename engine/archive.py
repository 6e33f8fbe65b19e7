"""A mapping for state that grows over the years and is seldom read again, such as old missions."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeVar, get_args

from msgspec import msgpack

T = TypeVar("T")


class _Slot:
    """An item in either form or both. Each version of an archive shares its unchanged slots."""

    __slots__ = ("encoded", "item")

    def __init__(self, item: Any = None, encoded: bytes | None = None) -> None:
        self.item, self.encoded = item, encoded


class Archive(Mapping[str, T]):
    """Immutable, and updated with `|` like a dict.

    A snapshot encodes each item once and decodes only those that are asked for, so that saving or
    loading one costs little more in year ten than on day one.
    """

    __slots__ = ("_slots", "_type")

    def __init__(self, slots: dict[str, _Slot] | None = None, type: Any = None) -> None:
        self._slots, self._type = slots or {}, type

    def __getitem__(self, id: str) -> T:
        slot = self._slots[id]
        if slot.item is None:
            slot.item = msgpack.decode(slot.encoded or b"", type=self._type)
        return slot.item  # type: ignore[no-any-return]

    def __contains__(self, id: object) -> bool:
        return id in self._slots

    def __iter__(self) -> Iterator[str]:
        return iter(self._slots)

    def __len__(self) -> int:
        return len(self._slots)

    def __or__(self, items: Mapping[str, T]) -> "Archive[T]":
        return Archive(self._slots | {id: _Slot(item) for id, item in items.items()}, self._type)

    def unshared(self, other: "Archive[T]") -> "Archive[T]":
        """The items that are new or changed since another version, found without decoding any."""
        theirs = other._slots.get
        own = {id: slot for id, slot in self._slots.items() if theirs(id) is not slot}
        return Archive(own, self._type)

    def without(self, id: str) -> "Archive[T]":
        return Archive({each: slot for each, slot in self._slots.items() if each != id}, self._type)


def pack(archive: Archive[Any]) -> dict[str, bytes]:
    """msgspec's `enc_hook` for an archive."""
    packed = {}
    for id, slot in archive._slots.items():
        packed[id] = slot.encoded = slot.encoded or msgpack.encode(slot.item)
    return packed


def unpack(annotation: Any, packed: dict[str, bytes]) -> Archive[Any]:
    """msgspec's `dec_hook` for an archive."""
    [item_type] = get_args(annotation)
    return Archive({id: _Slot(None, encoded) for id, encoded in packed.items()}, item_type)
