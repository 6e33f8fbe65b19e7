"""The table that the demo's scripts are played at."""

from typing import Any

from engine.access import Caller
from engine.campaign import Campaign
from engine.intake.shape import shape
from engine.perform import COMMANDS, Request
from projections.timeline import CommandReply, command_reply


class DemoTable:
    def __init__(self, campaign: Campaign, tokens: dict[str, str]) -> None:
        self._campaign, self._tokens = campaign, tokens

    async def do(self, seat: str, name: str, /, *faces: int, **body: Any) -> CommandReply:
        """Send a command. Give `faces` where the story needs a certain result."""
        if faces:
            body["dice"] = {"faces": list(faces)}
        request = Request(name, shape(body, COMMANDS[name].body), Caller(self._tokens[seat]))
        return command_reply(await self._campaign.perform(request))
