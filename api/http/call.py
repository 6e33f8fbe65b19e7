"""One request: who sent it, and what it says."""

import hmac
import re
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import parse_qsl

from litestar.types import HTTPScope, Receive

from api.http.etags import expected_hashes
from api.http.operation import Operation
from api.http.pace import Paces
from api.http.stream.streams import Streams
from api.settings import Settings
from engine.access import Caller
from engine.campaign import Campaign
from engine.campaigns import Campaigns
from engine.draft import Actor
from engine.intake.shape import shape
from engine.intake.text import read_json
from engine.perform import Performed, Request
from engine.refusals import INVALID, NOT_FOUND, TOO_LARGE, UNAUTHENTICATED, UNREADABLE, Refusal
from engine.ruleset import Command
from projections.reading import Reading

C = TypeVar("C", bound=Command)

LARGEST_BODY = 2**20
LONGEST_KEY = 255

CAMPAIGN_ID = re.compile("[a-z0-9]{1,64}")


@dataclass(frozen=True)
class Services:
    campaigns: Campaigns
    settings: Settings
    streams: Streams
    paces: Paces


class Call:
    """`campaign`, `caller` and `actor` are set for operations that need a seat."""

    campaign: Campaign
    caller: Caller
    actor: Actor
    query: Any
    path: dict[str, Any]

    def __init__(
        self, operation: Operation, services: Services, scope: HTTPScope, receive: Receive
    ) -> None:
        self.operation, self.services = operation, services
        self.campaigns = services.campaigns
        self.reply_headers: dict[str, str] = {}
        self.scope, self._receive = scope, receive
        self._headers = dict(scope["headers"])

    def header(self, name: str) -> str | None:
        value = self._headers.get(name.lower().encode())
        return None if value is None else value.decode("latin-1")

    @property
    def address(self) -> str:
        client = self.scope.get("client")
        return client[0] if client else ""

    async def admit(self) -> None:
        """Check the caller's credentials, and read the query and the path."""
        operation = self.operation
        access, query = operation.access, self._query_string()
        by_token = access == "seat" or (access == "ticket" and "ticket" not in query)
        token = self._token() if by_token else ""
        if access == "operator":
            self.require_operator()
        self.query = shape(query, operation.query, from_text=True)
        if access in ("seat", "ticket"):
            # A write learns that the cache was behind when it appends. A read has to ask first.
            self.campaign = await self.find_campaign(current=operation.method == "GET")
        if by_token:
            self.caller = Caller(token, self.query.as_seat)
            self.seat(await self.campaign.identify(self.caller))
        self.path = {name: self._path_value(name, t) for name, t in operation.path_types.items()}

    def seat(self, actor: Actor) -> None:
        """Know who is calling, and count the request against the seat whose token it is."""
        self.actor = actor
        self.services.paces.seats.spend((self.campaign.id, (actor.by or actor.seat).id))

    def require_operator(self) -> None:
        key, given = self.services.settings.operator_key, self._headers.get(b"operator-key", b"")
        if key and not hmac.compare_digest(key.encode(), given):
            raise UNAUTHENTICATED.because("This server needs its operator's key in Operator-Key.")

    async def find_campaign(self, *, current: bool) -> Campaign:
        id = self.scope["path_params"]["campaign"].strip()
        if not CAMPAIGN_ID.fullmatch(id):
            raise NOT_FOUND.because("There is no such campaign.")
        return await (self.campaigns.current(id) if current else self.campaigns.cached(id))

    async def catch_up(self) -> None:
        """For a POST that reads the campaign without writing to it."""
        await self.campaign.catch_up()
        self.actor = await self.campaign.identify(self.caller)

    async def reading(self) -> Reading:
        return await Reading.of(self.campaign, self.actor.seat, getattr(self.query, "at", None))

    async def body(self, into: type[C]) -> C:
        """The body as JSON, whatever its content type says."""
        data = b"".join([chunk async for chunk in self.chunks(LARGEST_BODY)])
        return shape(read_json(data), into)

    async def chunks(self, largest: int) -> AsyncIterator[bytes]:
        declared, size = self.header("content-length") or "", 0
        while not declared.isdecimal() or int(declared) <= largest:
            message = await self._receive()
            if message["type"] != "http.request":
                raise UNREADABLE.because("The connection closed before the body ended.")
            if (size := size + len(message["body"])) > largest:
                break
            yield message["body"]
            if not message.get("more_body"):
                return
        raise TOO_LARGE.because(f"The body may be up to {largest // 2**20:,} MiB.")

    def idempotency_key(self) -> str | None:
        key = self.header("idempotency-key")
        if key is not None and not 1 <= len(key) <= LONGEST_KEY:
            raise INVALID.because(f"An Idempotency-Key has 1 to {LONGEST_KEY} characters.")
        return key

    async def perform(self, name: str, command: Command) -> Performed:
        key, expected = self.idempotency_key(), expected_hashes(self.header("if-match"))
        return await self.campaign.perform(Request(name, command, self.caller, key, expected))

    def _token(self) -> str:
        scheme, _, token = (self.header("authorization") or "").partition(" ")
        if scheme.lower() != "bearer" or not token.strip():
            raise UNAUTHENTICATED.because(
                "Send your seat's token as `Authorization: Bearer TOKEN`."
            )
        return token.strip()

    def _query_string(self) -> dict[str, str]:
        found: dict[str, str] = {}
        if text := self.scope["query_string"]:
            for name, value in parse_qsl(text.decode("latin-1"), keep_blank_values=True):
                if name in found:
                    raise INVALID.because(f"The query gives `{name[:100]}` twice.")
                found[name] = value
        return found

    def _path_value(self, name: str, into: Any) -> Any:
        try:
            return shape(self.scope["path_params"][name], into, path=name, from_text=True)
        except Refusal as refusal:
            raise NOT_FOUND.because(f"There is no such thing: {refusal.detail}") from None
