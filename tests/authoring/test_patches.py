import functools
import random
import re

import pytest

from storyproof.authoring.fields import set_field
from storyproof.authoring.index import TextIndex
from storyproof.authoring.patch import Patch
from storyproof.authoring.story.placing import place_unplaced
from storyproof.core.content import STRINGS
from storyproof.core.errors import EditError
from storyproof.core.jsontext import dump_json
from storyproof.kinds.story.schema import VARIABLES
from storyproof.project.editorfile import write_editor_state
from tests.support.edits import random_edit
from tests.support.generated import random_story
from tests.support.stories import content_of, flag, story, text_of


def files(content):
    return text_of(content), dump_json(write_editor_state(content))


@pytest.mark.parametrize("seed", range(25))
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
