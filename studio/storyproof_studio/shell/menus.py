"""The commands as Qt actions, in the menu bar, the toolbar and the canvas's menu."""

import itertools
from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QObject, QPoint, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QToolBar, QToolButton

from storyproof_studio.shell.command import Command
from storyproof_studio.shell.commands import CANVAS_MENU, CARD_MENU, MENUS, TOOLBAR, is_available
from storyproof_studio.shell.storyspace import StorySpace
from storyproof_studio.shell.workspace import Workspace
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import caption
from storyproof_studio.widgets.icons import icon

_VIEWS = ("graph", "map", "data", "strings", "prose", "playtest", "balance")
_ICON_ONLY = ("save", "undo", "redo", "back", "forward")


class Menus(QObject):
    def __init__(self, window: QMainWindow, commands: list[Command]) -> None:
        super().__init__(window)
        self._window = window
        self._commands = commands
        self._space: Workspace | None = None
        self.actions = {command.id: self._action(command) for command in commands}
        self.bar = {title.replace("&", ""): window.menuBar().addMenu(title) for title in MENUS}
        for menu, ids in zip(self.bar.values(), MENUS.values(), strict=True):
            self._fill(menu, ids)
        self.toolbar = QToolBar("Toolbar", movable=False, iconSize=QSize(18, 18))
        self.toolbar.setObjectName("toolbar")
        self.toolbar.toggleViewAction().setVisible(False)
        self._fill(self.toolbar, TOOLBAR)
        for name in filter(None, TOOLBAR):
            tool = self.toolbar.widgetForAction(self.actions[name])
            if isinstance(tool, QToolButton) and name not in _ICON_ONLY:
                tool.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        window.addToolBar(self.toolbar)

    def attach(self, space: Workspace | None) -> None:
        self._space = space
        if space:
            space.document.history.indexChanged.connect(self.refresh)
            space.document.playing.changed.connect(self.refresh)
            space.selection.changed.connect(self.refresh)
            space.editors.currentChanged.connect(self.refresh)
            space.relisted.connect(self.refresh)
            space.document.simulating.changed.connect(self.refresh)
        kind = space.kind if space else "story"
        for command in self._commands:
            self.actions[command.id].setVisible(command.kind in ("", kind))
        shown = [each for each in self.toolbar.actions() if each.isVisible() or each.isSeparator()]
        for before, action in itertools.pairwise(shown):
            action.setVisible(not (action.isSeparator() and before.isSeparator()))
        self.bar["Map"].menuAction().setVisible(kind == "world")
        for title in ("Write", "Organise"):
            self.bar[title].menuAction().setVisible(kind == "story")
        own = [self.actions[each.id] for each in self._commands if each.on_cards and each.kind == kind]
        if isinstance(space, StorySpace):
            space.canvas.menu_wanted.connect(self._show_canvas_menu)
            space.outline.menu_wanted.connect(self._show_canvas_menu)
            for widget in (space.canvas, space.outline.list):
                widget.addActions(own)
        elif space and own:
            space.views["map"].addActions(own)
        self.refresh()

    def do(self, command_id: str) -> None:
        self.actions[command_id].trigger()

    def refresh(self) -> None:
        space = self._space
        # This runs at each keystroke, and a hundred commands have only a dozen needs between them.
        known: dict[object, bool] = {}
        for command in self._commands:
            if (need := (command.needs, command.kind)) not in known:
                known[need] = is_available(command, space)
            self.actions[command.id].setEnabled(known[need])
        for view in _VIEWS:
            self.actions[view].setChecked(space is not None and space.view == view)
        is_running = space is not None and space.document.simulating.is_running
        is_over = space is not None and space.document.simulating.is_over
        title = "&Pause" if is_running else "&Run again" if is_over else "&Run"
        if self.actions["run"].text() != title:
            self.actions["run"].setText(title)
            self.actions["run"].setIcon(icon("pause" if is_running else "play", theme.GOOD))
        if space:
            self.actions["undo"].setText(
                f"&Undo {caption(_continued(space.document.history.undoText()))}".strip()
            )
            self.actions["redo"].setText(
                f"&Redo {caption(_continued(space.document.history.redoText()))}".strip()
            )

    def _action(self, command: Command) -> QAction:
        action = QAction(command.title, self._window, checkable=command.id in _VIEWS)
        keys: list[QKeySequence] = []
        for key in command.keys:
            spellings = [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
            keys += [each for each in spellings if each not in keys]
        action.setShortcuts(keys)
        spelt = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"{action.iconText().rstrip('…')}  ({spelt})")
        if command.icon:
            action.setIcon(
                icon(command.icon, theme.GOOD if command.id in ("play", "run", "live") else theme.MUTED)
            )
        if command.on_cards:
            action.setShortcutContext(
                Qt.ShortcutContext.WidgetShortcut
                if command.kind == "story"
                else Qt.ShortcutContext.WidgetWithChildrenShortcut
            )
        action.triggered.connect(partial(self._run, command))
        return action

    def _run(self, command: Command, _checked: bool = False) -> None:
        if self._space:
            self._space.document.settling.emit()
        if is_available(command, self._space):
            command.run()
        self.refresh()

    def _fill(self, holder: QMenu | QToolBar, ids: Iterable[str | None]) -> None:
        for name in ids:
            if name is None:
                holder.addSeparator()
            else:
                holder.addAction(self.actions[name])

    def _show_canvas_menu(self, where: QPoint) -> None:
        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._fill(menu, CARD_MENU if self._space and self._space.selection.nodes else CANVAS_MENU)
        menu.popup(where)


def _continued(title: str) -> str:
    return title[:1].lower() + title[1:]
