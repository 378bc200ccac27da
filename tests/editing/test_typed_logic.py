"""What the fields for conditions, terms and effects underline and suggest."""

import pytest

from storyproof.editing.completion import completions, read_condition, read_term
from storyproof.expressions.conditions import Read
from storyproof.expressions.value_types import ValueType
from storyproof.kinds.story.edits.typed_effects import read_effects
from storyproof.model.record_json import write_record
from tests.support.stories import END, content_of, story

STORY = content_of(
    story(
        {"start": END},
        variables={
            "logic": {"type": "int", "initial": 1},
            "price": {"type": "int", "initial": 0, "formula": {"value": 12}},
            "lamp": {"type": "bool", "initial": False},
            "name": {"type": "text", "initial": ""},
            "bag": {"type": "set", "initial": [], "values": ["key", "rope"]},
            "tool": {"type": "enum", "initial": "key", "values": ["key"]},
        },
    )
)
BRANCH, GATE = ("cases", 0, "when"), ("choices", 0, "requirements")
NUMBERS = ["logic", "price", "turn", "min(", "max(", "abs(", "count("]


def underlined(text, typed):
    return text[slice(*typed.span)] if typed.problem else None


@pytest.mark.parametrize(
    ("text", "path", "spot", "words"),
    [
        ("logic + 2d6 >= 9", BRANCH, None, ""),
        ("logic + 2d6 >= 9", GATE, "2d6", "cannot be rolled here"),
        ("random(1, 6) > logic", (), "random(1, 6)", "cannot be rolled here"),
        ("logic + lamp + 1 > 2", GATE, "lamp", "works on numbers"),
        ("max(logic, prise) > 2", GATE, "prise", "Did you mean “price”"),
        ("logic == prise", GATE, "prise", "Did you mean “price”"),
        ("lamp and ropes in bag", GATE, "ropes", "no member"),
    ],
)
def test_a_condition_is_underlined_at_the_spot(text, path, spot, words):
    typed = read_condition(STORY, text, path)
    assert (underlined(text, typed), words in typed.problem) == (spot, True)


@pytest.mark.parametrize(
    ("text", "spot"),
    [
        ("logic -= price * 2d6, bag += key, bag -= tool", None),
        ("logic -= 2 * prise", "prise"),
        ("logic += 1, price = 3", "price"),
        ("bag += ropes, logic = nothing", "ropes"),
        ("lamp = logic + lamp", "lamp"),
        ("logic = 0d6", "0d6"),
    ],
)
def test_effects_are_underlined_at_the_first_spot(text, spot):
    assert underlined(text, read_effects(STORY, text)) == spot


def test_a_word_after_a_number_is_a_variable_even_before_it_is_declared():
    assert read_effects(STORY, "logic -= fee").value[0].term == Read(field="var.fee")


def test_a_term_has_any_type_or_the_wanted_one_and_keeps_what_cannot_be_read():
    assert [read_term(STORY, text).problem for text in ("price * 2", "key in bag", '"Ada"')] == [""] * 3
    assert "not a whole number" in read_term(STORY, "lamp", wanted=ValueType("int")).problem
    assert "quotation marks" in read_term(STORY, "Ada", wanted=ValueType("text")).problem
    assert write_record(read_term(STORY, "price * (").value) == "price * ("


@pytest.mark.parametrize(
    ("typed", "for_effects", "expected"),
    [
        ("logic + ", False, [*NUMBERS, "visited.start"]),
        ("logic = max(1, ", True, [*NUMBERS, "random(", "visited.start"]),
        ("2 * logic >= pr", False, ["price"]),
        ("logic >= 1", False, []),
        ("lamp and ro", False, ["rope in bag"]),
        ("rope ", False, ["in", "not in"]),
        ("rope not in ", False, ["bag"]),
        ("tool in ", False, ["bag"]),
        ("count(", False, ["bag"]),
        ("bag += ", True, ["key", "rope", "tool"]),
        ("bag = [key, r", True, ["rope"]),
        ("logic = min(1, 2), ", True, ["bag", "lamp", "logic", "name", "tool"]),
        ("logic += 20% f", True, ["fair"]),
        ('name == "a l', False, []),
    ],
)
def test_suggestions_follow_the_context(typed, for_effects, expected):
    assert completions(STORY, typed, for_effects)[1] == expected
