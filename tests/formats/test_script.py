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
from tests.support.generated_scenes import rich_story
from tests.support.scenes import (
    ask,
    call,
    change,
    choices,
    command,
    entry,
    if_,
    line,
    menu,
    pick,
    pool,
    routine,
    tale,
    text,
    way,
)
from tests.support.stories import content_of, number


@pytest.mark.parametrize("packs", [[], ["ar"]])
def test_the_script_has_every_text_and_numbers_its_scenes_from_the_start(tmp_path, packs):
    content = apply_packs(open_project(find_sample("keep-warm").folder).content, packs)
    export_file(content, "story", tmp_path / "script.txt")
    script = (tmp_path / "script.txt").read_text()
    texts = [words for key, words in content[STRINGS].items() if not key.startswith("engine.")]
    assert [words for words in texts if words not in script] == []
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


def test_steps_are_in_order_and_indented_with_their_logic(tmp_path):
    check = if_(("n + 2d6 >= 9", line("It gives.", tags=["shake"])), otherwise=[call("c", "caught")])
    steps = (
        ask("who", "name", "Your name?"),
        choices("group", pick("Force it", check, needs="n > 0", once=True)),
        pool("barks", entry("bark", line("Woof."), weight=2)),
        change("n *= 2"),
        command("give", "n + 1"),
    )
    raw = tale(
        {"hall": menu(way("Wait", "hall"), steps=steps), "caught": routine(line("Hey!", "imre"))},
        {"n": number(1, printable=True), "name": text()},
        phrases={"they": "{cycle: he|she}"},
        cast=["imre"],
        tags={"shake": {}},
        commands={"give": {"parameters": [{"name": "amount", "type": "int"}]}},
    )
    for name in ("script.txt", "script.docx"):
        export_file(content_of(raw), "story", tmp_path / name)
    lines = [row for row in (tmp_path / "script.txt").read_text("utf-8").splitlines() if row.strip("-")]
    assert lines[lines.index("1. Hall") + 1 :] == [
        "Your name?",
        "    [The player types name]",
        "  > Force it",
        "    [Needs n > 0 · Only once]",
        "          [If n + 2d6 >= 9]",
        "            It gives.",
        "                [#shake]",
        "          [Otherwise]",
        "                [Call 2. Caught]",
        "    [One of these, by chance]",
        "    [Entry 1 · Weight 2]",
        "      Woof.",
        "    [n *= 2]",
        "    [Command give(n + 1)]",
        "  > Wait",
        "    [Go to 1. Hall]",
        "2. Caught",
        "Imre: Hey!",
        "    [Go back to where this was called from]",
        "Phrases",
        "{they}: {cycle: he|she}",
    ]
    indents = {
        row.text: row.paragraph_format.left_indent
        for row in docx.Document(tmp_path / "script.docx").paragraphs
    }
    assert indents["Your name?"] is None and indents["Woof."] < indents["It gives."]


def test_the_script_of_a_generated_story_has_every_text(tmp_path):
    for seed in range(20):
        content = content_of(rich_story(seed))
        export_file(content, "story", tmp_path / "script.txt")
        script = (tmp_path / "script.txt").read_text("utf-8")
        texts = [words for key, words in content[STRINGS].items() if words and not key.startswith("cast.")]
        assert [words for words in texts if script.count(words) < texts.count(words)] == [], seed
