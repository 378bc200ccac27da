"""The commands as Qt actions, in the menu bar, the toolbar and context menus."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPoint, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QToolBar, QToolButton

from storyproof_studio.files.project_files import Files
from storyproof_studio.kind_protocol import MenuItems
from storyproof_studio.shell.command import Command, Needs
from storyproof_studio.shell.startup import starting_menus
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.icons import icon

if TYPE_CHECKING:
    from storyproof_studio.shell.workspace import Workspace

_COMMON_MENUS = ("&File", "&Edit", "&View", "&Play", "&Translate", "&Draft")


class Menus(QObject):
    def __init__(self, window: QMainWindow, commands: list[Command]) -> None:
        """`commands` are those that need no project."""
        super().__init__(window)
        self._window = window
        self._workspace: Workspace | None = None
        self._project_commands: list[Command] = []
        self.actions = {command.id: self._action(command) for command in commands}
        self.bar = {title: window.menuBar().addMenu(title) for title in _COMMON_MENUS}
        self.toolbar = QToolBar("Toolbar", movable=False, iconSize=QSize(18, 18))
        self.toolbar.setObjectName("toolbar")
        self.toolbar.toggleViewAction().setVisible(False)
        window.addToolBar(self.toolbar)

    def attach(self, files: Files, workspace: Workspace | None) -> None:
        """Replaces the last project's commands by those of this workspace."""
        self._clear()
        self._workspace = workspace
        if workspace is None:
            self._lay_out(starting_menus())
            return
        # The editors are slow to import, and the welcome page does not need them.
        from storyproof_studio.shell.commands import project_commands, project_menus, project_toolbar

        document = workspace.document
        self._project_commands = commands = project_commands(files, workspace)
        self.actions |= {command.id: self._action(command) for command in commands}
        for view in workspace.views:
            self.actions[view].setCheckable(True)
        self._lay_out(project_menus(document.kind.menus))
        self._fill(self.toolbar, project_toolbar(document.kind.menus))
        for command in commands:
            tool = self.toolbar.widgetForAction(self.actions[command.id])
            if isinstance(tool, QToolButton) and not command.is_icon_only:
                tool.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        workspace.add_editor_actions(
            [self.actions[command.id] for command in commands if command.is_editor_only]
        )
        workspace.menu_requested.connect(self._show_context_menu)
        for signal in (
            document.history.indexChanged,
            document.playtest.changed,
            document.selection.changed,
            workspace.editors.currentChanged,
            workspace.relisted,
        ):
            signal.connect(self.refresh)
        self.refresh()

    def _clear(self) -> None:
        """Leaves in each menu only what the window has added to it."""
        own = set(self.actions.values())
        for holder in (*self.bar.values(), self.toolbar):
            for action in holder.actions():
                if action in own or action.isSeparator():
                    holder.removeAction(action)
                if action.isSeparator():
                    action.deleteLater()
        for command in self._project_commands:
            self.actions.pop(command.id).deleteLater()
        self._project_commands = []

    def _lay_out(self, layout: Mapping[str, MenuItems]) -> None:
        """What the window has added to a menu stays at its end."""
        for title, ids in layout.items():
            if title not in self.bar:
                self.bar[title] = QMenu(title, self._window.menuBar())
                self._window.menuBar().insertMenu(self.bar["&Play"].menuAction(), self.bar[title])
            others = self.bar[title].actions()
            self._fill(self.bar[title], ids)
            # Adding an action again moves it to the end.
            self.bar[title].addActions(others)
        for title, menu in self.bar.items():
            menu.menuAction().setVisible(title in layout)

    def do(self, command_id: str) -> None:
        self.actions[command_id].trigger()

    def refresh(self) -> None:
        # This runs at each keystroke, so each of the conditions that commands share is tested only once.
        is_met: dict[Needs, bool] = {}
        for command in self._project_commands:
            if needs := command.needs:
                if needs not in is_met:
                    is_met[needs] = bool(needs())
                self.actions[command.id].setEnabled(is_met[needs])
        if self._workspace:
            self._workspace.update_actions(self.actions)

    def _action(self, command: Command) -> QAction:
        action = QAction(command.title, self._window)
        keys: list[QKeySequence] = []
        for key in command.keys:
            spellings = [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
            keys += [sequence for sequence in spellings if sequence not in keys]
        action.setShortcuts(keys)
        spelt = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"{action.iconText().rstrip('…')}  ({spelt})")
        if command.icon:
            action.setIcon(icon(command.icon, theme.GOOD if command.icon == "play" else theme.MUTED))
        action.triggered.connect(partial(self._run, command))
        return action

    def _run(self, command: Command, _checked: bool = False) -> None:
        if self._workspace:
            self._workspace.document.commit_requested.emit()
        if command.needs is None or command.needs():
            command.run()
        self.refresh()

    def _fill(self, holder: QMenu | QToolBar, ids: MenuItems) -> None:
        for name in ids:
            if name is None:
                holder.addSeparator()
            else:
                holder.addAction(self.actions[name])

    def _show_context_menu(self, where: QPoint, ids: MenuItems) -> None:
        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._fill(menu, ids)
        menu.popup(where)
