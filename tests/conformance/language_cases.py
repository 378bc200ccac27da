"""More cases like those of `cases.py`: arithmetic, sets, dice, calls, questions, the host game and texts."""

from storyproof.base.limits import MAX_CALL_DEPTH, MAX_INT
from storyproof.base.rng import Dice
from storyproof.expressions.tree import TRUE, Constant, Negation, Ref
from storyproof.narrative.line_text import variation_index
from storyproof.narrative.program import (
    TURN,
    Add,
    Branch,
    Count,
    Declaration,
    Invocation,
    Link,
    Random,
    Return,
    Say,
    Set,
)
from storyproof.narrative.state import FIRST_BLOCK
from tests.conformance.cases import END, FALSE, NUMBERS
from tests.support.programs import LAMP, A, B, act, asking, binary, calling, choose, link, option, program

CASES = {}
NAME, KEY, ROPE, MAP = Ref("var", "name"), *(Ref("var", "bag", member) for member in ("key", "rope", "map"))
BAG = Declaration(("map",), ("key", "rope", "map"), label_key="Bag", value_keys={"key": "a key"})


def case(name, program, *steps, seed="1"):
    CASES[name] = program, seed, steps


def jump(target, *ops):
    return Branch((Link(target, ops),))


def saying(*texts, ops=(), variables=NUMBERS, **more):
    return program(
        {"hub": choose(option("go", "hub", *ops))}, variables, lines={"hub": map(Say, texts)}, **more
    )


def reads(*texts):
    return {"lines": ["hub", *texts]}


SUMS = [
    (7, "subtract", 9, -2),
    (7, "multiply", -3, -21),
    (7, "divide", 2, 3),
    (-7, "divide", 2, -3),
    (7, "divide", -2, -3),
    (-7, "divide", -2, 3),
    (7, "divide", 0, 0),
    (7, "remainder", -3, 1),
    (-7, "remainder", 3, -1),
    (7, "remainder", 0, 0),
    (7, "min", -9, -9),
    (7, "max", -9, 7),
    (-7, "distance", 2, 9),
    (7, "distance", 2, 5),
    (True, "add", True, 2),
    (0, "add", False, 0),
    (binary(MAX_INT - 1, "multiply", MAX_INT - 1), "remainder", 1000, (MAX_INT - 1) ** 2 % 1000),
    (10**30 + 7, "subtract", 10**30, 7),
    (MAX_INT, "multiply", -MAX_INT, -MAX_INT),
]
for number, (left, operator, right, result) in enumerate(SUMS):
    case(
        f"sum {number}: {operator}",
        saying(ops=[Set(B, binary(left, operator, right))]),
        (None, {}),
        ("go", {"variables": {"a": 1, "b": result}}),
    )
case(
    "texts match whatever their case",
    program(
        {"hub": choose()},
        {"name": Declaration("Жана")},
        lines={"hub": [Say(text, None, binary(NAME, "matches", text)) for text in ("ЖАНА", "жана", "Жан")]},
    ),
    (None, reads("ЖАНА", "жана")),
)
case(
    "a set keeps the order of its declaration, and is not listed when empty",
    program(
        {
            "hub": choose(
                option("take", "hub", Set(ROPE, TRUE), Set(KEY, ROPE)),
                option("use", "hub", Set(ROPE, FALSE), requirements=KEY),
                option("drop", "hub", Set(KEY, FALSE), Set(MAP, FALSE)),
            )
        },
        {"bag": BAG},
        lines={"hub": [Say("({bag})")]},
    ),
    (None, reads("(map)") | {"choices": {"take": "open", "use": "locked", "drop": "open"}}),
    ("take", reads("(a key, rope, and map)") | {"variables": {"bag": ["key", "rope", "map"]}}),
    ("use", {"stats": {"bag": "a key and map"}}),
    ("drop", reads("()") | {"stats": {}, "variables": {"bag": []}}),
)
case(
    "a named value is worked out, never clamped, and no part of the state",
    saying(
        "{big} {big, plural, one {one} other {#}}",
        ops=[Set(A, Constant(3))],
        variables={
            "a": Declaration(0),
            "big": Declaration(0, label_key="Big", formula=binary(binary(A, "multiply", MAX_INT), "add", 1)),
        },
    ),
    (None, reads("1 one") | {"variables": {"a": 0}, "stats": {"big": "1"}}),
    ("go", reads(f"{3 * MAX_INT + 1} {3 * MAX_INT + 1}")),
)
ROLL, WEIGHTS = Ref("rolled", "2 to 4", "0"), (1, 2, 1)
case(
    "a roll is read later in its step, and is not saved",
    program(
        {
            "hub": choose(option("roll", "hub\ndie")),
            "hub\ndie": Random(
                tuple(Link("hub\nsum", (Set(ROLL, Constant(face)),)) for face in (2, 3, 4)), WEIGHTS
            ),
            "hub\nsum": jump("hub", Set(B, binary(ROLL, "add", 10))),
        },
        NUMBERS,
    ),
    (None, {}),
    *(
        ("roll", {"variables": {"a": 1, "b": 12 + Dice("1", f"action:{turn}").pick(WEIGHTS)}, "memory": None})
        for turn in range(6)
    ),
)
PICK = Ref("picked", "hub", "barks")
case(
    "a pool draws among the links whose tests hold, or else takes its last link",
    program(
        {
            "hub": choose(option("go", "hub\npool")),
            "hub\npool": Random(
                (Link("hub", (Set(PICK, Constant(1)),)), Link("hub", (Set(PICK, Constant(2)),)), Link("end")),
                (1000, 1),
                (binary(PICK, "equals", 2), binary(PICK, "equals", 0)),
            ),
            **END,
        }
    ),
    (None, {}),
    ("go", {"memory": [["picked", "hub", "barks", 2]]}),
    ("go", {"memory": [["picked", "hub", "barks", 1]]}),
    ("go", {"endingId": "home"}),
)
case(
    "a return goes back to its call, and with no call it takes its own link",
    program(
        {
            "hall": calling("talk", "hall\nfirst"),
            "hall\nfirst": calling("talk", "hall\nsecond"),
            "hall\nsecond": jump("talk"),
            "talk": choose(option("bye", "talk\nout")),
            "talk\nout": Return((Link("end"),)),
            **END,
        },
        lines={"hall\nfirst": [Say("back")]},
    ),
    (None, {"calls": [["talk", "hall", "first"]], "passed": [["hall"]], "lines": ["talk"]}),
    ("bye", {"calls": [["talk", "hall", "second"]], "passed": [["back"]]}),
    ("bye", {"calls": None, "currentNodeId": "talk"}),
    ("bye", {"endingId": "home"}),
)
case(
    "calling a node that is being called drops the frames above it",
    program(
        {
            "hall": calling("one", "hall\nc"),
            "hall\nc": choose(),
            "one": choose(option("in", "one\ncall")),
            "one\ncall": calling("two", "one\nc"),
            "one\nc": choose(),
            "two": choose(option("again", "two\ncall")),
            "two\ncall": calling("one", "two\nc"),
            "two\nc": choose(),
        }
    ),
    (None, {}),
    ("in", {"calls": [["one", "hall", "c"], ["two", "one", "c"]]}),
    ("again", {"calls": [["one", "hall", "c"]]}),
)
for depth, rejected in ((MAX_CALL_DEPTH, None), (MAX_CALL_DEPTH + 1, "settle_guard_tripped")):
    case(
        f"{depth} calls inside one another",
        program(
            {"hub": choose(option("go", "n0"))}
            | {f"n{level}": calling(f"n{level + 1}", "hub") for level in range(depth)}
            | {f"n{depth}": choose()}
        ),
        (None, {}),
        ("go", {"rejected": rejected}),
    )
for moves, rejected in ((4, None), (5, "settle_guard_tripped")):
    case(
        f"a story's own guard of 5 counts only links between nodes: {moves}",
        program(
            {
                "hub": choose(option("spin", "wheel")),
                "wheel": jump("wheel\ninside"),
                "wheel\ninside": Branch((link("wheel"), link("end")), (binary(TURN, "less_than", moves),)),
                **END,
            },
            settle_guard=5,
        ),
        (None, {}),
        ("spin", {"rejected": rejected}),
    )
case(
    "a typed text is trimmed, limited, and never markup",
    program({"hub": asking("who", NAME, "hub")}, {"name": Declaration("")}, lines={"hub": [Say("<{name}>")]}),
    (None, {"prompt": ["who?", "text", 1, 100], "choices": {}}),
    *(
        (act("who", answer=bad), {"rejected": "invalid_answer"})
        for bad in ("", "  ", "a\n", "a\tb", "\x85", "\u2028", "\ud83d", "x" * 101, 7, None)
    ),
    ("who", {"rejected": "invalid_answer"}),
    (act("other", answer="Ada"), {"rejected": "unknown_action"}),
    (act("who", answer="🎲" * 100), {"rejected": None, "turn": 1}),
    (act("who", answer=" *{name}* $& "), reads("<∗{name}∗ $&>") | {"variables": {"name": "*{name}* $&"}}),
)
case(
    "a typed number is whole and in range",
    program({"hub": asking("low", A, "next"), "next": asking("any", B, "next")}, NUMBERS),
    (None, {"prompt": ["low?", "number", 0, 3]}),
    *(
        (act("low", answer=bad), {"rejected": "invalid_answer"})
        for bad in ("4", -1, "1.5", 1.5, True, "", "1e0", "0x1", "1\n", "٢", [1])
    ),
    (
        act("low", answer=" +02 "),
        {"variables": {"a": 2, "b": 7}, "prompt": ["any?", "number", -MAX_INT, MAX_INT]},
    ),
    (act("any", answer=str(MAX_INT + 1)), {"rejected": "invalid_answer"}),
    (act("any", answer="-0"), {"variables": {"a": 2, "b": 0}}),
    (act("any", answer=-MAX_INT), {"variables": {"a": 2, "b": -MAX_INT}}),
)
HOSTED = {
    "a": Declaration(1, low=0, high=3, is_set_by_game=True),
    "b": Declaration(7),
    "bag": BAG._replace(is_set_by_game=True),
}
case(
    "the host game sets only its own variables, and earns no achievement by it",
    saying(variables=HOSTED, achievements=[("high", binary(A, "equals", 3))]),
    (None, {}),
    (act("@set", name="b", value=1), {"rejected": "unknown_action"}),
    ("@set", {"rejected": "unknown_action"}),
    (act("@set", name="a", value=True), {"rejected": "invalid_answer"}),
    (act("@set", name="bag", value=["lamp"]), {"rejected": "invalid_answer"}),
    (act("@set", name="bag", value=["map", "key", "key"]), {"stats": {"bag": "a key and map"}}),
    (
        act("@set", name="a", value=9),
        {"variables": {"a": 3, "b": 7, "bag": ["key", "map"]}, "unlockedAchievements": []},
    ),
    ("go", {"unlockedAchievements": ["high"], "turn": 1}),
)
case(
    "the host game starts a conversation at an entry, also after an ending",
    program({"hall": calling("end", "hall"), "inn": choose(), **END}, entries=("inn",)),
    (None, {"endingId": "home", "calls": [["end", "hall", FIRST_BLOCK]]}),
    (act("@enter", node="hall"), {"rejected": "unknown_action"}),
    (act("@enter", node="inn"), {"endingId": None, "calls": None, "lines": ["inn"], "passed": []}),
)
case(
    "after the host sets a variable, the scene still shows, without its commands",
    program(
        {"hub": jump("hub\nstop"), "hub\nstop": choose()},
        HOSTED,
        lines={"hub": [Say("said {a}", tags=("shake",)), Say(None, commands=(Invocation("ring"),))]},
    ),
    (None, reads("said 1", "") | {"step": "stop", "cues": ["shake", ["ring"]]}),
    (act("@set", name="a", value=2), reads("said 1") | {"cues": ["shake"]}),
    (act("@set", name="a", value=3), reads("said 1") | {"cues": ["shake"]}),
)
case(
    "a recap stands in where no step has been made",
    program({"hub\nstop": choose()}, recaps={"hub\nstop": (Say("recap"),)}),
    (None, {"lines": ["recap"]}),
)
GIVE = Invocation("give", (Constant("rope"), binary(B, "add", 1), binary(A, "equals", 1)))
case(
    "commands and tags come in order, with the values of their moment",
    program(
        {"hub": jump("hub\n1", Add(B, 1)), "hub\n1": jump("hub\n2"), "hub\n2": choose()},
        NUMBERS,
        lines={
            "hub": [
                Say("one", tags=("shake", "music:organ"), commands=(GIVE,)),
                Say("no", None, FALSE, tags=("no",)),
            ],
            "hub\n1": [Say(None, commands=(GIVE,))],
        },
    ),
    (
        None,
        reads("one", "")
        | {"cues": [["give", "rope", 8, True], "shake", "music:organ", ["give", "rope", 9, True]]},
    ),
)
case(
    "a line runs on from the last, which then belongs to the later scene",
    program(
        {"porch": jump("hall"), "hall": jump("room\n1"), "room\n1": choose(option("go", "room\n1"))},
        lines={
            "hall": [Say(",", runs_on=True, tags=("a",))],
            "room\n1": [Say(" on", runs_on=True, tags=("b",))],
        },
    ),
    (None, {"passed": [["porch"]], "lines": ["hall, on"], "cues": ["a", "b"]}),
    ("go", {"passed": [], "lines": [" on"]}),
)
case(
    "variations follow the visits to their node",
    saying("{order: a|b}", "{cycle: a|b}", "{once: a|b}", "{cycle: x|{order: p|q}}"),
    (None, reads("a", "a", "a", "x")),
    ("go", reads("b", "b", "b", "q")),
    ("go", reads("b", "a", "x")),
)
SEEN = Ref("seen", "line")
case(
    "a line's own counter is remembered",
    program(
        {"hub": choose(option("wait", "hub"), option("look", "hub", Count(SEEN)))},
        lines={"hub": [Say("{order: a|b}", counter=SEEN)]},
    ),
    (None, {}),
    ("wait", reads("a")),
    ("look", reads("a")),
    ("look", reads("b") | {"memory": [["seen", "line", "", 2]]}),
)
SHUFFLES = "{shuffle: 0|1|2|3} {shuffle: 0|1|2|3}"
case(
    "each shuffle has an order of its own for each round",
    saying(SHUFFLES),
    *(
        (
            "go" if showing else None,
            reads(
                " ".join(
                    str(variation_index("shuffle", 4, showing, f"{SHUFFLES}:{part}", "é")) for part in (0, 1)
                )
            ),
        )
        for showing in range(12)
    ),
    seed="é",
)
case(
    "conditional words, phrases and an escaped brace",
    saying(
        "{if lamp: lit|dark}{if lamp: !}",
        "{greeting}",
        r"\{cycle: a|b}",
        ops=[Set(LAMP, Negation(LAMP))],
        variables={"lamp": Declaration(False)},
        text_tests={"lamp": LAMP},
        phrases={
            "greeting": "{cycle: Hello|Again}, {title}",
            "title": "{lamp, select, true {sir} other {you}}",
        },
    ),
    (None, reads("dark", "Hello, you", "{cycle: a|b}")),
    ("go", reads("lit!", "Again, sir", "{cycle: a|b}")),
)
