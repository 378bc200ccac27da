"""What the rest of the studio knows of simulations."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QWidget

from storyproof.base.wording import counted
from storyproof.drafting.drafter import Proposal
from storyproof.expressions.conditions import Comparison
from storyproof.kinds.simulation.edits.records import add_answer
from storyproof.kinds.simulation.schema import CENTS, PEOPLE, SETTINGS, TABLES, Answer
from storyproof.model.content import Content, Place
from storyproof.model.field_metadata import About
from storyproof.model.patch import Patch
from storyproof.model.records import Record
from storyproof.runtime.playthrough import Playthrough
from storyproof_studio.files.project_files import Files
from storyproof_studio.forms.binding import Anchor, Field
from storyproof_studio.kind_protocol import DockLayout, MenuLayout, StudioKind
from storyproof_studio.kinds.simulation.commands import MENU, simulation_commands
from storyproof_studio.kinds.simulation.data import SimulationData
from storyproof_studio.kinds.simulation.document import SimulationDocument
from storyproof_studio.kinds.simulation.help import HELP_PAGES
from storyproof_studio.kinds.simulation.money_field import CentsConditionField, MoneyRow
from storyproof_studio.kinds.simulation.workspace import SimulationWorkspace
from storyproof_studio.shell.command import Command
from storyproof_studio.shell.draft_commands import record_draft_commands

_DRAFTS = {"job": "Draft a &job…", "event": "Draft an &event…"}


class SimulationStudio(StudioKind[SimulationDocument, SimulationWorkspace]):
    document_class = SimulationDocument
    workspace_class = SimulationWorkspace
    menus = MenuLayout(
        views=("playtest", "data", "strings", "balance"),
        tools=("play", "bots"),
        play=(*MENU, None, "test"),
        draft=tuple(f"draft_{sort}" for sort in _DRAFTS),
    )
    docks = DockLayout(
        settings_key="simulationDocks", right=("Draft",), bottom=("Problems", "Saved playtests")
    )
    help_pages = HELP_PAGES
    first_steps = "Type over a figure in the table to change it. F5 plays, and F9 runs the bots."
    has_long_labels = True

    def commands(self, workspace: SimulationWorkspace, files: Files) -> list[Command]:
        return [*simulation_commands(workspace), *record_draft_commands(workspace, _DRAFTS)]

    def size_text(self, document: SimulationDocument) -> str:
        weeks = document.content.one(SETTINGS).weeks
        return f"{counted(weeks, 'week')} · {counted(document.texts.words, 'word')}"

    def progress_text(self, document: SimulationDocument) -> str:
        return "Bots are playing…"

    def name_keys(self, content: Content) -> list[str]:
        return [person.name_key for person in content[PEOPLE].values()]

    def reskin_editor(self, document: SimulationDocument) -> QWidget:
        editor = SimulationData(document, records_only=True)
        document.selection.place_revealed.connect(editor.reveal)
        return editor

    def play_draft(
        self, parent: QWidget, document: SimulationDocument, proposal: Proposal, pack_id: str
    ) -> None:
        draft = proposal.patch.apply(proposal.content)
        document.playtest.load(Playthrough(document.playtest.seed, ()), pack_id=pack_id, draft=draft)

    def show_accepted_draft(self, document: SimulationDocument, patch: Patch) -> None:
        records = (Place(entry.table, entry.key) for entry in patch.entries if entry.table in TABLES)
        if not document.playtest.is_wanted and (place := next(records, None)):
            document.selection.reveal(place)

    def condition_example(self, content: Content) -> str:
        return "week > 4 and employed"

    def custom_field(self, anchor: Anchor, shape: Any, about: About, is_optional: bool) -> Field | None:
        if shape is Comparison:
            return CentsConditionField(anchor, about.title, required=not is_optional)
        return MoneyRow(anchor, about, is_optional) if shape is int and about.unit == CENTS else None

    def card_edit(self, cls: type[Record]) -> Callable[[Content, str], Patch] | None:
        return add_answer if cls is Answer else None

    def has_many_options(self, about: About) -> bool:
        return True


KIND = SimulationStudio()
