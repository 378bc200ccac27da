"""A drafted field as the text that a person reviews, and that text as a value again."""

import json
import re
from typing import Any, get_origin

from storyproof.base.errors import EditError
from storyproof.base.wording import quoted
from storyproof.drafting.record_fields import Leaf
from storyproof.editing.completion import ParsedInput, read_condition
from storyproof.expressions.conditions import AllOf, Comparison
from storyproof.expressions.printing import print_condition
from storyproof.model.content import STRINGS, Content
from storyproof.model.record_json import write_record
from storyproof.registry import kind_of

# What a model answers for a field that names no record.
NONE = "none"


def answer_as_text(content: Content, leaf: Leaf, value: Any) -> str:
    if leaf.shape is Comparison:
        words = kind_of(content).words(content)

        def test(field: str, sign: str, number: Any) -> str:
            kind = words.type_of(field)
            name = words.dialect.spell(field)
            return (
                (name if number else f"not {name}")
                if kind and kind.name == "bool"
                else f"{name} {sign} {json.dumps(number)}"
            )

        return " and ".join(test(item["variable"], item["sign"], item["value"]) for item in value)
    if leaf.notation and type(value) is int:
        return leaf.notation.spell(content, value)
    if get_origin(leaf.shape) is dict:
        value = {item["id"]: item["amount"] for item in value}
    return _plain(None if value == NONE and leaf.about.refers else value)


def value_as_text(content: Content, leaf: Leaf, value: Any) -> str:
    if leaf.shape is Comparison:
        return print_condition(value, kind_of(content).words(content).dialect) if value else ""
    if leaf.notation and value is not None:
        return leaf.notation.spell(content, value)
    return content[STRINGS].get(value, "") if leaf.is_text else _plain(value)


def _plain(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}: {amount}" for key, amount in value.items())
    if isinstance(value, list | tuple):
        return ", ".join(value)
    return (
        "" if value is None else ("yes" if value else "no") if isinstance(value, bool) else str(value).strip()
    )


def parsed_value(typed: ParsedInput, text: str) -> Any:
    """Drafted logic is read exactly as a writer's typing is, but it must parse."""
    if not typed.parsed:
        raise EditError(f"{quoted(text)} cannot be read. {typed.problem}")
    return typed.value


def read_text(content: Content, leaf: Leaf, text: str) -> Any:
    """Text that does not fit the field's type is returned as text, for the checks to report."""

    def number(word: str) -> int | str:
        return int(word) if re.fullmatch(r"\s*-?[0-9]{1,15}\s*", word) else word

    items = [part.strip() for part in text.split(",") if part.strip()]
    if leaf.shape is Comparison:
        condition = parsed_value(read_condition(content, text), text) or (
            None if leaf.is_optional else AllOf(all=())
        )
        return condition and write_record(condition)
    if not text:
        return None
    if leaf.notation:
        return leaf.notation.read(content, text)
    if get_origin(leaf.shape) is dict:
        if not all(":" in item for item in items):
            raise EditError(f"{quoted(leaf.about.title)} is written like “hunger: 40, thirst: 10”.")
        return {key.strip(): number(amount) for key, _, amount in (item.partition(":") for item in items)}
    if get_origin(leaf.shape) is tuple:
        return items
    return (
        number(text)
        if leaf.shape is int
        else {"yes": True, "no": False}.get(text.lower(), text)
        if leaf.shape is bool
        else text
    )
