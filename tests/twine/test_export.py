"""An export is SugarCube that imports again and plays the same."""

import json
import random
import re

import pytest

from storyproof import ContentError, advance, new_game, player_view
from storyproof.formats import FileError, Story
from storyproof.text.emphasis import emphasis_runs
from storyproof_plugins.twine import TWEE
from tests.support.generated import random_story
from tests.support.stories import END, ROOT, SAMPLE, SHOWN, campaign_of, flag, go, number, scene, story
from tests.support.twine import Player, imported


def exported(raw, editor=None):
    data, losses = TWEE.write(Story(raw, editor))
    return data.decode(), losses


def styled(text):
    runs = ((text[run.start : run.end], run) for run in emphasis_runs(text))
    return [
        (letter, run.italic, run.bold)
        for words, run in runs
        for letter in words
        if letter.strip("\u2060 \n\u200a")
    ]


def seen(view):
    """A speaker's name becomes part of the line."""
    paragraphs = [each for scene in (*view.passed, view.scene) for each in scene.paragraphs]
    text = "\n\n".join(
        f"**{each.speaker}:** {each.text}" if each.speaker else each.text for each in paragraphs
    )
    choices = [(styled(each.label), each.reason and styled(each.reason)) for each in view.choices]
    return styled(text), choices, view.ending, {each.name: each.value for each in view.stats}


def play_both(raw, seeds, steps, editor=None):
    """Gives the number of pages compared."""
    again = Player(exported(raw, editor)[0])
    assert again.notes == []
    campaign, pages = campaign_of(raw), 0
    for seed in seeds:
        rng = random.Random(seed)
        try:
            state = new_game(campaign, str(seed))
        except ContentError:
            continue
        again.restart(seed)
        for _ in range(steps):
            view = player_view(state)
            assert seen(again.view) == seen(view)
            pages += 1
            if not (open_ones := [at for at, each in enumerate(view.choices) if each.enabled]):
                break
            step = advance(state, view.choices[at := rng.choice(open_ones)].id)
            if step.rejection:
                break
            state, again.state = step.state, advance(again.state, again.view.choices[at].id).state
    return pages


@pytest.mark.slow
def test_generated_stories_play_the_same():
    assert sum(play_both(random_story(seed, unbounded=seed % 2), range(4), 12) for seed in range(60)) > 800


def test_the_sample_plays_the_same():
    raw, editor = (
        json.loads((SAMPLE / name).read_text("utf-8")) for name in ("campaign.json", "editor.json")
    )
    assert play_both(raw, range(12), 60, editor) > 150
    text, losses = exported(raw, editor)
    assert [each for each in losses if "achievement" in each.where]
    start = raw["campaign"]["content"]["startNodeId"]
    assert imported(text).story.editor["positions"][start] == editor["positions"][start]


HOSTILE = [
    "<<run alert(1)>> <script>alert(1)</script> [[End]] [img[x]] $coins _temp ?pronoun",
    ":: Header\n! Heading\n# one\n> quote\n----\n|a|b|",
    '//a// \'\'b\'\' __c__ ==d== ^^e^^ ~~f~~ @@g@@ {{{ h }}} """i""" /% j %/ <!-- k --> -- &amp; \\',
    'http://a.example/b *it**al**ic* "quoted" `tick` {coins}[0] {coins}.x </p> /',
]


@pytest.mark.parametrize("text", HOSTILE)
def test_a_writers_text_stays_text(text):
    nodes = {
        "start": scene(go("go", "end", needs="coins > 0", requirementFailKey="why"), go("on", "end")),
        "end": END,
    }
    strings = dict.fromkeys(("start", "start.go", "start.on", "why"), text)
    raw = story(nodes, {"coins": number(**SHOWN)}, strings=strings)
    editor = {"nodes": {"start": {"title": text}, "end": {"title": "StoryInit", "tags": ["script"]}}}
    assert play_both(raw, [1], 3, editor) == 2
    markup = re.sub(r"(?m)^::.*", "", exported(raw)[0])
    assert not re.search(r"<<run|<script|\[img|//a|_temp|\?pro|''b|@@|{{{|/%|(?m:^[!#>|])", markup)


@pytest.mark.parametrize("locale", ["en", "ru", "ar"])
def test_plurals_follow_the_storys_language(locale):
    forms = " ".join(f"{each} {{{each} #}}" for each in ("zero", "one", "two", "few", "many", "other"))
    nodes = {"start": scene(go("more", "start", "coins += 1"))}
    strings = {"start": f"{{coins, plural, {forms}}}"}
    raw = story(nodes, {"coins": number(min=0, max=120, **SHOWN)}, strings=strings, locale=locale)
    assert play_both(raw, [1], 115) == 115


def test_the_side_bar_shows_a_flag_as_yes_or_no():
    raw = story(variables={"lamp": flag(**SHOWN)}, strings={"engine.no": "Nein"})
    assert ": <<if $lamp is true>>Yes<<elseif $lamp is false>>Nein<</if>>" in exported(raw)[0]
    assert play_both(raw, [1], 1) == 1


def test_a_world_is_refused():
    world = json.loads((ROOT / "campaigns/beach-resort/campaign.json").read_text("utf-8"))
    with pytest.raises(FileError, match="Only a story"):
        exported(world)
