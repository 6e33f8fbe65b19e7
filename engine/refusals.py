"""Why a request is turned down. Every refusal stands on grounds with a stable code."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal, TypeVar

T = TypeVar("T")

Kind = Literal[
    "unreadable",
    "unauthenticated",
    "forbidden",
    "missing",
    "misdirected",
    "blocked",
    "outdated",
    "oversized",
    "illegal",
    "hasty",
    "broken",
    "unavailable",
]
"""`blocked` is forbidden by the state of play; `illegal` is wrong whatever the state."""

GROUNDS: dict[str, "Grounds"] = {}
"""All grounds by code, for the API reference."""


@dataclass(frozen=True)
class Grounds:
    kind: Kind
    code: str
    title: str

    def __post_init__(self) -> None:
        if GROUNDS.setdefault(self.code, self) is not self:
            raise ValueError(f"The code {self.code} is already in use.")

    def because(
        self, detail: str, *, field: str | None = None, positions: Iterable[int] = ()
    ) -> "Refusal":
        return Refusal(self, detail, field, tuple(positions))


@dataclass(eq=False)
class Refusal(Exception):
    grounds: Grounds
    detail: str
    """What to change, in a sentence or two."""
    field: str | None = None
    """The part of the request at fault, such as `connections[0].kind`."""
    positions: tuple[int, ...] = ()
    """The commits that stand in the way."""
    retry_after: int = 1
    """Seconds to wait, if waiting would help."""

    def __str__(self) -> str:
        return self.detail


UNREADABLE = Grounds("unreadable", "unreadable", "The request cannot be read")
UNAUTHENTICATED = Grounds("unauthenticated", "unauthenticated", "No valid token")
FORBIDDEN = Grounds("forbidden", "forbidden", "Not this seat's to do")
NOT_FOUND = Grounds("missing", "not_found", "No such thing")
ID_TAKEN = Grounds("blocked", "id_taken", "That id is in use")
LIMIT_REACHED = Grounds("blocked", "limit_reached", "There is no room for more")
TOO_LARGE = Grounds("oversized", "too_large", "The request is too large")
INVALID = Grounds("illegal", "invalid", "The request is wrong in itself")
DAMAGED = Grounds("broken", "damaged_log", "The stored log is damaged")
UNAVAILABLE = Grounds("unavailable", "store_unavailable", "The store is unavailable")


def suggestion(given: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, with a space before it, or nothing."""
    nearest = get_close_matches(given[:100].lower(), list(known), n=1)
    return f" Did you mean '{nearest[0]}'?" if nearest else ""


def find(things: Mapping[str, T], id: str, what: str, *, field: str | None = None) -> T:
    """Look up an id that a request names. Pass only the things that its sender can see."""
    if id not in things:
        detail = f"There is no {what} '{id}'.{suggestion(id, things)}"
        raise NOT_FOUND.because(detail, field=field)
    return things[id]


def require_distinct(ids: Iterable[str], field: str) -> None:
    seen: set[str] = set()
    for id in ids:
        if id in seen:
            raise INVALID.because(f"`{field}` names '{id}' twice. Name it once.", field=field)
        seen.add(id)
