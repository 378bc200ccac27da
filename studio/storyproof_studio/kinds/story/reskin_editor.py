"""A story's records under a pack: the Data view, with a tab for the scenes in place of the details."""

from PySide6.QtWidgets import QSplitter

from storyproof.kinds.story.schema import NODES
from storyproof.model.content import Place
from storyproof_studio.kinds.story.data.editor import DataEditor
from storyproof_studio.kinds.story.document import StoryDocument
from storyproof_studio.kinds.story.inspector.panel import Inspector
from storyproof_studio.kinds.story.outline.panel import Outline


class ReskinEditor(DataEditor):
    def __init__(self, document: StoryDocument) -> None:
        super().__init__(document)
        self.inspector, self._scenes = Inspector(document), QSplitter(childrenCollapsible=False)
        self._scenes.addWidget(Outline(document))
        self._scenes.addWidget(self.inspector)
        self._scenes.setSizes([260, 740])
        self.removeTab(self.indexOf(self.details))
        self.insertTab(0, self._scenes, "Scenes")
        self.setCurrentIndex(0)
        document.selection.select_start(document.content)

    def reveal(self, place: Place) -> None:
        if place.table == NODES.name:
            self.setCurrentWidget(self._scenes)
            self.inspector.reveal(place)
        elif any(page.reveal(place) for page in self.pages.values()):
            super().reveal(place)
