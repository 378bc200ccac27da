import csv

import storyproof
from storyproof.packs.schema import Entry
from storyproof.project.folder import open_project
from tests.support.packs import entry_of, ferry, status_of
from tests.support.stories import saved


def test_from_a_new_pack_to_swapping_it_in_mid_game(writer, tmp_path):
    (folder := tmp_path / "ferry").mkdir()
    writer.open(saved(ferry(), folder / "campaign.json"))

    # A pack, and its first lines.
    writer.press("Ctrl+3")
    writer.will_answer("Make the pack", "Bulgarian")
    writer.click("New pack…")
    writer.go_to_line("start")
    writer.type("Реката е широка.")
    writer.press("Ctrl+Return")
    writer.go_to_line("start.work")
    writer.type("Работи")
    writer.press("Ctrl+Return")

    # The writer changes the source, and the line turns stale.
    writer.press("Ctrl+1")
    writer.select("start")
    writer.fill("Text", "The river is broad.")
    writer.click_problem("translation_stale")
    changes = writer.workspace.strings.line.changes
    assert (
        changes.isVisible()
        and "line-through'>wide<" in changes.text()
        and "underline'>broad<" in changes.text()
    )
    writer.press("F4")
    assert entry_of(writer.content, "start") == Entry("Реката е широка.", "The river is broad.")

    # A translator fills in a sheet, and saves it as a spreadsheet would.
    writer.will_pick_file(view_state := tmp_path / "bg.csv")
    writer.click("Export")
    with view_state.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    coins = "Имаш {coins, plural, one {# монета} other {# монети}}."
    with view_state.open("w", encoding="utf-16", newline="") as file:
        out = csv.DictWriter(file, list(rows[0]), delimiter=";")
        out.writeheader()
        for row in rows:
            out.writerow(
                row | {"target": row["target"] or {"quay": coins, "quay.pay": "Плати"}.get(row["key"])}
            )
    writer.will_pick_file(view_state)
    writer.will_answer("Import")
    writer.click("Import")
    assert "52 lines read: 2 new, 2 as before and 48 left blank." in writer.dialogs_read[-1]

    # The pack is swapped in mid-game.
    writer.press("F5")
    writer.settle()
    writer.click("Work")
    assert "You have 3 coins." in writer.words_in(writer.workspace.playtest)
    place = storyproof.state_hash(writer.document.playtest.run.state)
    writer.pick("Play in", "Български")
    writer.settle()
    words = writer.words_in(writer.workspace.playtest)
    assert [
        each for each in ("Реката е широка.", "Работи", "Имаш 3 монети.", "Swim") if each not in words
    ] == []
    assert storyproof.state_hash(writer.document.playtest.run.state) == place
    writer.click("Плати")
    assert "The river is behind you." in writer.words_in(writer.workspace.playtest)

    writer.press("Ctrl+S")
    content = open_project(folder).content
    assert [status_of(content, key) for key in ("start", "quay", "end")] == [
        "translated",
        "translated",
        "missing",
    ]
