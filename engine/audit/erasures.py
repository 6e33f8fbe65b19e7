"""The verifier's check of erased commits: each was a note's, and a later commit says so openly."""

from collections.abc import Sequence

from msgspec import Struct, json

from engine.log.format import Body, Broken, Header, Line

_ERASED = "table.note_erased"


class _NoteErased(Struct):
    note: int


_decode = json.Decoder(_NoteErased).decode


class ErasureAudit:
    """`opened` has already refused an erased line whose header is not a note's."""

    def __init__(self) -> None:
        self.erased: list[int] = []
        self._erasable: set[int] = set()
        self._owed: dict[int, set[int]] = {}
        """The notes that each coming commit must erase."""

    @property
    def unconfirmed(self) -> list[int]:
        """The notes whose erasure lies beyond the commits so far."""
        return sorted(note for notes in self._owed.values() for note in notes)

    def check(
        self, line: Line, header: Header, bodies: Sequence[Body | None], *, version: int
    ) -> None:
        position = header.position
        named = {
            _decode(body.data).note
            for body in bodies
            if body and body.type == _ERASED and body.audience is None
        }
        if named and (others := named - self._erasable):
            raise Broken(f"it erases commit {min(others)}, which is not a note")
        if position in self._owed and (unnamed := self._owed.pop(position) - named):
            raise Broken(f"it is said to erase commit {min(unnamed)}, and does not do so openly")
        if line.erased is not None:
            if version < 2:
                raise Broken(f"it is erased, which format {version} cannot say")
            self.erased.append(position)
            self._owed.setdefault(line.erased, set()).add(position)
        if header.erasable and not any(b and b.type.startswith("dice.") for b in bodies):
            self._erasable.add(position)
