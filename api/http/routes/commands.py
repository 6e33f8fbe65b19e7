"""A typed route for each command that the table or a ruleset declares."""

from inspect import cleandoc

from api.http.call import Call
from api.http.etags import etag
from api.http.operation import CAMPAIGN, Operation
from engine.decide import require_role
from engine.ruleset import Declared
from engine.time_travel import JOURNEYS
from projections.catalogue import COMMANDS, route_of
from projections.previews import Preview, preview
from projections.timeline import CommandReply, command_reply

COMMAND_HEADERS = ("Idempotency-Key", "If-Match")


def _command(owner: str, declared: Declared) -> Operation:
    prefix = "" if owner == "table" else f"{owner}/"

    async def handle(call: Call) -> CommandReply:
        require_role(declared, call.actor.seat)
        performed = await call.perform(prefix + declared.name, await call.body(declared.body))
        call.reply_headers["etag"] = etag(performed.commit.hash, performed.actor.seat.id)
        return command_reply(performed)

    who = "Only a GM may." if declared.who == "gm" else "A player or a GM may."
    return Operation(
        method="POST",
        path=f"{CAMPAIGN}/{route_of(owner, 'commands', declared)}",
        id=operation_id(prefix + declared.name),
        tag=owner,
        description=f"{cleandoc(declared.body.__doc__ or '')}\n\n{who}",
        handle=handle,
        headers=COMMAND_HEADERS,
        body=declared.body,
        example=declared.example,
        status=201,
        reply=CommandReply,
        runs=declared,
    )


def _preview(declared: Declared) -> Operation:
    async def handle(call: Call) -> Preview:
        require_role(declared, call.actor.seat)
        command = await call.body(declared.body)
        await call.catch_up()
        return await preview(call.campaign, call.actor, declared.name, command)

    return Operation(
        method="POST",
        path=f"{CAMPAIGN}/previews/{declared.name}",
        id=f"preview_{declared.name}",
        tag="time",
        description=(
            f"Preview `{declared.name}`: which commits would go, and which values would change.\n\n"
            "It is refused as the command would be. It writes nothing, and uses no real dice."
        ),
        handle=handle,
        body=declared.body,
        example=declared.example,
        reply=Preview,
        runs=declared,
    )


def operation_id(name: str) -> str:
    return name.replace("/", "_").replace("-", "_")


OPERATIONS = (
    *(_command(owner, each) for owner, commands in COMMANDS.items() for each in commands),
    *(_preview(journey) for journey in JOURNEYS.values()),
)
