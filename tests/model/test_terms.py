"""Every expression and effect prints, and parses back to the same records."""

import random

import pytest

from storyproof.expressions.parsing import parse_condition, parse_term
from storyproof.expressions.printing import print_condition
from storyproof.expressions.term_types import term_problem
from storyproof.expressions.tokens import TypingError
from storyproof.kinds.story.syntax import parse_effects, print_effects
from storyproof.kinds.story.vocabulary import Vocabulary
from tests.support.scenes import ending, set_of, tale, text
from tests.support.stories import content_of, flag, number, one_of

# Some names are both a variable and a value, and one looks like a die.
VARIABLES = {
    "a": number(),
    "b": number(),
    "d6": number(),
    "lamp": flag(),
    "name": text(),
    "calm": one_of("calm", "d8"),
    "mood": one_of("calm", "wary", "d8", "a b"),
    "tool": one_of("key", "tool"),
    "bag": set_of("key", "tool"),
}
WORDS = Vocabulary(content_of(tale({"end": ending()}, VARIABLES)))
_TRUTHS = (
    "lamp",
    "true",
    "key in bag",
    "tool not in bag",
    "var.tool in bag",
    "mood == calm",
    "mood != var.calm",
    "mood == d8",
    'mood in ["a b", wary]',
    'name == "a"',
    'name != "Ada"',
    "visited.end",
    "ending == none",
    "calm == mood",
)


def a_number(chance, depth):
    if not depth:
        return chance.choice(
            ["a", "b", "d6", "turn", "3", "-2", "2d6", "1d6", "d20", "count(bag)", "visited.end"]
        )
    one, other = a_number(chance, depth - 1), a_number(chance, chance.randrange(depth))
    forms = [f"{one} {sign} {other}" for sign in "+-*/%"]
    return chance.choice(
        [*forms, f"({one})", f"-({one})", f"min({one}, {other})", f"abs({one})", "random(1, 6)"]
    )


def a_truth(chance, depth):
    if not depth:
        sign = chance.choice(["<", ">=", "==", "!="])
        return chance.choice(
            [chance.choice(_TRUTHS), f"{a_number(chance, chance.randrange(4))} {sign} {a_number(chance, 1)}"]
        )
    one, other = a_truth(chance, depth - 1), a_truth(chance, chance.randrange(depth))
    return chance.choice(
        [f"{one} and {other}", f"({one} or {other})", f"not ({one})", f"(not ({one})) == lamp"]
    )


@pytest.mark.slow
def test_conditions_and_numbers_come_back_and_are_well_typed():
    chance = random.Random(1)
    for _ in range(1500):
        for parse, typed in (
            (parse_condition, a_truth(chance, chance.randrange(4))),
            (parse_term, a_number(chance, 3)),
        ):
            term, spots = parse(typed, WORDS.dialect)
            assert parse(printed := print_condition(term, WORDS.dialect), WORDS.dialect)[0] == term, (
                typed,
                printed,
            )
            assert [problem for part, _ in spots if (problem := term_problem(part, WORDS))] == [], typed


def test_effects_come_back():
    chance = random.Random(2)
    fixed = [
        "bag += key",
        "bag -= tool",
        "bag += var.tool",
        "bag = []",
        "mood = calm",
        "mood = var.calm",
        'name = "a"',
        "a++",
    ]
    for _ in range(1500):
        amount = a_number(chance, chance.randrange(3))
        forms = [f"a {sign} {amount}" for sign in ("=", "+=", "-=", "*=", "/=")]
        forms += [
            f"a += ({amount})%",
            "b -= 20% fair",
            f"lamp = ({a_truth(chance, 1)})",
            chance.choice(fixed),
        ]
        typed = ", ".join(chance.sample(forms, 2))
        effects = tuple(effect for effect, _ in parse_effects(typed, WORDS.dialect))
        printed = print_effects(effects, WORDS.dialect)
        assert tuple(effect for effect, _ in parse_effects(printed, WORDS.dialect)) == effects, (
            typed,
            printed,
        )


@pytest.mark.parametrize(
    ("typed", "spot", "words"),
    [
        ("a + lamp > 1", "a + lamp", "“lamp” is true or false, not a whole number"),
        ("a >= nerv", "nerv", "no variable called “nerv”"),
        ("kye in bag", "kye", "no member kye. Did you mean “key”?"),
        ("count(a) > 1", "count(a)", "needs a set"),
        ("a + 1 == mood", "a + 1", "never equal"),
        ("99d6 > a", "99d6", "1 to 12 dice"),
        ("min(a) > 1", "min(a)", "two values or more"),
    ],
)
def test_a_problem_is_told_at_its_part(typed, spot, words):
    problems = (
        (term_problem(part, WORDS), where) for part, where in parse_condition(typed, WORDS.dialect)[1]
    )
    problem, where = next(pair for pair in problems if pair[0])
    assert words in problem.message and spot in (typed[slice(*where.name)], typed[slice(*where.value)])


@pytest.mark.parametrize(
    "typed", ["a + 2", "a + 2 >=", "(" * 99 + "a", "-" * 999 + "(a)", "a" + " + 1" * 600 + " > 1", "a > 1.5"]
)
def test_what_cannot_be_read_is_refused_quickly(typed):
    with pytest.raises(TypingError):
        parse_condition(typed, WORDS.dialect)
