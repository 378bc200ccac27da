"""Saves in the browser that a page refuses stay there, and within reach, until the player deletes them."""

import json

import pytest

from storyproof.project.folder import open_project
from tests.support.browser import exported
from tests.support.stories import FIXTURES
from tests.web.stairs import stairs

STORE = "(items) => Object.entries(items).forEach(([key, text]) => localStorage.setItem(key, text))"
FILL_UP = """() => {
  for (let size = 1 << 22, count = 0; size; ) {
    try { localStorage.setItem(count++, "x".repeat(size)); } catch { size >>= 1; }
  }
}"""


def versions_set_aside(tab):
    return tab.texts("#set-aside dl > :first-child dd")


@pytest.mark.slow
def test_a_refused_save_is_within_reach_after_choices_a_restart_and_a_reload(tab, publish):
    tab.open(publish(stairs())).press("2")
    save = tab.save()
    tab.open(publish(stairs("2.0.0"))).press("1", "3")
    tab.click("Restart", "main")
    assert tab.reload().texts("#set-aside :is(dt, dd, button)") == [
        *("Version", "1.0.0", "Choices made", "1"),
        *("Save to a file", "Delete"),
    ]
    assert "another version" in tab.texts("#set-aside p")[0]
    assert tab.save("#set-aside") == save


@pytest.mark.slow
def test_each_of_several_refused_saves_is_kept_for_its_version(tab, publish):
    games = {"1.0.0": ("1", "Step 1."), "2.0.0": ("2", "Step 10."), "3.0.0": ("3", "Outside.")}
    for version, (key, _) in games.items():
        tab.open(publish(stairs(version))).press(key)
    tab.open(publish(stairs("4.0.0"))).press("1")
    listed = versions_set_aside(tab)
    for version, (_, scene) in games.items():
        assert tab.open(publish(stairs(version))).scene == [scene]
    assert listed == ["3.0.0", "2.0.0", "1.0.0"]


def test_going_to_and_fro_between_versions_leaves_one_save_for_each(tab, publish):
    for version in ("1.0.0", "2.0.0") * 2:
        tab.open(publish(stairs(version))).press("1")
    assert (tab.scene, versions_set_aside(tab)) == (["Step 2."], ["1.0.0"])
    assert tab.page.evaluate("localStorage.length") == 2


def test_a_later_version_that_can_carry_a_refused_save_over_offers_it(tab, publish):
    tab.open(publish(stairs())).press("2")
    tab.open(publish(stairs("2.0.0"))).press("1")
    tab.open(publish(stairs("2.0.0", fromVersion="1.0.0"))).click("Continue", "#set-aside")
    assert (tab.scene, versions_set_aside(tab)) == (["Step 10."], ["2.0.0"])


@pytest.mark.slow
def test_deleting_asks_first_and_takes_only_that_save(tab, publish):
    for version in ("1.0.0", "2.0.0"):
        tab.open(publish(stairs(version))).press("1")
    tab.open(publish(stairs("3.0.0")))
    for answer, left in (("Cancel", ["2.0.0", "1.0.0"]), ("Delete", ["1.0.0"]), ("Delete", [])):
        tab.click("Delete", "#set-aside li:first-child")
        tab.click(answer, "dialog")
        assert versions_set_aside(tab) == versions_set_aside(tab.reload()) == left
    assert not tab.page.get_by_text("Games set aside").is_visible()


@pytest.mark.parametrize("change", [{"formatVersion": 3}, {"state": None}, {"version": "<b>" * 99}])
@pytest.mark.slow
def test_a_newer_or_damaged_save_is_kept_as_it_is(tab, publish, change):
    tab.open(publish(stairs())).press("1")
    save = tab.save() | change
    tab.page.evaluate(STORE, {f"storyproof/{save['campaign']}/game/": json.dumps(save)})
    tab.reload().press("1")
    assert tab.reload().save("#set-aside") == save


def test_with_no_room_to_set_it_aside_a_refused_save_is_not_overwritten(tab, other_tab, publish):
    tab.open(first := publish(stairs(), "first.html")).press("2", "2")
    tab.page.evaluate(FILL_UP)
    tab.open(publish(stairs("2.0.0"))).press("1")
    assert other_tab.open(first).scene == ["Step 20."]
    assert "will forget your game" in tab.notice
    assert (tab.reload().scene, versions_set_aside(tab)) == (["Step 1."], ["1.0.0"])


def test_the_frozen_storage_gives_its_game_and_the_save_that_was_set_aside(tab, publish, tmp_path):
    frozen = FIXTURES / "formats/web-storage-1"
    items = json.loads((frozen / "storage.json").read_bytes())
    raw = json.loads((frozen / "campaign.json").read_bytes())
    tab.open(publish(raw)).page.evaluate(STORE, items)
    raw["campaign"]["version"] = "3.0.0"
    tab.open(publish(raw)).press("1")
    assert versions_set_aside(tab) == ["2.0.0", "1.0.0"]
    found = [tab.save(f"#set-aside li:nth-child({place})") for place in (1, 2)]
    assert found == [json.loads(text) for _, text in sorted(items.items(), reverse=True)]
    assert tab.open(exported(open_project(frozen).content, tmp_path / "a.html")).save() == found[1]
