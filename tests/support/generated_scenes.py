"""Small seeded stories that use every feature of the language, with few enough states to search them all."""

import random
from itertools import count

from storyproof import Action, player_view
from tests.support.scenes import (
    RETURN,
    ask,
    call,
    change,
    choices,
    command,
    ending,
    entry,
    formula,
    if_,
    jump,
    line,
    menu,
    passing,
    pick,
    pool,
    routine,
    set_of,
    tale,
    text,
    way,
)
from tests.support.stories import flag, nodes_of, number, one_of

# No view, save notice or other answer to a player may ever hold this value of a hidden variable.
SECRET = "zq_secret"
TEXT_ANSWERS = ("Ada", "SWORDFISH", "Nobody")
_NUMBERS = (
    "a",
    "b",
    "total",
    "count(bag)",
    "a + 1",
    "a - b",
    "a * b",
    "min(a, b)",
    "max(a, 1)",
    "abs(a - 2)",
    "a / 2",
    "a % 2",
)
_FLAGS = (
    "lamp",
    "not lamp",
    "is_rich",
    "key in bag",
    "rope not in bag",
    "tool in bag",
    "tool == key",
    'name == "swordfish"',
    "mood == calm",
)
_EFFECTS = (
    "a += 1",
    "a -= 1",
    "b += 1",
    "b = a",
    "a = b - a",
    "a *= 2",
    "a /= 2",
    "a -= 50%",
    "b += 50% fair",
    "lamp = true",
    "lamp = not lamp",
    "lamp = a > b",
    "bag += key",
    "bag -= key",
    "bag += tool",
    "bag = []",
    "bag += [key, rope]",
    "tool = rope",
    f"mood = {SECRET}",
    "a += 1d2",
    "b = random(0, 2)",
    "a = 2 / b",
)
_TEXTS = (
    "Plain.",
    "{cycle: one|two}",
    "{order: first|second|third}",
    "{once: only|twice}",
    "{shuffle: red|green|blue}",
    "{if lamp: lit|dark}",
    "{if a > b: {cycle: up|higher}}",
    "{name} has {a} and {bag}.",
    "{greeting}!",
    "{total}",
    "{mood, select, calm {calm} other {not calm}}",
    "{a, plural, one {# coin} other {# coins}}",
)


def rich_story(seed, has_host=None):
    """By default, one seed in four has a host game."""
    return _Writer(seed, seed % 4 == 3 if has_host is None else has_host).story()


def story_with_calls(seed):
    """Few generated games stop inside a call, so two stories in three get calls that lead to stops."""
    raw = rich_story(seed)
    if seed % 3:
        nodes, chance = nodes_of(raw), random.Random(seed)
        raw["strings"] |= {"asked": "{cycle: Who|And who}?", "picked": "{shuffle: Yes|Aye|Sure}"}
        tool = [{"op": "set", "var": "tool", "value": "key"}]
        added = [
            ("n0", {"kind": "call", "id": "c1", "goto": "talk", "effects": tool}),
            ("talk", {"kind": "call", "id": "c2", "goto": "aside"}),
            ("talk", {"kind": "ask", "id": "q", "var": chance.choice(["name", "a"]), "textKey": "asked"}),
            ("aside", {"kind": "choices", "id": "g", "choices": [{"id": "yes", "labelKey": "picked"}]}),
        ]
        for key, step in added:
            steps = nodes[key].setdefault("steps", [])
            steps.insert(chance.randint(0, len(steps)), step)
    return raw


def random_action(game, chance):
    """Something that a player could do next, or None."""
    view = player_view(game)
    if prompt := view.prompt:
        answers = TEXT_ANSWERS if prompt.type == "text" else range(prompt.min, prompt.max + 1)
        return Action(prompt.id, {"answer": chance.choice(answers)})
    offers = [offer.id for offer in view.choices if offer.enabled]
    return Action(chance.choice(offers)) if offers else None


class _Writer:
    def __init__(self, seed, has_host):
        self._chance, self._has_host, self._ids = random.Random(seed), has_host, count()
        self._scenes = [f"n{number}" for number in range(self._chance.randint(2, 3))]

    def story(self):
        chance = self._chance
        nodes = {key: self._node(key) for key in self._scenes}
        nodes["talk"] = routine(
            *self._steps(1, is_called=True), text=chance.choice(_TEXTS), parameters=["tool"]
        )
        nodes["aside"] = routine(*self._steps(2, is_called=True))
        nodes["shared"] = menu(
            way("peek", "aside", self._maybe(self._effects), call=True, once=self._maybe(lambda: True))
        )
        nodes["won"], nodes["lost"] = ending("won", *self._steps(2), outcome="win"), ending("lost")
        if self._has_host:
            nodes[self._scenes[-1]]["entry"] = True
        variables = {
            "a": number(1, min=0, max=3, visible=True, label="A"),
            "b": number(0, min=0, max=2, setByGame=self._has_host or None),
            "lamp": flag(printable=True),
            "bag": set_of("key", "rope", visible=True, label="Bag"),
            "tool": one_of("key", "rope"),
            "mood": one_of("calm", SECRET),
            "name": text("Ada", printable=True),
            "total": formula("a + count(bag)", printable=True),
            "is_rich": formula("total > 2", "bool"),
        }
        return tale(
            nodes,
            variables,
            [("prize", self._test())],
            {"greeting": "{if lamp: Hello|Who is there}, {name}"},
            ["imre"],
            tags={"shake": {}, "music": {"values": ["organ"]}},
            commands={"give": {"parameters": [{"name": "amount", "type": "int"}]}},
            settleGuard=chance.choice([8, 64]),
        )

    def _maybe(self, make, odds=0.3):
        return make() if self._chance.random() < odds else None

    def _id(self):
        return f"s{next(self._ids)}"

    def _target(self):
        return self._chance.choice([*self._scenes, "won", "lost"])

    def _test(self, has_dice=False):
        chance = self._chance
        left = chance.choice([*_NUMBERS, *["a + 1d2", "2d2", "b / a"] * 2 * has_dice])
        right = chance.choice(["b", "0", "1", "2", "3", "5"])
        test = chance.choice(
            [f"{left} {chance.choice(['<', '>=', '==', '!='])} {right}", chance.choice(_FLAGS)]
        )
        return (
            f"{test} {chance.choice(['and', 'or'])} {chance.choice(_FLAGS)}"
            if chance.random() < 0.2
            else test
        )

    def _effects(self):
        return ", ".join(self._chance.sample(_EFFECTS, self._chance.randint(1, 2)))

    def _gates(self):
        return {
            "effects": self._maybe(self._effects),
            "needs": self._maybe(self._test),
            "show": self._maybe(self._test, 0.15),
            "once": self._maybe(lambda: True, 0.15),
            "fallback": self._maybe(lambda: True, 0.1),
        }

    def _node(self, key):
        chance = self._chance
        common = {
            "steps": self._steps(0),
            "text": chance.choice(_TEXTS),
            "onEnter": self._maybe(self._effects),
        }
        if chance.random() < 0.2:
            return passing(self._target()) | common
        if chance.random() < 0.2:
            case = {
                "when": self._test(has_dice=True),
                "goto": self._target(),
                "effects": self._maybe(self._effects),
            }
            return {"kind": "branch", "cases": [case], "otherwise": {"goto": "won"}} | common
        ways = [way(self._id(), self._target(), **self._gates()) for _ in range(chance.randint(1, 3))]
        return menu(*ways, offers=self._maybe(lambda: ["shared"])) | common

    def _steps(self, depth, is_called=False):
        return [
            self._step(depth, is_called)
            for _ in range(self._chance.randint(0 if depth else 1, max(3 - depth, 1)))
        ]

    def _step(self, depth, is_called):
        chance = self._chance

        def inner():
            return self._steps(depth + 1, is_called)

        def said():
            when, tags = (
                self._maybe(lambda: self._test(has_dice=True)),
                chance.sample(["shake", "music:organ"], chance.randint(0, 1)),
            )
            return line(
                chance.choice(_TEXTS),
                self._maybe(lambda: "imre"),
                when,
                tags,
                runsOn=self._maybe(lambda: True, 0.1),
            )

        def group():
            return choices(
                self._id(),
                *(
                    pick(self._id(), *inner(), stay=self._maybe(lambda: True), **self._gates())
                    for _ in range(2)
                ),
            )

        def bark():
            extras = {
                "once": self._maybe(lambda: True),
                "priority": self._maybe(lambda: 1),
                "weight": self._maybe(lambda: 3),
            }
            return entry(self._id(), *inner(), when=self._maybe(self._test, 0.6), **extras)

        makers = [said, said, lambda: change(self._effects()), lambda: command("give", "total")]
        if depth < 2:
            makers += [
                group,
                lambda: if_(
                    *((self._test(True), *inner()) for _ in range(chance.randint(1, 2))),
                    otherwise=self._maybe(inner),
                ),
                lambda: pool(
                    self._id(),
                    bark(),
                    bark(),
                    noRepeat=self._maybe(lambda: True),
                    otherwise=self._maybe(inner),
                ),
                lambda: call(self._id(), "talk", f"tool = {chance.choice(['key', 'rope'])}"),
                lambda: call(self._id(), "aside"),
                lambda: ask(self._id(), chance.choice(["name", "a"])),
            ]
        if depth and chance.random() < 0.15:
            return RETURN if is_called else jump(self._target())
        return chance.choice(makers)()
