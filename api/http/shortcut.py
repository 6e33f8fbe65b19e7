"""A short way to commands. Going through Litestar's router and middleware costs a quarter of one.

It only finds the operation sooner. Anything out of the ordinary takes the usual way, such as a
browser's request, which needs CORS.
"""

from collections.abc import Sequence
from typing import Any

from litestar.types import ASGIApp, Receive, Send

from api.http.call import Call, Services
from api.http.operation import CAMPAIGN, Operation
from api.http.serving import reply_to

_PREFIX = CAMPAIGN.removesuffix("{campaign}")


def with_shortcut(app: ASGIApp, operations: Sequence[Operation], services: Services) -> ASGIApp:
    commands = {
        each.path.removeprefix(f"{CAMPAIGN}/"): each
        for each in operations
        if each.method == "POST" and "/commands/" in each.path
    }

    async def dispatch(scope: Any, receive: Receive, send: Send) -> None:
        reply = app
        if scope.get("method") == "POST" and scope["path"].startswith(_PREFIX):
            campaign, _, rest = scope["path"][len(_PREFIX) :].partition("/")
            if operation := commands.get(rest):
                call = Call(operation, services, scope, receive)
                if call.header("origin") is None:
                    scope["path_params"] = {"campaign": campaign}
                    reply = await reply_to(call)
        await reply(scope, receive, send)

    return dispatch
