"""Reports the plugins that failed to load."""

from PySide6.QtWidgets import QWidget

from storyproof.formats.discovery import installed
from storyproof_studio.widgets.dialogs import tell
from storyproof_studio.widgets.jobs import attempt

_MOST_SHOWN = 8
_LONGEST = 400


def report_plugins(window: QWidget) -> None:
    found = attempt(window, "Looking for formats", "The formats could not be loaded", lambda _: installed())
    if found and found.failures:
        lines = [failure[:_LONGEST] for failure in found.failures[:_MOST_SHOWN]]
        advice = "Everything else works as usual. Update or remove the plugin to be rid of this message."
        tell(window, "A plugin has a problem", "\n\n".join([*lines, advice]))
