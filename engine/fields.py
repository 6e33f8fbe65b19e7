"""The field types that commands and events share, with their bounds.

Bounds are checked whenever a struct is decoded, so they belong on commands. Events and state use
plain `int` and `str` for anything that play can grow: a stored event must always load.
"""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache
from typing import Annotated, Any

from msgspec import Meta, Struct, inspect

SLUG_PATTERN = "^[a-z0-9][a-z0-9_-]{0,63}$"

Slug = Annotated[str, Meta(pattern=SLUG_PATTERN, max_length=64)]
Name = Annotated[str, Meta(min_length=1, max_length=200)]
Pronouns = Annotated[str, Meta(max_length=200)]
Reason = Annotated[str, Meta(min_length=1, max_length=2_000)]
Text = Annotated[str, Meta(max_length=20_000)]
Prose = Annotated[str, Meta(min_length=1, max_length=20_000)]
Seconds = Annotated[int, Meta(ge=1, le=2**31 - 1)]
Position = Annotated[int, Meta(ge=1, le=2**31 - 1)]


def timestamp(seconds: float) -> str:
    """A real moment in RFC 3339 and UTC, to the second. These sort as they fall."""
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def names(view: str) -> Meta:
    """Mark a field as the id of an item in a view, such as `seats` or `<ruleset>/characters`.

    Front-ends get a picker from it, and an event with such a field joins that item's history.
    For an id inside an item, give the way to its list: `<ruleset>/characters/{character}/gear`,
    where the braces name a sibling field.
    """
    return Meta(extra_json_schema={"x-names": view})


SeatId = Annotated[Slug, names("seats")]
RollId = Annotated[Slug, names("rolls")]
ChoiceId = Annotated[Slug, names("pending")]
DisputeId = Annotated[Slug, names("disputes")]
CommitPosition = Annotated[Position, names("commits")]

OF_THE_LOG = "rolls", "commits"
"""The views whose items are read from the log, since no state holds them."""


def named_by(struct: Struct) -> Iterator[tuple[str, Any]]:
    """The view and id of each whole item that a command or an event names."""
    for field, view in naming_fields(type(struct)):
        value = getattr(struct, field)
        for id in value if isinstance(value, tuple) else (value,):
            if id is not None:
                yield view, id


@cache
def naming_fields(struct: type[Struct]) -> tuple[tuple[str, str], ...]:
    info = inspect.type_info(struct)
    assert isinstance(info, inspect.StructType)
    views = ((field.name, _view_named(field.type)) for field in info.fields)
    return tuple((name, view) for name, view in views if view and "{" not in view)


@cache
def looks_back(command: type[Struct]) -> bool:
    """Whether deciding a command means reading past commits."""
    return any(view in OF_THE_LOG for _, view in naming_fields(command))


def _view_named(info: inspect.Type) -> str | None:
    match info:
        case inspect.Metadata(extra_json_schema={"x-names": str(view)}):
            return view
        case inspect.Metadata(type=inner) | inspect.VarTupleType(item_type=inner):
            return _view_named(inner)
        case inspect.UnionType(types=members):
            return next(filter(None, map(_view_named, members)), None)
    return None
