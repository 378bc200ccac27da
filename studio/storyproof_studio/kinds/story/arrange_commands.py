"""The commands that organise a story: chapters, layout, the clipboard, focus and pictures."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu

from storyproof.base.errors import EditError
from storyproof.base.identifiers import kebab
from storyproof.base.progress import Progress
from storyproof.base.wording import counted, listed, quoted
from storyproof.kinds.story.edits import alignment, chapters, nodes, paths, splice
from storyproof.kinds.story.edits.clipboard import read_clip, write_clip
from storyproof.kinds.story.edits.paste import paste_nodes
from storyproof.kinds.story.edits.positions import arrange_some
from storyproof.kinds.story.schema import NODES
from storyproof.model.editor_state import CHAPTERS, STAGE_TITLES, chapter_of, node_title
from storyproof.model.envelope import campaign_title
from storyproof.model.patch import Patch
from storyproof.project.exchange import require_destination
from storyproof.project.files import write_atomically
from storyproof_studio.kinds.story.chapters import (
    folded_chapters,
    select_chapter,
    selected_chapter,
    set_folded,
)
from storyproof_studio.kinds.story.graph.drawing import FULL_CARDS
from storyproof_studio.kinds.story.graph.image_export import render_png, render_svg
from storyproof_studio.kinds.story.manuscripts.commands import paste_manuscript
from storyproof_studio.kinds.story.workspace import StoryWorkspace
from storyproof_studio.shell.command import Command, Needs
from storyproof_studio.widgets.controls import caption
from storyproof_studio.widgets.file_dialogs import ask_output_file
from storyproof_studio.widgets.jobs import attempt

_Key = QKeySequence.StandardKey
_PICTURES = {"SVG, with its text as text": (".svg",), "PNG": (".png",)}


def arranging_commands(workspace: StoryWorkspace) -> list[Command]:
    def command(
        name: str,
        title: str,
        run: Callable[[StoryWorkspace], object],
        needs: Needs = None,
        key: str = "",
    ) -> Command:
        return Command(name, title, lambda: run(workspace), (key,) if key else (), needs=needs)

    def has_chapter() -> bool:
        return any(current_chapters(workspace))

    def on_selection(name: str, title: str, edit: Callable[..., Patch], *more: object) -> Command:
        step = title.replace("&", "")
        return command(
            name,
            title,
            lambda it: it.document.edit(step, edit, it.selection.nodes, *more),
            workspace.has_nodes,
        )

    return [
        Command(
            "cut_nodes",
            "Cu&t",
            lambda: _cut(workspace),
            (_Key.Cut,),
            "content-cut",
            workspace.has_nodes,
            True,
        ),
        Command("copy_nodes", "&Copy", lambda: _copy(workspace), (_Key.Copy,), "", workspace.has_nodes, True),
        Command(
            "paste_nodes",
            "Past&e",
            lambda: _paste(workspace),
            (_Key.Paste,),
            "content-paste",
            is_editor_only=True,
        ),
        command("new_chapter", "Make a &chapter", _new_chapter, workspace.has_nodes, "Ctrl+Shift+G"),
        command("to_chapter", "&Move to a chapter…", _move_to_chapter, workspace.has_nodes, "Ctrl+Shift+M"),
        command("fold", "&Fold or unfold the chapter", _fold, has_chapter, "Ctrl+["),
        command("fold_all", "Fold all chapters", partial(_fold_all, folded=True), workspace.has_chapters),
        command(
            "unfold_all", "&Unfold all chapters", partial(_fold_all, folded=False), workspace.has_chapters
        ),
        command("remove_chapter", "&Remove the chapter, keep its nodes", _remove_chapter, has_chapter),
        *(
            command(
                f"mark_{stage}", f"Mark as {title.lower()}", partial(_mark, stage=stage), workspace.has_nodes
            )
            for stage, title in STAGE_TITLES.items()
        ),
        command("insert_node", "&Insert a node after this…", _insert, workspace.has_one_node, "Ctrl+Shift+I"),
        command("split_node", "&Split at the cursor", _split, workspace.has_one_node, "Ctrl+Shift+B"),
        command("arrange_some", "&Arrange the selection", _arrange_some, workspace.has_nodes, "Ctrl+Shift+L"),
        on_selection("align_row", "Line up in a ro&w", alignment.align, "row"),
        on_selection("align_column", "Line up in a co&lumn", alignment.align, "column"),
        on_selection("space_row", "Space &evenly across", alignment.distribute, "row"),
        on_selection("space_column", "Space evenly &down", alignment.distribute, "column"),
        command("snap", "S&napping on or off", lambda it: it.graph.snap.click()),
        command("focus_paths", "Focus on its &paths", _focus, workspace.has_one_node, "Ctrl+Shift+T"),
        command("unavoidable", "Show what every playthrough passes", _show_unavoidable),
        command("export_picture", "E&xport the graph as a picture…", _export_picture),
    ]


def _copy(workspace: StoryWorkspace) -> bool:
    document = workspace.document
    text = write_clip(document.content, workspace.selection.nodes)
    try:
        read_clip(text)
    except EditError:
        document.notified.emit(
            "Nothing was copied: a field is missing or mistyped. Mend it under Problems first."
        )
        return False
    QGuiApplication.clipboard().setText(text)
    document.notified.emit(f"Copied {counted(len(workspace.selection.nodes), 'node')}.")
    return True


def _cut(workspace: StoryWorkspace) -> None:
    count = len(workspace.selection.nodes)
    if _copy(workspace):
        workspace.document.edit("Cut", nodes.delete_nodes, workspace.selection.nodes)
        workspace.document.notified.emit(f"Cut {counted(count, 'node')}.")


def _paste(workspace: StoryWorkspace) -> None:
    if paste_manuscript(workspace):
        return
    document = workspace.document
    try:
        pasted = paste_nodes(
            document.content, read_clip(QGuiApplication.clipboard().text()), workspace.canvas.centre()
        )
    except EditError as refusal:
        document.notified.emit(str(refusal))
        return
    document.apply("Paste", pasted.patch)
    added = nodes.added_nodes(pasted.patch)
    workspace.selection.select(added)
    workspace.selection.node_shown.emit(added[0])
    document.notified.emit(pasted.summary)


def _new_chapter(workspace: StoryWorkspace) -> None:
    patch = workspace.document.edit("Make a chapter", chapters.add_chapter, workspace.selection.nodes)
    for entry in patch.within(CHAPTERS):
        select_chapter(workspace.document, entry.key)
        workspace.selection.reveal(CHAPTERS.place(entry.key, "title"))


def _offer(workspace: StoryWorkspace, options: list[tuple[str, Callable[[], object]]]) -> None:
    menu = QMenu(workspace.editors)
    menu.aboutToHide.connect(menu.deleteLater)
    for words, run in options:
        menu.addAction(caption(words), run)
    menu.popup(workspace.editors.mapToGlobal(workspace.editors.rect().center()))
    menu.setActiveAction(menu.actions()[0])


def _move_to_chapter(workspace: StoryWorkspace) -> None:
    def move(key: str | None) -> None:
        workspace.document.edit(
            "Move to a chapter", chapters.label_nodes, workspace.selection.nodes, "chapter", key
        )
        workspace.selection.select(workspace.selection.nodes)

    titled = sorted((chapter.title, key) for key, chapter in workspace.document.content[CHAPTERS].items())
    options: list[tuple[str, Callable[[], object]]] = [(title, partial(move, key)) for title, key in titled]
    _offer(
        workspace,
        [*options, ("A new chapter", partial(_new_chapter, workspace)), ("No chapter", partial(move, None))],
    )


def current_chapters(workspace: StoryWorkspace) -> Iterator[str]:
    """The selected chapter, or that of each selected node."""
    content = workspace.document.content
    if key := selected_chapter(workspace.document):
        yield key
    elif content[CHAPTERS]:
        yield from filter(None, (chapter_of(content, node) for node in workspace.selection.nodes))


def _fold(workspace: StoryWorkspace) -> None:
    keys = set(current_chapters(workspace))
    set_folded(workspace.document, keys, not keys <= folded_chapters(workspace.document))
    if len(keys) == 1:
        select_chapter(workspace.document, key := keys.pop())
        workspace.selection.chapter_shown.emit(key)


def _fold_all(workspace: StoryWorkspace, folded: bool) -> None:
    set_folded(workspace.document, list(workspace.document.content[CHAPTERS]), folded)


def _remove_chapter(workspace: StoryWorkspace) -> None:
    workspace.document.edit("Remove the chapter", chapters.remove_chapters, set(current_chapters(workspace)))


def _mark(workspace: StoryWorkspace, stage: str) -> None:
    if key := selected_chapter(workspace.document):
        workspace.document.edit("Change status", chapters.set_label, CHAPTERS.place(key, "status"), stage)
    else:
        workspace.document.edit(
            "Change status", chapters.label_nodes, workspace.selection.nodes, "status", stage
        )


def _insert(workspace: StoryWorkspace) -> None:
    node_id = workspace.selection.only or ""
    exits = [exit for exit in workspace.canvas.drawing.face(node_id).exits if exit.row.target is not None]
    if not exits:
        workspace.document.notified.emit("This node has no way out to put a node on.")
    elif len(exits) == 1:
        workspace.canvas.insert_node(node_id, exits[0].row.path)
    else:
        insert = partial(workspace.canvas.insert_node, node_id)
        _offer(workspace, [(f"On {quoted(exit.words)}", partial(insert, exit.row.path)) for exit in exits])


def _split(workspace: StoryWorkspace) -> None:
    patch = workspace.document.edit(
        "Split", splice.split_node, workspace.selection.only, workspace.text_cursor()
    )
    for node_id in nodes.added_nodes(patch):
        workspace.selection.reveal(NODES.place(node_id, "id"))


def _arrange_some(workspace: StoryWorkspace) -> None:
    work = partial(arrange_some, workspace.document.content, workspace.selection.nodes)
    if patch := attempt(workspace.editors, "Arranging the selection", "It could not be arranged", work):
        workspace.document.apply("Arrange the selection", patch)
        workspace.show_view("graph")
        workspace.canvas.show_cards(workspace.selection.nodes)


def _focus(workspace: StoryWorkspace) -> None:
    workspace.show_view("graph")
    if workspace.graph.spotlight.node_id == workspace.selection.only:
        workspace.graph.spotlight.put_out()
    else:
        workspace.graph.spotlight.focus_on(workspace.selection.only or "")


def _show_unavoidable(workspace: StoryWorkspace) -> None:
    content = workspace.document.content
    found = attempt(
        workspace.editors,
        "Following the links",
        "That could not be done",
        partial(paths.unavoidable, content),
    )
    if found:
        names = listed((quoted(node_title(content, finding), 30) for finding in found), "and", 5)
        workspace.show_view("graph")
        workspace.graph.spotlight.light(found, f"Every playthrough that ends passes {names}.")
        workspace.canvas.show_cards(frozenset(found))
    elif found is not None:
        workspace.document.notified.emit("No links lead from the start to an ending yet.")


def _export_picture(workspace: StoryWorkspace) -> None:
    document = workspace.document
    content, folded = document.content, folded_chapters(document)
    folder = document.project.campaign_file.parent if document.project else Path.home()
    suggestion = folder / kebab(campaign_title(content))
    if not (answer := ask_output_file(workspace.editors, "Export the graph", suggestion, _PICTURES)):
        return
    file, project = answer[0], document.project

    def write(progress: Progress) -> float:
        require_destination(file, project)
        if file.suffix.lower() == ".png":
            picture, zoom = render_png(content, folded, progress)
        else:
            picture, zoom = render_svg(content, folded, progress), 1
        progress("Writing the file", 1)
        write_atomically(file, picture)
        return zoom

    if zoom := attempt(workspace.editors, "Exporting the graph", "The graph could not be exported", write):
        advice = (
            f" It is at {zoom:.0%} of its size; an SVG can be read at any size." if zoom < FULL_CARDS else ""
        )
        document.notified.emit(f"Exported {file.name}.{advice}")
