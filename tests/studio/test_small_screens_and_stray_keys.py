import pytest
from PySide6.QtCore import QSize

from tests.support.designing import open_starter
from tests.support.stories import story


def test_a_long_message_ends_in_an_ellipsis_and_is_whole_in_the_tooltip(writer):
    writer.open(story())
    status = writer.window.status
    writer.document.notified.emit("Saved.")
    assert status.message_as_shown() == "Saved."
    writer.document.notified.emit("<b>Long</b>\n" + "and longer " * 40 + "still.")
    assert status.message_as_shown().startswith("<b>Long</b> and") and status.message_as_shown().endswith("…")
    assert "&lt;b&gt;Long" in status.toolTip() and "still." in status.toolTip()


def test_a_simulations_views_do_not_stretch_a_laptops_window(writer):
    writer.window.resize(size := QSize(1350, 720))
    open_starter(writer).document.playtest.start_from("3", ())
    writer.press("Ctrl+5", "Ctrl+2")
    writer.workspace.show_panel("Draft")
    writer.settle()
    assert writer.window.size() == size


@pytest.mark.parametrize("cause", ["a broken file", "a fault"])
@pytest.mark.slow
def test_a_dialog_that_comes_unasked_is_not_answered_by_typing(writer, qtbot, cause):
    def go_on_typing(dialog):
        writer.type("and so on\n")
        assert dialog.isVisible()
        writer.press("Escape")

    writer.open(story())
    writer.will_do(go_on_typing)
    if cause == "a fault":
        writer.window.crashes.report(ValueError, ValueError("staged"), None)
    else:
        (writer.folder / "story.json").write_text("{")
    qtbot.waitUntil(lambda: bool(writer.dialogs_read))
