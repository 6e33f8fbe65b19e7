"""What a later OpenAPI document would break for a program written against an earlier one.

A request that was valid must stay valid, and a reply must keep all that it had. A reply may gain
fields, words in an enum, and kinds of event.
"""

LOWER_BOUNDS = ("minimum", "minLength", "minItems", "minProperties")
UPPER_BOUNDS = ("maximum", "maxLength", "maxItems", "maxProperties")


def breaks(old, new):
    return list(Comparison(old, new).of_paths())


class Comparison:
    def __init__(self, old, new):
        self.old, self.new, self.compared = old, new, set()

    def of_paths(self):
        for path, methods in self.old["paths"].items():
            for method, operation in methods.items():
                if later := self.new["paths"].get(path, {}).get(method):
                    yield from self.of_operation(operation, later, operation["operationId"])
                else:
                    yield f"{method.upper()} {path} is gone"

    def of_operation(self, old, new, where):
        if new["operationId"] != where:
            yield f"{where} is renamed"
        if any(each not in (new["security"] or [{}]) for each in old["security"] or [{}]):
            yield f"{where} needs other credentials"
        yield from self.of_schema(_parameters(old), _parameters(new), where, sent=True)
        yield from self.of_content(old.get("requestBody"), new.get("requestBody"), where, sent=True)
        for status, reply in old["responses"].items():
            if status < "400" and status not in new["responses"]:
                yield f"{where} no longer answers {status}"
            elif later := new["responses"].get(status):
                yield from self.of_content(reply, later, f"{where} {status}", sent=False)

    def of_content(self, old, new, where, *, sent):
        if sent and not old and new and new.get("required"):
            yield f"{where} needs a body"
        for media_type, content in (old or {}).get("content", {}).items():
            if later := (new or {}).get("content", {}).get(media_type):
                yield from self.of_schema(content["schema"], later["schema"], where, sent=sent)
            else:
                yield f"{where} drops {media_type}"

    def of_schema(self, old, new, where, *, sent):
        if isinstance(old, bool) or isinstance(new, bool):
            if sent and new is False and old is not False:
                yield f"{where} takes no more"
            return
        if "$ref" in old:
            if (key := (old["$ref"], str(new.get("$ref", new)), sent)) in self.compared:
                return
            self.compared.add(key)
        old_kinds, new_kinds = _kinds(old, self.old), _kinds(new, self.new)
        if sent and None in new_kinds and not new_kinds[None].get("enum"):
            return
        for kind, schema in old_kinds.items():
            if kind in new_kinds:
                yield from self.of_kind(schema, new_kinds[kind], where, sent=sent)
            elif sent or (kind and kind.startswith("event ")):
                yield f"{where} drops {kind}"
        if not sent and None not in old_kinds:
            added = (kind for kind in new_kinds if kind not in old_kinds)
            yield from (f"{where} may be {kind}" for kind in added if "event " not in str(kind))

    def of_kind(self, old, new, where, *, sent):
        if "enum" in new and (lost := set(old.get("enum", ["anything"] * sent)) - set(new["enum"])):
            yield f"{where} drops {sorted(lost)}"
        was, now = set(old.get("required", ())), set(new.get("required", ()))
        for name in sorted(now - was if sent else was - now):
            yield f"{where}.{name} is {'now' if sent else 'no longer'} required"
        if sent:
            yield from (f"{where} has a new {keyword}" for keyword in _tightened(old, new))
        for name, schema in old.get("properties", {}).items():
            if name in new.get("properties", {}):
                later = new["properties"][name]
                yield from self.of_schema(schema, later, f"{where}.{name}", sent=sent)
            else:
                yield f"{where}.{name} is gone"
        for part in ("items", "additionalProperties", "propertyNames"):
            if part in old or part in new:
                yield from self.of_schema(old.get(part, {}), new.get(part, {}), where, sent=sent)
        for schema, later in zip(old.get("allOf", ()), new.get("allOf", ()), strict=False):
            yield from self.of_schema(schema, later, where, sent=sent)


def _parameters(operation):
    """A request's parameters, as if they were the fields of one object."""
    named = {f"{each['in']}:{each['name']}": each for each in operation["parameters"]}
    return {
        "type": "object",
        "properties": {name: each["schema"] for name, each in named.items()},
        "required": [name for name, each in named.items() if each.get("required")],
    }


def _kinds(schema, document):
    """The members of a union by their type, or their event's. None is any type."""
    if "$ref" in schema:
        target = document["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
        return _kinds(target | {k: v for k, v in schema.items() if k != "$ref"}, document)
    if "discriminator" in schema:
        mapping = schema["discriminator"]["mapping"].items()
        return {f"event {type}": _kinds({"$ref": ref}, document)["object"] for type, ref in mapping}
    kinds = {} if "anyOf" in schema else {schema.get("type"): schema}
    for member in schema.get("anyOf", ()):
        for kind, each in _kinds(member, document).items():
            words = kinds.get(kind, {}).get("enum", [])
            kinds[kind] = each | ({"enum": words + each["enum"]} if "enum" in each else {})
    return kinds


def _tightened(old, new):
    for keyword in (*LOWER_BOUNDS, *UPPER_BOUNDS):
        sign = 1 if keyword in LOWER_BOUNDS else -1
        if keyword in new and (keyword not in old or sign * new[keyword] > sign * old[keyword]):
            yield keyword
    if new.get("pattern") not in (None, old.get("pattern")):
        yield "pattern"
    if "default" in old and new.get("default") != old["default"]:
        yield "default"
