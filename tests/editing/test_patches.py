import functools
import random
import re

import pytest

from storyproof.base.errors import EditError
from storyproof.base.json_text import dump_json
from storyproof.editing.fields import set_field
from storyproof.editing.text_index import TextIndex
from storyproof.kinds.story.checks import check_story
from storyproof.kinds.story.checks.cache import CheckCache
from storyproof.kinds.story.edits.positions import place_unplaced
from storyproof.kinds.story.schema import NODES, VARIABLES
from storyproof.model.content import STRINGS, Content
from storyproof.model.patch import Patch
from storyproof.project.editor_file import write_editor_state
from tests.support.damage import confused, opened
from tests.support.edits import random_edit
from tests.support.generated import random_story
from tests.support.generated_scenes import rich_story
from tests.support.slow import seed_cases, slow_case
from tests.support.stories import content_of, flag, story, text_of


def files(content):
    return text_of(content), dump_json(write_editor_state(content))


@pytest.mark.parametrize("seed", seed_cases(range(25)))
def test_any_sequence_of_edits_undoes_and_redoes_exactly(seed):
    rng, content = random.Random(seed), content_of(random_story(seed))
    first = content = place_unplaced(content).apply(content)
    index, patches, history = TextIndex(content), [], [files(content)]
    for _ in range(50):
        patches.append(random_edit(rng, content))
        content = patches[-1].apply(content)
        index.update(patches[-1])
        history.append(files(content))
    assert sum(map(bool, patches)) > 30

    last = content
    for patch, expected in zip(reversed(patches), reversed(history[:-1]), strict=True):
        content = patch.inverse().apply(content)
        assert files(content) == expected
    assert content == first
    for patch, expected in zip(patches, history[1:], strict=True):
        content = patch.apply(content)
        assert files(content) == expected

    whole = functools.reduce(Patch.then, patches)
    assert whole.apply(first) == last == Patch.between(first, last).apply(first)
    assert whole.inverse().apply(last) == first
    assert text_of(content_of(text_of(last))) == text_of(last)
    fresh = TextIndex(last)
    assert index.words == fresh.words
    assert all(
        sorted(index.users(key), key=repr) == sorted(fresh.users(key), key=repr) for key in last[STRINGS]
    )
    for key in last[STRINGS].keys() - first[STRINGS].keys():
        assert re.fullmatch(r"[a-z][a-z0-9_]*(\.[a-z][a-z0-9_]*){1,2}", key)


def test_changing_1_to_true_is_a_change():
    content = content_of(story(variables={"lamp": flag(1)}))
    mended = set_field(content, VARIABLES.place("lamp", "initial"), True).apply(content)
    assert mended[VARIABLES]["lamp"].initial is True


def test_a_patch_made_from_other_content_is_refused():
    content = content_of(story())
    patch = set_field(content, STRINGS.place("start"), "Mine")
    with pytest.raises(EditError):
        patch.apply(set_field(content, STRINGS.place("start"), "Theirs").apply(content))


@pytest.mark.parametrize("seeds", [3, slow_case(25)])
def test_a_checker_that_remembers_finds_what_a_fresh_one_does(seeds):
    contents = [content_of(random_story(seed)) for seed in range(seeds)]
    for seed, content in enumerate([*contents, *(each for _, each in opened(range(seeds)))]):
        rng, memory = random.Random(seed), CheckCache()
        content = place_unplaced(content).apply(content)
        for _ in range(40):
            patch = random_edit(rng, content) if rng.random() < 0.8 else Patch()
            edited = patch.apply(content)
            assert check_story(edited, 2, memory) == check_story(edited, 2), seed
            # Half of them are undone, which takes away what others have come to use.
            content = rng.choice([content, edited])
        assert memory.nodes.keys() <= edited[NODES].keys()


@pytest.mark.parametrize("seeds", [1, slow_case(8)])
def test_a_checker_that_remembers_follows_every_part_of_the_language(seeds):
    for seed in range(seeds):
        rng, memory, content = random.Random(seed), CheckCache(), content_of(rich_story(seed))
        for number in range(40):
            # One entry at a time is changed or removed, and all the others stay the same objects.
            other = content_of(confused(seed, number, most=12))
            changes = Patch.between(content, other).entries
            table = rng.choice([name for name in sorted(content.tables) if "" not in content.tables[name]])
            key, value = rng.choice(sorted(content.tables[table]) or ["x"]), None
            if differing := [change for change in changes if change.before != change.after and number % 4]:
                table, key, _, value = rng.choice(differing)
            entries = {**content.tables.get(table, {}), key: value}
            kept = {name: entry for name, entry in entries.items() if entry is not None}
            edited = Content({**content.tables, table: kept})
            for version in (edited, content := rng.choice([content, content, edited])):
                assert check_story(version, 2, memory) == check_story(version, 2), (seed, number)
