"""The editors and panels of a simulation."""

from collections.abc import Callable, Mapping
from typing import ClassVar

from PySide6.QtWidgets import QDockWidget, QSizePolicy

from storyproof.kinds.simulation.schema import SETTINGS
from storyproof.model.content import Place
from storyproof.packs.schema import pack_at, record_groups, records_of
from storyproof_studio.document.model_connection import ModelConnection
from storyproof_studio.kinds.simulation.balance.panel import BalancePanel
from storyproof_studio.kinds.simulation.data import SimulationData
from storyproof_studio.kinds.simulation.document import SimulationDocument
from storyproof_studio.kinds.simulation.playtest.panel import SimulationPlaytest
from storyproof_studio.shell.reskin_window import reskin
from storyproof_studio.shell.workspace import Workspace
from storyproof_studio.widgets.lazy import Lazy


class SimulationWorkspace(Workspace):
    document: SimulationDocument
    wide_views: ClassVar[dict[str, tuple[str, ...]]] = Workspace.wide_views | dict.fromkeys(
        ("playtest", "balance"), ("Draft",)
    )

    def __init__(
        self,
        document: SimulationDocument,
        docks: Mapping[str, QDockWidget],
        do: Callable[[str], None],
        connection: ModelConnection,
    ) -> None:
        super().__init__(document, docks, do, connection)
        session = document.playtest
        self.data = SimulationData(document)
        self._playtest = Lazy(lambda: SimulationPlaytest(document, session, do))
        self._balance = Lazy(lambda: BalancePanel(document))
        for view in (self._playtest, self._balance):
            # These views take their room from the docks that they hide, and must not stretch the window.
            view.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._install({"data": self.data, "playtest": self._playtest, "balance": self._balance}, {})
        session.began.connect(lambda: self.show_view("playtest"))

    @property
    def playtest(self) -> SimulationPlaytest:
        return self._playtest.get()

    @property
    def balance(self) -> BalancePanel:
        return self._balance.get()

    def take_focus(self) -> None:
        self.data.sections.setFocus()

    def show_view(self, name: str) -> None:
        super().show_view(name)
        if name == "playtest":
            self.playtest.take_focus()

    def _reveal(self, place: Place) -> None:
        """A pack's record is shown in the game as that pack makes it."""
        pack_id = pack_at(place) or ""
        groups = {
            records_of(pack_id, group).name: group for group in record_groups(self.document.content, pack_id)
        }
        if group := groups.get(place.table):
            key = "" if group == SETTINGS.name else place.key
            reskin(self.editors, self.document, pack_id, Place(group, key, place.path))
        else:
            super()._reveal(place)

    def _reveal_record(self, place: Place) -> None:
        self.show_view("data")
        self.data.reveal(place)
