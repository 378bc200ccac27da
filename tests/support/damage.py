"""Seeded campaigns with something wrong in them."""

import copy
import json
import random

from storyproof import FileError
from tests.support.generated import random_story
from tests.support.generated_scenes import rich_story
from tests.support.stories import content_of

JUNK = [None, 7, 1.5, True, "", "word", "a\nb", [], [1], {}, {"odd": 1}, [{"odd": 1}]]
REPEAT = "\0repeat"


def holders(value):
    if isinstance(value, dict | list) and value:
        yield value
        for item in value.values() if isinstance(value, dict) else value:
            yield from holders(item)


def small_story(seed):
    return random_story(seed % 20, size=5)


def damaged(seed, make=small_story):
    rng, raw = random.Random(seed), make(seed)
    for holder in rng.sample(list(holders(raw)), rng.randint(1, 3)):
        key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        harm = rng.choice(
            ["replace", "drop", "misspell", "repeat"] if isinstance(holder, dict) else ["replace"]
        )
        if harm == "replace":
            holder[key] = rng.choice(JUNK)
        elif harm == "repeat":
            holder[key + REPEAT] = rng.choice([holder[key], holder[key], *JUNK])
        else:
            value = holder.pop(key)
            holder.update({f"{key}x": value} if harm == "misspell" else {})
    return json.dumps(raw).replace("\\u0000repeat", "")


_TERMS = [
    *(
        {"field": field}
        for field in ("ending", "turn", "var.bag", "var.name", "var.tool", "var.total", "var.is_rich")
    ),
    *({"value": value} for value in (0, True, "key", "", [], ["key"], [1])),
    {"dice": 1, "sides": 2},
    {"op": "random", "args": [{"value": 2}, {"field": "var.a"}]},
]
_TEXTS = [
    "{if a == turn: x}",
    "{if 1d2 > 1: x}",
    "{if visited.won: {greeting}}",
    "{if ending == won: x}",
    "{bag, select, other {x}}",
    "{mood}",
]


def confused(seed, number, most=2):
    """A story of the whole language in which some fields have values of the right shape, meant for others."""
    rng, raw = random.Random(f"{seed} {number}"), json.loads(json.dumps(rich_story(seed)))
    content = raw["campaign"]["content"]
    tables = [content, *(content[name] for name in ("nodes", "variables", "phrases", "tags", "commands"))]
    groups = [holder for holder in holders(content) if isinstance(holder, dict) and holder not in tables]
    fields = [(holder, key) for holder in groups for key in holder if key != "kind"]
    for holder, key in rng.sample(fields, rng.randint(1, most)):
        others = [other[name] for other, name in fields if name == key]
        if key in ("left", "right", "term", "formula"):
            others += _TERMS
        elif key == "args":
            others += [[term] for term in _TERMS]
        elif key == "textKey":
            raw["strings"][holder[key]] = rng.choice(_TEXTS)
        holder[key] = copy.deepcopy(rng.choice([*others, *[None] * (key in ("min", "max"))]))
    return raw


def opened(seeds, make=small_story):
    for seed in seeds:
        try:
            yield seed, content_of(damaged(seed, make))
        except FileError as error:
            assert str(error).startswith("story.json: ")


def every_pair(text):
    """The file's value with repeats kept in their order, less the version, which follows from the content."""
    value = json.loads(
        text, object_pairs_hook=lambda pairs: ["object", *sorted(pairs, key=lambda pair: pair[0])]
    )
    return json.dumps([pair for pair in value if pair[0] != "formatVersion"])
