"""Starting a new story."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from storyproof.model.content import Content
from storyproof_studio.files.project_prompts import ask_title
from storyproof_studio.kind_protocol import Starter


def _create(parent: QWidget) -> Content | None:
    from storyproof.kinds.story.edits.starter import starter_story

    return starter_story(title) if (title := ask_title(parent, "story", "Start writing")) else None


STARTER = Starter(
    noun="story",
    menu_title="&New story…",
    icon="plus",
    purpose="Scenes and choices, written on a graph.",
    sample_icon="book-open-page-variant-outline",
    create=_create,
    keys=(QKeySequence.StandardKey.New,),
)
