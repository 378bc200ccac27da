"""A script that is open in an editor. It stores what is typed in it, and follows changes from elsewhere."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest

from storyproof.base.errors import EditError
from storyproof.base.identifiers import slug
from storyproof.base.wording import nearest
from storyproof.editing.text_index import TextIndex
from storyproof.editing.texts import drop_unused_texts
from storyproof.kinds.story.edits.changes import nodes_touched, renamed_node
from storyproof.kinds.story.edits.declarations import add_character
from storyproof.kinds.story.edits.links import adopt_links
from storyproof.kinds.story.edits.nodes import put_note, put_title
from storyproof.kinds.story.edits.positions import card_height, clear_below, spot_after
from storyproof.kinds.story.edits.renames import rename_node
from storyproof.kinds.story.schema import CAST, NODES, VARIABLES
from storyproof.kinds.story.script.applying import apply_script
from storyproof.kinds.story.script.names import ScriptNames
from storyproof.kinds.story.script.notation import (
    CHOICE,
    HEADING,
    WITH_TEXT,
    Mark,
    ScriptLine,
    Statement,
    exact_words,
    possible_speaker,
    read_statement,
    write_statement,
)
from storyproof.kinds.story.script.printing import ScriptPrinter
from storyproof.kinds.story.script.rows import NO_MARK, Row, heading_of
from storyproof.kinds.story.script.typed_links import make_choices
from storyproof.model.content import STRINGS, Content
from storyproof.model.editor_state import LINE_NOTES, NOTES, POSITIONS, chapter_of, node_title
from storyproof.model.patch import EntryChange, Patch, WorkingCopy

_NOTHING = Patch()


class ScriptBuffer:
    """An editor changes `rows`, and then calls `store`. It calls `finish` when the cursor leaves a line."""

    def __init__(self, content: Content, texts: TextIndex, apply: Callable[[Patch], Content]) -> None:
        """`apply` puts a patch into the document, updates `texts`, and gives the new content."""
        self.content, self.names = content, ScriptNames(content)
        self.rows: list[Row] = []
        self._texts, self._apply = texts, apply
        # What each node's rows said when they last agreed with the content.
        self._stored: dict[str, dict[Row, tuple[int, str]]] = {}

    def sections(self) -> dict[str, list[Row]]:
        """The rows of each node, from its heading on."""
        sections: dict[str, list[Row]] = {}
        for row in self.rows:
            if row.node_id:
                section = sections[row.node_id] = []
            section.append(row)
        return sections

    def show(self, node_ids: Iterable[str]) -> None:
        """A node that is shown already keeps its rows."""
        sections, printer = self.sections(), ScriptPrinter(self.content, self.names)
        shown = {key: sections.get(key) or _reprinted([Row()], printer.lines(key)) for key in node_ids}
        for node_id, section in shown.items():
            section[0].node_id = node_id
        self.rows = [row for section in shown.values() for row in section]
        self._stored = {node_id: _said(section) for node_id, section in shown.items()}

    def follow(self, content: Content, patch: Patch, typed: Collection[str] = ()) -> None:
        """Prints again the nodes that now read differently, apart from the `typed` ones."""
        old, old_names = self.content, self.names
        is_retitled = _changes_titles(patch)
        self.content, self.names = (
            content,
            ScriptNames(content) if is_retitled else old_names.carried_to(content),
        )
        touched = nodes_touched(self._texts, patch)
        touched |= {user.key for entry in patch.within(LINE_NOTES) for user in self._texts.users(entry.key)}
        is_wide = is_retitled or patch.within(VARIABLES) or self.names.speakers() != old_names.speakers()
        before, after = ScriptPrinter(old, old_names), ScriptPrinter(content, self.names)
        new_ids = dict(filter(None, [renamed_node(patch)]))
        rows: list[Row] = []
        for old_id, section in self.sections().items():
            node_id = section[0].node_id = new_ids.get(old_id, old_id)
            if node_id not in content[NODES]:
                continue
            if node_id in typed:
                if patch.within(NODES):
                    _place(section, after.lines(node_id))
                self._stored[node_id] = _said(section)
            elif (is_wide or node_id in touched) and (lines := after.lines(node_id)) != before.lines(old_id):
                section = _reprinted(section, lines)
                self._stored[node_id] = _said(section)
            rows += section
        self.rows = rows

    def store(self, first: Patch = _NOTHING, opened: Collection[Row] = ()) -> None:
        """Applies `first` with what was typed. The `opened` rows become the headings of new nodes.

        If the edit is refused, the rows go back to what is stored, and `EditError` says why.
        """
        changed = self._changed()
        if [section for section in changed.values() if self._retitle(section[0])]:
            changed = self._changed()
        if not changed:
            return
        try:
            quick = None if first or opened else self._reworded(changed)
            patch = self._parsed(changed, first, opened) if quick is None else quick
        except EditError:
            printer = ScriptPrinter(self.content, self.names)
            sections = self.sections() | {
                key: _reprinted(changed[key], printer.lines(key)) for key in changed
            }
            self.rows = [row for section in sections.values() for row in section]
            self._stored |= {key: _said(sections[key]) for key in changed}
            raise
        self.follow(self._apply(patch), patch, {*changed, *(row.node_id for row in opened)})

    def finish(self, but: Row | None = None) -> list[str]:
        """Does what would be wrong for a half-typed line. Gives the ids of the characters that it added."""
        work, opened, retitled, linked = WorkingCopy(self.content), [], [], []
        for row in [row for row in self.rows if row.text != row.finished_text and row is not but]:
            before, row.finished_text = row.finished_text, row.text
            if row.node_id:
                retitled.append((row, _heading(before).words))
                continue
            if "[[" in row.text:
                linked.append((row, before))
            cue = possible_speaker(row.text)
            if row.sign == HEADING and row.statement.words:
                opened.append(row)
            elif row.sign == CHOICE and row.is_new:
                # Its id was made from its first letter, and is now made from its words.
                row.mark = Mark(group=row.mark.group)
            elif cue and cue != possible_speaker(before) and not _is_near(cue, ScriptNames(work)):
                work.apply(add_character(work, cue))
            else:
                row.is_new = row.is_new and row.is_blank
                continue
            row.is_new = False
            self._forget(row)
        self.store(first := work.patch(), opened)
        for row, old_title in retitled:
            self._finish_heading(row, old_title)
        if linked:
            self._finish_links(linked)
        return [entry.key for entry in first.within(CAST)]

    def likely_speaker(self, text: str) -> tuple[str, str] | None:
        """The name that a line starts with, and the character's name that it nearly is."""
        cue = possible_speaker(text)
        if not cue or self.names.is_speaker(cue):
            return None
        return (cue, near) if (near := nearest(cue, self.names.speakers().values())) else None

    def add_speaker(self, row: Row, name: str) -> None:
        self._forget(row)
        self.store(add_character(self.content, name))

    def remove_speaker(self, character_id: str) -> None:
        """Takes back a character who was just added. Their name stays in the lines, as narration."""
        work, name = WorkingCopy(self.content), self.names.speakers()[character_id]
        for row in self.rows:
            if self._read(row.text).cue == name:
                self._forget(row)
        work.put(CAST, character_id, None)
        drop_unused_texts(work, [self.content[CAST][character_id].name_key])
        self.store(work.patch())

    def _read(self, text: str) -> Statement:
        return read_statement(text, self.names.is_speaker)

    def _forget(self, row: Row) -> None:
        """The next `store` reads the row's node again, though its text is the same."""
        self._stored[self.rows[heading_of(self.rows, self.rows.index(row))].node_id] = {}

    def _changed(self) -> dict[str, list[Row]]:
        return {
            node_id: section
            for node_id, section in self.sections().items()
            if [*_said(section).items()] != [*self._stored[node_id].items()]
        }

    def _retitle(self, heading: Row) -> bool:
        """A title is stored by itself, so that the links to it are printed again before they are read."""
        title = _heading(heading.text).words
        if heading.text == heading.finished_text == self._stored[heading.node_id].get(heading, (0, ""))[1]:
            return False
        work, typed = WorkingCopy(self.content), (heading.text, heading.finished_text)
        if title and title != node_title(work, heading.node_id):
            put_title(work, heading.node_id, title)
        if patch := work.patch():
            self.follow(self._apply(patch), patch)
            heading.text, heading.finished_text = typed
        return bool(patch)

    def _finish_heading(self, heading: Row, old_title: str) -> None:
        """The node's id follows its new title, as it does in a rename."""
        work, node_id = WorkingCopy(self.content), heading.node_id
        title = node_title(work, node_id)
        if title != old_title and (new_id := slug(title, "scene")) not in work[NODES]:
            put_title(work, node_id, None)
            work.apply(rename_node(work, node_id, title))
            adopt_links(work, new_id if new_id in work[NODES] else node_id)
        if patch := work.patch():
            self.follow(self._apply(patch), patch)
        printed = ScriptPrinter(self.content, self.names).lines(heading.node_id)[0]
        heading.text = heading.finished_text = printed.text
        self._stored[heading.node_id][heading] = 0, printed.text

    def _finish_links(self, linked: Iterable[tuple[Row, str]]) -> None:
        """It comes after the headings, since a link may name one that was pasted with it."""
        work = WorkingCopy(self.content)
        for row, before in linked:
            if row in self.rows:
                make_choices(work, self.rows, row, before)
        self.store(work.patch())

    def _reworded(self, changed: dict[str, list[Row]]) -> Patch | None:
        """Most keystrokes change only the words of one line, and then nothing has to be parsed."""
        (node_id, section), *others = changed.items()
        was, now = self._stored[node_id], _said(section)
        if others or [*was] != [*now]:
            return None
        row, *more = (row for row in now if now[row] != was[row])
        (depth, text), key = was[row], row.mark.key
        old, new = self._read(text), self._read(row.text)
        is_same_shape = depth == row.depth and old._replace(words=new.words) == new
        is_text = not row.node_id and new.sign in WITH_TEXT and new.words and len(self._texts.users(key)) == 1
        if more or not is_same_shape or not is_text or self.content[STRINGS].get(key) != old.words:
            return None
        return Patch.of([EntryChange(STRINGS.name, key, old.words, new.words)])

    def _parsed(self, changed: dict[str, list[Row]], first: Patch, opened: Collection[Row]) -> Patch:
        rows = [row for section in changed.values() for row in section]
        for node_id, section in changed.items():
            self._release_marks(section, self._stored[node_id], opened)
        work = WorkingCopy(self.content)
        work.apply(first)
        lines = [self._line(row, row in opened) for row in rows]
        names = ScriptNames(work) if _changes_titles(first) else self.names.carried_to(work)
        applied = apply_script(work, list(changed), lines, names, self._texts)
        work.apply(applied.patch)
        for row, mark in zip(rows, applied.marks, strict=True):
            row.mark = mark
            if row in opened:
                row.node_id, row.depth = mark.id, 0
        for source, node_id in zip(applied.node_ids, applied.node_ids[1:], strict=False):
            if node_id not in changed:
                work.put(POSITIONS, node_id, spot_after(work, source))
                put_note(work, node_id, chapter=chapter_of(work, source))
                adopt_links(work, node_id)
        for node_id in changed:
            if node_id in work[POSITIONS] and card_height(work[NODES][node_id]) > card_height(
                self.content[NODES][node_id]
            ):
                clear_below(work, node_id)
        return work.patch()

    def _release_marks(
        self, section: list[Row], was: dict[Row, tuple[int, str]], opened: Collection[Row]
    ) -> None:
        heading, is_in_new_node = section[0], False
        for row in section[1:]:
            is_in_new_node = is_in_new_node or row in opened
            if row.is_new and row in was and row.text != was[row][1]:
                # “-” is prose until it is “->”, and should not leave a line's key to the choice.
                old, new = self._read(was[row][1]), self._read(row.text)
                row.mark = row.mark if (old.sign, old.cue) == (new.sign, new.cue) else NO_MARK
            elif is_in_new_node and row not in opened and row.mark.key == heading.mark.key:
                heading.mark = heading.mark._replace(key="")

    def _line(self, row: Row, is_opened: bool) -> ScriptLine:
        if is_opened:
            return ScriptLine(0, row.text)
        if row.node_id:
            heading = _heading(row.text)._replace(words=node_title(self.content, row.node_id))
            return ScriptLine(0, write_statement(heading, self.names.is_speaker), row.mark)
        # Until a new heading is finished, it is kept as a line of prose.
        return ScriptLine(row.depth, exact_words(row.text) if row.sign == HEADING else row.text, row.mark)


def _heading(text: str) -> Statement:
    """Reads a heading that may have lost its sign."""
    return read_statement(f"{HEADING} {text.lstrip('= ')}".replace("\n", " "), lambda _: False)


def _is_near(name: str, names: ScriptNames) -> bool:
    return names.is_speaker(name) or nearest(name, names.speakers().values()) is not None


def _changes_titles(patch: Patch) -> bool:
    return any(entry.before is None or entry.after is None for entry in patch.within(NODES)) or any(
        getattr(entry.before, "title", None) != getattr(entry.after, "title", None)
        for entry in patch.within(NOTES)
    )


def _said(section: Sequence[Row]) -> dict[Row, tuple[int, str]]:
    return {row: (row.depth, row.text) for row in section if not row.is_blank}


def _paired(
    section: Sequence[Row], lines: Sequence[ScriptLine]
) -> Iterator[tuple[Row | None, ScriptLine | None]]:
    """Each row with the printed line that it stands for. What was typed may print as more lines, or fewer."""
    yield section[0], lines[0]
    rows, lines = [row for row in section[1:] if not row.is_blank], lines[1:]
    old, new = [row.mark.key or row.text for row in rows], [line.mark.key or line.text for line in lines]
    for _, start, end, first, last in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        yield from zip_longest(rows[start:end], lines[first:last])


def _place(section: Sequence[Row], lines: Sequence[ScriptLine]) -> None:
    last = section[0]
    for row, line in _paired(section, lines):
        if row:
            last, row.places = row, ()
        if line and line.place:
            last.places += (line.place,)


def _reprinted(section: Sequence[Row], lines: Sequence[ScriptLine]) -> list[Row]:
    """Rows are used again where they can be, and empty ones stay under the row that they followed."""
    blanks: dict[Row, list[Row]] = {}
    for row in section:
        if row.is_blank and blanks:
            next(reversed(blanks.values())).append(row)
        else:
            blanks[row] = []
    rows = []
    for old, line in _paired(section, lines):
        if line:
            row = old or Row()
            row.depth, row.text, row.mark, row.finished_text = line.depth, line.text, line.mark, line.text
            row.places, row.is_new, row.joined = (line.place,) if line.place else (), False, None
            rows += [row, *blanks.get(row, ())]
    return rows
