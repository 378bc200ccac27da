"""One story in several tabs, and a file loaded over a game."""

import pytest

from tests.support.browser import exported
from tests.support.packs import packed
from tests.support.stories import END
from tests.web.stairs import stairs

# As in a tab that the browser has frozen, which learns of nothing until it is used.
FROZEN = """for (const type of ["storage", "pageshow", "visibilitychange"])
  addEventListener(type, (event) => event.stopImmediatePropagation(), true)"""
PACKS = {
    "bg": {"name": "Bulgarian", "strings": {"start": "Стъпало {step}."}},
    "tower": {
        "name": "Tower",
        "locale": "en",
        "records": {"nodes": {"end": END | {"id": "end", "textKey": "start"}}},
    },
}


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return exported(packed(stairs(), PACKS), tmp_path_factory.mktemp("web") / "stairs.html")


@pytest.fixture
def old_tab(other_tab, tab, file):
    """It shows step 1, and `tab` has gone on to step 11."""
    other_tab.page.add_init_script(FROZEN)
    other_tab.open(file).press("1")
    wait_until_kept(tab.open(file), "up")
    tab.reload().press("2")
    wait_until_kept(other_tab, "leap")
    return other_tab


def wait_until_kept(tab, text):
    """The browser takes a moment to bring one tab's write to another."""
    tab.page.wait_for_function("(text) => Object.values(localStorage).join().includes(text)", arg=text)


def wait_for_scene(tab, text):
    tab.page.wait_for_selector(f"#scene p:text-is('{text}')")


@pytest.mark.slow
def test_a_choice_in_an_old_tab_leads_to_the_further_game(tab, old_tab):
    old_tab.press("1")
    assert (old_tab.scene, tab.reload().scene) == (["Step 11."], ["Step 11."])
    assert "another tab" in old_tab.notice
    assert old_tab.texts("#set-aside li") == []
    old_tab.press("1")
    wait_for_scene(tab, "Step 12.")


def test_an_open_tab_follows_the_other_and_drops_its_question(tab, other_tab, file):
    tab.open(file).press("1")
    other_tab.open(file).click("Restart", "aside")
    tab.press("2")
    wait_for_scene(other_tab, "Step 11.")
    assert other_tab.question == ""


def test_restart_in_a_tab_with_nothing_to_lose_spares_the_other_tabs_game(tab, other_tab, file):
    other_tab.page.add_init_script(FROZEN)
    other_tab.open(file)
    tab.open(file).press("2")
    wait_until_kept(other_tab, "leap")
    other_tab.click("Restart", "aside")
    assert (other_tab.scene, tab.reload().scene) == (["Step 10."], ["Step 10."])


def test_an_answer_does_not_hold_for_a_game_that_went_on_meanwhile(tab, other_tab, file):
    other_tab.page.add_init_script(FROZEN)
    other_tab.open(file).press("1")
    other_tab.click("Restart", "aside")
    tab.open(file).press("2")
    wait_until_kept(other_tab, "leap")
    other_tab.click("Restart", "dialog")
    assert (other_tab.scene, tab.reload().scene) == (["Step 11."], ["Step 11."])


def test_another_language_in_an_old_tab_shows_the_further_game(old_tab):
    old_tab.page.select_option("#language", label="Bulgarian")
    assert old_tab.scene == ["Стъпало 11."]
    old_tab.press("1")
    assert old_tab.reload().scene == ["Стъпало 12."]


def test_an_old_tab_that_loads_its_own_save_asks_about_the_further_game(tab, old_tab):
    assert old_tab.load(old_tab.save()).startswith("Replace your game")
    old_tab.click("Cancel")
    assert (old_tab.scene, tab.reload().scene) == (["Step 11."], ["Step 11."])


def test_a_restart_in_another_tab_sets_this_tabs_game_aside(tab, other_tab, file):
    tab.open(file).press("2")
    other_tab.open(file).click("Restart", "aside")
    other_tab.click("Restart", "dialog")
    wait_for_scene(tab, "Step 0.")
    other_tab.press("1")
    wait_for_scene(tab, "Step 1.")
    assert "set aside" in tab.notice
    for expected in ("Step 10.", "Step 1."):
        tab.reload().click("Continue", "#set-aside")
        assert (tab.scene, len(tab.texts("#set-aside li"))) == ([expected], 1)


@pytest.mark.slow
def test_a_tab_of_an_older_version_asks_before_it_sets_the_newer_game_aside(tab, other_tab, publish):
    other_tab.open(publish(stairs(), "first.html")).press("1")
    newer = publish(stairs("2.0.0", fromVersion="1.0.0"))
    tab.open(newer).press("2")
    wait_until_kept(other_tab, "leap")
    other_tab.press("1")
    assert "another version" in other_tab.question
    other_tab.click("Cancel")
    assert tab.reload().scene == ["Step 11."]
    other_tab.press("1")
    other_tab.click("Continue", "dialog")
    assert other_tab.scene == ["Step 2."]
    wait_for_scene(tab, "Step 2.")
    tab.reload().click("Continue", "#set-aside")
    assert tab.scene == ["Step 11."]


def test_a_tab_that_had_no_room_for_its_game_spares_the_one_kept_meanwhile(tab, other_tab, file):
    other_tab.open(file).page.evaluate("Storage.prototype.setItem = () => { throw new Error(); }; 0")
    other_tab.press("1")
    tab.open(file).press("2")
    wait_until_kept(other_tab, "leap")
    other_tab.reload().press("1")
    assert other_tab.scene == ["Step 2."]
    other_tab.reload().click("Continue", "#set-aside")
    assert other_tab.scene == ["Step 10."]


@pytest.mark.parametrize(("key", "scene"), [("2", "Step 11."), ("3", "Outside.")])
@pytest.mark.slow
def test_loading_asks_before_it_replaces_a_game(tab, file, key, scene):
    tab.open(file).press("1")
    save = tab.save()
    tab.press(key)
    for answer, expected in (("Cancel", scene), ("Replace", "Step 1.")):
        assert tab.load(save) == "Replace your game with the one in the file?"
        tab.click(answer, "dialog")
        assert tab.scene == tab.reload().scene == [expected]


def test_loading_asks_about_the_reskins_game_that_it_would_replace(tab, file):
    tab.open(file).page.select_option("#language", label="Tower")
    tab.press("1")
    save = tab.save()
    tab.press("2")
    tab.page.select_option("#language", label="English")
    assert tab.load(save).startswith("Replace your game")
    tab.click("Cancel")
    tab.page.select_option("#language", label="Tower")
    assert tab.scene == ["Step 11."]


def test_the_question_is_in_the_players_language(tab, tmp_path):
    strings = {"engine.page.load_question": "Да заменя ли?", "engine.page.replace": "Замяна"}
    tab.open(exported(packed(stairs(), {"bg": {"strings": strings}}), tmp_path / "a.html", "bg"))
    save = tab.save()
    tab.press("1")
    tab.load(save)
    assert tab.texts("dialog[open] [lang=bg]") == list(strings.values())
