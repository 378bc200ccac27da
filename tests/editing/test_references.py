"""References are found from the schema alone, so these tests use records that no kind has."""

from typing import Annotated

import pytest

from storyproof.editing.references import Use, find_uses, move_record, referenced_keys
from storyproof.expressions.conditions import Comparison, Condition, Not
from storyproof.model.content import Content, Place
from storyproof.model.field_metadata import About
from storyproof.model.patch import WorkingCopy
from storyproof.model.record_json import read_record
from storyproof.model.records import Many, Record
from storyproof.model.text_keys import TEXT_FIELDS, text_keys
from storyproof.validation.mentions import mentions

SCOPES = ["var"]


class Step(Record):
    target: Annotated[str, About("To", refers=("variables",), writes=True)] = "other"
    sources: Annotated[Many[str] | None, About("From", refers=("variables",))] = None
    weights: Annotated[dict[str, int] | None, About("Weights", refers=("variables",))] = None
    goto: Annotated[str | None, About("Then", refers=("nodes",))] = None
    text_key: str | None = None
    when: Condition | None = None
    steps: Many["Step"] | None = None


def nested(step, depth):
    return nested(Step(steps=(Step(), step)), depth - 1) if depth else step


def using(name):
    when = Not(not_=Comparison(field=f"var.{name}", operator="equals", value=1))
    return Step(target=name, sources=("a", name), weights={name: 2}, goto="coins", text_key="t", when=when)


@pytest.mark.parametrize("depth", [0, 1, 20])
def test_uses_are_found_and_renamed_at_any_depth(depth):
    scene, entry, coins = nested(using("coins"), depth), Place("scenes", "s"), Place("variables", "coins")
    inner = entry.at(*("steps", 1) * depth)
    assert list(find_uses([(entry, scene)], coins, SCOPES, {"t"})) == [
        Use("Changes", inner.at("target")),
        Use("Reads", inner.at("sources", 1)),
        Use("Reads", inner.at("weights", "coins")),
        Use("Reads", inner.at("when", "not_")),
        Use("Prints", inner.at("text_key")),
    ]
    assert set(referenced_keys(scene, "variables", SCOPES)) - {"other"} == {"a", "coins"}
    assert TEXT_FIELDS.located(scene) == list(text_keys(scene))
    work = WorkingCopy(Content({"scenes": {"s": scene}}))
    move_record(work, coins, "gold", SCOPES)
    assert work.at(entry) == nested(using("gold"), depth)


@pytest.mark.parametrize(
    "step",
    [
        Step(target="x"),
        Step(sources=("a", "x")),
        Step(weights={"x": 1}),
        Step(when=Not(not_=Comparison(field="x", operator="equals"))),
    ],
)
def test_the_quick_test_sees_each_sort_of_field(step):
    assert mentions(nested(step, 3), {"x"}) and not mentions(nested(step, 3), {"y"})


def test_a_stand_in_for_a_damaged_field_is_no_reference():
    step = read_record((Step,), {"target": 3})
    assert not mentions(step, {"other"}) and not list(referenced_keys(step, "variables", SCOPES))
