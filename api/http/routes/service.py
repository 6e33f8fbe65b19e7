"""The server itself."""

from typing import Literal

from msgspec import Struct

from api.http.call import Call
from api.http.operation import NoQuery, Operation


class Health(Struct, frozen=True):
    """The server is running."""

    status: Literal["ok"]


async def _health(call: Call) -> Health:
    return Health("ok")


OPERATIONS = (
    Operation(
        method="GET",
        path="/healthz",
        id="get_health",
        tag="service",
        description="Check that the server is running.",
        handle=_health,
        access="anyone",
        query=NoQuery,
        reply=Health,
    ),
)
