import json
from contextlib import closing
from dataclasses import replace

import pytest

from storyproof import player_view
from storyproof.base.json_text import dump_json
from storyproof.drafting.descriptions import cost_text, verdict_text
from storyproof.drafting.drafter import Drafter, TargetChanged
from storyproof.drafting.messages import ModelError, Reply, Tokens
from storyproof.drafting.parts import Ask
from storyproof.drafting.tasks import task_for
from storyproof.drafting.verdict import Judge
from storyproof.editing import draft_marks
from storyproof.editing.fields import set_field
from storyproof.editing.texts import set_text
from storyproof.kinds.story.schema import NODES
from storyproof.model.content import STRINGS
from storyproof.model.editor_state import VOICE
from storyproof.packs.edits import translate
from storyproof.project.editor_file import write_editor_state
from storyproof.project.folder import open_project
from storyproof.validation.validator import check_content
from storyproof.workers.client import Stopped, Worker
from storyproof.workers.proving import prove
from tests.support.drafts import BRANCH, choices, step, tiny
from tests.support.packs import COINS, edited, entry_of, ferry, packed, status_of
from tests.support.stories import (
    END,
    FIXTURES,
    content_of,
    crossing,
    go,
    nodes_of,
    number,
    played,
    scene,
    story,
    text_of,
)

EXPAND = Ask(task="expand", node="start", count=2)
CHOICES = Ask(task="choices", node="quay")
NO_CHANGE = {"plan": "Mend it.", "gates": [], "effects": [], "links": [], "new_choices": []}


class Scripted:
    def __init__(self, *answers):
        self.answers, self.requests = list(answers), []

    def answer(self, request, hear, should_stop):
        self.requests.append(request)
        answer = self.answers.pop(0)
        if isinstance(answer, Exception):
            raise answer
        answer = answer(request) if callable(answer) else answer
        return Reply(answer if isinstance(answer, str) else json.dumps(answer), Tokens(100, 10))

    def told(self, index):
        return self.requests[index].messages[-1].text


@pytest.fixture(scope="module")
def worker():
    with closing(Worker()) as worker:
        yield worker


@pytest.fixture
def drafter(worker):
    return Drafter(Judge(worker))


@pytest.fixture
def draft(drafter):
    def draft(content, ask, *answers):
        """One answer is given to every repair too."""
        draft.model = Scripted(*(answers * 3 if len(answers) == 1 else answers))
        return drafter.draft(draft.model, task_for(content, ask))

    return draft


def result(proposal):
    return proposal.patch.apply(proposal.content)


def marked(content):
    return sorted(content.at(each) for each in draft_marks.drafted_lines(content))


def said(findings):
    return [(each.severity, each.code, each.where, each.message) for each in findings]


def test_a_branch_rejoins_and_is_marked(draft):
    proposal = draft(content_of(tiny()), EXPAND, BRANCH)
    assert verdict_text(proposal.verdict, False) == "It adds no problems."
    assert cost_text(proposal) == "100 tokens sent, 10 received."
    content = result(proposal)
    state = played(text_of(content), "try_the_garden", "push_through", "take_it_home")
    assert player_view(state).scene.text == "You are home."
    assert marked(content) == [
        "A key hangs on a nail.",
        "Nettles lean over the path.",
        "Push through",
        "Take it home",
        "Try the garden",
    ]


@pytest.mark.parametrize(
    ("drafted", "typed", "code"),
    [
        ({"goto": "moon"}, go("row", "moon"), "dangling_reference"),
        ({"needs": [step("gold", ">=", 1)]}, go("row", "end", needs="gold >= 1"), "undeclared_variable"),
        (
            {"effects": [step("coins", "=", True)]},
            go("row", "end", "coins = true"),
            "invalid_consequence_value",
        ),
        ({"needs": [step("coins", ">=", 9)]}, go("row", "end", needs="coins >= 9"), "choice_never_available"),
    ],
)
def test_the_same_bad_content_gets_the_same_findings_typed_or_drafted(draft, worker, drafted, typed, code):
    raw = ferry(row="Row")
    nodes_of(raw)["quay"]["choices"].append(typed | {"labelKey": "row"})
    by_hand = content_of(raw)
    found = [each for each in check_content(by_hand, 2) if each.severity != "note"]
    found = found or prove(worker, by_hand, 30).findings
    proposal = draft(content_of(ferry()), CHOICES, choices({"label": "Row", "goto": "end"} | drafted))
    assert said(proposal.verdict.added) == said(found)
    assert [each.code for each in found] == [code]
    assert proposal.verdict.is_acceptable == (found[0].severity != "error")


def test_findings_go_back_for_a_repair(draft):
    bad, good = (choices({"label": "Row", "goto": goto}) for goto in ("moon", "end"))
    proposal = draft(
        content_of(ferry()), CHOICES, bad, f"<think>{{hm}}</think>```json\n{json.dumps(good)}```"
    )
    assert draft.model.requests[1].messages[-2].text == json.dumps(bad)
    assert draft.model.told(1).splitlines() == [
        "That was checked, and has problems:",
        "- Quay › “Row”: This leads to “moon”, and there is no such node.",
        "Give the whole answer again, mended.",
    ]
    assert proposal.verdict.is_clean and not proposal.passed_at_first
    assert cost_text(proposal) == "200 tokens sent, 20 received; 1 repair."


DEAD = choices({"label": "Row", "goto": "end", "needs": [step("coins", ">=", 9)]})


def test_the_best_of_three_tries_is_kept(draft):
    broken = choices({"label": "Fly", "goto": "moon"})
    proposal = draft(content_of(ferry()), CHOICES, broken, DEAD, broken, DEAD)
    assert (len(draft.model.requests), proposal.repairs, proposal.parts[0]["label"]) == (3, 2, "Row")


def test_a_repair_that_fails_does_not_lose_the_draft(draft):
    proposal = draft(content_of(ferry()), CHOICES, DEAD, ModelError("cut_off", "It was cut off."))
    assert proposal.parts[0]["label"] == "Row"
    assert cost_text(proposal) == "100 tokens sent, 10 received. A repair failed. It was cut off."


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        ("Certainly!", "The answer is not JSON."),
        ({"choices": 3}, "At $.choices: 3 is not of type 'array'."),
        ({"choices": []}, "The answer changes nothing."),
    ],
)
def test_three_useless_answers(draft, answer, why):
    with pytest.raises(ModelError) as raised:
        draft(content_of(ferry()), CHOICES, answer)
    assert str(raised.value) == f"The model did not give what was asked for, in three tries. {why}"


def test_a_part_left_out_or_edited_is_checked_again(draft, drafter):
    answer = choices({"label": "Row", "goto": "end"}, {"label": "Fly", "goto": "moon"})
    proposal = draft(content_of(ferry()), CHOICES, answer)
    row, fly = proposal.parts

    def verdict(part):
        return verdict_text(drafter.review(proposal.task, proposal.content, [row, part]).verdict, False)

    assert verdict(fly) == "It adds 1 error. It cannot be accepted until it is edited."
    assert (
        verdict(replace(fly, is_kept=False))
        == verdict(fly.with_text("goto", "end"))
        == "It adds no problems."
    )
    assert verdict(fly.with_text("needs", "coins >")) == (
        "It cannot be accepted until it is edited. “coins >” cannot be read. Expected a value after this."
    )


def test_links_pass_over_a_scene_that_is_left_out_and_edited_words_are_not_marked(draft, drafter):
    proposal = draft(content_of(tiny()), EXPAND, BRANCH)
    entry, garden, shed = proposal.parts
    parts = [entry, replace(garden, is_kept=False), shed.with_text("text", "Mine.")]
    content = result(drafter.review(proposal.task, proposal.content, parts))
    assert [each.goto for each in content[NODES]["start"].choices] == ["end", "shed"]
    assert marked(content) == ["Take it home", "Try the garden"]


def test_a_changed_target_is_refused_and_another_edit_is_not(draft, drafter):
    proposal = draft(content_of(tiny()), EXPAND, BRANCH)

    def after_editing(node):
        content = edited(proposal.content, set_text, NODES.place(node, "text_key"), "Changed.")
        return drafter.review(proposal.task, content, proposal.parts)

    assert result(after_editing("end"))[STRINGS]["end"] == "Changed."
    with pytest.raises(TargetChanged):
        after_editing("start")


def test_a_rewrite_changes_only_the_selection(draft):
    proposal = draft(content_of(tiny()), Ask(task="rewrite", node="start", span=(3, 10)), {"text": "loiter"})
    assert result(proposal)[STRINGS]["start"] == "You loiter at a gate."


def test_no_repair_is_spent_on_translations_that_a_rewrite_leaves_behind(draft):
    content = packed(tiny(), {"bg": {}})
    content = result(draft(content, Ask(task="translate", pack="bg"), *[echo] * 5))
    proposal = draft(content, Ask(task="rewrite", node="start"), {"text": "A gate!"})
    assert ([each.pack for each in proposal.verdict.added], proposal.repairs) == (["bg"], 0)


def test_dialogue_adds_one_character(draft):
    lines = [{"speaker": "narrator", "text": "She waits."}, {"speaker": "newcomer", "text": "Well?"}]
    answer = {"name": "Old Mira", "greeting": "Halt.", "lines": lines}
    content = result(draft(content_of(tiny()), Ask(task="dialogue", node="start"), answer))
    assert [(each.speaker, content[STRINGS][each.text_key]) for each in content[NODES]["start"].passages] == [
        ("old_mira", "Halt."),
        (None, "She waits."),
        ("old_mira", "Well?"),
    ]


def fix_for(worker, content, code):
    return Ask(
        task="fix", finding=next(each for each in prove(worker, content, 30).findings if each.code == code)
    )


def test_a_fix_is_told_the_route_and_is_gone_or_still_there(draft, worker):
    nodes = {
        "start": scene(go("work", "gate", "coins += 2"), go("walk", "gate")),
        "gate": scene(go("pay", "end", needs="coins >= 2")),
        "end": END,
    }
    content = content_of(story(nodes, {"coins": number()}))
    ask = fix_for(worker, content, "dead_end")

    def verdict(**changes):
        return verdict_text(draft(content, ask, NO_CHANGE | changes).verdict, True)

    assert verdict(gates=[{"at": "gate/pay", "needs": []}]).startswith("The problem is gone.")
    assert "A player gets there by these choices: walk." in draft.model.told(0)
    assert ask.finding.message in draft.model.told(0) and "The scene start:" in draft.model.told(0)
    lower = [{"at": "gate/pay", "needs": [step("coins", ">=", 1)]}]
    assert verdict(gates=lower) == "The problem is still there. It adds no problems."
    assert "- The problem that was to be mended is still there." in draft.model.told(1)


def test_an_ending_that_would_be_cut_off(draft, worker):
    content = content_of(crossing())
    answer = NO_CHANGE | {"links": [{"at": "gate/leave", "goto": "home"}]}
    verdict = draft(content, fix_for(worker, content, "choice_never_available"), answer).verdict
    assert verdict.cut_off == ["away"] and verdict.is_acceptable and not verdict.is_clean
    assert verdict_text(verdict, False).endswith("It would cut off the ending “Away”.")
    assert "- No player could get the ending “Away” any more." in draft.model.told(1)


def echo(request):
    """Each line as it is in the source, with a mark in front."""
    blocks = request.messages[1].text.split("\n\n")
    return {each.split()[0]: "Я " + each.partition("):\n")[2] for each in blocks if each.startswith("line_")}


TRANSLATE = Ask(task="translate", pack="bg")


def long_story():
    return story({"start": scene(*(go(f"c{at}", "end") for at in range(20))), "end": END})


@pytest.mark.parametrize(
    ("halt", "why"), [(Stopped(), "You stopped it."), (ModelError("rate_limit", "Wait."), "Wait.")]
)
def test_a_translation_is_stopped_and_resumed(draft, halt, why):
    first = draft(packed(long_story(), {"bg": {}}), TRANSLATE, echo, halt)
    assert (len(first.parts), first.interruption) == (10, why)
    rest = draft(result(first), TRANSLATE, *[echo] * 6)
    assert (len(rest.parts), rest.interruption, len(draft.model.requests)) == (56, None, 6)
    content = result(rest)
    assert {status_of(content, key) for key in content[STRINGS]} == {"translated"}
    assert len(draft_marks.drafted_lines(content)) == 66
    by_hand = edited(content, translate, "bg", "start", "Моят")
    assert not entry_of(by_hand, "start").drafted
    assert (
        draft_marks.drafted_lines(edited(by_hand, draft_marks.approve, draft_marks.drafted_lines(by_hand)))
        == []
    )


def test_a_translation_keeps_the_glossary_plurals_and_placeholders(draft):
    content = packed(ferry(), {"pl": {"glossary": [{"source": "river", "target": "rzeka"}]}})

    def careless(request):
        return {name: "Masz {money}." if COINS in text else text for name, text in echo(request).items()}

    proposal = draft(content, Ask(task="translate", pack="pl", most_lines=10), careless)
    asked = draft.model.told(0)
    assert "- river → rzeka" in asked and "Translate each line into Polish" in asked
    assert "{name, plural, one {…} few {…} many {…} other {…}}" in asked
    assert sorted({each.code for each in proposal.verdict.added}) == [
        "glossary_term",
        "placeholder_lost",
        "undeclared_variable",
    ]
    assert not proposal.verdict.is_acceptable


def test_a_reskin_is_retold():
    content = packed(ferry(), {"noir": {"locale": "en", "name": "Noir", "isReskin": True}})
    asked = task_for(content, Ask(task="translate", pack="noir")).instructions()
    assert asked.startswith("Retell each line in English, in the setting and voice of “Noir”")


def test_a_mark_lapses_on_an_edit_or_an_approval(draft):
    content = result(draft(content_of(tiny()), EXPAND, BRANCH))
    content = edited(content, set_text, NODES.place("garden", "text_key"), "Mine.")
    content = edited(content, draft_marks.approve, [STRINGS.place(content[NODES]["shed"].text_key)])
    assert marked(content) == ["Push through", "Take it home", "Try the garden"]


def test_the_frozen_voice_and_marks_open_whole():
    folder = FIXTURES / "formats/drafts-1"
    content = open_project(folder).content
    assert content.one(VOICE) == "Dry and kind." and marked(content) == ["You loiter at a gate."]
    assert dump_json(write_editor_state(content)) == (folder / "editor.json").read_bytes()


def test_the_voice_guide_and_the_prompt_are_sent(draft):
    content = edited(content_of(tiny()), set_field, VOICE.place(), "Dry and kind.")
    draft(content, replace(EXPAND, prompt="A garden"), BRANCH)
    assert "Its voice guide:\nDry and kind." in draft.model.told(0)
    assert draft.model.told(0).endswith("The writer asks: A garden")
