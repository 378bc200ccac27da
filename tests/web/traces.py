"""The state and all that a player reads, at each step of a game, in the page's runtime and in the engine."""

import json
from dataclasses import asdict

from storyproof import ContentError, advance, new_game, player_view
from tests.support.programs import action_of

# After every step the game goes through a save, so whatever a save dropped would show.
TRACE = """([book, runs, packs]) => {
  const edition = new Book(JSON.parse(book)).editions.find(({ id }) => id === packs.join("+"));
  const { rules } = edition;
  const scene = (all) => ({ paragraphs: all.map(({ line, speaker, ...more }) =>
    ({ text: line.text, speaker: speaker?.text ?? null, ...more })) });
  const prompt = ({ line, ...more }) => ({ text: line.text, ...more });
  const seen = (game, rejected = null) => {
    const view = viewOf(edition, game);
    return { rejected, state: snapshot(game.state), view: {
      passed: view.passed.map(scene),
      scene: scene(view.scene),
      choices: view.choices.map(({ id, label, reason }) =>
        ({ id, label: label.text, reason: reason?.text ?? null })),
      stats: view.stats.map(({ name, label, value, line }) =>
        ({ name, label: label.text, value, text: line.text })),
      achievements: view.achievements.map((a) =>
        ({ id: a.id, name: a.name.text, description: a.description.text })),
      ending: view.ending,
      prompt: view.prompt && prompt(view.prompt),
    } };
  };
  return JSON.stringify(JSON.parse(runs).map(({ seed, actions }) => {
    let { game } = rules.start(seed);
    return game ? [seen(game), ...actions.map((action) => {
      const step = rules.advance(game, action);
      game = readSave(edition, writeSave(edition, step.game ?? game)).game;
      return seen(game, step.rejected);
    })] : null;
  }));
}"""


def engine_trace(campaign, run):
    def seen(state, rejection=None):
        view, snapshot = asdict(player_view(state)), campaign.rules.snapshot(state.inner)
        return {"rejected": rejection and rejection.code, "state": snapshot, "view": view}

    try:
        state = new_game(campaign, run["seed"])
    except ContentError:
        return None
    trace = [seen(state)]
    for action in run["actions"]:
        step = advance(state, action_of(action))
        trace.append(seen(state := step.state, step.rejection))
    return trace


def as_text(value):
    """To Python, True equals 1."""
    return json.dumps(value, sort_keys=True, indent=0)
