"""Arithmetic beyond a number's window."""

import random
from itertools import product

import pytest

from storyproof.expressions.evaluation import OPERATIONS, combine
from storyproof.expressions.tree import Binary, Constant
from storyproof.kinds.story.proving.prove import Prover
from storyproof.prover import domains
from storyproof.prover.intervals import between, combined, ends
from tests.support.scenes import change, ending, formula, if_, menu, passing, tale, way
from tests.support.stories import content_of, number

ON_NUMBERS = sorted(OPERATIONS.keys() - {"contains", "has_tag", "has_flag", "matches"})


def proved(nodes, variables):
    return Prover().prove(content_of(tale({**nodes, "end": ending()}, variables)), 60)


def test_a_range_covers_what_each_of_its_values_gives():
    chance = random.Random(1)
    for operator, _ in product(ON_NUMBERS, range(200)):
        (low, high), (least, most) = (sorted(chance.choices(range(-6, 7), k=2)) for _ in range(2))
        is_list, expr = operator in ("in", "not_in"), Binary(operator, Constant(0), Constant(0))
        lowest, highest = ends(
            combined(expr, between(low, high), (least, most) if is_list else between(least, most))
        )
        for left, right in product(
            range(low, high + 1), [(least, most)] if is_list else range(least, most + 1)
        ):
            assert lowest <= combine(expr, left, right) <= highest, (operator, left, right)


@pytest.mark.slow
def test_a_narrow_window_gives_no_verdict_that_the_whole_range_does_not(monkeypatch):
    effects = (
        "a += b",
        "a -= b",
        "a *= 2",
        "b = a / 3",
        "a = a % 5 - b",
        "b += 1",
        "a = b, b = -a",
        "a -= 7",
    )
    gates = ("a < 0", "a >= 15", "a + b > 9", "a * b == 12", "abs(b) > a", "a == -14", "b in [4, 11]", "true")
    variables = {"a": number(1, min=-18, max=18), "b": number(2, min=-12, max=12)}
    decided = 0
    for seed in range(14):
        chance = random.Random(seed)
        ways = [way(f"c{n}", "hub", chance.choice(effects), needs=chance.choice(gates)) for n in range(3)]
        nodes = {
            "hub": menu(
                way("on", "hub", chance.choice(effects)), *ways, way("out", "end", needs=chance.choice(gates))
            )
        }
        exact = proved(nodes, variables).proof
        with monkeypatch.context() as patch:
            patch.setattr(domains, "EXACT_CODES", 6)
            patch.setattr(domains, "_COMPUTED_MARGIN", 2)
            narrow = proved(nodes, variables).proof
        for question in ("deadChoices", "softLockNodes", "unreachableNodes"):
            still_open = {item["id"] for item in narrow["undecided"] if item["question"] == question}
            assert set(narrow[question]) == set(exact[question]) - still_open, seed
        decided += not narrow["undecided"]
    assert decided >= 5


def test_a_number_with_no_limits_keeps_its_sign_in_sums_and_products():
    hub = menu(
        way("work", "hub", "gold += wage"),
        way("study", "hub", "wage += 1"),
        way("buy", "hub", "gold -= price * 2", needs="gold >= price * 2"),
        way("invest", "hub", "gold *= 2"),
        way("beg", "end", needs="gold < 0"),
        way("leave", "end"),
    )
    proof = proved({"hub": hub}, {"gold": number(0), "wage": number(3), "price": formula("4")}).proof
    assert (proof["deadChoices"], proof["undecided"]) == (["hub/beg"], [])


def test_experience_with_no_limit_is_no_soft_lock():
    nodes = {
        "hub": menu(
            way("fight", "fight"),
            way("train", "hub", "xp -= level * 10, level += 1", needs="xp >= level * 10"),
            way("boss", "end", needs="level >= 5"),
        ),
        "fight": passing("hub", if_(("level + 2d6 >= 7", change("xp += 2d6")))),
    }
    assert proved(nodes, {"xp": number(0), "level": number(1)}).findings == []


def test_the_advice_for_a_number_that_has_limits_is_not_to_give_it_some():
    hub = menu(
        way("work", "hub", "gold += wage * 2"), way("odd", "end", needs="gold % 2 == 1"), way("go", "end")
    )
    variables = {"gold": number(0, min=0, max=1_000_000), "wage": number(3, min=0, max=5)}
    (question,) = proved({"hub": hub}, variables).proof["undecided"]
    assert question["reason"] == "It depends on every value of “gold”. A range of 4,096 or less would help."
