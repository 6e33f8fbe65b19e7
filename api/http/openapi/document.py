"""The document's paths, parameters, replies and problems."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from inspect import cleandoc
from typing import Any

from msgspec import inspect

from api.http import problems
from api.http.call import LONGEST_KEY
from api.http.openapi.schemas import Schema, Schemas
from api.http.operation import Operation
from engine import refusals
from engine.idempotency import KEY_REUSED
from engine.perform import CAMPAIGN_MOVED
from engine.refusals import Grounds
from engine.rulesets import RULESETS

_TAGS = {
    "campaigns": "Create, read, fork and import campaigns.",
    "seats": "Who is at the table, and their tokens.",
    "rules": "What each game offers, and what a seat can do now.",
    "table": "What every game shares: rolls, notes, choices, sessions, time, clocks and undo.",
    **{id: f"{ruleset.name}. {ruleset.credit}" for id, ruleset in RULESETS.items()},
    "time": "Preview an undo, and compare or replay the past.",
    "log": "The commits themselves.",
    "dice": "The roll ledger.",
    "service": "The server itself.",
}

_HEADERS: dict[str, tuple[str, Schema]] = {
    "Idempotency-Key": (
        "Any text of yours. The same request under it again gets the first answer, and acts once.",
        {"type": "string", "minLength": 1, "maxLength": LONGEST_KEY},
    ),
    "If-Match": ("An ETag. Refuse the command if the campaign has moved on.", {"type": "string"}),
    "If-None-Match": ("The ETag of your copy. A 304 says it is still good.", {"type": "string"}),
    "Last-Event-ID": (
        "The position of the last commit that you had. An EventSource sends it by itself.",
        {"type": "integer", "minimum": 0, "maximum": 2**31 - 1},
    ),
    "Operator-Key": ("Needed if the server has an operator key.", {"type": "string"}),
}

_SECURITY: dict[str, list[Schema]] = {
    "anyone": [],
    "operator": [{}, {"operator": []}],
    "seat": [{"seat": []}],
    "ticket": [{"seat": []}, {"ticket": []}],
}


def document(operations: Sequence[Operation]) -> Schema:
    schemas = Schemas()
    paths: dict[str, Schema] = defaultdict(dict)
    for operation in operations:
        paths[operation.path][operation.method.lower()] = _operation(operation, schemas)
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "Nightledger",
            "version": version("nightledger"),
            "summary": "An event-sourced campaign engine for cyberpunk tabletop games.",
            "license": {"name": "MIT", "identifier": "MIT"},
        },
        "tags": [{"name": name, "description": text} for name, text in _TAGS.items()],
        "paths": paths,
        "components": {
            "schemas": dict(sorted(schemas.components.items())),
            "securitySchemes": {
                "seat": {"type": "http", "scheme": "bearer", "description": "A seat's token."},
                "ticket": {"type": "apiKey", "in": "query", "name": "ticket"},
                "operator": {"type": "apiKey", "in": "header", "name": "Operator-Key"},
            },
        },
    }


def _operation(operation: Operation, schemas: Schemas) -> Schema:
    description = cleandoc(operation.description)
    described: Schema = {
        "operationId": operation.id,
        "tags": [operation.tag],
        "summary": " ".join(description.partition("\n\n")[0].split())
        .partition(". ")[0]
        .rstrip("."),
        "description": description,
        "security": _SECURITY[operation.access],
        "parameters": list(_parameters(operation, schemas)),
        "responses": _replies(operation, schemas) | _problems(operation, schemas),
    }
    if isinstance(operation.body, str):
        content = {operation.body: {"schema": {"type": "string"}}}
        described["requestBody"] = {"required": True, "content": content}
    elif operation.body:
        body: Any = {"schema": schemas.of(operation.body), "example": operation.example}
        described["requestBody"] = {"required": True, "content": {"application/json": body}}
    return described


def _parameters(operation: Operation, schemas: Schemas) -> Iterator[Schema]:
    if "{campaign}" in operation.path:
        schema = {"type": "string", "pattern": "^[a-z0-9]{1,64}$"}
        yield {"name": "campaign", "in": "path", "required": True, "schema": schema}
    for name, annotation in operation.path_types.items():
        yield {"name": name, "in": "path", "required": True, "schema": schemas.of(annotation)}
    query = inspect.type_info(operation.query)
    assert isinstance(query, inspect.StructType)
    for field, schema in zip(query.fields, schemas.properties(query).values(), strict=True):
        parameter = {"name": field.encode_name, "in": "query", "required": field.required}
        if description := schema.pop("description", None):
            parameter["description"] = description
        yield parameter | {"schema": schema.get("anyOf", [schema])[0]}  # A query has no null.
    for name in operation.headers:
        description, schema = _HEADERS[name]
        yield {"name": name, "in": "header", "description": description, "schema": schema}


def _replies(operation: Operation, schemas: Schemas) -> Schema:
    content: Schema = {media: {"schema": {"type": "string"}} for media in operation.downloads}
    if operation.reply:
        content["application/json"] = {"schema": schemas.of(operation.reply)}
    reply: Schema = {"description": "Done."} | ({"content": content} if content else {})
    if operation.is_view:
        return {"200": reply, "304": {"description": "Your copy is still good."}}
    return {str(operation.status): reply}


def _problems(operation: Operation, schemas: Schemas) -> Schema:
    codes: dict[int, set[str]] = defaultdict(set)
    for grounds in (*_usual_grounds(operation), *operation.refusals):
        codes[problems.STATUS[grounds.kind]].add(grounds.code)
    schema = schemas.of(problems.Problem)
    return {
        str(status): {
            "description": "Refused: " + ", ".join(f"`{code}`" for code in sorted(codes[status])),
            "content": {problems.MEDIA_TYPE: {"schema": schema}},
        }
        for status in sorted(codes)
    }


def _usual_grounds(operation: Operation) -> Iterator[Grounds]:
    yield refusals.INVALID
    if operation.access != "anyone":
        yield from (refusals.UNAUTHENTICATED, refusals.UNAVAILABLE)
    if operation.access == "seat":
        yield from (refusals.FORBIDDEN, refusals.NOT_FOUND, refusals.DAMAGED)
    if operation.body:
        yield from (refusals.UNREADABLE, refusals.TOO_LARGE)
    if "If-Match" in operation.headers:
        yield from (CAMPAIGN_MOVED, KEY_REUSED)
