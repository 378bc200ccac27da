import random
import re
from typing import get_args

import pytest

from storyproof.expressions.compiling import holds
from storyproof.expressions.conditions import AllOf, AnyOf, Comparison, Count, Exists, Not, Query
from storyproof.expressions.parsing import parse_condition
from storyproof.expressions.printing import print_condition
from storyproof.expressions.tokens import TypingError
from storyproof.expressions.tree import Operator
from storyproof.kinds.story.syntax import DIALECT, parse_effects, print_effects
from tests.support.stories import do, when

VARIABLES = ["coins", "turn", "and", "Not", "count", "two words", "a.b", "", "9", "пари", '"q"\\', "a\u2028b"]
FIELDS = [f"var.{name}" for name in VARIABLES] + ["turn", "ending", "odd", "", "in.x", "achieved.x-y"]
FIELDS += [f"visited.{name}" for name in ("a", "Old mill", "1", "not")]
SCALARS = [True, False, 0, 1, -3, 2**53, "calm", "true", "1", "", "None", "where"]
SCALARS += ["a b", 'say "hi"', "it's", "a.b", "a\nb"]


def random_tree(rng, level=0):
    roll = rng.random()
    value = rng.choice([None, *SCALARS, tuple(rng.sample(SCALARS, rng.randint(0, 3)))])
    operator = rng.choice([*get_args(Operator), "equals", "greater_than"])
    if level > 3 or roll < 0.45:
        return Comparison(field=rng.choice(FIELDS), operator=operator, value=value)
    parts = tuple(random_tree(rng, level + 1) for _ in range(rng.randint(0, 3)))
    if roll < 0.75:
        return AllOf(all=parts) if roll < 0.6 else AnyOf(any=parts)
    query = Query(collection=rng.choice(["guests", "two words", "where"]), where=random_tree(rng, level + 1))
    return rng.choice(
        [
            Not(not_=query.where),
            Not(not_=query.where),
            Exists(exists=query),
            Count(count=query, operator=operator, value=value),
        ]
    )


def without_lone_chains(tree):
    match tree:
        case AllOf(all=(only,)) | AnyOf(any=(only,)):
            return without_lone_chains(only)
        case AllOf():
            return AllOf(all=tuple(map(without_lone_chains, tree.all)))
        case AnyOf():
            return AnyOf(any=tuple(map(without_lone_chains, tree.any)))
        case Not():
            return Not(not_=without_lone_chains(tree.not_))
        case Exists(exists=query):
            return Exists(exists=query.edited(where=without_lone_chains(query.where)))
        case Count(count=query):
            return tree.edited(count=query.edited(where=without_lone_chains(query.where)))
    return tree


def test_every_tree_prints_and_parses_back():
    rng = random.Random(1)
    for _ in range(3000):
        tree = random_tree(rng)
        text = print_condition(tree, DIALECT)
        assert parse_condition(text, DIALECT)[0] == without_lone_chains(tree), text


def test_the_deepest_tree_allowed_prints_and_parses_back():
    tree = Comparison(field="var.a", operator="equals", value=True)
    for level in range(31):
        tree = Not(not_=tree) if level % 2 else AnyOf(any=(tree, AllOf(all=())))
    assert parse_condition(print_condition(tree, DIALECT), DIALECT)[0] == tree


def test_and_binds_tighter_than_or():
    a, b, c = ({"field": f"var.{name}", "operator": "equals", "value": True} for name in "abc")
    assert when("a or b and not c") == {"any": [a, {"all": [b, {"not": c}]}]}
    assert when("(a || b) && !c") == when("(a OR b) AND NOT c") == {"all": [{"any": [a, b]}, {"not": c}]}


def test_shorthands():
    assert when("visited.cellar") == {"field": "visited.cellar", "operator": "greater_than", "value": 0}
    assert when("ending != none") == {"field": "ending", "operator": "not_equals"}
    assert when("mood = “calm”") == when("mood == 'calm'") == when("mood == calm")


@pytest.mark.parametrize(
    ("text", "spot", "words"),
    [
        ("coins >= and lamp", "and", "Expected a value"),
        ("coins >= 3 lamp", "lamp", "“and”, “or”"),
        ("coins >= 1.5", "1.5", "whole numbers"),
        ("(coins > 1", "1", "“)”"),
        ('mood == "calm', '"', "never closed"),
        ("mood in [a b]", "b", "comma"),
        ("coins > 9007199254740993", "9007199254740993", "2^53"),
        ("(" * 500 + "a", "(", "32 levels"),
    ],
)
def test_an_error_names_its_spot(text, spot, words):
    with pytest.raises(TypingError, match=re.escape(words)) as raised:
        parse_condition(text, DIALECT)
    assert text[slice(*raised.value.span)] == spot


def test_effects_parse_and_print():
    text = 'coins -= 3, lamp = true, mood = "very wary", var.turn += -1'
    assert print_effects(tuple(effect for effect, _ in parse_effects(text))) == text
    assert do("coins++; coins -= 3") == [
        {"op": "increment", "var": "coins", "by": 1},
        {"op": "decrement", "var": "coins", "by": 3},
    ]
    with pytest.raises(TypingError, match="Only variables"):
        parse_effects("turn = 3")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("n == true", False),
        ("n in [true, 2]", False),
        ("n in [1]", True),
        ("gone == none", True),
        ("gone < 3", False),
        ("gone not in [1]", True),
        ("word contains ll", True),
        ("tags has_tag rich", True),
        ("tags has_tag poor", False),
    ],
)
def test_meaning(text, expected):
    values = {"n": 1, "word": "hello", "tags": ("rich",)}
    assert holds(parse_condition(text, DIALECT)[0], lambda ref: values.get(ref.name)) is expected
