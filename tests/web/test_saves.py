"""Saves in the browser and in files, under this version of a story and under others."""

import json

import pytest

from storyproof.kinds.story.compiler.story import compile_story
from storyproof.narrative.program_json import program_json
from storyproof.project.folder import open_project
from tests.support.browser import book_text, exported
from tests.support.packs import fare, ferry, packed
from tests.support.stories import (
    FIXTURES,
    SHARED,
    badge,
    content_of,
    needs_shared,
    nodes_of,
    number,
    one_of,
    story,
)

FROZEN = FIXTURES / "formats/web-save-1"
BLOCK = """Object.defineProperty(window, "localStorage", {
  get() { throw new DOMException("", "SecurityError"); } })"""
FILL = "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError'); }"
EMPTY_AT_FIRST = """{
  const [read, ask] = [Storage.prototype.getItem, StorageManager.prototype.persisted];
  Storage.prototype.getItem = () => null;
  navigator.storage.persisted = () =>
    ask.call(navigator.storage).then(() => { Storage.prototype.getItem = read; });
}"""


def second_version(**migration):
    raw = json.loads(json.dumps(ferry()).replace('"quay"', '"pier"'))
    raw["campaign"] |= {"version": "2.0.0"} | ({"migration": migration} if migration else {})
    return raw


@pytest.mark.slow
def test_a_game_is_resumed_in_another_tab_and_from_a_file_in_another_browser(tab, new_tab, publish):
    file = publish(ferry())
    tab.open(file).press("1")
    save = tab.save()
    again = tab.page.context.new_page()
    again.goto(file.as_uri())
    again.wait_for_selector("#page")
    assert "You have 3 coins." in again.inner_text("#scene")
    other = new_tab().open(file)
    with other.page.expect_file_chooser():
        other.click("Load from a file")
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        assert "back where" in other.load(json.dumps(save, indent=1).replace("\n", "\r\n").encode(encoding))
    assert (other.texts("#scene p"), other.save()) == (["Work", "You have 3 coins."], save)


@pytest.mark.parametrize("fault", [BLOCK, FILL], ids=["blocked", "full"])
@pytest.mark.slow
def test_without_storage_it_warns_once_and_lasts_through_a_reload(tab, publish, fault):
    tab.page.add_init_script(fault)
    tab.open(publish(ferry())).press("1")
    assert "will forget your game" in tab.notice
    assert tab.save("#notices")["actions"] == ["work"]
    tab.press("1")
    assert tab.notice == ""
    tab.reload()
    assert tab.scene == ["The river is behind you."]


def test_storage_is_not_read_until_the_browser_has_answered(tab, publish):
    tab.open(publish(ferry())).press("1")
    tab.page.add_init_script(EMPTY_AT_FIRST)
    assert "You have 3 coins." in tab.reload().scene


def test_the_frozen_save_loads_and_is_written_the_same(tab, tmp_path):
    tab.open(exported(open_project(FROZEN).content, tmp_path / "a.html"))
    assert "back where" in tab.load((FROZEN / "save.json").read_bytes())
    assert tab.texts("#scene > p") == ["Work", "Text of dice", "Text of purse", "Text of gate"]
    assert tab.save() == json.loads((FROZEN / "save.json").read_bytes())


def test_a_bad_file_is_refused_with_the_reason_and_the_game_goes_on(tab, publish):
    tab.open(publish(ferry())).press("1")
    save = tab.save()
    wrong = [None, 7, "x", [None], {"x": "y"}]
    damaged = [
        b"",
        b"null",
        b"\xff\x00",
        json.dumps(save).encode()[:-9],
        ferry(),
        save | {"formatVersion": 0},
    ]
    damaged += [save | {key: each} for key in ("actions", "state") for each in wrong]
    damaged += [save | {"state": save["state"] | {key: [[]]}} for key in (*save["state"], "takenChoices")]
    for each in damaged:
        assert "damaged" in tab.load(each), each
    assert "another game" in tab.load(save | {"campaign": "other"})
    assert "another game" in tab.load(save | {"reskins": {"raft": "0"}})
    assert "another version" in tab.load(save | {"formatVersion": 3})
    assert tab.load(save | {"version": "<b>0.9"}).endswith("another version of this game. (<b>0.9 ≠ 1.0.0)")
    assert "story has changed" in tab.load(save | {"state": save["state"] | {"currentNodeId": "toString"}})
    assert tab.save() == save


def test_a_save_is_migrated_and_is_then_not_replayable(tab, publish):
    tab.open(publish(ferry())).press("1")
    raw = second_version(fromVersion="1.0.0", nodeMap={"quay": "pier"})
    raw["campaign"]["content"]["variables"]["coins"]["max"] = 2
    raw["campaign"]["content"]["variables"]["new"] = number(7)
    assert "carried over" in tab.open(publish(raw)).notice
    assert tab.scene == ["You have 2 coins."]
    save = tab.save()
    assert (save["version"], save["replayable"]) == ("2.0.0", False)
    assert save["state"]["variables"] == {"coins": 2, "new": 7}
    assert save["state"]["visitedCounts"] == {"start": 1, "pier": 1}


def test_an_ended_game_follows_its_ending(tab, publish):
    tab.open(publish(ferry())).press("1", "1")
    raw = second_version(fromVersion="1.0.0", endingMap={"end": "home"})
    raw = json.loads(json.dumps(raw).replace('"goto": "end"', '"goto": "bank"'))
    nodes_of(raw)["bank"] = nodes_of(raw).pop("end") | {"id": "bank", "endingId": "home"}
    state = tab.open(publish(raw)).save()["state"]
    assert (state["currentNodeId"], state["endingId"]) == ("bank", "home")


@pytest.mark.parametrize(
    ("migration", "reason"), [({}, "another version"), ({"fromVersion": "1.0.0"}, "story has changed")]
)
@pytest.mark.slow
def test_a_refused_save_is_kept_for_the_version_that_made_it(tab, publish, migration, reason):
    tab.open(publish(ferry())).press("1")
    assert reason in tab.open(publish(second_version(**migration))).notice
    assert tab.save("#notices")["version"] == "1.0.0"
    tab.press("2")
    assert tab.open(publish(ferry())).scene == ["You have 3 coins."]
    assert tab.open(publish(second_version(**migration))).scene == ["You have 1 coin."]


def test_a_reskin_whose_records_changed_is_another_version(tab, tmp_path):
    def edition(price):
        return exported(packed(ferry(), {"en": {"records": fare(price)}}), tmp_path / "a.html", "en")

    tab.open(edition(1)).press("1")
    assert "another version" in tab.open(edition(2)).notice


def test_renamed_variables_values_and_achievements_follow_from_an_earlier_version(runtime):
    raw = story(variables={"temper": one_of("cool", "hot")}, achievements=[badge("new", "turn > 0")])
    renames = {
        "variableMap": {"mood": "temper"},
        "valueMap": {"temper": {"wary": "hot"}},
        "achievementMap": {"old": "new"},
    }
    header = {"migration": {"fromVersion": "2", "earlier": [{"fromVersion": "1", **renames}]}}
    state = {"currentNodeId": "start", "turn": 0, "visitedCounts": {"start": 1}}
    old = state | {"variables": {"mood": "wary", "temper": 3}, "unlockedAchievements": ["old", "gone"]}
    script = """([program, header, old]) =>
      snapshot(migrated(new Rules(program), old, migrationFrom(header, "1")).state)"""
    found = runtime.evaluate(script, [program_json(compile_story(content_of(raw))), header, old])
    assert found == state | {"variables": {"temper": "hot"}, "unlockedAchievements": ["new"]}


@needs_shared
def test_every_published_migration_lands_where_a_player_has_a_say(runtime, tmp_path):
    script = """(book) => {
      const [edition] = new Book(JSON.parse(book)).editions;
      const { fromVersion, nodeMap } = edition.book.header.migration ?? {};
      const save = JSON.parse(writeSave(edition, edition.rules.start("1").game));
      return Object.entries(nodeMap ?? {}).map(([old, now]) => {
        const state = { ...save.state, currentNodeId: old, visitedCounts: { [old]: 1 } };
        const { game } = readSave(edition, JSON.stringify({ ...save, version: fromVersion, state }));
        return game.state.visited.has(now) && edition.rules.exitAt(game.state).type;
      });
    }"""
    pages = (
        exported(open_project(each).content, tmp_path / "a.html") for each in SHARED.glob("published/*.json")
    )
    assert {kind for page in pages for kind in runtime.evaluate(script, book_text(page))} == {
        "Choose",
        "End",
    }
