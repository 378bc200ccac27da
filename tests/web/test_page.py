"""The exported file, played by mouse and keyboard."""

import json

import pytest

from storyproof.project.folder import open_project
from tests.support.browser import Tab, exported
from tests.support.packs import fare, ferry, packed
from tests.support.stories import END, SAMPLE, SHOWN, badge, content_of, flag, go, scene, story, whirl

ARABIC = {"start": "النهر واسع.", "quay.swim": "اسبح", "engine.page.restart": "من جديد"}
PACKS = {
    "ar": {"name": "العربية", "strings": ARABIC},
    "cheap": {"name": "Cheap", "locale": "en", "records": fare(1)},
}


@pytest.fixture(scope="module")
def page_file(tmp_path_factory):
    raw = ferry(start="The *river* is **wide**.\n\nVery.")
    content = raw["campaign"]["content"]
    content["cast"] = {"ann": {"nameKey": "ann"}}
    content["nodes"]["start"]["passages"] = [{"textKey": "hello", "speaker": "ann"}]
    content["nodes"]["end"]["outcome"] = "win"
    content["variables"]["wet"] = flag(visible=True, labelKey="wet")
    rich = badge("rich", "coins >= 3") | {"nameKey": "rich", "descriptionKey": "three", "hidden": True}
    content["achievements"] = [rich]
    raw["strings"] |= {"ann": "Ann", "hello": "Hello.", "wet": "Wet", "rich": "Rich", "three": "Have three."}
    return exported(packed(raw, PACKS), tmp_path_factory.mktemp("web") / "ferry.html")


def test_a_story_is_played_to_its_ending_by_mouse(tab, page_file):
    tab.open(page_file)
    assert (tab.page.title(), tab.scene) == ("A test", ["The river is wide.", "Very."])
    assert tab.texts("#scene em, #scene strong, .speech p") == ["river", "wide", "Ann", "Hello."]
    assert tab.texts("#stats dt, #stats dd") == ["Coins", "1", "Wet", "No"]
    assert "Rich" not in tab.page.inner_text("body")
    tab.page.get_by_role("button", name="Work").dblclick()
    assert (tab.texts(".taken"), tab.scene) == (["Work"], ["You have 3 coins."])
    assert tab.texts(".award p") == ["Achievement", "Rich", "Have three."]
    tab.click("Pay the ferryman")
    assert tab.texts("#verdict > *, #awards .name, .award") == ["The end", "You have won.", "Rich"]
    tab.click("Restart", "main")
    assert tab.scene[0] == "The river is wide."
    assert tab.texts("#awards li") == []


def test_the_keyboard_is_enough_and_a_locked_choice_says_why(tab, page_file):
    tab.open(page_file).press("Control+2", "9", "2")
    assert tab.page.evaluate("document.activeElement.id") == "scene"
    assert (
        '- button "Pay the ferryman You cannot do that yet." [disabled]'
        in tab.page.locator("main").aria_snapshot()
    )
    tab.press("1", "Tab", "Enter")
    assert tab.scene == ["You have 1 coin."]
    tab.read().page.get_by_role("button", name="Restart").press("Enter")
    tab.press("2", "Escape")
    assert tab.scene == ["You have 1 coin."]
    tab.page.focus("#scene")
    tab.press("Tab", "ArrowDown", "Space")
    assert tab.scene == ["The river is behind you."]


def test_restarting_asks_first(tab, page_file):
    tab.open(page_file).press("1")
    for answer, text in (("Cancel", "You have 3 coins."), ("Restart", "The river is wide.")):
        tab.click("Restart", "aside")
        tab.click(answer, "dialog")
        assert tab.scene[0] == tab.open(page_file).scene[0] == text


def test_the_language_changes_in_mid_game_and_a_missing_line_keeps_its_own(tab, page_file):
    tab.open(page_file).press("1")
    tab.page.get_by_label("Language").select_option(label="العربية")
    for _ in range(2):
        assert [tab.page.get_attribute("html", name) for name in ("lang", "dir")] == ["ar", "rtl"]
        assert tab.texts("#scene [lang=en][dir=ltr]:text('coins')") == ["You have 3 coins."]
        assert tab.texts("[lang=ar][dir=rtl]:is(.label, #restart *)") == ["اسبح", "من جديد"]
        assert tab.texts("#save [lang=en][dir=ltr]") == ["Save to a file"]
        tab.reload()


def test_a_reskin_with_records_is_another_game_and_each_keeps_its_place(tab, page_file):
    tab.open(page_file).press("1")
    tab.page.select_option("#language", label="Cheap")
    assert (tab.scene[0], "another game" in tab.notice) == ("The river is wide.", True)
    tab.click("Walk")
    assert tab.texts(".reason") == []
    cheap = tab.save()
    tab.page.select_option("#language", label="English")
    assert tab.scene == ["You have 3 coins."]
    assert "back where" in tab.load(cheap)
    assert (tab.scene, tab.texts("option:checked")) == (["You have 1 coin."], ["Cheap"])


def test_the_sample_opens_in_the_browsers_language_and_fits_a_small_phone(new_tab, tmp_path):
    content = open_project(SAMPLE).content
    tab = new_tab(locale="ar-EG", viewport={"width": 320, "height": 600}, is_mobile=True, has_touch=True)
    tab.open(exported(content, tmp_path / "all.html"))
    assert tab.texts("option") == ["English", "العربية", "Български", "Keep Damp"]
    assert tab.texts("option:checked") == ["العربية"]
    assert tab.texts("#front [lang=ar]:text('15')") == ["من 10 إلى 15 دقيقة"]
    tab.page.tap(".choice")
    assert tab.texts("#page :not(option, select)[lang=en]:visible") == []
    assert tab.page.evaluate("document.documentElement.scrollWidth") == 320
    assert tab.open(exported(content, tmp_path / "bg.html", "bg")).texts("option:checked") == ["Български"]


def test_a_story_that_circles_or_sticks_says_so(tab, tmp_path):
    raw = whirl(go("rest", "pit"))
    raw["campaign"]["content"]["nodes"]["pit"] = scene(
        go("up", "end", labelKey="title", needs="x > 0"), id="pit", textKey="title"
    )
    tab.open(exported(content_of(raw), tmp_path / "a.html")).press("1")
    assert "round in a circle" in tab.notice
    tab.press("2")
    assert tab.texts("#verdict p") == ["There is no way on from here."]
    raw["campaign"] |= {"id": "b", "content": raw["campaign"]["content"] | {"startNodeId": "wheel"}}
    assert "round in a circle" in tab.open(exported(content_of(raw), tmp_path / "b.html")).notice


HOSTILE = (
    "</title></style></script><script>window.hit=1</script><!--<script><img src=x onerror=window.hit=1>"
    "\"'`&amp;$script $& ]]>\\u003c\u2028\u2029."
)


@pytest.mark.parametrize("name", ["__proto__", "constructor", "</script><!--<script>.\u2028'\""])
@pytest.mark.slow
def test_a_writers_words_and_names_stay_text_everywhere(tab, tmp_path, name):
    variable = name if name.isidentifier() else "toString"
    is_seen = {"field": f"visited.{name}", "operator": "equals", "value": 1}
    nodes = {
        "start": scene(go(name, name, once=True)),
        name: scene(
            {"id": "no", "goto": "end", "requirements": {"not": is_seen}, "requirementFailKey": name},
            go("on", "end"),
            passages=[{"speaker": name, "textKey": "value"}],
        ),
        "end": END | {"endingId": name},
    }
    mood = {"type": "enum", "initial": name, "values": [name], "valueKeys": {name: name}, **SHOWN}
    raw = story(nodes, {variable: mood}, [{"id": name, "condition": is_seen}], cast={name: {"nameKey": name}})
    raw["strings"] = dict.fromkeys(raw["strings"], HOSTILE) | {
        "value": f"{{{variable}}}",
        "engine.page.load": HOSTILE,
    }
    raw["catalog"] |= dict.fromkeys(("title", "description", "duration", "contentNotice"), HOSTILE)
    raw["catalog"]["sources"] = [{"label": HOSTILE, "href": "javascript:window.hit=1"}]
    raw["campaign"]["version"] = HOSTILE
    pack = {"name": HOSTILE, "credit": HOSTILE, "strings": {"end": f"{HOSTILE}!"}}
    tab.open(exported(packed(raw, {"bg": pack}), tmp_path / "a.html", "bg"))
    assert tab.texts("title, h1, #front p, option:checked, #load, footer p:first-child") == [HOSTILE] * 8
    tab.press("1")
    tab.reload()
    assert tab.texts(".taken, .speech p, .label, .reason, dt, dd, #awards p") == [HOSTILE] * 10
    state = tab.save()["state"]
    assert (state["variables"], state["visitedCounts"]) == ({variable: name}, {"start": 1, name: 1})
    tab.press("2")
    assert tab.scene == [f"{HOSTILE}!"]
    assert tab.page.evaluate("[window.hit, document.scripts.length, document.querySelector('a, img')]") == [
        None,
        2,
        None,
    ]


def test_the_policy_stops_what_the_page_itself_would_never_try(profile, page_file, tmp_path):
    (tmp_path / "dot.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"/>')
    added = '<script>window.hit = 1</script><style>body {display: none}</style><img src="dot.svg"></body>'
    (file := tmp_path / "a.html").write_text(page_file.read_text("utf-8").replace("</body>", added), "utf-8")
    tab = Tab(profile).open(file)
    assert tab.page.is_visible("#scene")
    assert tab.page.evaluate("[window.hit, document.images[0].naturalWidth]") == [None, 0]
    assert tab.page.evaluate("fetch('data:,x').then(() => 'fetched', () => 'refused')") == "refused"
    with pytest.raises(Exception, match="TrustedHTML"):
        tab.page.evaluate(f"document.body.innerHTML = {json.dumps(added)}")
