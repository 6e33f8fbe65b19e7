"""The problems that each operation can give.

Rules do not list their refusals, since a list kept by hand would drift. They are found by
following the names in a rule's code. That may find one too many, and the tests check that real
play meets none that it missed.
"""

from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from functools import cache, partial
from types import CodeType, FunctionType, ModuleType

from api.http.operation import Operation
from api.http.pace import TOO_FAST
from engine import refusals
from engine.context import Context
from engine.dice.cup import WRONG_FACES
from engine.dice.notation import BAD_NOTATION
from engine.idempotency import KEY_REUSED
from engine.options import NOT_ENABLED
from engine.perform import CAMPAIGN_MOVED, STALE_COMMITMENT
from engine.refusals import Grounds
from engine.ruleset import Declared, Rolling, Rule
from engine.rulesets import RULESETS
from engine.table.choices import choose
from engine.time_travel.retcon import RETCON


def grounds_of(operation: Operation) -> set[Grounds]:
    found = {*_usual(operation), *operation.refusals}
    if declared := operation.runs:
        found |= _of_command(declared)
        if operation.tag in RULESETS:
            found.add(NOT_ENABLED)
        if issubclass(declared.body, Rolling) and operation.status == 201:
            found |= {WRONG_FACES, STALE_COMMITMENT}
    return found


def _usual(operation: Operation) -> Iterator[Grounds]:
    yield refusals.INVALID
    if operation.access != "anyone":
        yield from (refusals.UNAUTHENTICATED, refusals.UNAVAILABLE, TOO_FAST)
    if operation.access in ("seat", "ticket"):
        yield refusals.FORBIDDEN
    if "{campaign}" in operation.path:
        yield from (refusals.NOT_FOUND, refusals.DAMAGED, refusals.UNAVAILABLE)
    if operation.body:
        yield from (refusals.UNREADABLE, refusals.TOO_LARGE)
    if "If-Match" in operation.headers:
        yield CAMPAIGN_MOVED
    if "Idempotency-Key" in operation.headers:
        yield KEY_REUSED


def _of_command(declared: Declared) -> set[Grounds]:
    roots: list[object] = [declared]
    if declared is choose or declared is RETCON:
        roots += [ruleset.answers for ruleset in RULESETS.values()]
    found = _reachable(roots)
    if isinstance(declared, Rule) and "notation" in declared.body.__struct_fields__:
        found.add(BAD_NOTATION)
    return found


def _reachable(waiting: list[object]) -> set[Grounds]:
    seen: dict[int, object] = {}
    while waiting:
        if id(each := waiting.pop()) not in seen:
            seen[id(each)] = each
            waiting += _parts(each)
    return {each for each in seen.values() if isinstance(each, Grounds)}


def _parts(value: object) -> list[object]:
    match value:
        case FunctionType() if value.__module__.startswith("engine.") and value is not Context.roll:
            return _used_by(value)
        case Mapping() if value is not refusals.GROUNDS and value is not RULESETS:
            return [*value.values()]
        case tuple() | list():
            return [*value]
        case property():
            return [value.fget]
        case partial():
            return [value.func, value.args, value.keywords]
    if is_dataclass(value) and not isinstance(value, type):
        return [getattr(value, field.name) for field in fields(value)]
    return [wrapped] if (wrapped := getattr(value, "__wrapped__", None)) else []


@cache
def _used_by(function: FunctionType) -> list[object]:
    """What a function closes over, the globals that it names, and attributes of those names."""
    scope, names = function.__globals__, set(_names(function.__code__))
    owners = [Context, *(each for each in scope.values() if isinstance(each, type | ModuleType))]
    return [
        *(cell.cell_contents for cell in function.__closure__ or ()),
        *(scope[name] for name in names & scope.keys()),
        *(vars(owner)[name] for owner in owners for name in names & vars(owner).keys()),
    ]


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner)
