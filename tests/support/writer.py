"""A person at the real window, with a mouse and a keyboard."""

import os

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QInputMethodEvent, QKeyEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QScrollArea,
    QTabBar,
    QTreeWidget,
    QTreeWidgetItemIterator,
    QWidget,
)

from storyproof_studio.app import wait_until_idle
from storyproof_studio.files.settings import Settings
from storyproof_studio.problems.model import FIX, MESSAGE
from storyproof_studio.shell.window import Window
from storyproof_studio.widgets.text_box import TextBox
from tests.support.stories import saved

LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier


def _action(menu, words):
    found = {each.text().replace("&", ""): each for each in menu.actions() if each.isEnabled()}
    assert words in found, list(found)
    return found[words]


class Writer:
    def __init__(self, qtbot, folder, writes_script=False):
        self.qtbot, self.folder = qtbot, folder
        self.settings = Settings(folder / "studio.ini")
        # Or each window would start a process to read a dictionary.
        self.settings.checks_spelling = False
        self.settings.writes_script = writes_script
        self.window = Window(self.settings)
        self.window.resize(1500, 940)
        self.window.show()
        self._activate(self.window)
        self._answers = []
        self.dialogs_read = []
        self._watch = QTimer(interval=5)
        self._watch.timeout.connect(self._answer_dialog)
        self._watch.start()

    def leave(self):
        unasked = list(self._answers)
        self._watch.stop()
        if self.window.workspace:
            self.document.commit_requested.emit()
            self.document.history.setClean()
            self.document.drafting.discard()
        self.window.close()
        self.window.deleteLater()
        QTest.qWait(1)
        assert unasked == []

    workspace = property(lambda self: self.window.workspace)
    document = property(lambda self: self.workspace.document)
    content = property(lambda self: self.document.content)
    canvas = property(lambda self: self.workspace.canvas)

    def open(self, source):
        """A path, or a campaign's JSON."""
        self.window.files.open(
            saved(source, self.folder / "story.json") if isinstance(source, dict | str) else source
        )
        self.settle()

    def settle(self, proved=False):
        # The checker waits for a pause in the typing, and this is that pause.
        if self.window.files.document and (quiet := self.window.files.document.checker._quiet).isActive():
            quiet.stop()
            quiet.timeout.emit()
        wait_until_idle(self.window, proved)
        self._activate(self.window)

    def _activate(self, window):
        window.activateWindow()
        self.qtbot.waitUntil(window.isActiveWindow)

    def photograph(self, name):
        """For the tutorials. It saves only when scripts/screenshots.py has named a folder."""
        if folder := os.environ.get("STORYPROOF_PICTURES"):
            QTest.qWait(300)
            assert self.window.grab().save(f"{folder}/{name}.png")

    # Dialogs

    def will_answer(self, button, *typed):
        """For the next dialog: what to type in each of its boxes, and the button to click."""
        self._answers.append((button, typed))

    def will_do(self, script):
        """For the next dialog: `script` gets it, and has the mouse and the keyboard in it."""
        self._answers.append((script, ()))

    def will_pick_file(self, file):
        self.will_do(lambda _: self.type(f"{file}\n"))

    def _act_in(self, dialog, script):
        main, self.window = self.window, dialog
        try:
            self._activate(dialog)
            script(dialog)
            assert not dialog.isVisible(), "The dialog is still open"
        except BaseException:
            dialog.done(0)
            raise
        finally:
            self.window = main

    def _answer_dialog(self):
        dialog = QApplication.activeModalWidget()
        if dialog is None or dialog.objectName() == "progress":
            return
        self.dialogs_read.append(" ".join(each.text() for each in dialog.findChildren(QLabel)))
        if not self._answers:
            dialog.reject()
            raise AssertionError(f"Nobody expected this dialog: {self.dialogs_read[-1]}")
        button, typed = self._answers.pop(0)
        if callable(button):
            self._act_in(dialog, button)
            return
        boxes = dialog.findChildren(QLineEdit) or dialog.findChildren(TextBox)
        for box, text in zip(boxes, typed, strict=False):
            box.selectAll()
            QTest.keyClicks(box, str(text))
        QTest.mouseClick(dialog.buttons[button], LEFT)
        if dialog.isVisible():
            dialog.reject()
            raise AssertionError(f"“{button}” did not close the dialog")

    # The keyboard

    def _keyboard(self):
        # Qt would crash the whole run on a key sent to nothing.
        return QApplication.focusWidget() or self.window

    def type(self, text):
        for letter in text:
            if letter == "\n":
                self.press("Return")
            elif letter == "\t":
                self.press("Tab")
            elif letter.isascii():
                QTest.keyClicks(self._keyboard(), letter)
            else:
                QApplication.sendEvent(self._keyboard(), QKeyEvent(QEvent.Type.KeyPress, 0, PLAIN, letter))

    def compose(self, underway="", done=""):
        """As an input method does."""
        event = QInputMethodEvent(underway, [])
        event.setCommitString(done)
        QApplication.sendEvent(self._keyboard(), event)

    def press(self, *chords):
        for chord in chords:
            self._activate(self.window)
            keys = QKeySequence(chord)[0]
            QTest.keyClick(self._keyboard(), keys.key(), keys.keyboardModifiers())
            QTest.qWait(1)

    def fill(self, name, text, index=0):
        self.click(self.find(name, index, TextBox))
        self.press("Ctrl+A", "Delete")
        self.type(text)

    # The mouse

    def find_all(self, name, cls=QWidget):
        def is_it(widget):
            words = widget.text() if isinstance(widget, QAbstractButton) else ""
            return (
                widget.isVisible()
                and name in (widget.accessibleName(), words.replace("&", ""))
                and self._is_on_screen(widget)
            )

        QTest.qWait(5)
        return sorted(
            filter(is_it, self.window.findChildren(cls)), key=lambda each: each.mapToGlobal(QPoint()).y()
        )

    def _is_on_screen(self, widget):
        # Qt parks the docks behind another tab far to the left.
        return widget.mapTo(self.window, QPoint()).x() >= 0

    def find(self, name, index=0, cls=QWidget):
        found = self.find_all(name, cls)
        assert found, f"Nothing called “{name}” is showing"
        return found[index]

    def _spot(self, widget, point):
        return widget.mapTo(self.window, QPointF(point).toPoint())

    def click(self, target, point=None, index=0, button=LEFT, keys=PLAIN):
        widget = self.find(target, index) if isinstance(target, str) else target
        for area in self.window.findChildren(QScrollArea):
            if area.widget().isAncestorOf(widget):
                area.ensureWidgetVisible(widget)
        spot = self._spot(
            widget, QPoint(min(widget.width() // 2, 12), widget.height() // 2) if point is None else point
        )
        QTest.mouseClick(self.window.windowHandle(), button, keys, spot)
        QTest.qWait(1)

    def double_click(self, point):
        QTest.mouseDClick(self.window.windowHandle(), LEFT, PLAIN, self._spot(self.canvas, point))

    def drag(self, start, end, button=LEFT, midway=lambda: None):
        handle, start, end = (
            self.window.windowHandle(),
            self._spot(self.canvas, start),
            self._spot(self.canvas, end),
        )
        QTest.mousePress(handle, button, PLAIN, start)
        for point in ((start + end) / 2, end):
            QTest.mouseMove(handle, point)
            self.canvas.repaint()
        midway()
        QTest.mouseRelease(handle, button, PLAIN, end)
        QTest.qWait(1)

    def pick(self, name, option):
        combo = self.find(name, cls=QComboBox)
        combo.setFocus()
        wanted = combo.findText(option)
        assert wanted >= 0
        combo.showPopup()
        combo.view().setCurrentIndex(combo.model().index(wanted, 0))
        QTest.keyClick(combo.view(), Qt.Key.Key_Return)
        self._activate(self.window)

    def tab(self, name):
        for bar in self.window.findChildren(QTabBar):
            for index in range(bar.count() if bar.isVisible() else 0):
                if bar.tabText(index) == name:
                    return self.click(bar, bar.tabRect(index).center())
        raise AssertionError(f"There is no tab “{name}”")

    def menu(self, title, words):
        bar = self.window.menuBar()
        self.click(bar, bar.actionGeometry(_action(bar, title)).center())
        self.choose(words)
        self.settle()

    def choose(self, words):
        """From the menu that is open."""
        menu = QApplication.activePopupWidget()
        try:
            QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(_action(menu, words)).center())
        except AssertionError:
            menu.close()
            raise

    # The script

    editor = property(lambda self: self.workspace.script_pane.editor)

    def script(self):
        """What the script editor shows, with its indents."""
        editor = self.editor
        assert editor.text().replace("\u2028", "\n") == "\n".join(row.text for row in editor.buffer.rows)
        return "\n".join(("    " * row.depth + row.text).rstrip() for row in editor.buffer.rows)

    def click_line(self, words, keys=PLAIN):
        """At the end of the first line of the script that has the words."""
        editor = self.editor
        index = next(index for index, row in enumerate(editor.buffer.rows) if words in row.text)
        editor.scroll_to(index, editor.viewport().height() / 3)
        corner = QPoint(editor.viewport().width() - 3, round(editor.blocks.rect(index).bottom()) - 5)
        self.click(editor.viewport(), corner, keys=keys)

    def notice(self):
        self.settle()
        return self.words_in(notices) if (notices := self.workspace.script_pane.notices).isVisible() else ""

    # The steps of a scene

    def add_step(self, letter):
        """By the letter that picks it in the menu of Ctrl+K."""
        self.press("Ctrl+K")
        QTest.keyClick(QApplication.activePopupWidget(), letter)
        self._activate(self.window)

    def step_menu(self, words):
        self.press("Ctrl+M")
        self.choose(words)
        self._activate(self.window)

    # Tables

    def _items(self, name):
        return [each.value() for each in QTreeWidgetItemIterator(self.find(name, cls=QTreeWidget))]

    def rows(self, name):
        return [" | ".join(map(item.text, range(item.columnCount()))) for item in self._items(name)]

    def click_row(self, name, words, column=0):
        (item,) = (each for each in self._items(name) if each.text(0) == words)
        table = item.treeWidget()
        index = table.indexFromItem(item, column)
        table.scrollTo(index)
        self.click(table.viewport(), table.visualRect(index).center())
        QTest.qWait(5)

    # The strings

    view_state = property(lambda self: self.workspace.strings.view_state)

    def listed(self):
        return [self.view_state.table.lines[row].key for row in self.view_state.rows]

    def go_to_line(self, key):
        self.press("Ctrl+F")
        self.type(key)
        self.press("Return")
        steps = self.listed().index(key) - self.listed().index(self.view_state.key)
        self.press(*["Alt+Down"] * steps, *["Alt+Up"] * -steps)
        assert self.view_state.key == key

    # The graph and the problems

    def card(self, node_id):
        """A point on its title."""
        scene = self.canvas.drawing.scene
        return self.canvas.camera.to_view(scene.rect(scene.index[node_id]).topLeft() + QPointF(100, 16))

    def port(self, node_id, index):
        scene = self.canvas.drawing.scene
        return self.canvas.camera.to_view(scene.port_point(scene.index[node_id], index))

    def select(self, node_id):
        self.canvas.show_node(node_id)
        self.click(self.canvas, self.card(node_id))

    def problems(self, tier=3):
        self.settle(proved=tier == 3)
        return [finding.code for finding in self.workspace.problems.model.findings if finding.tier <= tier]

    def proof(self):
        """What the status bar says once the prover has finished."""
        self.settle(proved=True)
        return self.find("What has been proved").text()

    def click_problem(self, code, fix=False):
        row, panel = self.problems().index(code), self.workspace.problems
        index = panel.model.index(row, FIX if fix else MESSAGE)
        panel.list.scrollTo(index)
        self.click(panel.list.viewport(), panel.list.visualRect(index).center())

    def words_in(self, widget):
        return " ".join(each.text() for each in widget.findChildren(QLabel) if each.isVisibleTo(widget))
