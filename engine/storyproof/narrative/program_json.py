"""A program as compact JSON, for an interpreter in another language."""

from collections.abc import Mapping, Set
from typing import Any

from storyproof.base.limits import MAX_INT
from storyproof.narrative.program import Program


def program_json(program: Program) -> dict[str, Any]:
    """Each part is `{"Type": [fields]}`, and a mapping is `{"Map": [[key, value]]}`.

    A number too large for JSON to hold exactly is `{"Integer": "digits"}`.
    `types` has each type's field names, and the defaults of the fields that are left off the end.
    """
    types: dict[str, Any] = {}

    def encode(value: Any) -> Any:
        if isinstance(value, int) and abs(value) > MAX_INT:
            return {"Integer": str(value)}
        if value is None or isinstance(value, str | int):
            return value
        if type(value) is tuple:
            return [encode(item) for item in value]
        if isinstance(value, Set):
            return sorted(value)
        if isinstance(value, Mapping):
            return {"Map": [[key, encode(item)] for key, item in sorted(value.items())]}
        name, defaults = type(value).__name__, value._field_defaults
        # The map back to the records is of no use to a player.
        names = value._fields[:-1] if value._fields[-1] == "path" else value._fields
        if name not in types:
            types[name] = None
            types[name] = [[field, encode(defaults.get(field))] for field in names]
        count = len(names)
        while count and names[count - 1] in defaults and value[count - 1] is defaults[names[count - 1]]:
            count -= 1
        return {name: [encode(field) for field in value[:count]]}

    return {"program": encode(program), "types": types}


def text_tests_json(encoded: Any) -> dict[str, Any]:
    """Only the `text_tests` of what `program_json` gave, in the same form. They differ by language."""
    return {
        "program": encoded["program"]["Program"][Program._fields.index("text_tests")],
        "types": encoded["types"],
    }
