"""The commands as Qt actions, in the menu bar, the toolbar and the canvas's menu."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPoint, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QToolBar, QToolButton

from storyproof_studio.files.project_files import Files
from storyproof_studio.shell.command import Command
from storyproof_studio.shell.startup import STARTING_MENUS
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import caption
from storyproof_studio.widgets.icons import icon

if TYPE_CHECKING:
    from storyproof_studio.shell.workspace import Workspace

_VIEWS = ("graph", "map", "data", "strings", "prose", "playtest", "balance")
_ICON_ONLY = ("save", "undo", "redo", "back", "forward")


class Menus(QObject):
    def __init__(self, window: QMainWindow, commands: list[Command]) -> None:
        super().__init__(window)
        self._window = window
        self._commands = commands
        self._workspace: Workspace | None = None
        self.actions = {command.id: self._action(command) for command in commands}
        self.bar = {title.replace("&", ""): window.menuBar().addMenu(title) for title in STARTING_MENUS}
        self._lay_out(STARTING_MENUS)
        self.toolbar = QToolBar("Toolbar", movable=False, iconSize=QSize(18, 18))
        self.toolbar.setObjectName("toolbar")
        self.toolbar.toggleViewAction().setVisible(False)
        window.addToolBar(self.toolbar)

    def furnish(self, files: Files, workspace: Callable[[], Workspace]) -> None:
        """Adds the commands that need a project, the first time there is one."""
        from storyproof_studio.shell.commands import MENUS, TOOLBAR, commands

        if self.toolbar.actions():
            return
        more = commands(files, workspace)
        self._commands += more
        self.actions |= {command.id: self._action(command) for command in more}
        self._lay_out(MENUS)
        self._fill(self.toolbar, TOOLBAR)
        for name in filter(None, TOOLBAR):
            tool = self.toolbar.widgetForAction(self.actions[name])
            if isinstance(tool, QToolButton) and name not in _ICON_ONLY:
                tool.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)

    def _lay_out(self, layout: Mapping[str, Iterable[str | None]]) -> None:
        """What the window has added to a menu stays at its end."""
        own = set(self.actions.values())
        for title, ids in layout.items():
            menu = self.bar[title.replace("&", "")]
            others = [each for each in menu.actions() if each not in own and not each.isSeparator()]
            for action in menu.actions():
                menu.removeAction(action)
            self._fill(menu, ids)
            menu.addActions(others)

    def attach(self, workspace: Workspace | None) -> None:
        self._workspace = workspace
        if workspace:
            workspace.document.history.indexChanged.connect(self.refresh)
            workspace.document.playing.changed.connect(self.refresh)
            workspace.selection.changed.connect(self.refresh)
            workspace.editors.currentChanged.connect(self.refresh)
            workspace.relisted.connect(self.refresh)
            workspace.document.simulating.changed.connect(self.refresh)
        kind = workspace.kind if workspace else ""
        for command in self._commands:
            self.actions[command.id].setVisible(
                command.kind in ("", kind) if workspace else command.needs == "nothing"
            )
        shown = [each for each in self.toolbar.actions() if each.isVisible() or each.isSeparator()]
        for before, action in itertools.pairwise(shown):
            action.setVisible(not (action.isSeparator() and before.isSeparator()))
        self.bar["Map"].menuAction().setVisible(kind == "world")
        for title in ("Write", "Organise"):
            self.bar[title].menuAction().setVisible(kind == "story")
        for title in ("Edit", "Play", "Translate"):
            self.bar[title].menuAction().setVisible(workspace is not None)
        if workspace:
            self._attach_keys(workspace)
        self.refresh()

    def _attach_keys(self, workspace: Workspace) -> None:
        from storyproof_studio.kinds.story.workspace import StoryWorkspace

        own = [
            self.actions[each.id] for each in self._commands if each.on_cards and each.kind == workspace.kind
        ]
        if isinstance(workspace, StoryWorkspace):
            workspace.canvas.menu_wanted.connect(self._show_canvas_menu)
            workspace.outline.menu_wanted.connect(self._show_canvas_menu)
            for widget in (workspace.canvas, workspace.outline.list):
                widget.addActions(own)
        elif own:
            workspace.views["map"].addActions(own)

    def do(self, command_id: str) -> None:
        self.actions[command_id].trigger()

    def refresh(self) -> None:
        workspace = self._workspace
        # This runs at each keystroke, and a hundred commands have only a dozen needs between them.
        known: dict[object, bool] = {}
        for command in self._commands:
            if (need := (command.needs, command.kind)) not in known:
                known[need] = self._is_available(command)
            self.actions[command.id].setEnabled(known[need])
        if workspace is None:
            return
        for view in _VIEWS:
            self.actions[view].setChecked(workspace.view == view)
        is_running, is_over = workspace.document.simulating.is_running, workspace.document.simulating.is_over
        title = "&Pause" if is_running else "&Run again" if is_over else "&Run"
        if self.actions["run"].text() != title:
            self.actions["run"].setText(title)
            self.actions["run"].setIcon(icon("pause" if is_running else "play", theme.GOOD))
        history = workspace.document.history
        self.actions["undo"].setText(f"&Undo {caption(_continued(history.undoText()))}".strip())
        self.actions["redo"].setText(f"&Redo {caption(_continued(history.redoText()))}".strip())

    def _is_available(self, command: Command) -> bool:
        if self._workspace is None:
            return command.needs == "nothing"
        from storyproof_studio.shell.commands import is_available

        return is_available(command, self._workspace)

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
        if self._workspace:
            self._workspace.document.commit_requested.emit()
        if self._is_available(command):
            command.run()
        self.refresh()

    def _fill(self, holder: QMenu | QToolBar, ids: Iterable[str | None]) -> None:
        for name in ids:
            if name is None:
                holder.addSeparator()
            else:
                holder.addAction(self.actions[name])

    def _show_canvas_menu(self, where: QPoint) -> None:
        from storyproof_studio.shell.commands import CANVAS_MENU, CARD_MENU

        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._fill(menu, CARD_MENU if self._workspace and self._workspace.selection.nodes else CANVAS_MENU)
        menu.popup(where)


def _continued(title: str) -> str:
    return title[:1].lower() + title[1:]
