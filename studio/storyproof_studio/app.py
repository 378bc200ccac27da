"""The `storyproof-studio` command."""

import os
import signal
import sys
import tempfile
import threading
from pathlib import Path

import click
from PySide6.QtCore import QBuffer, QEventLoop, QTimer, qInstallMessageHandler
from PySide6.QtGui import QImageReader, QImageWriter
from PySide6.QtWidgets import QApplication

from storyproof.base.errors import StoryproofError
from storyproof.base.progress import silently
from storyproof.base.wording import listed
from storyproof.cli.console import PATH, run_command, warn
from storyproof.cli.output import confirm_replacing, force_option
from storyproof.project.exchange import require_destination
from storyproof.project.files import write_atomically
from storyproof.registry import kind_noun
from storyproof_studio.files.project_files import load
from storyproof_studio.files.settings import Settings
from storyproof_studio.shell.plugin_errors import report_plugins
from storyproof_studio.shell.startup import import_editors_soon
from storyproof_studio.shell.window import Window
from storyproof_studio.widgets import theme

_SIGNATURE = "Software", "Storyproof screenshot"


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("path", type=PATH, required=False)
@click.option(
    "--view",
    type=click.Choice(["graph", "script", "map", "strings", "data", "playtest", "balance"]),
    help="The editor to open in.",
)
@click.option("--theme", "look", type=click.Choice(theme.THEMES), help="The theme, for this run only.")
@click.option(
    "--screenshot", type=PATH, metavar="OUT.png", help="Wait for the checks, save the window and exit."
)
@force_option
@click.version_option(package_name="storyproof", message="storyproof-studio %(version)s")
def studio(
    path: Path | None, view: str | None, look: str | None, screenshot: Path | None, force: bool = False
) -> int:
    """Open the studio, on a project folder or campaign file if one is given."""
    _require_screen(may_do_without=screenshot is not None)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    app = QApplication(sys.argv[:1])
    app.setApplicationName("Storyproof")
    theme.set_up_look()
    if screenshot:
        confirm_replacing(
            [screenshot] if screenshot.exists() and not _is_screenshot(screenshot) else [], force
        )
        with tempfile.TemporaryDirectory() as scratch:
            theme.apply_theme(look or "light")
            _photograph(Window(Settings(Path(scratch, "studio.ini"))), path, view, screenshot)
        return 0
    settings = Settings()
    theme.apply_theme(look or settings.theme)
    window = Window(settings)
    sys.excepthook = window.crashes.report
    threading.excepthook = lambda raised: window.crashes.report(
        raised.exc_type, raised.exc_value or Exception(), raised.exc_traceback
    )
    window.show()

    def open_path() -> None:
        window.files.start(path)
        try:
            _show_view(window, view)
        except StoryproofError as error:
            warn(str(error))
        report_plugins(window)
        if window.workspace is None:
            import_editors_soon(window)

    QTimer.singleShot(0, window, open_path)
    return app.exec()


def _show_view(window: Window, view: str | None) -> None:
    if (workspace := window.workspace) and view:
        if view not in workspace.views:
            noun = kind_noun(workspace.document.content)
            raise StoryproofError(
                f"There is no {view} view for a {noun}; it has {listed(workspace.views, 'and')}."
            )
        workspace.show_view(view)


def _require_screen(may_do_without: bool) -> None:
    if sys.platform == "linux" and not any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    ):
        if not may_do_without:
            raise StoryproofError("There is no screen to open a window on: DISPLAY is not set.")
        os.environ["QT_QPA_PLATFORM"] = "offscreen"


def _photograph(window: Window, path: Path | None, view: str | None, out: Path) -> None:
    qInstallMessageHandler(unless_about_the_screen)
    window.resize(1500, 940)
    window.show()
    try:
        loaded = load(path, silently) if path else None
        require_destination(out, loaded.project if loaded else None)
        if loaded:
            window.files.show(loaded)
        _show_view(window, view)
        wait_until_idle(window)
        picture, image = QBuffer(), window.grab().toImage()
        image.setText(*_SIGNATURE)
        QImageWriter(picture, b"PNG").write(image)
        write_atomically(out, bytes(picture.data().data()))
    finally:
        window.close()


def _is_screenshot(file: Path) -> bool:
    key, value = _SIGNATURE
    return QImageReader(str(file)).text(key) == value


def unless_about_the_screen(_level: object, _context: object, message: str) -> None:
    if not message.startswith("This plugin does not support"):
        warn(message)


def wait_until_idle(window: Window, proved: bool = False) -> None:
    """Waits until the window shows the checker's result, and with `proved` the prover's too."""
    loop = QEventLoop()
    while True:
        document = window.files.document
        was_busy = document and (document.checker.is_busy or (proved and document.proving.background.is_busy))
        QTimer.singleShot(30, loop.quit)
        loop.exec()
        if not was_busy:
            return


def main() -> None:
    run_command(studio, "storyproof-studio")
