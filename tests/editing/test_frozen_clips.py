"""Nodes that were copied with each version of the clipboard's format."""

import json

import pytest

from storyproof.kinds.story.edits.clipboard import read_clip, write_clip
from storyproof.kinds.story.edits.paste import paste_nodes
from storyproof.kinds.story.schema import NODES
from storyproof.model.editor_state import position
from storyproof.validation.validator import check_content
from tests.support.stories import END, FIXTURES, content_of, story


@pytest.mark.parametrize("version", [1, 2])
def test_each_version_is_pasted_whole(version):
    text = (FIXTURES / f"formats/clipboard/{version}.json").read_text(encoding="utf-8")
    frozen, content = json.loads(text), content_of(story({"start": END}))
    pasted = paste_nodes(content, read_clip(text), position(0, 0)).patch.apply(content)
    assert check_content(pasted, tier=1) == []
    again = json.loads(write_clip(pasted, pasted[NODES].keys() - {"start"}))
    assert (again["storyproofNodes"], list(again["nodes"])) == (version, list(frozen["nodes"]))
    assert set(again["strings"].values()) == set(frozen["strings"].values())
