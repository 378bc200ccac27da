"""The page's runtime, in Chromium, against the engine."""

import json
import random

import pytest
from babel.localedata import locale_identifiers

from storyproof.base.limits import MAX_INT
from storyproof.base.rng import stream
from storyproof.project.folder import open_project
from storyproof.text.emphasis import emphasis_runs
from storyproof.text.placeholders import plural_rule
from storyproof_plugins.html.book import language
from tests.support.generated import random_actions, random_story
from tests.support.packs import COINS, fare, ferry, on, packed
from tests.support.stories import (
    END,
    FIXTURES,
    SAMPLE,
    SHARED,
    SHOWN,
    content_of,
    go,
    needs_shared,
    number,
    scene,
    story,
    whirl,
)
from tests.web.traces import as_text


def as_recorded(trace):
    def position(step):
        choices = step["view"]["choices"]
        return ({"rejected": step["rejected"]} if step["rejected"] else {}) | {
            "node": step["state"]["currentNodeId"],
            "offered": [each["id"] for each in choices if each["reason"] is None],
            "disabled": [each["id"] for each in choices if each["reason"] is not None],
        }

    last = trace[-1]
    return {
        "start": position(trace[0]),
        "steps": [position(step) for step in trace[1:]],
        "status": "ended" if last["view"]["ending"] else "active",
        "text": "\n\n".join(each["text"] for each in last["view"]["scene"]["paragraphs"]),
        "state": last["state"],
    }


def runs_in(file):
    return [json.loads(line) for line in file.read_bytes().splitlines()]


@needs_shared
def test_every_recorded_playthrough_is_reproduced(traces):
    count = 0
    for file in sorted(SHARED.glob("playthroughs/*.jsonl")):
        source = SHARED / ("puzzles" if "puzzle" in file.name else "published") / f"{file.stem}.json"
        runs = runs_in(file)
        for run, trace in zip(runs, traces(open_project(source).content, runs), strict=True):
            assert as_text(as_recorded(trace)) == as_text(run["expect"]), file.name
            count += 1
    assert count >= 375


@pytest.mark.parametrize("packs", [(), ("ar",), ("bg",), ("keep-damp",), ("bg", "pseudo-mirrored")])
def test_the_sample_reaches_each_ending_in_each_pack(agreed, packs):
    runs = runs_in(FIXTURES / "sample-endings.jsonl")
    for run, trace in zip(runs, agreed(open_project(SAMPLE).content, runs, *packs), strict=True):
        outcome = as_recorded(trace)
        assert outcome["status"] == "ended"
        assert packs or {part: outcome[part] for part in run["expect"]} == run["expect"]


def test_generated_stories_play_and_read_alike(agreed):
    outcomes = set()
    for seed in range(60):
        runs = [
            {"seed": f"{seed}-{each}", "actions": random_actions(seed * 3 + each, 15)} for each in range(3)
        ]
        found = agreed(content_of(random_story(seed, unbounded=seed % 2)), runs)
        outcomes |= {step["rejected"] for trace in found for step in trace or ()}
    assert outcomes >= {None, "unknown_action", "requirement_unmet", "session_ended"}


@pytest.mark.parametrize(("turns", "rejected"), [(61, None), (62, None), (63, "settle_guard_tripped")])
def test_the_settle_guard_trips_at_the_same_move(agreed, turns, rejected):
    raw = whirl()
    raw["campaign"]["content"]["nodes"]["wheel"]["cases"][0]["when"]["value"] = turns
    assert agreed(content_of(raw), [{"seed": "1", "actions": ["spin"]}])[0][1]["rejected"] == rejected


def test_sums_past_the_limit_are_exact_and_clamped_once(agreed):
    choices = [
        go("over", "start", f"x += {MAX_INT}; x += 1; x += 2; x -= {MAX_INT}; y += 9; y -= 9"),
        go("top", "start", f"x += {MAX_INT}; y = 99"),
        go("bottom", "start", f"x -= {MAX_INT}; x -= {MAX_INT}; x -= {MAX_INT}; y -= 99"),
        go("edge", "end", needs=f"x < -{MAX_INT - 1}"),
    ]
    variables = {"x": number(MAX_INT - 4, **SHOWN), "y": number(min=-1, max=3, **SHOWN)}
    text = f"{{x}} {{x, plural, =-{MAX_INT} {{least}} other {{#}}}} {{y, plural, one {{one #}} other {{#}}}}"
    raw = story({"start": scene(*choices), "end": END}, variables, strings={"start": text})
    [trace] = agreed(content_of(raw), [{"seed": "", "actions": ["over", "top", "edge", "bottom", "edge"]}])
    assert [step["view"]["scene"]["paragraphs"][0]["text"] for step in trace[1:5:3]] == [
        f"{MAX_INT - 1} {MAX_INT - 1} 0",
        f"-{MAX_INT} least one -1",
    ]


def test_a_line_that_falls_back_keeps_its_own_plural_rules(agreed):
    """To French, 0 is `one`; to English it is not."""
    raw = ferry(end=COINS)
    french = "{coins, plural, one {# pièce} other {# pièces}}"
    content = packed(
        raw,
        {
            "fr": {"strings": {"start": "Le fleuve."}},
            "fr-CA": {"strings": {"end": french}, "records": fare(3)},
            "ja": {"dependsOn": on("fr-CA")},
        },
    )
    runs = [{"seed": "1", "actions": ["work", "pay"]}]
    texts = [as_recorded(agreed(content, runs, pack)[0])["text"] for pack in ("fr", "fr-CA", "ja")]
    assert texts == ["You have 0 coins.", "0 pièce", "0 pièce"]


def test_chance_is_the_engines(runtime):
    seeds, bounds = ["", "42", "сол-é-🎲", "\ud83d"], [1, 2, 7, 2**31 + 1, 2**32 - 1, 2**32] * 20
    script = """(text) => { const [seeds, bounds] = JSON.parse(text); return seeds.map((seed) => {
      const dice = new Dice(seed, "action:7"); return bounds.map((bound) => dice.below(bound)); }); }"""
    expected = [list(map(stream(seed, "action:7").below, bounds)) for seed in seeds]
    assert runtime.evaluate(script, json.dumps([seeds, bounds])) == expected


def test_every_languages_plural_forms_are_the_engines(runtime):
    locales = [each for each in locale_identifiers() if "_" not in each or each == "pt_PT"]
    distinct = {json.dumps(language(each)["plurals"]): each for each in locales}
    numbers = [*range(-3, 125), 1000, 21000, 100_000, 1_000_000, 1_100_000, MAX_INT - 1, -MAX_INT]
    script = """([rules, numbers]) => { delete Intl.PluralRules;
      return rules.map((rule) => numbers.map((n) => pluralForm(JSON.parse(rule), n)).join()); }"""
    expected = [",".join(plural_rule(each)(abs(n)) for n in numbers) for each in distinct.values()]
    assert runtime.evaluate(script, [list(distinct), numbers]) == expected
    assert len(distinct) > 30


def test_emphasis_is_the_engines(runtime):
    rng = random.Random(1)
    pieces = ["*", "*", "*", "**", "a", "b", "🙂", " ", "\n", "\x1c", "\x85", "\ufeff", "\u2028"]
    texts = ["".join(rng.choices(pieces, k=rng.randint(1, 14))) for _ in range(3000)]
    script = """(texts) => JSON.stringify(JSON.parse(texts).map((text) => text.split(PARAGRAPH_END)
      .flatMap(emphasisRuns)
      .flatMap((run) => [...run.text].map((letter) => [letter, run.italic, run.bold]))))"""
    for text, found in zip(texts, json.loads(runtime.evaluate(script, json.dumps(texts))), strict=True):
        marked = [
            [each, run.italic, run.bold] for run in emphasis_runs(text) for each in text[run.start : run.end]
        ]
        assert [each for each in found if each[0].strip()] == [each for each in marked if each[0].strip()], (
            text
        )
