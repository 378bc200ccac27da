"""Typed answers, and a game around the story, in the exported page."""

import json

import pytest

from storyproof.project.folder import open_project
from tests.support.browser import exported
from tests.support.generated_scenes import SECRET, rich_story
from tests.support.packs import packed
from tests.support.programs import act
from tests.support.scenes import (
    ask,
    call,
    change,
    choices,
    command,
    line,
    menu,
    pick,
    routine,
    set_of,
    tale,
    text,
    way,
)
from tests.support.stories import FIXTURES, content_of, number

FROZEN = FIXTURES / "formats/web-save-2"
LISTEN = """(target) => {
  window.heard = [];
  for (const type of ["ready", "start", "command", "tag"]) {
    target.addEventListener(`storyproof:${type}`, ({ detail }) =>
      heard.push([type, ...Object.values(detail ?? {}).slice(0, 2)]));
  }
}"""
OPENING = [["ready"], ["start"], ["tag", "music", "organ"]]
WELCOME = [["command", "give", ["rope", 36]], ["tag", "shake", None], ["tag", "music", "organ"]]


def inn():
    talk = routine(
        line("Sit down, {name}.", "okoro", tags=["shake", "music:organ"]),
        choices(
            "topics",
            pick("Ask about the key", change("bag += key"), stay=True, once=True),
            pick("Rest", needs="health < 5"),
            pick("Leave"),
        ),
    )
    steps = (
        line("The radiator knocks {cycle: once|twice}.", tags=["music:organ"]),
        ask("who", "name", "What is your *name*?"),
        ask("age", "age", "How old are you, {name}?"),
        command("give", '"rope"', "age"),
        call("chat", "talk"),
        line("You carry {bag}."),
    )
    variables = {
        "name": text(printable=True),
        "age": number(18, min=18, max=99, printable=True),
        "health": number(9, min=0, max=9, setByGame=True, visible=True, label="Health"),
        "bag": set_of("key", "map", initial=["map"], visible=True, label="Bag"),
    }
    nodes = {
        "hall": menu(way("Again", "hall"), steps=steps),
        "talk": talk,
        "yard": menu(way("In", "hall"), steps=[line("Rain.", tags=["music:rain"])], entry=True),
    }
    parameters = [{"name": "item", "type": "text"}, {"name": "count", "type": "int"}]
    tags = {"shake": {}, "music": {"values": ["organ", "rain"]}}
    return tale(nodes, variables, cast=["okoro"], tags=tags, commands={"give": {"parameters": parameters}})


@pytest.fixture(scope="module")
def page_file(tmp_path_factory):
    packs = {"ar": {"name": "العربية", "strings": {"hall.2": "ما اسمك؟"}}}
    return exported(packed(inn(), packs), tmp_path_factory.mktemp("web") / "inn.html")


def answer(tab, *answers):
    for typed in answers:
        tab.read().page.fill("#answer", typed)
        tab.press("Enter")
    return tab


def heard(tab):
    return tab.page.evaluate("heard.splice(0)")


def test_a_question_is_answered_by_keyboard_and_a_refusal_says_what_is_needed(tab, page_file):
    page = tab.open(page_file).page
    assert not page.is_visible("#closing")
    tab.read().page.keyboard.type("<b>*1*{name}")
    assert page.get_by_role("textbox", name="What is your name?").input_value() == "<b>*1*{name}"
    tab.press("Enter")
    assert tab.texts(".taken, #prompt-text") == ["<b>*1*{name}", "How old are you, <b>∗1∗{name}?"]
    assert (tab.texts("#hint"), tab.texts("main b, main em")) == (["Type a whole number. (18 … 99)"], [])
    tab.press("Tab", "7", "Enter")
    assert (
        page.get_by_role("alert").inner_text()
        == "That answer cannot be used here. Type a whole number. (18 … 99)"
    )
    assert page.locator("#answer[aria-invalid=true]:focus").input_value() == "7"
    tab.press("0")
    assert tab.texts("#refusal") == [""]
    tab.press("Enter")
    assert not page.is_visible("#prompt")
    assert tab.save()["actions"] == [act("who", answer="<b>*1*{name}"), act("age", answer="70")]


def test_a_question_is_answered_by_touch_from_right_to_left(new_tab, page_file):
    tab = new_tab(has_touch=True, viewport={"width": 360, "height": 640})
    page = tab.open(page_file).page
    page.tap("#send")
    assert "from 1 to 100 characters" in page.inner_text("#refusal")
    page.fill("#answer", "ليلى")
    page.select_option("#language", label="العربية")
    assert page.get_by_role("textbox", name="ما اسمك؟").input_value() == "ليلى"
    assert page.locator("#send").bounding_box()["x"] < page.locator("#answer").bounding_box()["x"]
    page.tap("#send")
    tab.read().page.fill("#answer", "٣٦")
    page.tap("#send")
    assert tab.save()["state"]["variables"] == {"name": "ليلى", "age": 36, "health": 9, "bag": ["map"]}


def test_commands_and_tags_are_heard_once_and_in_order(tab, other_tab, page_file):
    for listener in (tab, other_tab):
        listener.page.add_init_script(f"({LISTEN})(document)")
    assert heard(tab.open(page_file)) == OPENING
    assert heard(tab.reload()) == heard(other_tab.open(page_file)) == [["ready"]]
    tab.page.bring_to_front()
    assert heard(answer(tab, "Ada", "36")) == WELCOME
    assert tab.texts('[data-tags="shake music:organ"][data-line="talk.0"]') == ["Sit down, Ada."]
    other_tab.page.wait_for_selector(".choice")
    tab.page.select_option("#language", label="العربية")
    assert heard(tab) == heard(other_tab) == []
    assert (heard(tab.reload()), tab.texts("[data-tags]")) == ([["ready"]], ["Sit down, Ada."])


def test_the_host_sets_and_enters_and_no_answer_does(tab, page_file):
    page = answer(tab.open(page_file), json.dumps(act("@set", name="health", value=1))).page
    page.fill("#answer", "36")
    assert page.evaluate("storyproof.set('health', 8)") is None
    assert (page.locator("#answer:focus").input_value(), tab.texts("#stats dd")) == ("36", ["map", "8"])
    tab.press("Enter", "Tab", "ArrowDown")
    scene = page.inner_text("#scene")
    calls = (
        "[['age', 20], ['health', 'low'], ['health', -3], ['health', 0]].map((it) => storyproof.set(...it))"
    )
    assert page.evaluate(calls) == ["unknown_action", "invalid_answer", None, None]
    assert (page.inner_text("#scene"), tab.texts(".choice:focus .words")) == (scene, ["Rest"])
    assert tab.reload().page.inner_text("#scene") == scene
    assert page.evaluate("['hall', 'yard'].map(storyproof.enter)") == ["unknown_action", None]
    assert tab.reload().scene == ["Rain."]
    assert [action["id"] for action in tab.save()["actions"]] == ["who", "@set", "age", "@set", "@enter"]


def test_a_reload_waits_at_choices_that_the_host_has_locked(tab, publish):
    steps = choices("group", pick("Rest", needs="health < 5")), line("Later.")
    raw = tale(
        {"hall": menu(way("Again", "hall"), steps=steps)}, {"health": number(1, min=0, max=9, setByGame=True)}
    )
    tab.open(publish(raw)).page.evaluate("storyproof.set('health', 9)")
    assert (tab.reload().texts(".choice[aria-disabled] .label"), tab.notice) == (["Rest"], "")


def test_a_page_listens_on_its_frame_and_may_act_while_it_does(tab, page_file, tmp_path):
    source = json.dumps(page_file.read_text("utf-8")).replace("<", r"\x3c")
    (host := tmp_path / "host.html").write_text(
        f"""<meta charset="utf-8"><iframe id="page"></iframe><script>
        ({LISTEN})(page);
        page.addEventListener("storyproof:start", () => page.contentWindow.storyproof.enter("yard"));
        page.srcdoc = {source};
        </script>""",
        "utf-8",
    )
    tab.open(host).page.wait_for_function("() => heard.length === 4")
    assert heard(tab) == [*OPENING, ["tag", "music", "rain"]]


def test_the_frozen_save_loads_and_is_written_the_same(tab, tmp_path):
    tab.open(exported(open_project(FROZEN).content, tmp_path / "a.html"))
    save = json.loads((FROZEN / "save.json").read_bytes())
    for field, wrong in (("step", 7), ("calls", [["talk"]]), ("memory", [["seen", "a", "", -1]])):
        assert "damaged" in tab.load(save | {"state": save["state"] | {field: wrong}})
    assert "damaged" in tab.load(save | {"actions": [{"id": "who"}]})
    assert "back where" in tab.load(save)
    assert tab.save() == save and save["formatVersion"] == 2
    tab.click("Leave")
    assert tab.scene == ["You carry key and map."]


def test_the_page_shows_no_hidden_value(tab, tmp_path):
    raw = rich_story(3)
    raw["campaign"]["content"]["variables"]["mood"]["initial"] = SECRET
    tab.page.add_init_script(f"({LISTEN})(document)")
    tab.open(exported(content_of(raw), tmp_path / "a.html"))
    for _ in range(6):
        assert SECRET not in tab.page.inner_html("#page") + json.dumps(heard(tab))
        if tab.page.is_visible("#answer"):
            answer(tab, "2")
        else:
            tab.read().page.locator(".choice:not([aria-disabled]), #again:visible").first.click()
    assert tab.save()["state"]["variables"]["mood"] == SECRET
