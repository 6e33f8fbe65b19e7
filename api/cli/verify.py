"""`nightledger verify`."""

from pathlib import Path
from typing import Annotated

import typer

from api.cli.database import fail
from engine.log import verify as verification
from engine.log.exports import export_lines


def verify(file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)]) -> None:
    """Check an export's hashes and dice. Exits 0 if it is sound, and 1 if it is broken."""
    with file.open("rb") as export:
        verdict = verification.verify(export_lines(export))
    if verdict.fault:
        fail(str(verdict.fault))
    typer.echo(f"Sound: {verdict.commits} commits, ending in {verdict.hash}.")
    for each in verdict.unspent:
        typer.echo(f"Commit {each.position} replaced an unspent commitment of seat {each.seat}.")
