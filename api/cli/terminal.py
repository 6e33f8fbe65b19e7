"""How the commands print. What users wrote can neither start a line nor steer the terminal."""

import sys

import typer

from engine.events import one_line

USAGE = 2
"""The exit code for a mistake on the command line."""


def say(line: str = "", *, err: bool = False) -> None:
    encoding = (sys.stderr if err else sys.stdout).encoding or "utf-8"
    typer.echo(one_line(line).encode(encoding, "replace").decode(encoding), err=err)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
