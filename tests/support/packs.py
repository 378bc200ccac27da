"""Packs for tests, written with only what matters to each."""

import json

from storyproof import advance, new_game, player_view
from storyproof.model.content import Content
from storyproof.packs.edits import limit_length
from storyproof.packs.findings import check_with_packs
from storyproof.packs.pack_json import read_pack
from storyproof.packs.schema import entries_of
from storyproof.packs.stack import apply_packs
from storyproof.packs.string_table import StringTable
from storyproof.validation.validator import playable_campaign
from tests.support.scenes import (
    RETURN,
    ask,
    call,
    choices,
    ending,
    line,
    menu,
    passing,
    pick,
    set_of,
    tale,
    text,
    way,
)
from tests.support.stories import END, SHOWN, content_of, flag, go, number, one_of, saved, scene, story

COINS = "You have {coins, plural, one {# coin} other {# coins}}."
VARIABLES = {
    "coins": number(1, min=0, max=30, **SHOWN),
    "lamp": flag(**SHOWN),
    "mood": one_of("calm", "wary", **SHOWN),
    "secret": number(),
}


def ferry(**strings):
    """The ferry costs 3 coins, and a player starts with 1 and can earn 2."""
    nodes = {
        "start": scene(go("work", "quay", "coins += 2"), go("walk", "quay")),
        "quay": scene(go("pay", "end", "coins -= 3", needs="coins >= 3"), go("swim", "end")),
        "end": END,
    }
    texts = {
        "label": "Coins",
        "start": "The river is wide.",
        "start.work": "Work",
        "start.walk": "Walk",
        "quay": COINS,
        "quay.pay": "Pay the ferryman",
        "quay.swim": "Swim",
        "end": "The river is behind you.",
    }
    return story(nodes, {"coins": VARIABLES["coins"]}, strings=texts | strings)


def fare(coins):
    """A pack's records, in which the ferry has another price."""
    pay = go("pay", "end", f"coins -= {coins}", needs=f"coins >= {coins}", labelKey="quay.pay")
    return {"nodes": {"quay": scene(pay, go("swim", "end", labelKey="quay.swim"), id="quay", textKey="quay")}}


def pack_file(pack_id, **fields):
    return {
        "formatVersion": 1,
        "id": pack_id,
        "name": pack_id,
        "version": "1.0.0",
        "locale": pack_id,
    } | fields


def on(*pack_ids):
    return [{"id": each} for each in pack_ids]


def packed(raw, packs, limits=None):
    content = content_of(raw)
    tables = dict(content.tables)
    for pack_id, fields in packs.items():
        file = json.loads(json.dumps(pack_file(pack_id, **fields)))
        for name, table in read_pack(file, pack_id, content, f"{pack_id}.json").items():
            tables[name] = {**tables.get(name, {}), **table}
    content = Content(tables)
    for key, limit in (limits or {}).items():
        content = edited(content, limit_length, [key], limit)
    return content


def project_with(folder, raw, packs):
    (folder / "packs").mkdir(parents=True)
    saved(raw, folder / "campaign.json")
    for pack_id, fields in packs.items():
        saved(pack_file(pack_id, **fields), folder / f"packs/{pack_id}.json")
    return folder


def edited(content, edit, *arguments, **options):
    return edit(content, *arguments, **options).apply(content)


def state_in(content, packs, *actions):
    state = new_game(playable_campaign(apply_packs(content, packs), "story.json"), "1")
    for action in actions:
        step = advance(state, action)
        assert step.rejection is None, (action, step.rejection)
        state = step.state
    return state


def text_in(content, packs, *actions):
    return player_view(state_in(content, packs, *actions)).scene.text


def entry_of(content, key, pack_id="bg"):
    return content[entries_of(pack_id)].get(key)


def status_of(content, key, pack_id="bg"):
    table = StringTable(content)
    return table.statuses[pack_id][table.row_of[key]]


def pack_codes(content, *packs):
    """Less the one that every unfinished pack has."""
    found = check_with_packs(content, packs, 2)[1]
    return [each.code for each in found if each.code not in ("translation_missing", "unused_variable")]


KNOCK = "It knocks {cycle: once|twice|feebly}."
LAMP = "The hall is {if lamp: lit|dark}."


def inn(**texts):
    """A story in the whole language. Its first lines have the keys inn, knock, hall and left."""
    asking = pick(
        "Ask", line("No rooms.", "imre"), call("chat", "talk"), needs="coins > 0", reason="Too poor."
    )
    steps = [
        line(KNOCK, "imre"),
        line(LAMP),
        line("{they} left {mood}."),
        choices("first", asking, pick("Wait")),
        ask("who", "name", "Your name?"),
    ]
    nodes = {
        "start": menu(way("again", "start"), way("leave", "end"), steps=steps, text="An inn."),
        "talk": passing("end", line("Well met."), RETURN),
        "end": ending(text="Out."),
    }
    variables = {
        "coins": number(1, min=0, max=9, printable=True),
        "lamp": flag(),
        "hero": one_of("felix", "pia"),
        "mood": one_of("calm", "wary", printable=True),
        "name": text("Ada", printable=True),
        "bag": set_of("key", "rope", printable=True, valueKeys={"key": "bag.key"}),
    }
    phrases = {"they": "{hero, select, felix {He} other {She}}", "title": "Captain {name}"}
    raw = tale(nodes, variables, phrases=phrases, cast=["imre"], tags={"shake": {}})
    spelled = json.dumps(raw)
    for index, key in {2: "knock", 3: "hall", 4: "left", 10: "inn"}.items():
        spelled = spelled.replace(f'"start.{index}"', f'"{key}"')
    raw = json.loads(spelled)
    raw["strings"] |= {"bag.key": "a key", **texts}
    return raw


def polish(strings=(), **fields):
    return {"pl": {"formatVersion": 3, "strings": dict(strings), **fields}}
