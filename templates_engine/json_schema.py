"""The JSON Schema of a template, for editors. The validator checks more than it can say."""

from typing import Any

from templates_engine.schema import FieldType

Schema = dict[str, Any]

_TEXT: Schema = {"type": "string"}
_TYPES: Schema = {"type": ["string", "array"], "items": _TEXT}
_FIELD_TYPE: Schema = {"enum": [kind.value for kind in FieldType]}
_FIELD: Schema = {"$ref": "#/definitions/field"}
_LOWER_NAME = "^[a-z][a-z0-9_]{0,63}$"
_LIMITS: dict[str, Schema] = {
    "choices": {"description": "The values of a choice.", "type": "array", "minItems": 1},
    "min": {"description": "The least that a number may be.", "type": "number"},
    "max": {"description": "The most that a number may be.", "type": "number"},
    "of": {"description": "The types that an entity may have.", **_TYPES},
}
_OF_ANY_PART: dict[str, Schema] = {
    "description": _TEXT,
    "required": {"description": "Whether every instance needs it.", "type": "boolean"},
    "visibility": {"description": "With gm, players never see it.", "enum": ["public", "gm"]},
}
_QUERY_PARTS = {
    "where": "Tests of fields.",
    "related": "Tests of what relations lead to.",
    "at_time": "The date at which relations must hold.",
    "log": "A log, whose entries are then the rows.",
    "aggregate": "Counts, sums and the like, in groups.",
    "order_by": "What to sort by; a minus sign reverses it.",
    "select": "What each row shows.",
    "limit": "The most rows.",
}


def template_schema() -> Schema:
    relation = _object(
        to={"description": "The types that it may lead to.", **_TYPES},
        max={"description": "How many it may lead to at a time.", "type": "integer", "minimum": 1},
        **_OF_ANY_PART,
    )
    rule = _object(
        "id",
        "predicate",
        id=_TEXT,
        predicate={"description": "What must hold of each instance.", **_TEXT},
        severity={"enum": ["warn", "warning", "error"]},
        description=_TEXT,
    )
    tool = _object(
        "name",
        "query",
        name={**_TEXT, "pattern": _LOWER_NAME},
        description=_TEXT,
        params=_named({"type": ["string", "object"]}, "The tool's arguments, each declared as a field is."),
        query=_object(**{key: {"description": about} for key, about in _QUERY_PARTS.items()}),
    )
    template = _object(
        "type",
        kind={"const": "template"},
        type={"description": "The new type's name, such as Mission.", **_TEXT},
        extends={"description": "A built-in type, or another template's.", **_TEXT},
        description=_TEXT,
        fields=_named(_FIELD, "An instance's fields, by name."),
        relations=_named(
            {"anyOf": [relation, _TYPES, {"type": "null"}]}, "Those that lead from an instance."
        ),
        logs=_named(_named(_FIELD, "The log's columns."), "Time series, by name."),
        rules={"type": ["array", "null"], "items": rule},
        tools={"type": ["array", "null"], "items": tool},
    )
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Lore Engine template",
        "description": "A type of your own, with its fields, relations, logs, rules and tools.",
        **template,
        "definitions": {"field": {"anyOf": [_FIELD_TYPE, _field()]}},
    }


def _field() -> Schema:
    items = [_FIELD_TYPE, _object("type", type=_FIELD_TYPE, **_LIMITS)]
    return _object(
        "type",
        type=_FIELD_TYPE,
        items={"description": "The type of a list's items.", "anyOf": items},
        renamed_from={"description": "The field's former names.", **_TYPES},
        **_LIMITS,
        **_OF_ANY_PART,
    )


def _object(*needed: str, **keys: Schema) -> Schema:
    required = {"required": list(needed)} if needed else {}
    return {"type": "object", "properties": keys, **required, "additionalProperties": False}


def _named(entry: Schema, description: str) -> Schema:
    return {"description": description, "type": ["object", "null"], "additionalProperties": entry}
