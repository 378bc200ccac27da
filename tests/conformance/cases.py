"""What every interpreter of the story program must do.

A case is a program, a seed, and a list of (action, what then holds). The first action is None, for the start.
What holds is any part of an event: `rejected`, `passed`, `lines`, `choices`, `prompt`, `stats`, `cues` (the
commands and tags, in order), or a field of the snapshot. Each text reads as its key.
"""

from storyproof.base.limits import MAX_INT
from storyproof.base.rng import stream
from storyproof.expressions.tree import TRUE, Chain, Constant, Negation, Ref
from storyproof.narrative.program import ENDING, TURN, Add, Branch, Declaration, End, Random, Say, Set
from tests.support.programs import LAMP, SWAP, A, B, binary, choose, link, option, program

END = {"end": End("home", "win")}
NUMBERS = {"a": Declaration(1, low=0, high=3), "b": Declaration(7)}
FALSE = Constant(False)
CASES = {}
# What the seed 42 gives for a die in the streams of the first five actions.
FACES = [stream("42", f"action:{number}").below(6) for number in range(5)]


def case(name, program, *steps, seed="1"):
    CASES[name] = program, seed, steps


def looping(*ops):
    return program({"hub": choose(option("go", "hub", *ops))}, NUMBERS)


case(
    "a choice leads on, and an ending ends",
    program({"hub": choose(option("go", "end")), **END}),
    (None, {"currentNodeId": "hub", "turn": 0, "lines": ["hub"], "choices": {"go": "open"}}),
    ("nowhere", {"rejected": "unknown_action", "turn": 0}),
    ("go", {"rejected": None, "endingId": "home", "turn": 1, "visitedCounts": {"end": 1, "hub": 1}}),
    ("go", {"rejected": "session_ended"}),
)
case(
    "a list of ops is clamped once, at its end",
    looping(Add(A, 9), Add(A, -8), Set(B, binary(A, "add", 10))),
    (None, {}),
    ("go", {"variables": {"a": 2, "b": 12}}),
    ("go", {"variables": {"a": 3, "b": 13}}),
    ("go", {"variables": {"a": 3, "b": 14}}),
)
case(
    "a temporary holds a value for the rest of its list",
    looping(*SWAP),
    (None, {}),
    ("go", {"variables": {"a": 3, "b": 1}}),
    ("go", {"variables": {"a": 1, "b": 3}}),
)
case(
    "a sum is exact beyond the limit of numbers",
    looping(Add(B, MAX_INT), Add(B, 2), Add(B, -MAX_INT), Set(A, binary(B, "add", -7))),
    (None, {}),
    ("go", {"variables": {"a": 2, "b": 9}}),
)
case(
    "a number stops at the limit",
    looping(Add(B, -MAX_INT), Add(B, -MAX_INT)),
    (None, {}),
    ("go", {"variables": {"a": 1, "b": -MAX_INT}}),
)
case(
    "a link's ops are clamped before those of the block that it enters",
    program({"hub": choose(option("go", "end", Add(A, 9))), **END}, NUMBERS, on_enter={"end": [Add(A, -1)]}),
    (None, {}),
    ("go", {"variables": {"a": 2, "b": 7}}),
)
case(
    "requirements lock, and other gates hide",
    program(
        {
            "hub": choose(
                option("locked", "hub", requirements=FALSE),
                option("hidden", "hub", show_when=FALSE, requirements=FALSE),
                option("open", "hub", show_when=TRUE, requirements=TRUE),
            )
        }
    ),
    (None, {"choices": {"locked": "locked", "open": "open"}}),
    ("locked", {"rejected": "requirement_unmet"}),
    ("hidden", {"rejected": "unknown_action"}),
)
TAKEN = Ref("taken", "hub", "ask")
case(
    "a choice remembers that it was taken",
    program(
        {
            "hub": choose(
                option("ask", "hub", Set(TAKEN, TRUE), once=Negation(TAKEN)),
                option("leave", "hub", fallback=TAKEN),
            )
        }
    ),
    (None, {"choices": {"ask": "open"}}),
    ("ask", {"choices": {"leave": "open"}, "takenChoices": [["hub", "ask"]]}),
)
case(
    "a branch takes the first test that holds, or else its last link",
    program(
        {
            "hub": choose(option("go", "fork", Add(A, 1))),
            "fork": Branch(
                (link("hub", Add(B, 10)), link("hub", Add(B, 100)), link("end")),
                (binary(A, "less_than", 3), binary(B, "less_than", 20)),
            ),
            **END,
        },
        NUMBERS,
    ),
    (None, {}),
    ("go", {"variables": {"a": 2, "b": 17}, "passed": [["fork"]], "turn": 2}),
    ("go", {"variables": {"a": 3, "b": 117}}),
    ("go", {"endingId": "home"}),
)
case(
    "each action has a stream of chance of its own",
    program(
        {
            "hub": choose(option("roll", "die")),
            "die": Random(tuple(link("hub", Set(B, Constant(face))) for face in range(6)), (1,) * 6),
        },
        NUMBERS,
    ),
    (None, {}),
    *(("roll", {"variables": {"a": 1, "b": face}}) for face in FACES),
    seed="42",
)
for moves, rejected in ((63, None), (64, "settle_guard_tripped")):
    case(
        f"{moves} moves in a row with no choice",
        program(
            {
                "hub": choose(option("spin", "wheel")),
                "wheel": Branch((link("wheel"), link("end")), (binary(TURN, "less_than", moves),)),
                **END,
            }
        ),
        (None, {}),
        ("spin", {"rejected": rejected, "turn": 0 if rejected else 64}),
    )
case(
    "achievements are tried in order, after an action",
    program(
        {"hub": choose(option("wait", "hub"), option("go", "end")), **END},
        achievements=[
            ("late", Ref("achieved", "early")),
            ("early", TRUE),
            ("next", Ref("achieved", "early")),
            ("home", binary(ENDING, "equals", "home")),
        ],
    ),
    (None, {"unlockedAchievements": []}),
    ("wait", {"unlockedAchievements": ["early", "next"]}),
    ("go", {"unlockedAchievements": ["early", "next", "late", "home"]}),
)
case(
    "a line that is passed sees the state of that moment",
    program(
        {"porch": Branch((link("end", Set(LAMP, TRUE)),)), **END},
        {"lamp": Declaration(False)},
        lines=dict.fromkeys(("porch", "end"), (Say("lit", None, LAMP), Say("dark", None, Negation(LAMP)))),
    ),
    (None, {"passed": [["porch", "dark"]], "lines": ["end", "lit"]}),
)
MOOD = Ref("var", "mood")
TESTS = {
    "true is not 1": (binary(A, "equals", True), False),
    "not equal": (binary(A, "not_equals", B), True),
    "less": (binary(A, "less_than", A), False),
    "at most": (binary(A, "less_or_equal", A), True),
    "more": (binary(binary(A, "add", 7), "greater_than", B), True),
    "at least": (binary(A, "greater_or_equal", B), False),
    "in": (binary(B, "in", (1, 7)), True),
    "not in": (binary(MOOD, "not_in", ("calm",)), False),
    "contains": (binary(MOOD, "contains", "al"), True),
    "no ending": (binary(ENDING, "equals", None), True),
    "no order": (binary(ENDING, "less_than", 1), False),
    "never visited": (binary(Ref("visited", "end"), "equals", 0), True),
    "all of none": (Chain(True, ()), True),
    "any of none": (Chain(False, ()), False),
    "all": (Chain(True, (TRUE, FALSE)), False),
    "any": (Chain(False, (FALSE, TRUE)), True),
}
case(
    "the operators",
    program(
        {"hub": choose(), **END},
        NUMBERS | {"mood": Declaration("calm", ("calm", "wary"))},
        lines={"hub": [Say(name, None, test) for name, (test, _) in TESTS.items()]},
    ),
    (None, {"lines": ["hub", *(name for name, (_, holds) in TESTS.items() if holds)]}),
)
