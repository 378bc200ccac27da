"""Someone who clicks, drags and types at random, and answers any dialog at random."""

import random

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QTabBar,
)

from storyproof_studio.widgets.text_box import TextBox
from tests.support.writer import LEFT, PLAIN

# These leave the project, or keep it waiting for many seconds.
_LEFT_OUT = {
    "new_story",
    "new_world",
    "open",
    "open_folder",
    "close",
    "save_as",
    "recover",
    "cover",
    "autoplay",
}
_LEFT_OUT |= {"new_simulation", "bots"}
_KEYS = [
    *("Return", "Escape", "Tab", "Shift+Tab", "Backspace", "Delete", "Space", "F2", "Home", "End"),
    *("Up", "Down", "Left", "Right", "Shift+Left", "Alt+Down", "Alt+Up", "Ctrl+Return"),
    *("Ctrl+A", "Ctrl+C", "Ctrl+X", "Ctrl+V", "Ctrl+D", "Ctrl+Z", "Ctrl+Y"),
]
_WORDS = ["a", "Mill", " ", "7", "-1", "{", "{x}", "*", "x > 1", "x += 1", "<b>", '"', "not ", "b", "e", "r"]


class Monkey:
    def __init__(self, window, seed):
        self.window, self.rng, self.done = window, random.Random(seed), []
        self._answering = QTimer(interval=2)
        self._answering.timeout.connect(self._answer)
        self._answering.start()

    def stop(self):
        while popup := QApplication.activePopupWidget():
            popup.close()
        QTest.qWait(20)
        self._answering.stop()

    def act(self):
        if popup := QApplication.activePopupWidget():
            self._in_popup(popup)
        else:
            if not self.window.isActiveWindow():
                self.window.activateWindow()
            acts = self._click, self._point, self._drag, self._wheel, self._type, self._press, self._command
            self.rng.choices(acts, (6, 3, 3, 1, 5, 5, 3))[0]()
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def _spot_in(self, widget):
        seen = widget.visibleRegion().boundingRect()
        seen = widget.rect() if seen.isEmpty() else seen
        inside = QPoint(self.rng.randrange(max(seen.width(), 1)), self.rng.randrange(max(seen.height(), 1)))
        return widget.mapTo(self.window, seen.topLeft() + inside)

    def _editor_spot(self):
        workspace = self.window.workspace
        if workspace.view == "graph" and self.rng.random() < 0.7:
            scene, canvas = workspace.canvas.drawing.scene, workspace.canvas
            for key in self.rng.sample(sorted(scene.index), min(len(scene.index), 20)):
                card = scene.rect(scene.index[key])
                along = QPointF(
                    card.width() * self.rng.choice((0.5, 0.99)), card.height() * self.rng.random()
                )
                if canvas.rect().contains(spot := canvas.camera.to_view(card.topLeft() + along).toPoint()):
                    return canvas.mapTo(self.window, spot)
        return self._spot_in(workspace.editors)

    def _can_be_clicked(self, widget):
        # A dock that is closed or floated would be out of reach from then on.
        return (
            widget.isVisible()
            and not widget.objectName().startswith("qt_dockwidget")
            and self.window.rect().contains(widget.mapTo(self.window, widget.rect().center()))
        )

    def _click(self):
        kinds = QAbstractButton, QAbstractScrollArea, TextBox, QComboBox, QLineEdit, QTabBar
        controls = []
        while not controls:
            (kind,) = self.rng.choices(kinds, (8, 3, 5, 2, 1, 2))
            controls = [each for each in self.window.findChildren(kind) if self._can_be_clicked(each)]
        control = self.rng.choice(controls)
        self.done.append(f"click {type(control).__name__} {control.accessibleName()}")
        QTest.mouseClick(self.window.windowHandle(), LEFT, PLAIN, self._spot_in(control))

    def _point(self):
        click, button = self.rng.choice(
            [(QTest.mouseClick, LEFT)] * 3
            + [(QTest.mouseDClick, LEFT), (QTest.mouseClick, Qt.MouseButton.RightButton)]
        )
        self.done.append(f"{click.__name__} {button.name} in the editor")
        click(self.window.windowHandle(), button, PLAIN, self._editor_spot())

    def _drag(self):
        handle, start, end = self.window.windowHandle(), self._editor_spot(), self._editor_spot()
        self.done.append(f"drag {start.toTuple()} {end.toTuple()}")
        QTest.mousePress(handle, LEFT, PLAIN, start)
        QTest.mouseMove(handle, (start + end) / 2)
        if self.rng.random() < 0.15:
            self._press()
        QTest.mouseMove(handle, end)
        QTest.mouseRelease(handle, LEFT, PLAIN, end)

    def _wheel(self):
        spot, turn = QPointF(self._editor_spot()), QPoint(0, self.rng.choice((-120, 120)))
        self.done.append("wheel")
        place, still = self.window.mapToGlobal(spot), Qt.ScrollPhase.NoScrollPhase
        event = QWheelEvent(spot, place, QPoint(), turn, Qt.MouseButton.NoButton, PLAIN, still, False)
        QApplication.sendEvent(self.window.windowHandle(), event)

    def _type(self):
        self.done.append(f"type {(words := self.rng.choice(_WORDS))}")
        for letter in words:
            QTest.keyClicks(QApplication.focusWidget() or self.window, letter)

    def _press(self, keys=_KEYS, target=None):
        self.done.append(f"press {(chord := self.rng.choice(keys))}")
        pressed = QKeySequence(chord)[0]
        QTest.keyClick(target or self.window.windowHandle(), pressed.key(), pressed.keyboardModifiers())

    def _command(self):
        actions = self.window.menus.actions
        name = self.rng.choice(
            [name for name in actions if name not in _LEFT_OUT and actions[name].isEnabled()]
        )
        if self.rng.random() < 0.2:
            # Back to where most can be changed.
            name = next(iter(self.window.workspace.views))
        self.done.append(f"command {name}")
        actions[name].trigger()

    def _in_popup(self, popup):
        if isinstance(popup, QMenu) and popup.actions() and self.rng.random() < 0.7:
            action = self.rng.choice(popup.actions())
            self.done.append(f"choose {action.text()}")
            QTest.mouseClick(popup, LEFT, PLAIN, popup.actionGeometry(action).center())
        else:
            self._press(("Down", "Up", "Return", "Return", "Escape"), popup)

    def _answer(self):
        dialog = QApplication.activeModalWidget()
        if dialog is None:
            # A menu that was opened with `exec` would wait for ever.
            if QApplication.instance().thread().loopLevel() and (popup := QApplication.activePopupWidget()):
                self._in_popup(popup)
            return
        buttons = [each for each in getattr(dialog, "buttons", {}).values() if each.isEnabled()]
        if isinstance(dialog, QFileDialog) or dialog.objectName() == "progress" or not buttons:
            dialog.reject()
            return
        for box in dialog.findChildren(QLineEdit)[:1]:
            QTest.keyClicks(box, self.rng.choice(_WORDS))
        self.done.append(f"answer {(button := self.rng.choice(buttons)).text()}")
        QTest.mouseClick(button, LEFT)
