"""The roll ledger."""

from api.http.call import Call
from api.http.operation import view
from api.http.routes.views import ByRoll
from engine.dice.events import Source
from engine.fields import Position, RollId, SeatId, Slug
from projections.ledger import LedgerRoll, RollFilter, find_roll, ledger, ledger_rolls
from projections.pages import Page


class Filtered(ByRoll, frozen=True):
    seat: SeatId | None = None
    """Only rolls from this seat's commands."""
    character: Slug | None = None
    """Only rolls made for this character."""
    session: Position | None = None
    """Only rolls from this session."""
    source: Source | None = None
    """Only rolls whose dice came from here."""
    undone: bool | None = None
    """Only rolls that are undone, or only those that stand."""


async def _rolls(call: Call) -> Page[LedgerRoll, str]:
    """List the rolls that you may see, undone ones too."""
    reading, query = await call.reading(), call.query
    wanted = RollFilter(query.seat, query.character, query.session, query.source, query.undone)
    return await ledger(reading, wanted, query.after, query.limit, newest_first=query.newest_first)


async def _roll(call: Call) -> LedgerRoll:
    """Read one roll."""
    reading = await call.reading()
    [roll] = await ledger_rolls(reading, [await find_roll(reading, call.path["id"])])
    return roll


OPERATIONS = (
    view("rolls", _rolls, id="list_rolls", tag="dice", query=Filtered, reply=Page[LedgerRoll, str]),
    view(
        "rolls/{id}", _roll, id="get_roll", tag="dice", path_types={"id": RollId}, reply=LedgerRoll
    ),
)
