"""What the rest of the studio knows of worlds."""

from PySide6.QtWidgets import QWidget

from storyproof.drafting.drafter import Proposal
from storyproof.kinds.world.edits.records import add_part
from storyproof.kinds.world.relevance import is_field_of_use
from storyproof.kinds.world.schema import WORLD, is_adventure
from storyproof.model.content import Content, Place
from storyproof.model.field_metadata import About
from storyproof.model.patch import Patch
from storyproof.model.records import Record
from storyproof.runtime.playthrough import Playthrough
from storyproof_studio.files.project_files import Files
from storyproof_studio.kind_protocol import DockLayout, MenuLayout, StudioKind
from storyproof_studio.kinds.world import map_commands, run_commands
from storyproof_studio.kinds.world.data import WorldData
from storyproof_studio.kinds.world.document import WorldDocument
from storyproof_studio.kinds.world.help import HELP_PAGES
from storyproof_studio.kinds.world.workspace import WorldWorkspace
from storyproof_studio.shell.command import Command
from storyproof_studio.shell.draft_commands import record_draft_commands

_DRAFTS = {"building": "Draft a &building…", "guest": "Draft a &guest…", "incident": "Draft an &incident…"}


class WorldStudio(StudioKind[WorldDocument, WorldWorkspace]):
    document_class = WorldDocument
    workspace_class = WorldWorkspace
    menus = MenuLayout(
        views=("map", "data", "strings"),
        tools=("run",),
        own={"&Map": map_commands.MENU},
        play=(*run_commands.MENU, None, "test"),
        draft=tuple(f"draft_{sort}" for sort in _DRAFTS),
    )
    docks = DockLayout(
        settings_key="worldDocks",
        left={"Palette": 230},
        right=("Inspector", "Playtest", "Draft"),
        bottom=("Problems", "Charts", "Events", "Script", "Saved playtests"),
    )
    help_pages = HELP_PAGES
    first_steps = "Pick from the palette and paint. Right-drag to move the view."

    def commands(self, workspace: WorldWorkspace, files: Files) -> list[Command]:
        return [
            *map_commands.map_commands(workspace),
            *run_commands.running_commands(workspace),
            *record_draft_commands(workspace, _DRAFTS),
        ]

    def size_text(self, document: WorldDocument) -> str:
        world = document.content.one(WORLD)
        return f"{world.width} × {world.height} tiles"

    def progress_text(self, document: WorldDocument) -> str:
        return "Observing runs…"

    def reskin_editor(self, document: WorldDocument) -> QWidget:
        editor = WorldData(document, records_only=True)
        document.selection.place_revealed.connect(editor.reveal)
        return editor

    def play_draft(self, parent: QWidget, document: WorldDocument, proposal: Proposal, pack_id: str) -> None:
        session, draft = document.playtest, proposal.patch.apply(proposal.content)
        session.packs = (pack_id,) if pack_id else ()
        remark = "This run has the draft in it, which is not in your world yet."
        session.load(Playthrough(session.seed, ()), remark, running=True, draft=draft)

    def condition_example(self, content: Content) -> str:
        return "has.key > 0 and not at.cellar" if is_adventure(content) else "money >= 500 and day > 2"

    def is_field_relevant(self, content: Content, record: Record, name: str) -> bool:
        return is_field_of_use(record, name, content.one(WORLD).modules)

    def has_many_options(self, about: About) -> bool:
        return about.refers == ("blueprints",)

    def add_part(self, content: Content, place: Place, part: Record) -> Patch:
        return add_part(content, place, part)


KIND = WorldStudio()
