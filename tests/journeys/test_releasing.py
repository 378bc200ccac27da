from storyproof.kinds.story.edits.renames import rename_node, rename_variable
from storyproof.model.envelope import ENVELOPE
from tests.support.games import games_of, play, stats, vault
from tests.support.stories import go, nodes_of


def test_a_release_carries_a_players_save_over_a_rename_and_a_removal(writer, tmp_path):
    raw = vault()
    nodes_of(raw)["attic"] = {"id": "attic", "kind": "choice", "textKey": "cellar", "choices": []}
    nodes_of(raw)["hall"]["choices"].append(go("climb", "attic", "coins = 9", labelKey="hall.down"))
    (player := tmp_path / "player").mkdir()
    games = games_of(raw, player)
    save = games.save(play(games, "climb"))

    nodes_of(raw)["hall"]["choices"].pop()
    writer.open(raw)
    writer.select("attic")
    writer.menu("Edit", "Delete")
    writer.document.edit("Rename", rename_node, "hall", "Great <b>hall</b>")
    writer.document.edit("Rename", rename_variable, "coins", "gold")
    before = writer.content

    def fill_in(dialog):
        assert writer.rows("Renames") == [
            "Node | Hall | → Great <b>hall</b>",
            "Variable | coins | → gold",
        ]
        assert writer.rows("Removed nodes") == ["Attic | Its saves will be refused"]
        assert dialog.version.text() == "1.1.0"
        writer.press("Backspace")
        assert not dialog.buttons["Release"].isEnabled()
        writer.type("2.0.0")
        writer.pick("Their saves go to", "Great <b>hall</b>")
        assert writer.rows("Removed nodes") == ["Attic | → Great <b>hall</b>"]
        writer.click("Release")

    writer.will_do(fill_in)
    writer.menu("File", "Release version…")
    released = writer.content
    assert released.one(ENVELOPE).campaign.version == "2.0.0"
    writer.document.undo()
    assert writer.content == before

    games = games_of(released, player)
    view = games.view(games.load(save.id).id)
    assert (view.scene.text, stats(view)["gold"]) == ("Text of hall", 9)
