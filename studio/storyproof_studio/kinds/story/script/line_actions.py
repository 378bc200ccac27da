"""What can be done to the line that has the cursor, from the keys and from the script's own menu."""

from functools import partial

from PySide6.QtGui import QAction, QTextCursor
from PySide6.QtWidgets import QMenu

from storyproof.base.wording import quoted
from storyproof.editing.fixes import apply_fix
from storyproof.kinds.story.edits.nodes import delete_nodes
from storyproof.kinds.story.schema import NODES
from storyproof.kinds.story.script import row_edits
from storyproof.kinds.story.script.notation import COMMENT
from storyproof.kinds.story.script.rows import Row, Spot, after_inner, can_fold, end_of
from storyproof.model.findings import Finding, Fix
from storyproof_studio.kinds.story.inspector.step_menus import offer
from storyproof_studio.kinds.story.inspector.story_text import offer_insertions
from storyproof_studio.kinds.story.script import clipboard
from storyproof_studio.kinds.story.script.surface import ScriptSurface
from storyproof_studio.widgets.controls import caption

_STEPS = {
    "&Choice": "-> ",
    "&Effects": "~ ",
    "&If": "@if ",
    "&Question": "@ask ",
    "&Pool": "@pool",
    "C&all": "@call ",
    "&Jump": "@go ",
    "&Return": "@return",
    "Co&mmand": "@do ",
    "En&ding": "@end ",
    "&New node": "== ",
}


def _menu_at_cursor(editor: ScriptSurface) -> QMenu:
    """The menu is shown by its caller, once that has filled it."""
    menu = QMenu(editor.window())
    menu.aboutToHide.connect(menu.deleteLater)
    menu.move(editor.viewport().mapToGlobal(editor.cursorRect().bottomLeft()))
    return menu


def add_step(editor: ScriptSurface) -> None:
    menu = _menu_at_cursor(editor)
    for title, sign in _STEPS.items():
        offer(menu, f"{title}\t{sign.strip()}", partial(start_line, editor, sign))
    menu.popup(menu.pos())


def open_line_menu(editor: ScriptSurface) -> None:
    _offer_line_actions(editor, menu := _menu_at_cursor(editor))
    menu.popup(menu.pos())


def insert_variation(editor: ScriptSurface) -> None:
    _keep_to_one_line(editor)
    offer_insertions(editor, menu := _menu_at_cursor(editor))
    menu.popup(menu.pos())


def start_line(editor: ScriptSurface, sign: str) -> None:
    editor.change(lambda rows: row_edits.start_line(rows, editor.spot.row, sign))


def add_comment(editor: ScriptSurface) -> None:
    start_line(editor, f"{COMMENT} ")


def toggle_resolved(editor: ScriptSurface) -> None:
    editor.change(lambda _: row_edits.toggle_resolved(editor.row))


def open_option(editor: ScriptSurface, name: str) -> None:
    def edit(rows: list[Row]) -> Spot | None:
        if (spot := row_edits.open_option(rows, editor.spot.row, name)) is None:
            editor.story.notified.emit("This node has no choice. Start a line with -> to add one.")
        return spot

    editor.change(edit)


def indent(editor: ScriptSurface, by: int) -> None:
    start, end = editor.selection
    last = end.row - (end.row > start.row and not end.column)
    editor.change(lambda rows: row_edits.indent(rows, start.row, last, by), is_typing=True)


def move(editor: ScriptSurface, way: str) -> None:
    """The line takes what is under it along."""
    spot, by = editor.spot, 1 if way in ("down", "in") else -1
    if way in ("up", "down"):
        editor.change(lambda rows: row_edits.move(rows, spot, by))
    elif not editor.row.node_id and editor.row.depth + by >= 0:
        editor.change(lambda rows: row_edits.indent(rows, spot.row, after_inner(rows, spot.row) - 1, by))


def emphasise(editor: ScriptSurface, stars: str) -> None:
    """Puts stars round the selection, or takes them away."""
    _keep_to_one_line(editor)
    text, (start, end) = editor.text(), editor.selected_span() or (editor.cursor_index(),) * 2
    words, width = text[start:end], len(stars)
    start, end = (end - len(words.lstrip()), start + len(words.rstrip())) if words.strip() else (end, end)
    before = len(text[:start]) - len(text[:start].rstrip("*"))
    if before in (width, 3) and text.startswith(stars, end):
        editor.replace_span((start - width, end + width), text[start:end])
    else:
        editor.replace_span((start, end), f"{stars}{text[start:end]}{stars}")
        if start == end:
            editor.place_cursor(start + width)


def _keep_to_one_line(editor: ScriptSurface) -> None:
    start, end = editor.selection
    if start.row != end.row:
        editor.select(start, end_of(editor.blocks.rows, start.row))


def toggle_fold(editor: ScriptSurface, index: int | None = None) -> None:
    """With no index, it is the innermost fold around the cursor."""
    rows, here = editor.blocks.rows, editor.spot.row
    around = (at for at in range(here, -1, -1) if can_fold(rows, at) and here < after_inner(rows, at))
    if (index := next(around, None) if index is None else index) is None:
        return
    if index < here < after_inner(rows, index):
        editor.setTextCursor(QTextCursor(editor.blocks.block(index)))
    rows[index].is_folded = not rows[index].is_folded
    editor.blocks.fold(editor.spot.row)
    editor.highlighter.catch_up()


def follow_link(editor: ScriptSurface) -> None:
    editor.finish()
    target, story = editor.row.target, editor.story
    if (node_id := editor.buffer.names.node(target)) in story.content[NODES]:
        story.selection.reveal(NODES.place(node_id, "text_key"))
    elif target:
        story.notified.emit(f"There is no node called {quoted(target)}. Ctrl+. makes it.")
    else:
        story.notified.emit("Put the cursor on a line that leads to another node.")


def play_from_cursor(editor: ScriptSurface) -> None:
    editor.finish()
    place = editor.place
    editor.story.playtest.play_from_place(place if place.path[:1] == ("steps",) else place.entry)


def fix(editor: ScriptSurface, finding: Finding, remedy: Fix) -> None:
    """A fix points into the content that its finding came from."""
    story = editor.story
    if not story.checker.is_current:
        story.notified.emit("The story is still being checked. Try again in a moment.")
    elif story.edit(remedy.label, apply_fix, finding.place, remedy):
        story.notified.emit(f"Done: {remedy.label}.")


def use_speaker(editor: ScriptSurface, row: Row, typed: str, name: str) -> None:
    def edit(_: list[Row]) -> None:
        row.text = row.text.replace(typed, name, 1)

    editor.change(edit)


def extend_menu(editor: ScriptSurface, menu: QMenu, index: int) -> None:
    """`index` is where in the text the menu was asked for."""
    if not editor.textCursor().hasSelection():
        editor.place_cursor(index)
    # Qt's own commands know nothing of rows.
    own = {
        "edit-cut": partial(clipboard.cut, editor),
        "edit-copy": partial(clipboard.copy, editor),
        "edit-delete": lambda: editor.change(lambda rows: row_edits.delete(rows, *editor.selection)),
    }
    for old in menu.actions():
        if run := own.get(old.objectName()):
            new = QAction(old.text(), menu, enabled=old.isEnabled())
            new.triggered.connect(lambda _=False, run=run: run())
            menu.insertAction(old, new)
            menu.removeAction(old)
    menu.addSeparator()
    _offer_line_actions(editor, menu)


def _offer_line_actions(editor: ScriptSurface, menu: QMenu) -> None:
    row, (start, end) = editor.row, editor.selection
    for finding in row.findings:
        for remedy in finding.fixes:
            offer(menu, caption(remedy.label), partial(fix, editor, finding, remedy))
    if row.target:
        offer(menu, caption(f"Go to {quoted(row.target, 40)}"), partial(follow_link, editor))
    offer(menu, "Play from here", partial(play_from_cursor, editor))
    if row.sign == COMMENT:
        words = "Reopen the comment" if row.statement.options else "Resolve the comment"
        offer(menu, words, partial(toggle_resolved, editor))
    offer(menu, "Add a comment", partial(add_comment, editor))
    if start.row == end.row:
        offer_insertions(editor, menu.addMenu("Insert"))
    offer(menu, "Unfold" if row.is_folded else "Fold", partial(toggle_fold, editor))
    if row.node_id:
        offer(menu, "Delete this node", lambda: editor.story.edit("Delete", delete_nodes, [row.node_id]))
