"""One suite holds the Python interpreter and the web page's."""

import json
import random

import pytest

from storyproof import advance, new_game, player_view
from storyproof.narrative.program_json import program_json
from storyproof_plugins.html.book import language, templates_of
from storyproof_plugins.html.document import RUNTIME, asset
from tests.conformance import cases, language_cases
from tests.support.browser import chromium
from tests.support.programs import action_of, campaign_of, random_program

CASES = cases.CASES | language_cases.CASES

EVENTS = """(text) => {
  const [program, templates, english, seed, actions] = JSON.parse(text);
  const editions = [{ packs: [], game: 0, locale: "en" }];
  const book = new Book({ languages: { en: english }, templates, games: [{ program }], editions });
  const [edition] = book.editions;
  const { rules } = edition;
  edition.line = (key) => book.line(key, "en");
  const lines = (scene) => scene.map((paragraph) => paragraph.line.text);
  const event = (game, rejected = null) => {
    const view = viewOf(edition, game);
    const choices = Object.fromEntries(view.choices.map((it) => [it.id, it.reason ? "locked" : "open"]));
    const { prompt } = view;
    return {
      rejected,
      passed: view.passed.map(lines),
      lines: lines(view.scene),
      choices,
      prompt: prompt && [prompt.line.text, prompt.type, prompt.min, prompt.max],
      stats: Object.fromEntries(view.stats.map((stat) => [stat.name, stat.line.text])),
      cues: [...view.passed.flat(), ...view.scene].flatMap(({ commands, tags }) =>
        [...commands.map(({ name, args }) => [name, ...args]), ...tags]),
      ...snapshot(game.state),
    };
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
        prompt = view.prompt
        return {
            "rejected": rejection and rejection.code,
            "passed": [lines(scene) for scene in view.passed],
            "lines": lines(view.scene),
            "choices": {offer.id: "open" if offer.enabled else "locked" for offer in view.choices},
            "prompt": prompt and [prompt.text, prompt.type, prompt.min, prompt.max],
            "stats": {stat.name: stat.text for stat in view.stats},
            "cues": [
                cue
                for scene in (*view.passed, view.scene)
                for paragraph in scene.paragraphs
                for cue in (
                    *([command.name, *command.args] for command in paragraph.commands),
                    *paragraph.tags,
                )
            ],
            **game.campaign.rules.snapshot(game.inner),
        }

    events = [event(game := new_game(campaign_of(program), seed))]
    for action in actions:
        step = advance(game, action_of(action))
        events.append(event(game := step.state, step.rejection))
    return events


@pytest.fixture(scope="module")
def in_javascript():
    with chromium() as browser:
        page = browser.new_page()
        page.add_script_tag(content="\n".join(['"use strict";', *map(asset, RUNTIME)]))

        def play(program, *run):
            keys = [line.text_key or "" for block in program.blocks.values() for line in block.lines]
            templates = templates_of([*keys, *program.phrases.values()])
            return json.loads(
                page.evaluate(EVENTS, json.dumps([program_json(program), templates, language("en"), *run]))
            )

        yield play


def as_text(value):
    """To Python, True equals 1."""
    return json.dumps(value, sort_keys=True, indent=0)


@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize("interpreter", ["python", "javascript"])
def test_case(request, interpreter, name):
    play = in_python if interpreter == "python" else request.getfixturevalue("in_javascript")
    program, seed, steps = CASES[name]
    events = play(program, seed, [action for action, _ in steps[1:]])
    for event, (_, expected) in zip(events, steps, strict=True):
        assert as_text({part: event.get(part) for part in expected}) == as_text(expected)


def test_generated_programs_play_alike(in_javascript):
    for seed in range(150):
        program, actions = (
            random_program(seed, is_bounded=seed % 2),
            random.Random(seed).choices(["c0", "c1", "c2"], k=20),
        )
        assert as_text(in_javascript(program, "1", actions)) == as_text(in_python(program, "1", actions)), (
            seed
        )
