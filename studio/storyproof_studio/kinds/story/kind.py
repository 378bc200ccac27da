"""What the rest of the studio knows of stories."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from storyproof.base.progress import Progress
from storyproof.base.wording import counted, quoted
from storyproof.drafting.drafter import Proposal
from storyproof.drafting.parts import Ask
from storyproof.kinds.story.edits.changes import words_in
from storyproof.kinds.story.edits.nodes import added_nodes
from storyproof.kinds.story.edits.positions import place_unplaced
from storyproof.kinds.story.schema import CAST, NODES, STORY
from storyproof.kinds.story.tasks import place_route
from storyproof.model.content import Content, Place
from storyproof.model.editor_state import CHAPTERS, NOTES, node_title
from storyproof.model.patch import Patch
from storyproof.packs.stack import apply_packs
from storyproof.validation.report import RouteResult
from storyproof.workers import proving
from storyproof.workers.client import Worker
from storyproof_studio.files.project_files import Files
from storyproof_studio.kind_protocol import DockLayout, StudioKind
from storyproof_studio.kinds.story.arrange_commands import arranging_commands
from storyproof_studio.kinds.story.commands import story_commands
from storyproof_studio.kinds.story.document import StoryDocument
from storyproof_studio.kinds.story.help import HELP_PAGES
from storyproof_studio.kinds.story.manuscripts.commands import import_manuscript, is_manuscript
from storyproof_studio.kinds.story.menus import MENUS
from storyproof_studio.kinds.story.reskin_editor import ReskinEditor
from storyproof_studio.kinds.story.script.commands import script_commands
from storyproof_studio.kinds.story.script.editor import ScriptEditor
from storyproof_studio.kinds.story.workspace import StoryWorkspace
from storyproof_studio.kinds.story.write_commands import scene_commands
from storyproof_studio.shell.command import Command
from storyproof_studio.widgets.dialogs import tell
from storyproof_studio.widgets.text_box import TextBox


class StoryStudio(StudioKind[StoryDocument, StoryWorkspace]):
    document_class = StoryDocument
    workspace_class = StoryWorkspace
    menus = MENUS
    docks = DockLayout(
        settings_key="docks",
        left={"Outline": 200},
        right=("Inspector", "Playtest", "Draft"),
        bottom=("Problems", "Debugger", "Saved playtests", "Autoplay"),
    )
    help_pages = HELP_PAGES
    first_steps = "Drag from a dot to link. Right-drag to move the view."
    is_proved = True

    def commands(self, workspace: StoryWorkspace, files: Files) -> list[Command]:
        return [
            *story_commands(workspace, files),
            *scene_commands(workspace),
            *arranging_commands(workspace),
            *script_commands(workspace),
        ]

    def size_text(self, document: StoryDocument) -> str:
        content, selected = document.content, document.selection.nodes
        parts = [counted(len(content[NODES]), "node")] * bool(content[NODES])
        parts.append(counted(document.texts.words, "word"))
        if selected and len(selected) < len(content[NODES]):
            parts.append(f"{words_in(content, selected):,} {'here' if len(selected) == 1 else 'selected'}")
        return " · ".join(parts)

    def progress_text(self, document: StoryDocument) -> str:
        report = document.proving.report
        left = len(report.proof["undecided"]) if report and document.proving.is_current else 0
        return f"Proving: {counted(left, 'question')} left" if left else "Proving…"

    def focus_new_project(self, window: QWidget, document: StoryDocument) -> None:
        document.selection.reveal(NODES.place("start", "text_key"))
        # The first letter typed replaces the placeholder text.
        if isinstance(box := window.focusWidget(), ScriptEditor):
            box.select_line()
        elif isinstance(box, TextBox):
            box.selectAll()

    def import_advice(self, file_name: str) -> str:
        return "What is kept as a note is shown in its node's inspector, and listed under Problems."

    def add_file(self, workspace: StoryWorkspace, path: Path) -> bool:
        if is_draft := is_manuscript(path):
            import_manuscript(workspace, path)
        return is_draft

    def save_points(self, content: Content) -> dict[str, str]:
        return {node: node_title(content, node) for node in content[NODES]}

    def name_keys(self, content: Content) -> list[str]:
        return [character.name_key for character in content[CAST].values()]

    def field_showing(self, place: Place) -> Place:
        is_title = place.table == NOTES.name and place.path == ("title",)
        return NODES.place(place.key, "id") if is_title else place

    def location_text(self, content: Content, place: Place) -> str:
        if place.table == CHAPTERS.name:
            return f"Chapter {quoted(content[CHAPTERS][place.key].title)}"
        if place.table == NOTES.name:
            return node_title(content, place.key)
        return super().location_text(content, place)

    def with_layout(self, content: Content) -> Content:
        return place_unplaced(content).apply(content)

    def reskin_editor(self, document: StoryDocument) -> QWidget:
        editor = ReskinEditor(document)
        document.selection.place_revealed.connect(editor.reveal)
        return editor

    def show_unreached_line(
        self, parent: QWidget, document: StoryDocument, search: RouteResult, pack_id: str
    ) -> None:
        tell(parent, "No player reads this line" if search.is_proved else "No route was found", search.reason)

    def play_draft(self, parent: QWidget, document: StoryDocument, proposal: Proposal, pack_id: str) -> None:
        draft = proposal.patch.apply(proposal.content)
        node = proposal.task.node if proposal.task.node in draft[NODES] else draft.one(STORY).start_node_id
        line = next((part.id for part in proposal.parts if part.is_kept), "")

        def find(worker: Worker, progress: Progress) -> RouteResult:
            played = apply_packs(draft, [pack_id] if pack_id else [])
            found = proving.line_route(worker, played, line, progress) if pack_id else None
            return (
                found
                if found and found.route
                else place_route(
                    worker, played, NODES.place(node or ""), None, proving.DEFAULT_BUDGET, 1, progress
                )
            )

        if (found := document.work(parent, "Finding a way to the draft", find)) and found.route:
            document.playtest.load(found.route, pack_id=pack_id, draft=draft)
        elif found:
            tell(parent, "No player gets to the draft", found.reason)

    def show_accepted_draft(self, document: StoryDocument, patch: Patch) -> None:
        if added := added_nodes(patch):
            document.selection.go_to(added[0])

    def rewrite_request(self, place: Place, span: tuple[int, int] | None) -> Ask | None:
        return (
            Ask(task="rewrite", node=place.key, place=place, span=span) if place.table == NODES.name else None
        )

    def condition_example(self, content: Content) -> str:
        return "coins >= 3 and not lamp"


KIND = StoryStudio()
