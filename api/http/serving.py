"""From a declared operation to a Litestar route."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from litestar import Request, Response
from litestar.exceptions import HTTPException
from litestar.handlers import HTTPRouteHandler
from litestar.response.base import ASGIResponse
from litestar.response.streaming import ASGIStreamingResponse
from msgspec import json

from api.http import problems
from api.http.call import Call, Services
from api.http.etags import etag, is_cached
from api.http.operation import Download, Operation
from engine.refusals import NOT_FOUND, UNREADABLE, Refusal

logger = logging.getLogger(__name__)

_COMMON_HEADERS = {"cache-control": "private, no-cache", "x-content-type-options": "nosniff"}
_EARLY = ("unreadable", "forbidden", "oversized", "illegal")
"""The kinds of refusal that a write may meet before the store has been asked."""


def routes(operations: Sequence[Operation], services: Services) -> Iterator[HTTPRouteHandler]:
    methods: dict[str, list[str]] = defaultdict(list)
    for operation in operations:
        methods[_path(operation)].append(operation.method)
    # These come first, or Litestar would add its own, which know only a path's first method.
    yield from (_options(path, [*allowed, "OPTIONS"]) for path, allowed in methods.items())
    yield from (_route(operation, services) for operation in operations)


def _path(operation: Operation) -> str:
    return re.sub(r"\{(\w+)\}", r"{\1:str}", operation.path)


def _options(path: str, allowed: list[str]) -> HTTPRouteHandler:
    async def handle() -> ASGIResponse:
        return ASGIResponse(status_code=204, headers={"allow": ", ".join(allowed)})

    return HTTPRouteHandler(path, http_method="OPTIONS", status_code=200)(handle)


def _route(operation: Operation, services: Services) -> HTTPRouteHandler:
    # Handlers read the raw request: Litestar's own parsing is laxer than this API promises to be.
    async def handle(request: Request[Any, Any, Any]) -> ASGIResponse:
        call = Call(operation, services, request.scope, request.receive)
        try:
            return await _answer(call)
        except Refusal as refusal:
            return _refuse(refusal)

    return HTTPRouteHandler(
        _path(operation),
        http_method=operation.method,
        name=operation.id,
        status_code=200,
    )(handle)


async def _answer(call: Call) -> ASGIResponse:
    await call.admit()
    operation, headers = call.operation, call.reply_headers
    headers |= _COMMON_HEADERS
    if operation.is_view:
        headers["etag"] = etag(call.campaign.state.hash or "", call.actor.seat.id)
        headers["vary"] = "Authorization"
        if is_cached(call.header("if-none-match"), headers["etag"]):
            return ASGIResponse(status_code=304, headers=headers)
    try:
        reply = await operation.handle(call)
    except Refusal as refusal:
        # A write is admitted on the cache. If its token has died elsewhere, that is the answer.
        is_write = operation.access == "seat" and operation.method != "GET"
        if is_write and refusal.grounds.kind in _EARLY:
            await call.catch_up()
        raise
    if reply is None:
        return ASGIResponse(status_code=204, headers=headers)
    if isinstance(reply, ASGIResponse):
        return reply
    if isinstance(reply, Download):
        if reply.filename:
            headers["content-disposition"] = f'attachment; filename="{reply.filename}"'
        return ASGIStreamingResponse(
            iterator=reply.chunks, media_type=reply.media_type, headers=headers
        )
    return ASGIResponse(body=json.encode(reply), status_code=operation.status, headers=headers)


def _refuse(refusal: Refusal) -> ASGIResponse:
    if refusal.grounds.kind in ("broken", "unavailable"):
        logger.error("%s (%s)", refusal.detail, refusal.__cause__)
    problem = problems.problem(refusal)
    return ASGIResponse(
        body=json.encode(problem),
        status_code=problem.status,
        media_type=problems.MEDIA_TYPE,
        headers=_COMMON_HEADERS | problems.problem_headers(refusal),
    )


def unrouted(request: Request[Any, Any, Any], error: Exception) -> Response[bytes]:
    """Answer with a problem when no operation did."""
    headers = error.headers if isinstance(error, HTTPException) else None
    match error:
        case HTTPException(status_code=400):
            refusal = UNREADABLE.because(f"{error.detail}.")
        case HTTPException(status_code=404):
            refusal = NOT_FOUND.because("There is no such route. See /docs.")
        case HTTPException(status_code=405):
            refusal = problems.WRONG_METHOD.because(f"This route does not take {request.method}.")
        case _:
            logger.error("A request failed.", exc_info=error)
            refusal = problems.INTERNAL.because("The operator's log has the cause.")
    problem = problems.problem(refusal)
    return Response(
        json.encode(problem),
        status_code=problem.status,
        media_type=problems.MEDIA_TYPE,
        headers=headers,
    )
