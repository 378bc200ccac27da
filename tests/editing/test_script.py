"""A node as a script, and an edited script as a patch."""

import random
from textwrap import dedent

import pytest

from storyproof.base.errors import EditError
from storyproof.kinds.story.schema import NODES
from storyproof.kinds.story.script.applying import apply_script
from storyproof.kinds.story.script.notation import (
    Mark,
    ScriptLine,
    Statement,
    possible_speaker,
    read_statement,
    write_statement,
)
from storyproof.kinds.story.script.printing import ScriptPrinter
from storyproof.model.content import STRINGS, Content
from storyproof.model.editor_state import LINE_NOTES
from storyproof.model.patch import Patch
from storyproof.model.record_json import write_record
from storyproof.model.records import walk
from storyproof.model.text_keys import TEXT_FIELDS
from storyproof.project.journal import JournalHeader, read_edits, start_journal
from storyproof.validation.campaign_json import read_campaign, write_campaign
from storyproof.validation.validator import check_content
from tests.support.generated_scenes import story_with_calls
from tests.support.scenes import ending, line, menu, routine, set_of, tale, text, way
from tests.support.stories import content_of, flag, nodes_of, number

BRIEFING = """\
== Briefing
The radiator knocks {cycle: once|twice|feebly}.
Okoro: Sit down, {name}. #music:organ
// Too abrupt?
@if late
    Okoro: You're late.
    ~ trust -= 1
-> Ask about the body [once]
    Imre: I didn't say drowned.
    ~ bag += ticket
-> Force the drawer [needs picks in bag: You have nothing to pick it with.]
    @if logic + 2d6 >= 9
        It gives.
    @else
        @call Caught
Okoro: You have until the tide turns.
<> Or sooner. [if trust < 2]
@ask name: Who are you?
@do give(2 + trust)
@pool [no repeat]
    @entry [if late] [once] [weight 3]
        A gull.
@else
    Silence.
@go Precinct"""


def office():
    variables = {
        "late": flag(),
        "trust": number(3, printable=True),
        "logic": number(2),
        "name": text("Ada", printable=True),
        "bag": set_of("picks", "ticket"),
    }
    nodes = {"briefing": menu(way("on", "precinct")), "caught": routine(line("Hm.")), "precinct": ending()}
    groups = {
        "tags": {"music": {"values": ["organ"]}},
        "commands": {"give": {"parameters": [{"name": "n", "type": "int"}]}},
    }
    return content_of(tale(nodes, variables, cast=["okoro", "imre"], **groups))


def typed(script):
    rows = dedent(script).split("\n")
    return [ScriptLine((len(row) - len(row.lstrip())) // 4, row.strip()) for row in rows]


def written(content, script, node_id="briefing"):
    heading, *lines = typed(script)
    heading = heading._replace(mark=Mark(content[NODES][node_id].text_key, node_id))
    return applied(content, [heading, *lines], [node_id])


def applied(content, lines, node_ids=("briefing",)):
    return apply_script(content, node_ids, lines).patch.apply(content)


def lines_of(content, node_id="briefing"):
    return ScriptPrinter(content).lines(node_id)


def shown(content, node_id="briefing"):
    return "\n".join("    " * depth + words for depth, words, *_ in lines_of(content, node_id))


def test_a_typed_scene_is_sound_and_prints_as_it_was_typed():
    content = written(office(), BRIEFING)
    node = content[NODES]["briefing"]
    assert check_content(content, tier=1) == []
    assert shown(content) == BRIEFING
    assert (node.kind, node.goto, node.steps[0].speaker) == ("auto", "precinct", "okoro")
    assert [step.kind for step in node.steps] == [
        "line",
        "if",
        "choices",
        "line",
        "line",
        "ask",
        "command",
        "pool",
    ]
    assert content[STRINGS][node.text_key].startswith("The radiator")
    assert content[LINE_NOTES][node.steps[0].text_key].comments[0].text == "Too abrupt?"


@pytest.mark.parametrize(
    ("way_out", "kind"),
    [
        ("-> Leave [~ trust += 1] => Precinct\n-> Think [back] => Caught", "choice"),
        ("-> Why?\n@choices\n-> Leave => Precinct", "choice"),
        ("@chance 3 => Precinct\n@chance 1 [~ late = true] => Caught", "random"),
        ("@when late => Caught\n@otherwise => Precinct", "branch"),
        ("@end gone [win]", "ending"),
        ("@return", "return"),
    ],
)
def test_the_last_lines_say_which_kind_of_node_it_is(way_out, kind):
    content = written(office(), script := f"== Briefing [entry] [~ late = true]\nRain.\n{way_out}")
    assert (content[NODES]["briefing"].kind, shown(content)) == (kind, script)
    assert check_content(content, tier=1) == []


@pytest.mark.parametrize(
    "half",
    [
        "@i",
        "@if trust >",
        "~ trust -=",
        "@else",
        "@do give(1 +)",
        "@chance many => Caught",
        "@go Nowhere",
        "Hi. [if late and]",
        "@return soon",
    ],
)
def test_a_half_typed_line_is_a_finding_and_is_saved_as_typed(half):
    content = written(office(), f"== Briefing\nRain.\n{half}")
    reopened = read_campaign(write_campaign(content), "campaign.json")
    assert check_content(reopened, tier=1) != []
    assert shown(reopened) == f"== Briefing\nRain.\n{half}"


def test_half_typed_lines_and_comments_come_back_from_the_journal(tmp_path):
    script = "== Briefing\nRain.\n// Too abrupt?\n@i\n~ trust -=\n@do give(1 +)\n@chance many => Caught"
    before = office()
    edit = Patch.between(before, written(before, script))
    start_journal(tmp_path / "journal", JournalHeader("A test", None), edit)
    assert shown(read_edits(tmp_path / "journal").apply(before)) == script


def test_a_line_that_cannot_be_read_is_named_in_its_finding():
    (finding,) = check_content(written(office(), "== Briefing\n@iff late\n@go Precinct"), tier=1)
    assert finding.message == "The line “@iff late” is no step of a script, or cannot stand here."


def test_a_line_keeps_its_key_when_it_is_edited_moved_cut_and_pasted_and_a_copy_gets_its_own():
    content = written(office(), "== Briefing\nOkoro: One.\nOkoro: Two.\n@go Precinct")
    heading, one, two, go = lines_of(content)
    moved = applied(content, [heading, two, one._replace(text="Imre: Uno."), two, go])
    keys = [step.text_key for step in moved[NODES]["briefing"].steps]
    assert keys[:2] == [two.mark.key, one.mark.key]
    assert len(set(keys)) == 3
    cut = applied(content, [heading, two, go])
    assert one.mark.key not in cut[STRINGS]
    first, *rest = lines_of(cut, "caught")
    pasted = applied(cut, [first, one, *rest], ["caught"])
    assert pasted[NODES]["caught"].steps[0].text_key == one.mark.key


def test_the_nodes_own_text_keeps_its_key_when_a_line_is_put_before_it():
    content = written(office(), "== Briefing\nRain.\n@go Precinct")
    heading, rain, go = lines_of(content)
    after = applied(content, [heading, ScriptLine(0, "Dawn."), rain, go])
    assert after[STRINGS][rain.mark.key] == "Rain."
    assert shown(after) == "== Briefing\nDawn.\nRain.\n@go Precinct"


def test_new_headings_make_nodes_that_earlier_lines_can_link_to():
    content = written(office(), "== Briefing\n@go The old mill\n== The old mill\n@end")
    assert content[NODES]["briefing"].goto == "the_old_mill"
    assert check_content(content, tier=1) == []


def test_a_node_with_a_field_that_could_not_be_read_is_not_rewritten():
    raw = tale({"briefing": ending(text="Rain.")})
    nodes_of(raw)["briefing"]["colour"] = "red"
    content = content_of(raw)
    assert not apply_script(content, ["briefing"], lines_of(content)).patch
    with pytest.raises(EditError, match="could not be read"):
        written(content, "== Briefing\nSnow.")


@pytest.mark.parametrize(
    "words", ["He said [quietly] that he was #1.", "Note: it is 5:30.", "- a dash", "a => b", "*Sigh.*"]
)
def test_plain_prose_needs_no_escapes(words):
    assert write_statement(Statement("", words), lambda _: False) == words


def test_any_words_are_read_back_exactly():
    pieces = [
        "->",
        "@if",
        "Okoro:",
        " ",
        "[if x]",
        "[",
        "]",
        "#tag",
        "=>",
        "\\",
        '"',
        "\n",
        "a",
        "//",
        "<>",
        "~",
        "==",
        "|",
        "\r",
    ]
    chance = random.Random(1)
    for _ in range(3000):
        words = "".join(chance.choices(pieces, k=chance.randint(0, 5)))
        for statement in (
            Statement("", words),
            Statement("<>", words, None, {"if": 'x in [a, b] or y == "]"'}),
            Statement("", words, "Okoro", {}, ("shake",)),
            Statement("->", words, None, {"once": "", "=>": words}),
        ):
            assert read_statement(write_statement(statement, "Okoro".__eq__), "Okoro".__eq__) == statement


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("Okoro: Sit.", "Okoro"),
        ("Mrs. van: Hi", None),
        ("Guard 2: Halt!", "Guard 2"),
        ("She said: no.", None),
        ("At 5:30 it rained.", None),
        ("@if: x", None),
    ],
)
def test_only_a_short_name_is_taken_for_a_new_speaker(words, name):
    assert possible_speaker(words) == name


def said(record):
    """Its JSON without the fields that say what an absent one says."""

    def plain(raw):
        if isinstance(raw, dict):
            return {name: plain(value) for name, value in raw.items() if value != [] or name == "value"}
        return list(map(plain, raw)) if isinstance(raw, list) else raw

    return plain(write_record(record))


@pytest.mark.parametrize("seed", range(40))
def test_a_generated_story_prints_and_parses_back_to_equal_records(seed):
    content = content_of(story_with_calls(seed))
    nodes, printer = content[NODES], ScriptPrinter(content)
    lines = [line for key in nodes for line in printer.lines(key)]
    texts = {key for node in nodes.values() for key in TEXT_FIELDS.values(node)}
    others = {key: words for key, words in content[STRINGS].items() if key not in texts}
    back = applied(Content({**content.tables, NODES.name: {}, STRINGS.name: others}), lines, [])
    assert {key: said(node) for key, node in back[NODES].items()} == {
        key: said(node) for key, node in nodes.items()
    }
    assert back[STRINGS] == content[STRINGS]
    assert not apply_script(content, list(nodes), lines).patch


@pytest.mark.parametrize("seed", range(30))
def test_random_edits_keep_the_ids_and_words_of_untouched_lines(seed):
    content, chance = content_of(story_with_calls(seed)), random.Random(seed)
    lines = lines_of(content, "n0")
    untouched = {line.mark: content[STRINGS].get(line.mark.key) for line in lines[1:] if any(line.mark)}
    for _ in range(15):
        at = chance.randrange(1, len(lines) + 1)
        if at == len(lines) or chance.random() < 0.3:
            words = chance.choice(lines).text.removeprefix("==")
            lines.insert(at, ScriptLine(chance.randrange(3), words[: chance.randint(0, len(words))]))
        else:
            old = lines.pop(at)
            if chance.random() < 0.5:
                lines.insert(chance.randint(1, len(lines)), old._replace(depth=chance.randrange(3)))
            else:
                untouched = {mark: words for mark, words in untouched.items() if mark[:2] != old.mark[:2]}
                lines[at:at] = [old._replace(text=old.text[: chance.randint(0, len(old.text))])]
        patch, marks, _ = apply_script(content, ["n0"], lines)
        content, lines = (
            patch.apply(content),
            [line._replace(mark=mark) for line, mark in zip(lines, marks, strict=True)],
        )
        node = content[NODES]["n0"]
        keys, ids = (
            list(TEXT_FIELDS.values(node)),
            [getattr(part, "id", "") for path, part in walk(node) if path],
        )
        for mark, words in untouched.items():
            assert not mark.key or (mark.key in keys and content[STRINGS][mark.key] == words), mark
            is_entry = any(line.mark.id == mark.id and line.text.startswith("@entry") for line in lines)
            assert mark.id in ("", *ids) or is_entry, mark
        assert len(set(filter(None, ids))) == len(list(filter(None, ids)))
        check_content(content)
        assert read_campaign(write_campaign(content), "campaign.json")[NODES] == content[NODES]
