"""One suite holds the Python interpreter and the web page's."""

import json
import random

import pytest

from storyproof import advance, new_game, player_view
from storyproof.narrative.program_json import program_json
from storyproof_plugins.html.document import RUNTIME, asset
from tests.conformance.cases import CASES
from tests.support.browser import chromium
from tests.support.programs import campaign_of, random_program

EVENTS = """(text) => {
  const [program, seed, actions] = JSON.parse(text);
  const rules = new Rules(program);
  const line = (text) => ({ text });
  const edition = { rules, line, filled: line, message: line };
  const lines = (scene) => scene.map((paragraph) => paragraph.line.text);
  const event = (game, rejected = null) => {
    const view = viewOf(edition, game);
    const choices = Object.fromEntries(view.choices.map((it) => [it.id, it.reason ? "locked" : "open"]));
    const passed = view.passed.map(lines);
    return { rejected, passed, lines: lines(view.scene), choices, ...snapshot(game.state) };
  };
  let { game } = rules.start(seed);
  return JSON.stringify([event(game), ...actions.map((action) => {
    const step = rules.advance(game, action);
    return event((game = step.game ?? game), step.rejected);
  })]);
}"""


def in_python(program, seed, actions):
    def lines(scene):
        return [paragraph.text for paragraph in scene.paragraphs]

    def event(game, rejection=None):
        view = player_view(game)
        return {
            "rejected": rejection and rejection.code,
            "passed": [lines(scene) for scene in view.passed],
            "lines": lines(view.scene),
            "choices": {offer.id: "open" if offer.enabled else "locked" for offer in view.choices},
            **game.campaign.rules.snapshot(game.inner),
        }

    events = [event(game := new_game(campaign_of(program), seed))]
    for action in actions:
        step = advance(game, action)
        events.append(event(game := step.state, step.rejection))
    return events


@pytest.fixture(scope="module")
def in_javascript():
    with chromium() as browser:
        page = browser.new_page()
        page.add_script_tag(content="\n".join(['"use strict";', *map(asset, RUNTIME)]))
        yield lambda program, *run: json.loads(
            page.evaluate(EVENTS, json.dumps([program_json(program), *run]))
        )


def as_text(value):
    """To Python, True equals 1."""
    return json.dumps(value, sort_keys=True, indent=0)


@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize("language", ["python", "javascript"])
def test_case(request, language, name):
    play = in_python if language == "python" else request.getfixturevalue("in_javascript")
    program, seed, steps = CASES[name]
    events = play(program, seed, [action for action, _ in steps[1:]])
    for event, (_, expected) in zip(events, steps, strict=True):
        assert as_text({part: event[part] for part in expected}) == as_text(expected)


def test_generated_programs_play_alike(in_javascript):
    for seed in range(150):
        program, actions = (
            random_program(seed, is_bounded=seed % 2),
            random.Random(seed).choices(["c0", "c1", "c2"], k=20),
        )
        assert as_text(in_javascript(program, "1", actions)) == as_text(in_python(program, "1", actions)), (
            seed
        )
