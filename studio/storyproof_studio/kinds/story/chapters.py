"""How chapters look, and whether they are folded, for the canvas, the outline and the inspector alike."""

from collections.abc import Collection

from PySide6.QtGui import QColor, QIcon

from storyproof.base.wording import counted
from storyproof.kinds.story.edits.chapters import fold_chapters, members
from storyproof.model.editor_state import CHAPTERS, STAGE_TITLES, Chapter, NodeNote, chapter_of
from storyproof_studio.kinds.story.document import StoryDocument
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.icons import icon

TINTS = {
    "blue": theme.ACCENT,
    "green": theme.GOOD,
    "orange": theme.HEAT,
    "purple": theme.LOOP,
    "teal": theme.TEAL,
    "red": theme.ERROR,
    "grey": theme.MUTED,
}
STAGE_ICONS = {"todo": "circle-outline", "draft": "circle-half-full", "final": "check-circle"}


def tint_of(chapter: Chapter) -> QColor:
    return TINTS[chapter.color or "grey"]


def stage_icon(stage: str | None) -> QIcon:
    return icon(STAGE_ICONS[stage], theme.GOOD if stage == "final" else theme.MUTED) if stage else QIcon()


def sizes(nodes: int, words: int) -> str:
    return f"{counted(nodes, 'node')}, {counted(words, 'word')}"


def labels_of(labelled: Chapter | NodeNote) -> list[str]:
    """Its status and its tags."""
    stage = [STAGE_TITLES[labelled.status]] if labelled.status else []
    return [*stage, *(f"#{tag}" for tag in labelled.tags or ())]


def folded_chapters(document: StoryDocument) -> frozenset[str]:
    stored = frozenset(key for key, chapter in document.content[CHAPTERS].items() if chapter.folded)
    return stored - document.selection.opened


def set_folded(document: StoryDocument, keys: Collection[str], folded: bool) -> None:
    document.edit("Fold" if folded else "Unfold", fold_chapters, keys, folded)
    document.selection.set_opened(document.selection.opened - set(keys))


def open_around(document: StoryDocument, node_id: str) -> None:
    """Opens folded chapters without an edit, because following a playtest must not change the project."""
    if (key := chapter_of(document.content, node_id)) and key in folded_chapters(document):
        document.selection.set_opened(document.selection.opened | {key})


def select_chapter(document: StoryDocument, key: str) -> None:
    document.selection.select(members(document.content)[key], key)


def selected_chapter(document: StoryDocument) -> str | None:
    key = document.selection.chapter
    return key if key in document.content[CHAPTERS] else None
