"""Stories for tests, written with only what matters to each."""

import copy
import json
from pathlib import Path

import pytest

from storyproof import advance, new_game
from storyproof.base.json_text import dump_json, parse_json
from storyproof.expressions.parsing import parse_condition
from storyproof.kinds.story.syntax import DIALECT, parse_effects
from storyproof.model.record_json import write_record
from storyproof.validation.campaign_json import read_campaign, write_campaign
from storyproof.validation.validator import check_content, playable_campaign

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests/fixtures"
SAMPLE = ROOT / "campaigns/keep-warm"
SHARED = ROOT.parent / "shared/data"
needs_shared = pytest.mark.skipif(
    not SHARED.is_dir(), reason="other people's files are not beside the checkout"
)

END = {"kind": "ending", "endingId": "end"}
NOTHING_WRONG = {
    "unreachableNodes": [],
    "deadChoices": [],
    "unattainableEndings": [],
    "unattainableAchievements": [],
    "deadEndNodes": [],
    "softLockNodes": [],
    "undecided": [],
}
CLEAN = {"ok": True, "findings": [], "proof": NOTHING_WRONG}


def when(text):
    return write_record(parse_condition(text, DIALECT)[0])


def do(text):
    return [write_record(effect) for effect, _ in parse_effects(text)]


def go(choice_id, goto, effects=None, needs=None, show=None, **more):
    parts = {
        "effects": effects and do(effects),
        "requirements": needs and when(needs),
        "showWhen": show and when(show),
    }
    return {"id": choice_id, "goto": goto, **{key: value for key, value in parts.items() if value}, **more}


def scene(*choices, **more):
    return {"kind": "choice", "choices": list(choices), **more}


def number(initial=0, **more):
    return {"type": "int", "initial": initial, **more}


def flag(initial=False, **more):
    return {"type": "bool", "initial": initial, **more}


def one_of(*values, **more):
    return {"type": "enum", "initial": values[0], "values": list(values), **more}


def badge(name, condition):
    return {"id": name, "condition": when(condition)}


SHOWN = {"visible": True, "labelKey": "label"}


def story(nodes=None, variables=None, achievements=(), strings=None, cast=None, locale=None, **groups):
    """A campaign's JSON. A node's text has the node's id for its key, and the first node is the start."""
    nodes = json.loads(json.dumps({"start": scene(go("go", "end")), "end": END} if nodes is None else nodes))
    texts = {"title": "A test", "description": "For tests."}

    def key(holder, field, name):
        if field not in holder:
            holder[field] = name
            texts[name] = f"Text of {name}"

    for node_id, node in nodes.items():
        node.setdefault("id", node_id)
        key(node, "textKey", node_id)
        for choice in node.get("choices", ()):
            key(choice, "labelKey", f"{node_id}.{choice['id']}")
        for index, passage in enumerate(node.get("passages", ())):
            key(passage, "textKey", f"{node_id}.p{index}")
    achievements = [{"hidden": False, **each} for each in achievements]
    for each in achievements:
        key(each, "nameKey", f"{each['id']}.name")
        key(each, "descriptionKey", f"{each['id']}.description")
    if any(variable.get("labelKey") == "label" for variable in (variables or {}).values()):
        texts["label"] = "Label"
    content = {
        "descriptionKey": "description",
        "startNodeId": next(iter(nodes), ""),
        "variables": copy.deepcopy(variables or {}),
        "nodes": nodes,
        "achievements": achievements,
    }
    catalog = {"title": "A test", "description": "", "duration": "", "contentNotice": "", "featured": False}
    return {
        "formatVersion": 2,
        "catalog": catalog | ({"locale": locale} if locale else {}),
        "campaign": {
            "id": "a-test",
            "kindId": "story-graph",
            "version": "1.0.0",
            "titleKey": "title",
            "content": content | ({"cast": cast} if cast else {}) | groups,
        },
        "strings": texts | (strings or {}),
    }


def crossing(toll=3, bribe=9):
    """At the gate a player has 0 coins by walking, 2 by working, or 4 by working and a lucky roll."""
    nodes = {
        "start": scene(go("work", "dice", "coins += 2"), go("walk", "gate", "mood = wary")),
        "dice": {
            "kind": "random",
            "transitions": [{"weight": 1, "goto": "purse"}, {"weight": 3, "goto": "gate"}],
        },
        "purse": {"kind": "auto", "onEnter": do("coins += 2"), "goto": "gate"},
        "gate": scene(
            go("pay", "home", needs=f"coins >= {toll} and mood == calm"),
            go("bribe", "palace", show=f"coins >= {bribe}"),
            go("leave", "away"),
        ),
        "home": {"kind": "ending", "endingId": "home", "outcome": "win"},
        "palace": {"kind": "ending", "endingId": "palace"},
        "away": {"kind": "ending", "endingId": "away", "outcome": "loss"},
    }
    labels = {
        f"{key}.{each['id']}": each["id"].title()
        for key in ("start", "gate")
        for each in nodes[key]["choices"]
    }
    variables = {"coins": number(min=0, max=9, **SHOWN), "mood": one_of("calm", "wary")}
    return story(nodes, variables, [badge("rich", "coins >= 4")], labels)


def whirl(*other_choices):
    """“Spin” is open, but its step needs 70 moves in a row, and so trips the settle guard."""
    wheel = {
        "kind": "branch",
        "cases": [{"when": when("x >= 70"), "goto": "prize"}],
        "otherwise": {"goto": "wheel", "effects": do("x += 1")},
    }
    nodes = {
        "start": scene(go("spin", "wheel"), *other_choices),
        "wheel": wheel,
        "prize": {"kind": "ending", "endingId": "prize"},
        "end": END,
    }
    return story(nodes, {"x": number()}, strings={"start.spin": "Spin"})


def endless_count():
    """No budget is enough to find the route to its ending."""
    work, retire = go("work", "start", "gold += 1"), go("retire", "end", needs="gold > 1000000000")
    return story({"start": scene(work, retire), "end": END}, {"gold": number()})


def nodes_of(raw):
    return raw["campaign"]["content"]["nodes"]


def content_of(raw):
    text = raw if isinstance(raw, str) else json.dumps(raw)
    return read_campaign(parse_json(text.encode(), "story.json"), "story.json")


def text_of(content):
    return dump_json(write_campaign(content)).decode()


def campaign_of(raw):
    return playable_campaign(content_of(raw), "story.json")


def codes(content, tier=2):
    return [finding.code for finding in check_content(content, tier)]


def played(raw, *actions, seed="1"):
    state = new_game(campaign_of(raw), seed)
    for action in actions:
        step = advance(state, action)
        assert step.rejection is None, (action, step.rejection)
        state = step.state
    return state


def saved(raw, file):
    file.write_text(raw if isinstance(raw, str) else json.dumps(raw, indent=1), encoding="utf-8")
    return file
