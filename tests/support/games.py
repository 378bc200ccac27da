"""Small campaigns to keep games of, and ways to play them."""

import copy
import sqlite3
from contextlib import closing

from storyproof import Games
from storyproof.model.content import Content
from storyproof.validation.campaign_json import write_campaign
from tests.support.stories import END, SHOWN, badge, go, number, one_of, saved, scene, story

SEED, SECRET, SECRET_VALUE = "seed-zq81", "traitor_trust", "918273"


def vault():
    """`roll` goes through a random node, `leave` ends it, and `sneak` is never shown."""
    dice = [
        {"weight": 1, "goto": "hall", "effects": [{"op": "increment", "var": "coins", "by": by}]}
        for by in (1, 2, 3)
    ]
    nodes = {
        "hall": scene(
            go("roll", "dice"),
            go("down", "cellar", "mood = wary", once=True),
            go("buy", "hall", needs=f"{SECRET} < 0"),
            go("sneak", "end", show=f"{SECRET} < 0"),
            go("leave", "end"),
        ),
        "dice": {"kind": "random", "transitions": dice},
        "cellar": scene(go("up", "hall")),
        "end": END,
    }
    variables = {
        "coins": number(0, **SHOWN),
        "mood": one_of("calm", "wary", **SHOWN),
        SECRET: number(int(SECRET_VALUE)),
    }
    return story(nodes, variables, [badge("delver", "visited.cellar > 0")])


def games_of(campaign, folder):
    """Of a campaign's JSON or content. Each call for a folder has the same store."""
    raw = write_campaign(campaign) if isinstance(campaign, Content) else campaign
    return Games(saved(raw, folder / "story.json"), store=folder / "games.sqlite")


def play(games, *actions, campaign="a-test", **options):
    game = games.create(campaign, **{"seed": SEED, **options})
    for action in actions:
        assert games.submit(game.id, action).rejection is None
    return game.id


def stats(view):
    return {each.name: each.value for each in view.stats}


def as_version(raw, version, **migration):
    raw = copy.deepcopy(raw)
    raw["campaign"] |= {"version": version} | ({"migration": migration} if migration else {})
    return raw


def sql(folder, statement, *values):
    with closing(sqlite3.connect(folder / "games.sqlite")) as db, db:
        return db.execute(statement, values).fetchall()


def assert_nothing_hidden(text):
    assert [each for each in (SEED, SECRET, SECRET_VALUE, "sneak") if each in text] == []
