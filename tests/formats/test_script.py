import docx
import pytest

from storyproof.base.errors import FileError
from storyproof.editing.texts import set_text
from storyproof.kinds.story.edits.starter import starter_story
from storyproof.kinds.story.schema import CAST, NODES
from storyproof.kinds.world.edits.starter import starter_world
from storyproof.model.content import STRINGS
from storyproof.packs.stack import apply_packs
from storyproof.project.folder import open_project
from storyproof.project.samples import find_sample
from tests.support.exporting import export_file


@pytest.mark.parametrize("packs", [[], ["ar"]])
def test_the_script_has_every_text_and_numbers_its_scenes_from_the_start(tmp_path, packs):
    content = apply_packs(open_project(find_sample("keep-warm").folder).content, packs)
    export_file(content, "story", tmp_path / "script.txt")
    script = (tmp_path / "script.txt").read_text()
    texts = [text for key, text in content[STRINGS].items() if not key.startswith("engine.")]
    assert [text for text in texts if text not in script] == []
    assert "\n1. " in script and f"\n{len(content[NODES])}. " in script and "Go to 2. " in script
    assert all(f"{content[STRINGS][each.name_key]}: " in script for each in content[CAST].values())


def test_the_word_file_keeps_emphasis_and_takes_any_character(tmp_path):
    content = starter_story("<b>&</b>")
    content = set_text(content, NODES.place("start", "text_key"), "A *soft* <w:p/>\x0b\n\nknock").apply(
        content
    )
    export_file(content, "story", tmp_path / "script.docx")
    paragraphs = docx.Document(tmp_path / "script.docx").paragraphs
    styled = [(each.style.name, each.text) for each in paragraphs]
    assert styled[0] == ("Title", "<b>&</b>")
    assert styled[2:5] == [("Heading 2", "1. Start"), ("Normal", "A soft <w:p/>\ufffd"), ("Normal", "knock")]
    assert [run.text for run in paragraphs[3].runs if run.italic] == ["soft"]


def test_a_world_has_no_script(tmp_path):
    with pytest.raises(FileError, match="Only a story"):
        export_file(starter_world("Park"), "world", tmp_path / "script.txt")
