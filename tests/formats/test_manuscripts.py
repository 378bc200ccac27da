"""Drafts from Word, plain text, Markdown and Fountain."""

import io
import json
import random
import textwrap
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image

from storyproof.formats import FileError, Manuscript, Paragraph, Source
from storyproof.kinds.story.edits.declarations import add_character
from storyproof.kinds.story.edits.manuscripts import add_manuscript, manuscript_scenes, manuscript_speakers
from storyproof.kinds.story.edits.positions import card_height, move_cards
from storyproof.kinds.story.edits.starter import empty_story, starter_story
from storyproof.kinds.story.schema import CAST, NODES
from storyproof.model.content import STRINGS
from storyproof.model.editor_state import CHAPTERS, POSITIONS, position
from storyproof.text.emphasis import emphasis_runs
from storyproof.text.placeholders import render
from storyproof.validation.validator import check_content
from storyproof_plugins.manuscripts import FOUNTAIN, MARKDOWN, TEXT, WORD
from storyproof_plugins.manuscripts.text import story_text
from storyproof_plugins.markup import Run
from tests.support.commands import run

SCREENPLAY = """\
Title:
    _**The Tide**_
Author: A. Writer

FADE IN:

# Act one

= Imre is called in.

INT. OFFICE - NIGHT #1#

The radiator *knocks*.[[Too much?]]
Twice.

OKORO (V.O.)
(quietly)
Sit down.
\x20\x20
Please.

@McCoy ^
Dial \\*69 **now**.

!BANG
A door.

CUT TO:
/*
INT. HALL - DAY

Nothing.
*/
.THE QUAY

...and then _rain_.

OKORO (CONT'D)
~Row, row.

23
Skidoo.

===

> THE END <
"""


def read(plugin, data):
    return plugin.read_manuscript(Source(data.encode() if isinstance(data, str) else data, "draft"))


def outline(plugin, data):
    lines = []
    for scene in manuscript_scenes(read(plugin, data)[0]):
        lines.append(f"== {scene.chapter[0]} / {scene.title}" if scene.chapter else f"== {scene.title}")
        for line in scene.paragraphs:
            lines += [f"<{line.speaker}> {line.text}" if line.speaker else line.text] * bool(line.text)
            lines += [f"// {comment}" for comment in line.comments]
    return lines


def added(content, manuscript, near=None):
    patch = add_manuscript(content, manuscript, manuscript_speakers(content, manuscript), near).patch
    return patch.apply(content)


def word_file(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def zipped(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return file.getvalue()


@pytest.mark.parametrize("plugin", [FOUNTAIN, TEXT])
def test_a_screenplay_keeps_what_is_printed_as_lines_and_the_rest_as_comments(plugin):
    assert outline(plugin, SCREENPLAY) == [
        "== Act one / INT. OFFICE - NIGHT",
        *("// Title: The Tide", "// Author: A. Writer", "// FADE IN:", "// Imre is called in."),
        "// Scene number 1",
        *("The radiator *knocks*.\nTwice.", "// Too much?"),
        *("<OKORO> (quietly) Sit down.\n\nPlease.", "// (V.O.)"),
        *("<McCoy> Dial *69 **now**.", "// Spoken at the same time as the line before."),
        *("BANG\nA door.", "// CUT TO:", "// Cut: INT. HALL - DAY\n\nNothing."),
        "== Act one / THE QUAY",
        *("...and then *rain*.", "<OKORO> *Row, row.*", "23\nSkidoo.", "THE END"),
    ]
    manuscript, losses = read(plugin, SCREENPLAY)
    assert (manuscript.title, [loss.where for loss in losses]) == ("The Tide", ["line 36"])


@pytest.mark.parametrize(
    "text",
    [
        "# Office\nRain.\nOkoro: Sit.\n# Quay\nFog.",
        "Office\n======\n\nRain.\n\nOkoro:\nSit.\n\nQuay\n====\n\nFog.\n",
        "**Office**\n\n\tRain.\n\n**Okoro:** Sit.\n\n**Quay**\n\nFog.",
        "== Office\r\rRain.\r\rOkoro\xa0: Sit.\r\r== Quay\r\rFog.",
    ],
)
def test_plain_text_is_read_however_it_was_typed(text):
    assert outline(TEXT, text) == ["== Office", "Rain.", "<Okoro> Sit.", "== Quay", "Fog."]


def test_capitals_are_a_title_unless_such_names_come_back():
    assert outline(TEXT, "THE QUAY\n\nFog.\n\n***\n\nRain.") == ["== THE QUAY", "Fog.", "== Scene 2", "Rain."]
    assert outline(TEXT, "Chapter 1\nIMRE\nNo.\nOKORO\n(flatly)\nYes.\nIMRE\nWell.\nHe sits.") == [
        *("== Chapter 1", "<IMRE> No.", "<OKORO> (flatly) Yes.", "<IMRE> Well.", "He sits.")
    ]


def test_wrapped_paragraphs_are_joined_again():
    long = "The tide came in over the flats, and *nobody on the quay said a word about it* at all. " * 3
    text = f"{textwrap.fill(long, 60)}\n{textwrap.fill(f'Imre: {long}', 60)}\n\nEnd."
    assert outline(TEXT, text) == ["== Opening", long.strip(), f"<Imre> {long.strip()}", "End."]


def test_markdown_reports_or_keeps_all_that_is_not_prose():
    text = (
        "---\ntitle: Tide\n---\n# One\n## Office\n\n"
        "    It _knocks_[^a] and\n__stops__ ~~twice~~ <sighs>. <!-- Hm -->\n\n"
        "**Okoro**: See [this](x.html).\nImre: No. ![A map](map.png)\n\n- Rope\n\n"
        "| Okoro | Go. |\n|---|---|\n\n[^a]: Old pipes.\n"
    )
    assert outline(MARKDOWN, text) == [
        *("== One / Office", "// title: Tide", "It *knocks* and **stops** <sighs>."),
        *("// Footnote: Old pipes.", "// Hm", "// Struck out: twice"),
        *("<Okoro> See this.", "<Imre> No.", "Rope", "<Okoro> Go."),
    ]
    assert [loss.where for loss in read(MARKDOWN, text)[1]] == ["line 10", "line 11", "line 13", "line 15"]


def test_word_is_read_with_its_changes_accepted_and_nothing_dropped_in_silence():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Second draft"
    document.add_heading("Office", 1)
    line = document.add_paragraph()
    line.add_run("Oko").bold = True
    line.add_run("ro:\tSit ")
    document.add_comment(line.add_run("down ", "Emphasis"), "Ruder?")
    for tag, inner, words in (("del", "delText", "please"), ("ins", "t", "now")):
        line._p.append(
            parse_xml(f"<w:{tag} {nsdecls('w')}><w:r><w:{inner}>{words}</w:{inner}></w:r></w:{tag}>")
        )
    line.add_run("The butler did it.").font.hidden = True
    Image.new("RGB", (2, 2)).save(picture := io.BytesIO(), "PNG")
    document.add_picture(picture)
    document.add_heading("Quay", 1)
    for cell, words in zip(document.add_table(1, 2).rows[0].cells, ("Imre", "No."), strict=True):
        cell.text = words
    data = word_file(document)
    assert outline(WORD, data) == [
        *("== Office", "<Okoro> Sit *down* now", "// Ruder?", "// Struck out or hidden: The butler did it."),
        *("== Quay", "<Imre> No."),
    ]
    messages = [loss.message for loss in read(WORD, data)[1]]
    for message, words in zip(messages, ("“please”", "pictures", "tables", "Second draft"), strict=True):
        assert words in message


@pytest.mark.parametrize(
    ("plugin", "make", "why"),
    [
        (TEXT, lambda: " \n", "there is no heading or line"),
        (TEXT, lambda: "{\\rtf1 Hi}", "a rich text file"),
        (TEXT, lambda: "a\n" * 100_001, "100,000 lines"),
        (MARKDOWN, lambda: f"Hi\n\n{'>' * 99} deep", "line 3: its lists or quotations nest"),
        (FOUNTAIN, lambda: "Hi.\n\n/* Cut", "line 3: the boneyard"),
        (WORD, lambda: word_file(docx.Document())[:-99], "cut off"),
        (WORD, lambda: b"\xd0\xcf\x11\xe0", "password"),
        (WORD, lambda: zipped({"a.txt": "Hi"}), "no Word document"),
        (WORD, lambda: zipped({"word/document.xml": "<a>"}), "part word/document.xml, line 1"),
        (WORD, lambda: zipped({"word/document.xml": " " * 50_000_001}), "limit of 50 MB"),
        (WORD, lambda: zipped({"word/document.xml": "<w:p/>" * 100_001}), "100,000 paragraphs"),
    ],
)
def test_a_bad_file_is_refused_with_the_place_and_the_cause(plugin, make, why):
    with pytest.raises(FileError, match=why):
        read(plugin, make())


def test_any_prose_stays_prose():
    pieces = [
        "-> a",
        "@go b",
        "~",
        "==",
        "//",
        "{n}",
        "{if a: b|c}",
        "{cycle: ",
        "[if x]",
        "#tag",
        "Imre: ",
        '\\"',
    ]
    pieces += ["*", "**", " ", "\n", "=> c", "|", "}", "é", "{n, plural, one {x}"]
    chance = random.Random(1)
    for _ in range(60):
        runs = [Run(chance.choice(pieces), chance.random() < 0.3, chance.random() < 0.3) for _ in range(6)]
        text = story_text(runs)
        shown = render(text, {}, str, "en")
        shown = "".join(shown[run.start : run.end] for run in emphasis_runs(shown)).replace("\u2060", "")
        assert "".join(shown.split()) == "".join("".join(run.text for run in runs).split())
        lines = [Paragraph(text, level=1), Paragraph(text), Paragraph(text, speaker="Imre", comments=(text,))]
        content = added(empty_story("Tide"), Manuscript(paragraphs=lines * 2))
        assert list(content[STRINGS].values()).count(text) == 4
        assert check_content(content) == [], text


def test_speakers_are_matched_to_the_cast_and_the_story_is_left_as_it_was():
    before = starter_story("Tide")
    before = add_character(before, "Inspector Okoro").apply(before)
    manuscript, _ = read(
        TEXT, "# Act\n## Start\nOKORO: A.\nOkoro: B.\n\nOKORO (CONT'D)\nC.\n\n## Start\nO'HARA: D."
    )
    assert manuscript_speakers(before, manuscript) == [("Okoro", 3, "inspector_okoro"), ("O'Hara", 1, None)]
    after = added(before, manuscript, position(0, 0))
    assert sorted(after[CAST]) == ["inspector_okoro", "ohara"] and list(after[CHAPTERS]) == ["act"]
    assert after[NODES]["start"] == before[NODES]["start"]
    assert after[NODES]["start_2"].choices[0].goto == "start_3" and after[NODES]["start_3"].kind == "ending"
    assert len({(corner.x, corner.y) for corner in after[POSITIONS].values()}) == 4


def test_a_draft_is_not_laid_out_inside_another_chapters_frame():
    manuscript, _ = read(TEXT, "# Act\n## Office\nRain.\n## Quay\nFog.")
    content = added(empty_story("Tide"), manuscript, position(0, 0))
    content = move_cards(content, {"quay": (2000, 2000)}).apply(content)
    content = added(content, manuscript, position(600, 600))
    assert content[POSITIONS]["office_2"].y > 2000 + card_height(content[NODES]["quay"])


def test_a_draft_is_imported_played_and_proofread_with_its_comments(tmp_path):
    (tmp_path / "a.fountain").write_text(SCREENPLAY, "utf-16")
    result = run("import", "a.fountain", "tale", "--json", cwd=tmp_path, check=True)
    assert json.loads(result.stdout)["nodes"] == 2 and result.stderr == ""
    assert "— The end —" in run("play", "tale", input="1\n", cwd=tmp_path).stdout
    for arguments in (["plain.txt"], ["notes.txt", "--comments"], ["notes.docx", "--comments"]):
        run("export", "tale", *arguments, cwd=tmp_path, check=True)
    assert "Too much?" not in (tmp_path / "plain.txt").read_text("utf-8")
    assert "    // Too much?\n" in (tmp_path / "notes.txt").read_text("utf-8")
    assert "Too much?" in [comment.text for comment in docx.Document(tmp_path / "notes.docx").comments]
    refused = run("export", "tale", "a.html", "--comments", cwd=tmp_path)
    assert refused.returncode == 2 and "only in a script for proofreading" in refused.stderr
