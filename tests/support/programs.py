"""Story programs that are written by hand or generated, with no records behind them."""

import random

from storyproof import Action
from storyproof.expressions.tree import TRUE, Binary, Chain, Constant, Negation, Ref
from storyproof.model.content import STRINGS, Content
from storyproof.narrative.program import (
    INSIDE,
    TURN,
    AchievementRule,
    Add,
    Block,
    Branch,
    Call,
    ChoicePoint,
    Choose,
    Count,
    Declaration,
    End,
    Gate,
    Input,
    Link,
    Program,
    Random,
    Say,
    Set,
)
from storyproof.narrative.rules import StoryRules
from storyproof.runtime.game import Campaign
from storyproof.text.messages import DEFAULTS
from tests.support.stories import content_of, crossing

A, B, LAMP, SPARE = Ref("var", "a"), Ref("var", "b"), Ref("var", "lamp"), Ref("temporary", "spare")
SWAP = Set(SPARE, A), Set(A, B), Set(B, SPARE)


def binary(left, operator, right):
    """A side that is no expression is a constant."""
    sides = (side if hasattr(side, "_fields") else Constant(side) for side in (left, right))
    return Binary(operator, *sides)


def link(target, *ops):
    return Link(target, (*ops, Count(TURN)))


def option(name, target, *ops, **gates):
    return link(target, *ops), ChoicePoint(name, name, tuple(Gate(*gate) for gate in gates.items()))


def choose(*options):
    return Choose(tuple(way for way, _ in options), tuple(choice for _, choice in options))


def calling(callee, resume):
    return Call((Link(callee),), resume)


def asking(name, ref, target):
    return Input((link(target),), name, ref, f"{name}?")


def act(name, /, **params):
    """An action with params, as a playthrough or a save has it."""
    return {"id": name, "params": params}


def action_of(raw):
    return Action(raw) if isinstance(raw, str) else Action(**raw)


def program(exits, variables=None, achievements=(), on_enter=None, lines=None, recaps=None, **more):
    """It starts at its first block. A node's first block counts a visit, and says its name first."""
    blocks = {
        key: Block(
            (*(() if INSIDE in key else [Count(Ref("visited", key))]), *(on_enter or {}).get(key, ())),
            (*(() if INSIDE in key else [Say(key)]), *(lines or {}).get(key, ())),
            exit,
            (recaps or {}).get(key, ()),
        )
        for key, exit in exits.items()
    }
    rules = tuple(AchievementRule(name, test, name, name) for name, test in achievements)
    return Program(next(iter(exits)), blocks, variables or {}, rules, **more)


class _KeysAsTexts(dict):
    def __missing__(self, key):
        return key


def campaign_of(program):
    """Each text reads as its key."""
    texts = Content({**content_of(crossing()).tables, STRINGS.name: _KeysAsTexts(title="")})
    return Campaign("test", "1", "story-graph", "Test", StoryRules(program, texts), messages=DEFAULTS)


def random_program(seed, is_bounded=True):
    """Dense with assignments and comparisons of one variable with another."""
    chance = random.Random(seed)
    keys = [f"n{number}" for number in range(chance.randint(3, 6))]

    def number():
        return chance.choice([A, B, binary(A, "add", B), binary(B, "add", chance.randint(-2, 2))])

    def test(depth=0):
        operator = chance.choice(["equals", "not_equals", "less_than", "greater_or_equal"])
        plain = [
            LAMP,
            binary(number(), operator, number()),
            binary(number(), operator, chance.randint(-1, 5)),
        ]
        if depth or chance.random() < 0.6:
            return chance.choice(plain)
        return chance.choice([Negation(test(1)), Chain(chance.random() < 0.5, (test(1), test(1)))])

    def ops():
        target = chance.choice([A, B])
        lists = [
            SWAP,
            (Add(target, chance.randint(-2, 2)),),
            (Set(target, number()),),
            (Set(LAMP, test()),),
            (),
        ]
        return [op for _ in range(chance.randint(1, 2)) for op in chance.choice(lists)]

    def exit_of(index):
        onward = [*keys[index + 1 :], "end"]
        links = tuple(link(chance.choice(onward), *ops()) for _ in range(2))
        options = [
            option(
                f"c{way}",
                chance.choice([*keys, "end"]),
                *ops(),
                requirements=chance.choice([TRUE, test(), test()]),
            )
            for way in range(3)
        ]
        return chance.choice([choose(*options)] * 3 + [Branch(links, (test(),)), Random(links, (1, 2))])

    limits = {"low": -2, "high": 4} if is_bounded else {}
    variables = {"a": Declaration(1, **limits), "b": Declaration(2, **limits), "lamp": Declaration(False)}
    return program(
        {key: exit_of(index) for index, key in enumerate(keys)} | {"end": End("end", "win")},
        variables,
        [("first", test()), ("second", Chain(True, (Ref("achieved", "first"), test())))],
        on_enter={keys[1]: ops()},
        lines={key: (Say("aside", None, test()),) for key in keys},
    )
