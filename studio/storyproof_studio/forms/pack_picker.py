"""Which culture pack the run is played in."""

from PySide6.QtWidgets import QComboBox

from storyproof.model.envelope import campaign_locale
from storyproof.packs.pseudo import PSEUDO_PACKS
from storyproof.packs.schema import PACKS
from storyproof.text.languages import language_name
from storyproof_studio.document.document import Document
from storyproof_studio.document.playtest_session import PlaytestSession


class PackPicker(QComboBox):
    def __init__(self, document: Document, session: PlaytestSession) -> None:
        super().__init__()
        self._document, self._session = document, session
        self._options: dict[str, str] = {}
        self.setAccessibleName("Play in")
        self.setToolTip("Switch to another culture pack, without losing your place.")
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(8)
        self.activated.connect(lambda: session.switch_pack(self.currentData()))
        session.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        content, session = self._document.content, self._session
        options = {"": f"The source ({language_name(campaign_locale(content))})"}
        options |= {pack_id: pack.name for pack_id, pack in sorted(content[PACKS].items())}
        options |= {pack_id: name for pack_id, (name, _) in PSEUDO_PACKS.items()}
        if options != self._options:
            self._options = options
            self.clear()
            for pack_id, name in options.items():
                self.addItem(name, pack_id)
        self.setCurrentIndex(self.findData(session.packs[-1] if session.packs else ""))
