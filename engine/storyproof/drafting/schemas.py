"""Pieces of strict JSON schemas. Every field is required, and no list of options is empty."""

from collections.abc import Iterable, Mapping
from typing import Any

Schema = dict[str, Any]
_VALUE_RULES = (
    "enum",
    "minimum",
    "maximum",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
    "additionalProperties",
)
# llama.cpp cannot make a grammar for a longer one.
LONGEST = 1900


def group(**fields: Schema) -> Schema:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


def words(most: int, least: int = 2) -> Schema:
    return {"type": "string", "minLength": least, **({"maxLength": most} if most <= LONGEST else {})}


def one_of(options: Iterable[str]) -> Schema:
    return {"type": "string", "enum": list(dict.fromkeys(options))}


def whole(low: int, high: int) -> Schema:
    return {"type": "integer", "minimum": low, "maximum": high}


def several(item: Schema, most: int, least: int = 0) -> Schema:
    return {"type": "array", "items": item, "minItems": least, "maxItems": most}


def any_of(options: list[Schema]) -> Schema:
    return options[0] if len(options) == 1 else {"anyOf": options}


def with_shared_parts(schema: Schema) -> Schema:
    """Each list of alternatives is given once. Repeated in every scene, it would pass OpenAI's limits."""
    shared: list[Schema] = []

    def visit(piece: Schema) -> Schema:
        if "properties" in piece:
            return piece | {"properties": {name: visit(other) for name, other in piece["properties"].items()}}
        if "items" not in piece:
            return piece
        if "anyOf" not in (item := piece["items"]):
            return piece | {"items": visit(item)}
        if item not in shared:
            shared.append(item)
        return piece | {"items": {"$ref": f"#/$defs/item{shared.index(item)}"}}

    visited = visit(schema)
    return visited | ({"$defs": {f"item{at}": piece for at, piece in enumerate(shared)}} if shared else {})


def shape_of(schema: Mapping[str, Any]) -> Schema:
    """With no rule about values. Those are for the validator to judge, as it would a writer's."""
    shape = {name: piece for name, piece in schema.items() if name not in _VALUE_RULES}
    if "properties" in shape:
        shape["properties"] = {name: shape_of(piece) for name, piece in shape["properties"].items()}
        if shape["properties"].keys() == {"variable", "sign", "value"}:
            shape["properties"]["value"] = {"type": ["string", "integer", "boolean"]}
    if "$defs" in shape:
        shape["$defs"] = {name: shape_of(piece) for name, piece in shape["$defs"].items()}
    if "items" in shape:
        shape["items"] = shape_of(shape["items"])
    if "anyOf" in shape:
        shape["anyOf"] = list(map(shape_of, shape["anyOf"]))
    return shape
