"""`nightledger serve`, and the OpenAPI document that it serves."""

import os
import sys
from ipaddress import ip_address
from typing import Annotated

import typer

from api.cli.database import DatabaseOption, fail, with_campaigns
from api.demo.campaign import Demo, open_demo
from api.settings import DEFAULT_DATABASE, BadSetting, Settings
from engine.campaigns import Campaigns
from engine.history.derived import CODE_VERSION


def serve(
    host: Annotated[str, typer.Option(envvar="NIGHTLEDGER_HOST")] = "127.0.0.1",
    port: Annotated[int, typer.Option(envvar="NIGHTLEDGER_PORT", min=1, max=65_535)] = 8020,
    database: DatabaseOption = DEFAULT_DATABASE,
    workers: Annotated[int, typer.Option(envvar="NIGHTLEDGER_WORKERS", min=1, max=256)] = 1,
    demo: Annotated[
        bool,
        typer.Option("--demo", envvar="NIGHTLEDGER_DEMO", help="Add a demo campaign to try."),
    ] = False,
    open_: Annotated[
        bool,
        typer.Option(
            "--open",
            envvar="NIGHTLEDGER_OPEN",
            help="Let anyone who can reach the host create campaigns, with no operator key.",
        ),
    ] = False,
) -> None:
    """Serve the API."""
    import uvicorn  # Only this command pays for importing the server.

    os.environ["NIGHTLEDGER_DATABASE"] = database
    try:
        settings = Settings.from_environment()
    except BadSetting as error:
        fail(str(error))
    if not (_is_loopback(host) or open_ or settings.operator_key):
        fail(
            f"On {host}, anyone who can reach it could create campaigns. "
            "Set NIGHTLEDGER_OPERATOR_KEY, or pass --open if that is what you want."
        )

    async def prepare(campaigns: Campaigns) -> Demo | None:
        campaigns.store.database.discard_derived(but_prefix=CODE_VERSION)
        return await open_demo(campaigns) if demo else None

    address = f"http://{f'[{host}]' if ':' in host else host}:{port}"
    opened = with_campaigns(database, prepare)
    typer.echo(f"Nightledger is at {address}, and its API reference at {address}/docs")
    if opened:
        _print_demo(opened, address)
    uvicorn.run(
        "api.http.app:create_app",
        factory=True,
        host=host,
        port=port,
        workers=workers,
        access_log=False,
        timeout_graceful_shutdown=8,  # A reader that has stopped reading cannot be told to go.
        log_level="warning",
    )


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _print_demo(demo: Demo, address: str) -> None:
    typer.echo(f"\nThe demo campaign is {demo.campaign}. Its tokens:")
    for seat, token in demo.tokens.items():
        typer.echo(f"  {seat:4}{token}")
    token = next(iter(demo.tokens.values()))
    typer.echo(
        f"\nTry a roll:\n  curl -H 'Authorization: Bearer {token}' "
        f"""-d '{{"notation": "2d6+1"}}' {address}/v1/campaigns/{demo.campaign}/commands/roll\n"""
    )


def openapi() -> None:
    """Print the OpenAPI document."""
    from api.http.openapi.serving import rendered

    sys.stdout.buffer.write(rendered())
