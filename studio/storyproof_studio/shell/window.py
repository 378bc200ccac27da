"""The main window: the welcome page, or a workspace with its docks."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QMimeData, QSize, Qt, QTimer
from PySide6.QtGui import (
    QActionGroup,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QKeySequence,
    QMouseEvent,
)
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from storyproof.model.envelope import campaign_locale, campaign_title
from storyproof.registry import KINDS
from storyproof.text.languages import language_name
from storyproof.workers.spelling import find_dictionary, own_folder
from storyproof_studio.document.model_connection import ModelConnection
from storyproof_studio.files.project_files import Files
from storyproof_studio.files.settings import Settings
from storyproof_studio.forms.model_dialog import ask_provider
from storyproof_studio.kind_registry import studio_kind
from storyproof_studio.shell.command_palette import run_from_palette
from storyproof_studio.shell.crash import CrashReporter
from storyproof_studio.shell.docks import Dock, add_docks, drop_old_tabs, reset_docks, set_up_docking
from storyproof_studio.shell.help import show_help
from storyproof_studio.shell.menus import Menus
from storyproof_studio.shell.startup import starting_commands
from storyproof_studio.shell.status_bar import StatusBar
from storyproof_studio.shell.welcome import Welcome
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.dialogs import tell
from storyproof_studio.widgets.gc_policy import Collector
from storyproof_studio.widgets.icons import icon

if TYPE_CHECKING:
    from storyproof_studio.shell.workspace import Workspace

_MOUSE_COMMANDS = {Qt.MouseButton.BackButton: "back", Qt.MouseButton.ForwardButton: "forward"}


class Window(QMainWindow):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        self._collector = Collector(self)
        self.workspace: Workspace | None = None
        self.files = Files(self, settings)
        self.crashes = CrashReporter(self, self.files.save, lambda: self.workspace is not None)
        self.connection = ModelConnection(settings.provider, self)
        self.menus = Menus(self, starting_commands(self.files, self._set_up_model))
        self.status = StatusBar()
        self.setStatusBar(self.status)
        self.welcome = Welcome(settings)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self.setCentralWidget(self._pages)
        self.docks: dict[str, Dock] = {}
        set_up_docking(self)
        self._add_window_menus()
        self.setWindowIcon(icon("book-open-page-variant-outline", theme.ACCENT))
        self.setAcceptDrops(True)
        # The margin is for the window's frame, which would push the status bar off a small screen.
        self.resize((self.screen().availableSize() - QSize(16, 48)).boundedTo(QSize(1500, 940)))
        self.restoreGeometry(settings.blob("geometry"))

        self.welcome.new_wanted.connect(self.files.new)
        self.welcome.open_wanted.connect(self.files.choose_file)
        self.welcome.sample_wanted.connect(self.files.open_sample)
        self.welcome.project_wanted.connect(self.files.open)
        self.files.switched.connect(self._show_document)
        self.files.saved.connect(self._show_title)
        self.status.problems_wanted.connect(lambda: self._open_workspace().go_to_problems())
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system_theme)
        self._show_document()

    def _open_workspace(self) -> Workspace:
        assert self.workspace
        return self.workspace

    def _add_window_menus(self) -> None:
        self.menus.bar["&File"].addAction("&Quit", "Ctrl+Q", self.close)
        view = self.menus.bar["&View"]
        self._panel_menu = view.addMenu("&Panels")
        self._panels_end = self._panel_menu.addSeparator()
        self._panel_menu.addAction("&Reset the layout", self._reset_docks)
        themes, self.themes = view.addMenu("&Theme"), QActionGroup(self)
        for name in theme.THEMES:
            action = themes.addAction(
                "As the system" if name == "system" else name.title(), partial(self.set_theme, name)
            )
            action.setCheckable(True)
            action.setChecked(name == self.settings.theme)
            self.themes.addAction(action)
        self._spelling = self.menus.bar["&Edit"].addAction("Check spellin&g")
        self._spelling.setCheckable(True)
        self._spelling.setChecked(self.settings.checks_spelling)
        self._spelling.toggled.connect(self._check_spelling)
        palette = view.addAction(icon("console-line"), "&Command palette…", lambda: run_from_palette(self))
        palette.setShortcuts([QKeySequence("Ctrl+Shift+P")])
        self.menuBar().addMenu("&Help").addAction("&Quick reference", "F1", self._show_help)

    def _show_help(self) -> None:
        kind = self.workspace.document.kind if self.workspace else studio_kind(next(iter(KINDS)))
        show_help(self, kind.help_pages)

    def _list_panels(self, titles: tuple[str, ...]) -> None:
        for dock in self.docks.values():
            self._panel_menu.removeAction(dock.toggleViewAction())
        self._panel_menu.insertActions(
            self._panels_end, [self.docks[title].toggleViewAction() for title in titles]
        )

    def _set_up_model(self) -> None:
        if provider := ask_provider(self, self.connection.provider, self.connection.keys):
            self.settings.provider = provider
            self.connection.use(provider)

    def _check_spelling(self, is_on: bool) -> None:
        self.settings.checks_spelling = is_on
        if document := self.files.document:
            document.speller.switch(is_on)
            if is_on and not find_dictionary(locale := campaign_locale(document.content)):
                advice = f"Put its Hunspell files, .dic and .aff, in {own_folder()}."
                tell(self, f"There is no dictionary for {language_name(locale)}", advice)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (command := _MOUSE_COMMANDS.get(event.button(), "")) in self.menus.actions:
            self.menus.do(command)

    def set_theme(self, name: str) -> None:
        self.settings.theme = name
        theme.apply_theme(name)

    def _follow_system_theme(self) -> None:
        theme.apply_theme(self.settings.theme)

    def _reset_docks(self) -> None:
        reset_docks(self, self.docks, self._open_workspace().document.kind.docks)
        self._open_workspace().fit_panels()

    def _show_document(self) -> None:
        if self.workspace:
            self.workspace.show_own_view()
            self.settings.set_blob(self.workspace.document.kind.docks.settings_key, self.saveState())
            self._pages.removeWidget(self.workspace.editors)
            self.workspace.dispose()
        document = self.files.document
        self.workspace = None
        if document:
            add_docks(self, self.docks, document.kind.docks)
            self.workspace = document.kind.workspace_class(
                document, self.docks, self.menus.do, self.connection
            )
        self.menus.attach(self.files, self.workspace)
        self.status.attach(document)
        self._panel_menu.setEnabled(document is not None)
        if document and self.workspace:
            self._reset_docks()
            self.restoreState(self.settings.blob(self.workspace.document.kind.docks.settings_key))
            drop_old_tabs(self)
            self._list_panels(document.kind.docks.titles)
            self.workspace.fit_panels()
            if "Inspector" in self.workspace.panels:
                self.workspace.show_panel("Inspector")
            self.docks["Problems"].raise_()
            self._pages.setCurrentIndex(self._pages.addWidget(self.workspace.editors))
            self.workspace.take_focus()
            document.speller.switch(self.settings.checks_spelling)
            self.workspace.follow_settings(self.settings)
            document.history.cleanChanged.connect(self._show_title)
            document.changed.connect(self._show_title)
            self._collector.follow(document)
        else:
            for dock in self.docks.values():
                dock.hide()
        self.menus.toolbar.setVisible(document is not None)
        self._show_title()

    def _show_title(self) -> None:
        document = self.files.document
        if document is None:
            self.setWindowTitle("Storyproof")
            return
        title = " ".join(campaign_title(document.content).split()).replace("[*]", "[*][*]")
        self.setWindowTitle(f"{title}[*]{'' if document.project else ' (not saved yet)'} — Storyproof")
        self.setWindowModified(document.is_modified)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(_dropped_path(event.mimeData()) is not None)

    def dropEvent(self, event: QDropEvent) -> None:
        if path := _dropped_path(event.mimeData()):
            event.acceptProposedAction()
            # The program that the file came from waits until this returns, and opening may ask questions.
            QTimer.singleShot(0, self, lambda: self._take_file(path))

    def _take_file(self, path: Path) -> None:
        if not (self.workspace and self.workspace.document.kind.add_file(self.workspace, path)):
            self.files.open(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.files.close())
        if event.isAccepted():
            self.settings.set_blob("geometry", self.saveGeometry())
            self._collector.close()


def _dropped_path(data: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()), None)
