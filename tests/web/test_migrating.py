"""One old save, carried over by the page and by the engine."""

import json
import random

import pytest

from storyproof import ContentError, advance, new_game
from storyproof.base.rng import Dice
from storyproof.editing.migrations import migration_from
from storyproof.editing.releases import release_version
from storyproof.kinds.story.edits import renames
from storyproof.validation.campaign_json import write_campaign
from storyproof.validation.validator import playable_campaign
from tests.support.browser import book_text, exported
from tests.support.generated import MOODS, random_actions, random_story
from tests.support.stories import content_of, nodes_of, number

CARRY = """([books, runs]) => {
  const [old, now] = books.map((book) => new Book(JSON.parse(book)).editions[0]);
  return runs.map(({ seed, actions }) => {
    let { game } = old.rules.start(seed);
    for (const action of actions) game = old.rules.advance(game, action).game;
    try {
      return snapshot(readSave(now, writeSave(old, game)).game.state);
    } catch (error) {
      if (error instanceof SaveRefused) return null;
      throw error;
    }
  });
}"""


def released(content, version, rng):
    """With renames, of which two swap their names."""
    first, second = rng.sample([f"n{at}" for at in range(9)], 2)
    edits = [
        (renames.rename_node, first, "Spare"),
        (renames.rename_node, second, first),
        (renames.rename_node, "spare", second),
        (renames.rename_variable, "lamp", "spare"),
        (renames.rename_variable, "key", "lamp"),
        (renames.rename_variable, "spare", "key"),
        (renames.rename_achievement, rng.randrange(3), f"badge{version}"),
    ]
    if version == "2":
        edits += [
            (renames.rename_value, "mood", MOODS[-1], "odd"),
            (renames.rename_variable, "mood", "temper"),
        ]
    for edit, *arguments in [*edits, (release_version, version, {})]:
        content = edit(content, *arguments).apply(content)
    return content


def reworked(content, rng):
    """With a new variable and a lower limit, and saves sent to nodes of any kind, or to none."""
    raw = json.loads(json.dumps(write_campaign(content)))
    variables, migration = raw["campaign"]["content"]["variables"], raw["campaign"]["migration"]
    variables["coins"]["max"], variables["new"] = 2, number(7)
    for each in (migration, *migration.get("earlier", ())):
        each["nodeMap"] = each.get("nodeMap", {}) | {
            old: rng.choice([*nodes_of(raw), "gone", "gone"]) for old in rng.sample(list(nodes_of(raw)), 4)
        }
    return content_of(raw)


def saves(campaign, seed):
    """The runs that lead to each moment of a game, and the engine's snapshots of those."""
    try:
        state = new_game(campaign, seed)
    except ContentError:
        return
    taken = []
    for action in random_actions(seed, 12):
        if not (step := advance(state, action)).rejection:
            state, taken = step.state, [*taken, action]
            yield {"seed": seed, "actions": taken}, campaign.rules.snapshot(state.inner)


def carried(campaign, migration, run, snapshot):
    dice = Dice(run["seed"], f"system:migrate:{len(run['actions'])}")
    try:
        return campaign.rules.snapshot(campaign.rules.migrate(snapshot, migration, dice))
    except ContentError:
        return None


@pytest.mark.slow
def test_generated_saves_land_in_the_same_state_or_are_both_refused(runtime, tmp_path):
    outcomes = []
    for seed in range(20):
        rng, old = random.Random(seed), content_of(random_story(seed))
        now = released(old, "2", rng)
        now = reworked(released(now, "3", rng) if seed % 2 else now, rng)
        before, after = playable_campaign(old, "old"), playable_campaign(now, "new")
        moments = [each for game in "abc" for each in saves(before, game)]
        books = [book_text(exported(each, tmp_path / "a.html")) for each in (old, now)]
        migration = migration_from(now, "1.0.0")
        expected = [carried(after, migration, *each) for each in moments]
        found = runtime.evaluate(CARRY, [books, [run for run, _ in moments]])
        assert found == json.loads(json.dumps(expected)), seed
        outcomes += found
    assert None in outcomes and sum(map(bool, outcomes)) > 100
    assert all(any(key in each for each in outcomes if each) for key in ("endingId", "takenChoices"))
