import json

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from storyproof.drafting.descriptions import added_texts
from storyproof.editing import draft_marks
from storyproof.kinds.story.edits.starter import starter_story
from storyproof.kinds.story.schema import NODES, VARIABLES
from storyproof.kinds.world.edits.starter import starter_world
from storyproof.model.content import STRINGS
from storyproof_studio.widgets.text_box import TextBox
from tests.support.drafts import BRANCH, choices, drafted_scene, finish, schema_sent, step, tiny
from tests.support.modelserver import FAILURES
from tests.support.packs import ferry, project_with
from tests.support.stories import END, go, number, scene, story, text_of

STALL = {
    "name": "Noodle stall",
    "description": "Cheap and hot.",
    "icon": "store",
    "color": "#3f5bd0",
    "footprint_width": 2,
    "footprint_height": 2,
    "building_satisfies": [{"id": "hunger", "amount": 40}],
    "building_price": 4,
    "building_capacity": 3,
    "building_minutes": 10,
    "building_cost": 150,
    "building_upkeep": 2,
    "building_staff_needed": 0,
    "building_mess": 3,
    "building_open_when": [step("hour", ">=", 11)],
}


@pytest.fixture
def ready(writer, model_server):
    writer.window.connection.use(model_server.provider)
    writer.open(tiny())
    return writer


def offer(writer, words="Expand into a branch with AI…", node="start"):
    writer.select(node)
    writer.click(writer.canvas, writer.card(node), button=Qt.MouseButton.RightButton)
    writer.choose(words)
    writer.settle()


def ask_for_two_scenes(writer):
    offer(writer)
    writer.click("How many")
    writer.press("Ctrl+A")
    writer.type("2")


def send(writer):
    writer.click(writer.workspace.drafts.request_form.go)
    return finish(writer)


@pytest.fixture
def review(ready, model_server):
    ask_for_two_scenes(ready)
    model_server.will_answer(BRANCH)
    assert send(ready) == "It adds no problems."
    return ready


def test_with_no_model_the_panel_says_how_to_get_one(writer):
    writer.open(tiny())
    offer(writer)
    assert "Storyproof has no model of its own." in writer.words_in(writer.workspace.drafts)
    assert writer.find_all("What you want") == []
    writer.will_answer("Cancel")
    writer.click("Set up a model…")
    assert len(writer.dialogs_read) == 1


@pytest.mark.slow
def test_what_will_be_sent_is_what_is_sent_and_only_when_asked(ready, model_server):
    ask_for_two_scenes(ready)
    ready.fill("What you want", "A garden")
    ready.will_do(lambda dialog: (ready.type("Dry."), ready.click(dialog.buttons["OK"])))
    ready.click("Voice guide")
    shown = []

    def read(dialog):
        shown.append(dialog.findChild(QPlainTextEdit).toPlainText())
        ready.click(dialog.buttons["Close"])

    ready.will_do(read)
    ready.click("What will be sent")
    ready.settle()
    assert model_server.requests == []
    model_server.will_answer(BRANCH)
    send(ready)
    ((_, _, body),) = model_server.requests
    sent = [f"[{each['role']}]\n{each['content']}" for each in body["messages"]]
    sent.append(f"[the schema of the answer]\n{json.dumps(schema_sent(body), ensure_ascii=False)}")
    assert shown == ["\n\n".join(sent)] and "Dry." in shown[0] and "A garden" in shown[0]


def test_ghosts_then_one_undo_step_and_the_marks(review):
    before = review.content
    assert review.canvas.ghosts.keys == ["garden", "shed", "start"] and len(before[NODES]) == 2
    review.click("Accept")
    assert review.canvas.ghosts is None and len(review.content[NODES]) == 4
    review.tab("Draft")
    review.qtbot.waitUntil(lambda: len(review.find_all("AI-drafted lines")) == 1)
    assert review.rows("AI-drafted lines") == [
        "Garden › “Push through” | Push through",
        "Shed › “Take it home” | Take it home",
        "Start › “Try the garden” | Try the garden",
        "Garden | Nettles lean over the path.",
        "Shed | A key hangs on a nail.",
    ]
    review.tab("Inspector")
    review.click("AI-drafted. Approve")
    assert len(draft_marks.drafted_lines(review.content)) == 4
    review.tab("Draft")
    review.click("Approve all")
    assert draft_marks.drafted_lines(review.content) == []
    review.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert review.content[NODES] == before[NODES] and review.content[STRINGS] == before[STRINGS]
    assert not review.document.history.canUndo()


@pytest.mark.slow
def test_a_part_is_left_out_and_another_edited(review):
    review.click("Keep New scene")
    review.click("Edit", index=2)
    review.fill("Draft: Needs", "gold >")
    assert finish(review).startswith("It cannot be accepted until it is edited.")
    assert not review.find("Accept 2 of 3").isEnabled()
    review.fill("Draft: Needs", "")
    review.fill("Draft: Title", "Hut")
    assert finish(review) == "It adds no problems." and review.canvas.ghosts.keys == ["hut", "start"]
    review.click("Accept 2 of 3")
    assert sorted(review.content[NODES]) == ["end", "hut", "start"]


def test_the_draft_is_played_before_it_is_accepted(review):
    review.click("Playtest")
    review.settle()
    review.click("Try the garden")
    review.settle()
    assert "Nettles lean over the path." in review.words_in(review.workspace.playtest)
    assert len(review.content[NODES]) == 2
    review.tab("Draft")
    review.click("Discard")
    assert review.canvas.ghosts is None and review.document.playtest.run is None


def test_another_try_has_the_note_and_a_failed_one_keeps_the_draft(review, model_server):
    model_server.will_fail("cut_off")
    review.fill("Note for another try", "Less garden")
    review.click("Try again")
    assert finish(review) == (
        "The answer was cut off before its end. Try again, or ask for less. Nothing was changed.\n"
        "It adds no problems."
    )
    model_server.will_answer(BRANCH | {"entry": {"label": "Go round"}})
    review.click("Try again")
    assert finish(review) == "It adds no problems." and "Go round" in review.words_in(review.workspace.drafts)
    assert model_server.requests[2].body["messages"][1]["content"].endswith("the writer says: Less garden")


@pytest.mark.slow
def test_only_a_change_to_its_target_refuses_it(review):
    def edit(node):
        review.tab("Inspector")
        review.select(node)
        review.fill("Text", "Changed")
        review.tab("Draft")
        return finish(review)

    assert edit("end") == "It adds no problems."
    assert edit("start") == "What this draft was made for has changed since. Undo that, or ask again."
    assert not review.find("Accept").isEnabled() and review.canvas.ghosts is None


def test_stop_hangs_up(ready, model_server):
    offer(ready)
    model_server.will_hang('{"entry": {"la')
    ready.click(ready.workspace.drafts.request_form.go)
    ready.qtbot.waitUntil(
        lambda: ready.workspace.drafts.stream.toPlainText() == '{"entry": {"la', timeout=60_000
    )
    ready.click("Stop")
    finish(ready)
    assert model_server.dropped.wait(30)
    assert ready.workspace.drafts.request_form.problem.text() == "You stopped it. Nothing was changed."


@pytest.mark.slow
def test_each_failure_has_its_own_sentence_and_changes_nothing(ready, model_server):
    offer(ready)
    before, causes = ready.content, {}
    for name, (cause, _) in FAILURES.items():
        model_server.will_fail(name)
        send(ready)
        said = ready.workspace.drafts.request_form.problem.text()
        assert said.endswith(" Nothing was changed.") and said in ready.words_in(ready.workspace.drafts), name
        assert causes.setdefault(said, cause) == cause
    assert ready.content is before and len(model_server.requests) == len(FAILURES)


def test_a_selection_is_rewritten_and_then_forgotten(ready, model_server):
    ready.select("start")
    ready.click(box := ready.find("Text", cls=TextBox))
    ready.press("Ctrl+Home", "Shift+Right", "Shift+Right", "Shift+Right")
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, QPoint(), box.mapToGlobal(QPoint()))
    QApplication.sendEvent(box.viewport(), event)
    ready.choose("Rewrite the selection with AI…")
    assert ready.workspace.drafts.request_form.subject.text() == "“You”"
    model_server.will_answer({"text": "We all"})
    send(ready)
    assert "line-through'>You<" in ready.words_in(ready.workspace.drafts)
    ready.click("Accept")
    assert ready.content[STRINGS]["start"] == "We all stand at a gate."
    ready.tab("Draft")
    assert ready.workspace.drafts.request_form.subject.text().startswith("“We all stand at a gate.”")


def test_fix_with_ai(writer, model_server):
    writer.window.connection.use(model_server.provider)
    nodes = {"start": scene(go("work", "start", "coins += 1"), go("pay", "end", needs="coins > 0"))}
    nodes["start"]["choices"].append(go("bribe", "end", needs="coins == 1 and turn == 0"))
    writer.open(story(nodes | {"end": END}, {"coins": number(min=0, max=3)}))
    writer.click_problem("choice_never_available")
    writer.click("Fix with AI")
    gates = [{"at": "start/bribe", "needs": []}]
    model_server.will_answer(
        {"plan": "Open it", "gates": gates, "effects": [], "links": [], "new_choices": []}
    )
    assert send(writer) == "The problem is gone. It adds no problems."
    writer.click("Accept")
    assert writer.problems() == ["unmarked_loop"]
    writer.tab("Draft")
    assert not writer.workspace.drafts.request_form.go.isEnabled()


def test_a_target_that_is_not_there_is_shown_and_can_be_picked_again(ready, model_server):
    offer(ready, "Suggest choices with AI…")
    for _ in range(3):
        model_server.will_answer(choices({"label": "Fly", "goto": "moon"}))
    assert send(ready) == "It adds 1 error. It cannot be accepted until it is edited."
    ready.click("Edit")
    ready.pick("Draft: Leads to", "End")
    assert "error" not in finish(ready) and ready.find("Accept").isEnabled()


@pytest.mark.slow
def test_a_pack_is_translated_and_played(writer, model_server, tmp_path):
    writer.window.connection.use(model_server.provider)
    writer.open(project_with(tmp_path / "ferry", ferry(quay="A quay."), {"bg": {}}))
    writer.menu("Draft", "Translate a pack with AI…")
    for _ in range(12):
        model_server.will_answer(lambda body: dict.fromkeys(schema_sent(body)["properties"], "Да"))
    send(writer)
    told = [text for _, text in added_texts(writer.document.drafting.proposal)]
    assert len(set(told)) == len(told) < len(writer.document.drafting.proposal.verdict.added)
    assert any("“A quay.”" in each and each in writer.words_in(writer.workspace.drafts) for each in told)
    writer.click("Playtest")
    writer.settle()
    assert "Да" in writer.words_in(writer.workspace.playtest)
    writer.tab("Draft")
    writer.click("Accept")
    assert len(draft_marks.drafted_lines(writer.content)) == 40


@pytest.mark.slow
def test_a_record_is_drafted_for_a_world(writer, model_server):
    writer.window.connection.use(model_server.provider)
    writer.open(text_of(starter_world("Fair")))
    writer.menu("Draft", "Draft a building…")
    model_server.will_answer(STALL)
    assert send(writer) == "It adds no problems."
    card = writer.words_in(writer.workspace.drafts)
    for line in (
        "Icon:</span> Store",
        "Colour:</span> Blue",
        "meets:</span> Hunger 40",
        "</span> 10 minutes",
    ):
        assert line in card
    assert "margin-left: 12px" not in card
    writer.click("Playtest")
    writer.settle()
    assert "noodle_stall" in writer.document.playtest.content.tables["blueprints"]
    writer.tab("Draft")
    writer.click("Accept")
    assert "noodle_stall" in writer.content.tables["blueprints"]
    assert not writer.document.playtest.is_wanted


def test_each_task_keeps_its_own_words(ready):
    asking = ready.workspace.drafts.request_form
    offer(ready)
    ready.type("A detour")
    offer(ready, "Rewrite with AI…")
    assert asking.ask().prompt == ""
    offer(ready)
    assert asking.ask().prompt == "A detour"


def test_a_premise_is_played_and_replaces_the_starter(writer, model_server):
    writer.window.connection.use(model_server.provider)
    writer.open(text_of(starter_story("New")))
    writer.menu("Draft", "Start from a premise…")
    writer.type("A lighthouse")
    scenes = {f"scene_{each}": drafted_scene(f"Stair {each}", "It goes up.", "Climb") for each in "abcd"}
    for each in scenes.values():
        each["onward"]["effects"] = [step("stat", "+=", 1)]
    endings = {f"ending_{each}": {"title": f"Top {each}", "text": "The lamp."} for each in "ab"}
    about = {"title": "Stairs", "description": "Up.", "stat_name": "Nerve"}
    model_server.will_answer(about | scenes | endings | {"other_way": {"label": "Jump", "effects": []}})
    assert send(writer) == "It adds no problems."
    assert "nerve += 1" in writer.words_in(writer.workspace.drafts)
    writer.click("Playtest")
    writer.settle()
    assert "It goes up." in writer.words_in(writer.workspace.playtest)
    writer.tab("Draft")
    writer.click("Accept")
    assert sorted(writer.content[NODES]) == ["stair_a", "stair_b", "stair_c", "stair_d", "top_a", "top_b"]
    assert list(writer.content[VARIABLES]) == ["nerve"] and writer.problems() == []
