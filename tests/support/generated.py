"""Seeded random stories that pass Tier 1 and use every feature."""

import random

from tests.support.stories import SHOWN, flag, number, one_of, story

MOODS = ["calm", "wary", "bold"]
ORDERINGS = ["less_than", "less_or_equal", "greater_than", "greater_or_equal"]


def random_story(seed, size=9, unbounded=False):
    rng = random.Random(seed)
    ids = [f"n{index}" for index in range(size)]
    badges = ["a0", "a1", "a2"]
    endings = {ids[-1]: "e0", ids[-2]: rng.choice(["e0", "e1", "e1"])}
    variables = {
        "lamp": flag(rng.random() < 0.3, **SHOWN),
        "key": flag(),
        "coins": number(rng.randint(0, 2), min=0, max=5, **SHOWN),
        "trust": number(0, min=-2, max=2),
        "mood": one_of(*MOODS, valueKeys={"calm": "mood.calm"}, **SHOWN),
    }
    if unbounded:
        variables["debt"] = number(rng.randint(0, 3), **rng.choice([{}, {"min": 0}, {"max": 6}]))
    numbers = [name for name, variable in variables.items() if variable["type"] == "int"]

    def comparison(at_end):
        def test(field, operators, values):
            operator = rng.choice(operators)
            value = rng.sample(values, 2) if operator in ("in", "not_in") else rng.choice(values)
            return {"field": field, "operator": operator, "value": value}

        equality, every = ["equals", "not_equals"], ["equals", "not_equals", "in", "not_in", *ORDERINGS]
        kinds = [
            lambda: test(f"var.{rng.choice(['lamp', 'key'])}", equality, [True, False]),
            lambda: test(f"var.{rng.choice(numbers)}", every, range(-2, 6)),
            lambda: test(f"var.{rng.choice(numbers)}", ORDERINGS, range(-1, 5)),
            lambda: test("var.mood", every[:4], MOODS),
            lambda: test("var.mood", ["contains"], ["a", "l", "zz"]),
            lambda: test(f"visited.{rng.choice(ids)}", every, range(3)),
            lambda: test("turn", every, range(7)),
            lambda: test(f"achieved.{rng.choice(badges)}", equality, [True, False]),
            lambda: test("ending", equality, sorted(endings.values())),
            lambda: {"field": "ending", "operator": rng.choice(equality)},
        ]
        return rng.choices(kinds, [6, 3, 5, 3, 0.5, 2, 1, 1.5, 2 if at_end else 0.1, 1 if at_end else 0.1])[
            0
        ]()

    def condition(at_end=False, level=0):
        roll = rng.random()
        if level < 2 and roll < 0.3:
            return {
                rng.choice(["all", "any"]): [
                    condition(at_end, level + 1) for _ in range(rng.choice([0, 1, 2, 2, 2, 3]))
                ]
            }
        return {"not": condition(at_end, level + 1)} if level < 2 and roll < 0.4 else comparison(at_end)

    def effects():
        kinds = [
            lambda: {"op": "set", "var": rng.choice(["lamp", "key"]), "value": rng.random() < 0.7},
            lambda: {"op": "set", "var": "mood", "value": rng.choice(MOODS)},
            lambda: {"op": "set", "var": rng.choice(numbers), "value": rng.randint(-3, 7)},
            lambda: {
                "op": rng.choice(["increment", "decrement"]),
                "var": rng.choice(numbers),
                "by": rng.randint(1, 4),
            },
        ]
        return [each() for each in rng.choices(kinds, [3, 2, 1, 5], k=rng.randint(1, 3))]

    def sometimes(**makers):
        return {name: make() for name, (odds, make) in makers.items() if rng.random() < odds}

    def way(index):
        target = rng.choice(ids[index + 1 :][:4] if rng.random() < 0.72 else ids)
        return {"goto": target, **sometimes(effects=(0.6, effects))}

    def node(index):
        roll = rng.random() if index else rng.random() * 0.7
        if ids[index] in endings:
            return {"kind": "ending", "endingId": endings[ids[index]], "outcome": rng.choice(["win", "loss"])}
        if roll < 0.64:
            extras = {
                "requirements": (0.3, condition),
                "showWhen": (0.2, condition),
                "once": (0.2, lambda: True),
                "fallback": (0.12, lambda: True),
            }
            choices = [
                {"id": f"c{each}", **way(index), **sometimes(**extras)} for each in range(rng.randint(1, 4))
            ]
            return {"kind": "choice", "choices": choices}
        if roll < 0.76:
            return {
                "kind": "random",
                "transitions": [{"weight": rng.randint(1, 3), **way(index)} for _ in range(2)],
            }
        if roll < 0.88:
            cases = [{"when": condition(), **way(index)} for _ in range(rng.randint(1, 2))]
            return {"kind": "branch", "cases": cases, "otherwise": way(index)}
        return {"kind": "auto", **way(index)}

    def passages(at_end):
        return [
            sometimes(when=(0.8, lambda: condition(at_end)), speaker=(0.4, lambda: "ann")) for _ in range(2)
        ]

    nodes = {}
    for index, node_id in enumerate(ids):
        nodes[node_id] = node(index) | sometimes(onEnter=(0.2, effects))
        if rng.random() < 0.3:
            nodes[node_id]["passages"] = passages(node_id in endings)
    strings = {
        "mood.calm": "Calm",
        "ann": "Ann",
        "n0": "{coins, plural, =0 {Nothing} one {# coin} other {# coins}}, {mood}, {lamp}.",
        "n1": "{mood, select, calm {Hm} wary {Eh} other {{coins}}}",
    }
    achievements = [{"id": each, "condition": condition(at_end=True)} for each in badges]
    return story(nodes, variables, achievements, strings, cast={"ann": {"nameKey": "ann"}})


def random_actions(seed, count=25):
    """Many of them are refused, which is part of the test."""
    rng = random.Random(seed)
    return [f"c{rng.choice([0, 0, 1, 1, 2, 3])}" for _ in range(count)]
