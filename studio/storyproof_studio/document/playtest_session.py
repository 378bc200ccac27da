"""What the playtest sessions of all kinds have in common."""

import secrets

from PySide6.QtCore import QObject, Signal

from storyproof.model.content import Content
from storyproof.play.suite import PlaytestResult
from storyproof.runtime.playthrough import Playthrough
from storyproof_studio.document.live_checks import Checker


def new_seed() -> str:
    return str(1000 + secrets.randbelow(9000))


class PlaytestSession(QObject):
    changed = Signal()
    # A run was requested, so its panel should come forward.
    began = Signal()

    def __init__(self, checker: Checker, parent: QObject) -> None:
        super().__init__(parent)
        self._checker = checker
        # What the run is played on. It lags behind the document's content until that has passed Tier 1.
        self.content = checker.content
        self.packs: tuple[str, ...] = ()
        # The content with an AI draft applied, while that is being played instead.
        self.draft: Content | None = None
        self.seed = new_seed()
        self.remark = ""
        # Why the requested run cannot start.
        self.failure = ""

    def load(self, playthrough: Playthrough, remark: str = "") -> None:
        raise NotImplementedError

    def stop(self) -> None:
        raise NotImplementedError

    def switch_pack(self, pack_id: str) -> None:
        """An empty id stands for the source language."""
        raise NotImplementedError

    def show_pack(self, pack_id: str) -> None:
        self.switch_pack(pack_id)
        self.began.emit()

    def show_line(self, route: Playthrough, line: str, advice: str, pack_id: str) -> None:
        """Plays a route to a line that is being translated. `advice` ends the remark."""
        raise NotImplementedError

    def describe(self, playthrough: Playthrough) -> str:
        """How long a saved playthrough is, in a few words."""
        raise NotImplementedError

    def open_result(self, playthrough: Playthrough, result: PlaytestResult, remark: str) -> None:
        """Plays a saved playthrough as far as the first step that differs."""
        raise NotImplementedError

    def stop_draft(self) -> None:
        if self.draft:
            self.stop()

    def follow_draft(self, draft: Content) -> None:
        """The draft that is being played has been edited."""
        self.stop()

    def mechanics_changed(self) -> None:
        """An edit may have changed how the game plays."""

    def close(self) -> None:
        """Stops any worker."""
