"""Every operation, in the order of the API reference."""

from api.http.operation import Operation
from api.http.routes import campaigns, commands, log, rolls, seats, service, sessions, views

OPERATIONS: tuple[Operation, ...] = (
    *campaigns.OPERATIONS,
    *seats.OPERATIONS,
    *commands.OPERATIONS,
    *views.OPERATIONS,
    *log.OPERATIONS,
    *sessions.OPERATIONS,
    *rolls.OPERATIONS,
    *service.OPERATIONS,
)
