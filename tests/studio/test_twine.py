from PySide6.QtWidgets import QApplication

from storyproof.model.editor_state import NOTES
from storyproof.model.envelope import campaign_title
from tests.support.twine import published, twee


def test_an_archive_asks_which_story(writer, tmp_path):
    (file := tmp_path / "all.html").write_text(published("One", "1", A="a") + published("Two", "1", B="b"))
    writer.will_answer("Cancel")
    writer.window.files.open(file)
    assert writer.window.files.document is None
    writer.will_do(lambda _: (writer.click_row("Stories", "Two"), writer.click("Import")))
    writer.will_answer("OK")
    writer.open(file)
    assert campaign_title(writer.document.content) == "Two" and writer.document.project is None


def test_the_whole_report_is_shown_and_each_note_can_be_dealt_with(writer, tmp_path):
    pictures = {f"Room {at}": f'<img src="{at}.png">[[End]]' for at in range(30)}
    (file := tmp_path / "a.twee").write_text(
        twee("SugarCube", "<<run a('<b>')>><<run b()>>Hi [[End]]", End="Bye", **pictures)
    )

    def read(_):
        assert writer.find("Report").verticalScrollBar().maximum() > 0
        writer.click("Copy the report")
        writer.click("OK")

    writer.will_do(read)
    writer.open(file)
    assert all(each in QApplication.clipboard().text() for each in ("<<run a('<b>')>>", "29.png"))
    writer.settle(proved=True)
    assert writer.proof().startswith("Leaving out unconverted logic: the ending is reachable")
    writer.select("start")
    assert writer.find("Unconverted source").toPlainText() == "<<run a('<b>')>>"
    writer.click("Mark as dealt with")
    assert writer.document.content[NOTES]["start"].unconverted == ("<<run b()>>",)
    writer.click("Mark as dealt with")
    writer.settle(proved=True)
    assert writer.proof().startswith("The ending is reachable") and not writer.find_all("Unconverted source")
    writer.press("Ctrl+Z")
    writer.settle(proved=True)
    assert "unconverted" in writer.proof()
