"""Gates, effects and whole choices: from a schema's pieces to typed text, and from that to records."""

from collections.abc import Mapping
from typing import Any

from storyproof.drafting.field_text import parsed_value
from storyproof.drafting.parts import Part, Slot
from storyproof.drafting.schemas import Schema, any_of, group, one_of, several, whole, words
from storyproof.editing.completion import read_condition
from storyproof.expressions.tokens import spell_value
from storyproof.kinds.story.edits.nodes import new_choice
from storyproof.kinds.story.edits.typed_effects import read_effects
from storyproof.kinds.story.schema import NODES, ChoiceNode, Variable
from storyproof.kinds.story.syntax import DIALECT
from storyproof.model.content import Content
from storyproof.model.patch import WorkingCopy

_MOST_VALUES = 8
_WIDEST = 1000
LOGIC = (
    "“needs” lists what must hold for a choice to be open, and “effects” what it changes. "
    "Each item is a variable, a sign and a value. Most choices need nothing."
)


def _steps(variables: Mapping[str, Variable], number_signs: tuple[str, ...], sign: str) -> list[Schema]:
    """Variables that take the same values share a branch, which keeps the schema small."""
    alike: dict[tuple[Any, ...], list[str]] = {}
    for name, variable in variables.items():
        # A set takes other signs, and a named value cannot be changed.
        if variable.type == "set" or (variable.formula and sign == "="):
            continue
        low, high = (
            -_WIDEST if variable.min is None else variable.min,
            _WIDEST if variable.max is None else variable.max,
        )
        span = (1, max(min(high - low, _WIDEST), 1)) if sign == "=" else (low, max(high, low))
        shape = (
            ("int", *span)
            if variable.type == "int"
            else (variable.type, *(variable.values or ())[:_MOST_VALUES])
        )
        alike.setdefault(shape, []).append(name)
    return [
        group(
            variable=one_of(names),
            sign=one_of(number_signs if kind == "int" else (sign,)),
            value=whole(*rest) if kind == "int" else {"type": "boolean"} if kind == "bool" else one_of(rest),
        )
        for (kind, *rest), names in alike.items()
        if kind == "bool" or rest
    ]


def logic_fields(variables: Mapping[str, Variable], gated: bool = True) -> dict[str, Schema]:
    """Gives no fields if the story has no variables."""
    needs, effects = _steps(variables, (">=", "<=", "=="), "=="), _steps(variables, ("+=", "-="), "=")
    fields = {"needs": several(any_of(needs), 2)} if needs and gated else {}
    return fields | ({"effects": several(any_of(effects), 2)} if effects else {})


def choice_schema(variables: Mapping[str, Variable], targets: list[str] | None, **more: Schema) -> Schema:
    """With no targets, it is the one sure way on: it has no gate, and where it leads is settled."""
    goto = {"goto": one_of(targets)} if targets else {}
    return group(**more, label=words(90), **goto, **logic_fields(variables, gated=bool(targets)))


def spelt(steps: list[dict[str, Any]] | None, joiner: str) -> str:
    return joiner.join(
        f"{DIALECT.spell('var.' + step['variable'])} {step['sign']} {spell_value(step['value'])}"
        for step in steps or ()
    )


def choice_slots(
    answer: Mapping[str, Any], targets: Mapping[str, str], goto: str = "", prefix: str = ""
) -> dict[str, Slot]:
    return {
        f"{prefix}label": Slot("Choice", answer["label"].strip()),
        f"{prefix}goto": Slot("Leads to", goto or answer["goto"], "pick", options=targets),
        f"{prefix}needs": Slot("Needs", "" if goto else spelt(answer.get("needs"), " and "), "code"),
        f"{prefix}effects": Slot("Effects", spelt(answer.get("effects"), ", "), "code"),
    }


def typed_logic(content: Content, text: str, is_effects: bool = False) -> Any:
    return parsed_value((read_effects if is_effects else read_condition)(content, text), text)


def add_choice(work: WorkingCopy, node_id: str, part: Part, goto: str, prefix: str = "") -> None:
    node = work[NODES][node_id]
    assert isinstance(node, ChoiceNode)
    choice = new_choice(work, node_id, node.choices, part[f"{prefix}label"], goto).edited(
        requirements=typed_logic(work, part[f"{prefix}needs"]),
        effects=typed_logic(work, part[f"{prefix}effects"], is_effects=True),
    )
    work.put(NODES, node_id, node.edited(choices=(*node.choices, choice)))
