"""An open simulation."""

from storyproof.editing.text_index import TextIndex
from storyproof.model.content import Content
from storyproof.model.patch import Patch
from storyproof.project.folder import Project
from storyproof_studio.document.document import Document
from storyproof_studio.document.selection import Selection
from storyproof_studio.kinds.simulation.session import SimulationSession


class SimulationDocument(Document):
    playtest: SimulationSession

    def __init__(self, content: Content, project: Project | None, texts: TextIndex | None = None) -> None:
        super().__init__(content, project, texts)
        self.selection = Selection(self)
        self.playtest = SimulationSession(self.checker, self.selection, self)

    def _follow(self, patch: Patch) -> None:
        self.playtest.follow_renames(patch)
