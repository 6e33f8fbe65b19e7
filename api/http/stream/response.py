"""A stream on the wire. However it ends, its reader's place is given back at once."""

import asyncio
import logging
from collections.abc import AsyncGenerator
from contextlib import aclosing

from litestar.response.streaming import ASGIStreamingResponse
from litestar.types import Message, Receive, Send

from api.http.stream.frames import MEDIA_TYPE

logger = logging.getLogger(__name__)

LONGEST_STALL_SECONDS = 60


class EventStream(ASGIStreamingResponse):
    def __init__(self, first: bytes, rest: AsyncGenerator[bytes], headers: dict[str, str]) -> None:
        # Without X-Accel-Buffering, nginx holds events back until its buffer fills.
        headers = headers | {"cache-control": "no-store", "x-accel-buffering": "no"}
        super().__init__(iterator=rest, media_type=MEDIA_TYPE, headers=headers)
        self._first, self._rest = first, rest

    async def send_body(self, send: Send, receive: Receive) -> None:
        async def send_in_time(message: Message) -> None:
            async with asyncio.timeout(LONGEST_STALL_SECONDS):
                await send(message)

        async with aclosing(self._rest):
            await send({"type": "http.response.body", "body": self._first, "more_body": True})
            try:
                await super().send_body(send_in_time, receive)
            except* TimeoutError:
                logger.info("A stream was dropped, as its reader had stopped reading.")
