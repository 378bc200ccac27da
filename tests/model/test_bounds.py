"""The bounds of an expression hold every value that it can have."""

import random
from itertools import product

from storyproof.expressions.bounds import bounds_of, can_be
from storyproof.expressions.compiling import compile_term
from storyproof.expressions.evaluation import evaluate
from storyproof.expressions.parsing import parse_condition, parse_term
from storyproof.kinds.simulation.rulebook import as_test
from storyproof.kinds.simulation.vocabulary import DIALECT


def a_number(chance, depth):
    if not depth:
        return chance.choice(["a", "b", str(chance.randint(-4, 4))])
    left, right = a_number(chance, depth - 1), a_number(chance, chance.randrange(depth))
    forms = [f"({left} {sign} {right})" for sign in "+-*/%"]
    return chance.choice([*forms, f"min({left}, {right})", f"max({left}, {right})", f"abs({left})"])


def a_test(chance):
    sign = chance.choice(["==", "!=", "<", "<=", ">", ">=", "in", "not in"])
    right = "[0, 2]" if "in" in sign else a_number(chance, chance.randrange(2))
    return f"{a_number(chance, chance.randrange(3))} {sign} {right}"


def test_bounds_are_sound_and_a_simulations_functions_agree_with_evaluation():
    chance = random.Random(1)
    for _ in range(400):
        spans = {field: tuple(sorted(chance.choices(range(-3, 5), k=2))) for field in ("var.a", "var.b")}
        number = compile_term(parse_term(a_number(chance, 2), DIALECT)[0])
        text = f"{a_test(chance)} {chance.choice(['and', 'or', 'and not'])} {a_test(chance)}"
        condition, (low, high) = parse_condition(text, DIALECT)[0], bounds_of(number, spans.get)
        for pair in product(*(range(least, most + 1) for least, most in spans.values())):
            values = dict(zip(spans, pair, strict=True))
            assert low <= evaluate(number, lambda ref, values=values: values[ref.field]) <= high, number
            truth = evaluate(compile_term(condition), lambda ref, values=values: values[ref.field])
            assert can_be(condition, truth, spans.get) and as_test(condition)(values) == truth, text
