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
from storyproof_studio.kinds.story.workspace import StorySpace
from storyproof_studio.shell.command import Command, Needs
from storyproof_studio.shell.workspace import Workspace
from storyproof_studio.widgets.controls import caption
from storyproof_studio.widgets.file_dialogs import ask_output_file
from storyproof_studio.widgets.jobs import attempt

_Key = QKeySequence.StandardKey
_PICTURES = {"SVG, with its text as text": (".svg",), "PNG": (".png",)}

CLIPBOARD = ("cut_nodes", "copy_nodes", "paste_nodes")
AT_A_CARD = ("new_chapter", "to_chapter", "fold", "focus_paths", "insert_node")
MENU = (
    *("new_chapter", "to_chapter", "fold", "fold_all", "unfold_all", "remove_chapter", None),
    *(f"mark_{stage}" for stage in STAGE_TITLES),
    *(None, "insert_node", "split_node", None),
    *("arrange_some", "align_row", "align_column", "space_row", "space_column", "snap", None),
    *("focus_paths", "unavoidable", None, "export_picture"),
)


def arranging_commands(space: Callable[[], StorySpace]) -> list[Command]:
    def command(
        name: str, title: str, run: Callable[[StorySpace], object], needs: Needs = "project", key: str = ""
    ) -> Command:
        return Command(name, title, lambda: run(space()), (key,) if key else (), needs=needs)

    def on_selection(name: str, title: str, edit: Callable[..., Patch], *more: object) -> Command:
        step = title.replace("&", "")
        return command(
            name, title, lambda it: it.document.edit(step, edit, it.selection.nodes, *more), "nodes"
        )

    return [
        Command("cut_nodes", "Cu&t", lambda: _cut(space()), (_Key.Cut,), "content-cut", "nodes", True),
        Command("copy_nodes", "&Copy", lambda: _copy(space()), (_Key.Copy,), "", "nodes", True),
        Command(
            "paste_nodes", "Past&e", lambda: _paste(space()), (_Key.Paste,), "content-paste", on_cards=True
        ),
        command("new_chapter", "Make a &chapter", _new_chapter, "nodes", "Ctrl+Shift+G"),
        command("to_chapter", "&Move to a chapter…", _move_to_chapter, "nodes", "Ctrl+Shift+M"),
        command("fold", "&Fold or unfold the chapter", _fold, "chapter", "Ctrl+["),
        command("fold_all", "Fold all chapters", partial(_fold_all, folded=True), "chapters"),
        command("unfold_all", "&Unfold all chapters", partial(_fold_all, folded=False), "chapters"),
        command("remove_chapter", "&Remove the chapter, keep its nodes", _remove_chapter, "chapter"),
        *(
            command(f"mark_{stage}", f"Mark as {title.lower()}", partial(_mark, stage=stage), "nodes")
            for stage, title in STAGE_TITLES.items()
        ),
        command("insert_node", "&Insert a node after this…", _insert, "one node", "Ctrl+Shift+I"),
        command("split_node", "&Split at the cursor", _split, "one node", "Ctrl+Shift+B"),
        command("arrange_some", "&Arrange the selection", _arrange_some, "nodes", "Ctrl+Shift+L"),
        on_selection("align_row", "Line up in a ro&w", alignment.align, "row"),
        on_selection("align_column", "Line up in a co&lumn", alignment.align, "column"),
        on_selection("space_row", "Space &evenly across", alignment.distribute, "row"),
        on_selection("space_column", "Space evenly &down", alignment.distribute, "column"),
        command("snap", "S&napping on or off", lambda it: it.graph.snap.click()),
        command("focus_paths", "Focus on its &paths", _focus, "one node", "Ctrl+Shift+T"),
        command("unavoidable", "Show what every playthrough passes", _show_unavoidable),
        command("export_picture", "E&xport the graph as a picture…", _export_picture),
    ]


def _copy(space: StorySpace) -> bool:
    document = space.document
    text = write_clip(document.content, space.selection.nodes)
    try:
        read_clip(text)
    except EditError:
        document.told.emit(
            "Nothing was copied: a field is missing or mistyped. Mend it under Problems first."
        )
        return False
    QGuiApplication.clipboard().setText(text)
    document.told.emit(f"Copied {counted(len(space.selection.nodes), 'node')}.")
    return True


def _cut(space: StorySpace) -> None:
    count = len(space.selection.nodes)
    if _copy(space):
        space.document.edit("Cut", nodes.delete_nodes, space.selection.nodes)
        space.document.told.emit(f"Cut {counted(count, 'node')}.")


def _paste(space: StorySpace) -> None:
    document = space.document
    try:
        pasted = paste_nodes(
            document.content, read_clip(QGuiApplication.clipboard().text()), space.canvas.centre()
        )
    except EditError as refusal:
        document.told.emit(str(refusal))
        return
    document.apply("Paste", pasted.patch)
    added = nodes.added_nodes(pasted.patch)
    space.selection.select(added)
    space.selection.node_shown.emit(added[0])
    document.told.emit(pasted.news)


def _new_chapter(space: StorySpace) -> None:
    patch = space.document.edit("Make a chapter", chapters.add_chapter, space.selection.nodes)
    for entry in patch.within(CHAPTERS):
        select_chapter(space.document, entry.key)
        space.selection.reveal(CHAPTERS.place(entry.key, "title"))


def _offer(space: StorySpace, options: list[tuple[str, Callable[[], object]]]) -> None:
    menu = QMenu(space.editors)
    menu.aboutToHide.connect(menu.deleteLater)
    for words, run in options:
        menu.addAction(caption(words), run)
    menu.popup(space.editors.mapToGlobal(space.editors.rect().center()))
    menu.setActiveAction(menu.actions()[0])


def _move_to_chapter(space: StorySpace) -> None:
    def move(key: str | None) -> None:
        space.document.edit("Move to a chapter", chapters.label_nodes, space.selection.nodes, "chapter", key)
        space.selection.select(space.selection.nodes)

    titled = sorted((each.title, key) for key, each in space.document.content[CHAPTERS].items())
    options: list[tuple[str, Callable[[], object]]] = [(title, partial(move, key)) for title, key in titled]
    _offer(
        space,
        [*options, ("A new chapter", partial(_new_chapter, space)), ("No chapter", partial(move, None))],
    )


def chapters_at_hand(space: Workspace) -> Iterator[str]:
    """The selected chapter, or that of each selected node."""
    content = space.document.content
    if key := selected_chapter(space.document):
        yield key
    elif content[CHAPTERS]:
        yield from filter(None, (chapter_of(content, each) for each in space.selection.nodes))


def _fold(space: StorySpace) -> None:
    keys = set(chapters_at_hand(space))
    set_folded(space.document, keys, not keys <= folded_chapters(space.document))
    if len(keys) == 1:
        select_chapter(space.document, key := keys.pop())
        space.selection.chapter_shown.emit(key)


def _fold_all(space: StorySpace, folded: bool) -> None:
    set_folded(space.document, list(space.document.content[CHAPTERS]), folded)


def _remove_chapter(space: StorySpace) -> None:
    space.document.edit("Remove the chapter", chapters.remove_chapters, set(chapters_at_hand(space)))


def _mark(space: StorySpace, stage: str) -> None:
    if key := selected_chapter(space.document):
        space.document.edit("Change status", chapters.set_label, CHAPTERS.place(key, "status"), stage)
    else:
        space.document.edit("Change status", chapters.label_nodes, space.selection.nodes, "status", stage)


def _insert(space: StorySpace) -> None:
    node_id = space.selection.only or ""
    exits = space.canvas.drawing.face(node_id).exits
    if not exits:
        space.document.told.emit("This node has no way out to put a node on.")
    elif len(exits) == 1:
        space.canvas.insert_node(node_id, 0)
    else:
        insert = partial(space.canvas.insert_node, node_id)
        _offer(space, [(f"On {quoted(each.words)}", partial(insert, way)) for way, each in enumerate(exits)])


def _split(space: StorySpace) -> None:
    patch = space.document.edit(
        "Split", splice.split_node, space.selection.only, space.inspector.text_cursor()
    )
    for node_id in nodes.added_nodes(patch):
        space.selection.reveal(NODES.place(node_id, "id"))


def _arrange_some(space: StorySpace) -> None:
    work = partial(arrange_some, space.document.content, space.selection.nodes)
    if patch := attempt(space.editors, "Arranging the selection", "It could not be arranged", work):
        space.document.apply("Arrange the selection", patch)
        space.show_view("graph")
        space.canvas.show_cards(space.selection.nodes)


def _focus(space: StorySpace) -> None:
    space.show_view("graph")
    if space.graph.spotlight.node_id == space.selection.only:
        space.graph.spotlight.put_out()
    else:
        space.graph.spotlight.focus_on(space.selection.only or "")


def _show_unavoidable(space: StorySpace) -> None:
    content = space.document.content
    found = attempt(
        space.editors, "Following the links", "That could not be done", partial(paths.unavoidable, content)
    )
    if found:
        names = listed((quoted(node_title(content, each), 30) for each in found), "and", 5)
        space.show_view("graph")
        space.graph.spotlight.light(found, f"Every playthrough that ends passes {names}.")
        space.canvas.show_cards(frozenset(found))
    elif found is not None:
        space.document.told.emit("No links lead from the start to an ending yet.")


def _export_picture(space: StorySpace) -> None:
    document = space.document
    content, folded = document.content, folded_chapters(document)
    folder = document.project.campaign_file.parent if document.project else Path.home()
    suggestion = folder / kebab(campaign_title(content))
    if not (answer := ask_output_file(space.editors, "Export the graph", suggestion, _PICTURES)):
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

    if zoom := attempt(space.editors, "Exporting the graph", "The graph could not be exported", write):
        advice = (
            f" It is at {zoom:.0%} of its size; an SVG can be read at any size." if zoom < FULL_CARDS else ""
        )
        document.told.emit(f"Exported {file.name}.{advice}")
