"""`nightledger backup`."""

from pathlib import Path
from typing import Annotated

import typer

from api.cli.database import DatabaseOption, fail
from api.settings import DEFAULT_DATABASE
from engine.store import CannotOpen
from engine.store.backup import back_up


def backup(
    file: Annotated[Path, typer.Argument(help="Where to write the copy. It must not exist.")],
    database: DatabaseOption = DEFAULT_DATABASE,
) -> None:
    """Copy a SQLite database safely, even while a server is using it."""
    if "://" in database:
        fail("This command copies a SQLite file. Back PostgreSQL up with pg_dump.")
    try:
        back_up(Path(database).expanduser(), file)
    except CannotOpen as error:
        fail(str(error))
    typer.echo(f"Backed up to {file}. It holds the dice secrets, so keep it private.")
