"""An open story."""

from collections.abc import Callable

from storyproof.editing.text_index import TextIndex
from storyproof.kinds.story.edits.changes import nodes_touched, renamed_node, renamed_variable
from storyproof.kinds.story.schema import CAST, NODES, STORY
from storyproof.kinds.story.script.notation import ScriptLine
from storyproof.model.content import Content
from storyproof.model.patch import Patch
from storyproof.project.folder import Project
from storyproof_studio.document.document import Document
from storyproof_studio.kinds.story.navigation_history import NavigationHistory
from storyproof_studio.kinds.story.selection import StorySelection
from storyproof_studio.kinds.story.session import StorySession


class StoryDocument(Document):
    selection: StorySelection
    playtest: StorySession
    prose_tables = (*Document.prose_tables, CAST.name)

    def __init__(self, content: Content, project: Project | None, texts: TextIndex | None = None) -> None:
        super().__init__(content, project, texts)
        self.selection = StorySelection(self)
        self.playtest = StorySession(self.checker, self.selection, self)
        self.navigation = NavigationHistory()
        self.selection.changed.connect(lambda: self.navigation.arrive(self.selection.only))
        self._last_patch = Patch()
        # What was last cut from a script. The clipboard has only its text, and not its marks.
        self.cut_lines: list[ScriptLine] = []

    def _move_in_history(self, verb: str, title: str, move: Callable[[], None]) -> None:
        """Selects what changed, if that is a single node outside the selection."""
        self._last_patch = Patch()
        super()._move_in_history(verb, title, move)
        touched = {
            node for node in nodes_touched(self.texts, self._last_patch) if node in self.content[NODES]
        }
        if len(touched) == 1 and touched.isdisjoint(self.selection.nodes):
            self.selection.select(touched)

    def _apply_change(self, content: Content, patch: Patch, origin: object) -> None:
        selected = self.selection.nodes
        super()._apply_change(content, patch, origin)
        if self.selection.nodes != selected:
            self.selection.changed.emit()

    def _follow(self, patch: Patch) -> None:
        self._last_patch, selected = patch, self.selection.nodes
        if renamed := renamed_node(patch):
            old, new = renamed
            self.playtest.follow_node_rename(old, new)
            self.navigation.follow_rename(old, new)
            selected = frozenset(new if node == old else node for node in selected)
        if variable := renamed_variable(patch):
            self.playtest.follow_variable_rename(*variable)
        if patch.within(NODES):
            # The signal comes later, so that no listener sees a selection of deleted nodes.
            self.selection.nodes = frozenset(node for node in selected if node in self.content[NODES])


def moves_start(patch: Patch) -> bool:
    return any(entry.before.start_node_id != entry.after.start_node_id for entry in patch.within(STORY))
