"""Importing, dropping and pasting a draft."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog

from storyproof.base.progress import Progress
from storyproof.base.wording import counted, quoted
from storyproof.formats import Loss, Manuscript, Source
from storyproof.kinds.story.edits.clipboard import is_clip
from storyproof.kinds.story.edits.manuscripts import add_manuscript, manuscript_scenes, manuscript_speakers
from storyproof.kinds.story.schema import CAST, STORY
from storyproof.model.editor_state import node_title
from storyproof.project.exchange import manuscript_formats, read_manuscript
from storyproof.project.files import read_bytes
from storyproof_studio.kinds.story.manuscripts.preview import ManuscriptPreview, Reading
from storyproof_studio.kinds.story.manuscripts.rich_text import pasted_draft
from storyproof_studio.kinds.story.workspace import StoryWorkspace
from storyproof_studio.widgets.jobs import attempt

_Read = Callable[[Progress], tuple[Manuscript, Sequence[Loss]]]


def is_manuscript(path: Path) -> bool:
    return any(path.suffix.lower() in plugin.extensions for plugin in manuscript_formats())


def choose_manuscript(workspace: StoryWorkspace, folder: Path) -> None:
    patterns = " ".join(f"*{suffix}" for plugin in manuscript_formats() for suffix in plugin.extensions)
    types = f"Drafts ({patterns});;All files (*)"
    if name := QFileDialog.getOpenFileName(workspace.editors, "Import a draft", str(folder), types)[0]:
        import_manuscript(workspace, Path(name))


def import_manuscript(workspace: StoryWorkspace, path: Path) -> None:
    def read(progress: Progress) -> tuple[Manuscript, Sequence[Loss]]:
        return read_manuscript(Source(read_bytes(path), path.name, progress=progress), path.suffix)

    _offer(workspace, quoted(path.name, 40), read)


def paste_manuscript(workspace: StoryWorkspace) -> bool:
    """False if the clipboard holds copied nodes, or no words at all."""
    if (data := QGuiApplication.clipboard().mimeData()) is None:
        return False
    files = (Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile())
    if path := next(filter(is_manuscript, files), None):
        import_manuscript(workspace, path)
        return True
    text, html = data.text(), data.html()
    if is_clip(text) or not any(map(str.isalnum, text)):
        return False

    def read(progress: Progress) -> tuple[Manuscript, Sequence[Loss]]:
        draft, extension = pasted_draft(text, html)
        source = Source(
            draft.encode(errors="replace"), "The pasted text", encoding="utf-8", progress=progress
        )
        return read_manuscript(source, extension)

    _offer(workspace, "the pasted text", read)
    return True


def _offer(workspace: StoryWorkspace, name: str, read: _Read) -> None:
    document, parent = workspace.document, workspace.editors
    document.commit_requested.emit()
    before = document.content

    def prepare(progress: Progress) -> Reading:
        manuscript, losses = read(progress)
        return Reading(
            manuscript, manuscript_scenes(manuscript), manuscript_speakers(before, manuscript), losses
        )

    if not (reading := attempt(parent, "Reading the draft", "The draft could not be read", prepare)):
        return
    if (speakers := ManuscriptPreview(parent, name, before, reading).chosen_speakers()) is None:
        return
    workspace.show_view("graph")
    add = partial(add_manuscript, document.content, reading.manuscript, speakers, workspace.canvas.centre())
    if not (added := attempt(parent, "Adding the draft", "The draft was not added", add)):
        return
    document.apply("Add a draft", added.patch)
    first = added.node_ids[0]
    workspace.selection.select(added.node_ids)
    workspace.selection.node_shown.emit(first)
    workspace.take_focus()
    summary = f"Added {counted(len(added.node_ids), 'scene')}"
    if characters := len(added.patch.within(CAST)):
        summary += f" and {counted(characters, 'character')}"
    if document.content.one(STORY).start_node_id != first:
        summary += f". Link to {quoted(node_title(document.content, first))}, or make it the start"
    document.notified.emit(f"{summary}.")
