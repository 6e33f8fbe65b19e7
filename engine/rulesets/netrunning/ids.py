"""Ids for runners and runs, which players create too and of which some are secret."""

from collections.abc import Container, Generator

from engine.events import EVERYONE, Entry
from engine.rulesets.netrunning.state import Ctx, Netrunning, NetrunningEvent


class IdReserved(NetrunningEvent, frozen=True):
    """A GM chooses the id of a secret runner or run. Nothing else about it is told."""

    TYPE = "netrunning.id_reserved"
    kind: str
    id: str

    def summary(self) -> str:
        return f"The GM sets aside the {self.kind} id '{self.id}'."

    def evolve(self, state: Netrunning) -> Netrunning:
        return state


def claim(
    wanted: str | None, taken: Container[str], kind: str, ctx: Ctx, *, secret: bool
) -> Generator[Entry, None, str]:
    """A player could find a chosen id by colliding with it, so it is never passed off as secret.

    A generated id cannot be guessed, and is not announced.
    """
    id = ctx.claim_id(wanted, taken, kind)
    if secret and wanted:
        yield IdReserved(kind, id).to(EVERYONE)
    return id
