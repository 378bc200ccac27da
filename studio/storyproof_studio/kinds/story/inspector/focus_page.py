"""The focus mode: one node's prose on a page, and nothing else."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from storyproof.kinds.story.edits.renames import rename_node
from storyproof.kinds.story.schema import NODES, Choice, way_path, ways
from storyproof.model.content import Place
from storyproof.model.editor_state import node_title
from storyproof_studio.document.document import Change
from storyproof_studio.forms.binding import Anchor, Field, Group, Rows
from storyproof_studio.forms.form import Form
from storyproof_studio.forms.text_fields import NameField
from storyproof_studio.kinds.story.document import StoryDocument
from storyproof_studio.kinds.story.inspector.focus_steps import PageSteps, speaker_aside
from storyproof_studio.kinds.story.inspector.prose import ProseField
from storyproof_studio.kinds.story.inspector.story_text import StoryTextField
from storyproof_studio.kinds.story.script.pane import ScriptPane
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import (
    STRETCH,
    EmptyState,
    caption,
    chip,
    column,
    discard,
    icon_button,
    label,
    row,
)
from storyproof_studio.widgets.text_box import TextBox

_HINT = "What does the player read here?\nType [[Open the door->cellar]] to add a choice."
_PROSE_LINES = 4
_SCRIPT_SCALE = 1.35
# In widths of the letter x.
_MEASURE = 72


class _Passage(Group):
    def __init__(self, anchor: Anchor) -> None:
        super().__init__(anchor, spacing=0)
        self._aside = label(role="muted")
        self._aside.setContentsMargins(theme.GAP, 0, 0, 0)
        self.box.addWidget(self._aside)
        self.add(ProseField(anchor.at("text_key"), "Passage", "More text, or a line of dialogue", 2))

    def refresh(self, origin: object = None) -> None:
        super().refresh(origin)
        self._aside.setText(speaker_aside(self.anchor.content, self.anchor.value))
        self._aside.setVisible(bool(self._aside.text()))


class _Way(Group):
    """A choice's words, if it is one, and the way on to where it leads."""

    def __init__(self, anchor: Anchor, is_choice: bool) -> None:
        super().__init__(anchor)
        self.is_choice = is_choice
        self._go = chip("", self._follow, "Write that node", "arrow-right")
        if is_choice:
            words = self.bind(StoryTextField(anchor.at("label_key"), "Choice", "What the player clicks"))
            mark = label("›", "muted", theme.ui_font(1.5), wrap=False)
            mark.setContentsMargins(theme.GAP, 0, 0, theme.TIGHT)
            self.box.addLayout(row(mark, words, self._go, spacing=theme.TIGHT))
        else:
            self.box.addLayout(row(self._go, STRETCH))

    def refresh(self, origin: object = None) -> None:
        super().refresh(origin)
        content, target = self.anchor.content, self.anchor.value.goto
        title = node_title(content, target) if target in content[NODES] else "Nowhere yet"
        self._go.setText(caption(self.fontMetrics().elidedText(title, Qt.TextElideMode.ElideRight, 200)))
        self._go.setEnabled(target in content[NODES])

    def _follow(self) -> None:
        self.anchor.document.selection.reveal(NODES.place(self.anchor.value.goto, "text_key"))


class _PageForm(Group):
    def __init__(self, anchor: Anchor) -> None:
        super().__init__(anchor, spacing=theme.PAD)
        self.prose = self.bind(ProseField(anchor.at("text_key"), "Text", _HINT, _PROSE_LINES))
        self.title = self.add(
            NameField(
                anchor.at("id"),
                "Node name",
                lambda content, place, title: rename_node(content, place.key, title),
                lambda content, place: node_title(content, place.key),
            )
        )
        self.title.box.document().setDocumentMargin(theme.GAP)
        self.title.box.confirmed.connect(self.prose.take_focus)
        self.box.addWidget(self.prose)
        self.add(Rows(anchor.at("passages"), _Passage))
        self.steps = self.add(PageSteps(anchor))
        self._ways = self.add(Group(anchor, spacing=theme.TIGHT))

    def refresh(self, origin: object = None) -> None:
        self.prose.box.set_least_lines(2 if self.anchor.value.steps else _PROSE_LINES)
        exits, shown = ways(self.anchor.value), self._ways.fields
        is_choice = bool(exits) and isinstance(exits[0], Choice)
        while shown and (len(shown) > len(exits) or getattr(shown[-1], "is_choice", None) != is_choice):
            discard(shown.pop())
        for index in range(len(shown), len(exits)):
            self._ways.add(_Way(Anchor(self.anchor.document, self._locator(index)), is_choice)).show()
        super().refresh(origin)

    def _locator(self, index: int) -> Callable[[], Place]:
        return lambda: self.anchor.place.at(*way_path(self.anchor.value, index))


class ProsePage(QWidget):
    left = Signal()
    resized = Signal(int)

    def __init__(self, document: StoryDocument, size: int) -> None:
        super().__init__()
        self._document, self.text_size = document, size
        self.form = Form(document, NODES.place(), _PageForm, theme.WIDE, is_centred=True)
        assert isinstance(self.form.root, _PageForm)
        self.form.root.steps.builder.built = self._style_boxes
        self._empty = EmptyState("feather", "Press Ctrl+P to pick a node to write.")
        self._pages, self._size = QStackedWidget(), label(role="muted", wrap=False)
        self._pages.addWidget(self._empty)
        self._pages.addWidget(self.form)
        self.script = ScriptPane(document, "Script of the node", _SCRIPT_SCALE * size / 100)
        self._pages.addWidget(self.script)
        self.writes_script = False
        smaller = icon_button("format-font-size-decrease", "Smaller text", lambda: self.resize_text(-1))
        larger = icon_button("format-font-size-increase", "Larger text", lambda: self.resize_text(1))
        leave = chip("Back to the graph", self.left.emit, "Esc or F11", "arrow-collapse")
        self.setLayout(
            column(row(leave, STRETCH, smaller, self._size, larger, margin=theme.GAP), self._pages)
        )
        document.changed.connect(self._document_changed)
        document.selection.changed.connect(self._show)

    def resize_text(self, steps: int) -> None:
        """Zero steps restores the usual size."""
        size = self.text_size + steps * theme.TEXT_SIZES.step if steps else 100
        if size in theme.TEXT_SIZES:
            self.text_size = size
            self.resized.emit(size)
            self.script.editor.set_scale(_SCRIPT_SCALE * size / 100)
            self._show()

    def set_writes_script(self, is_on: bool) -> None:
        self.writes_script = is_on
        self._show()

    def reveal(self, place: Place) -> bool:
        """Whether the page has a field for it."""
        if self.writes_script and place.table == NODES.name:
            self.script.reveal(place)
            return True
        field: Field | None = self.form.root.find_field(place)
        if field and field.anchor.place == place:
            self.form.focus_on(place)
            return True
        return False

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.left.emit()
        else:
            super().keyPressEvent(event)

    def _document_changed(self, change: Change) -> None:
        if self.isVisible() and not self.form.follow_typing(change):
            self._show(change.origin)

    def _show(self, origin: object = None) -> None:
        if not self.isVisible():
            return
        node_id = self._document.selection.only
        self._pages.setCurrentWidget(
            self._empty if node_id is None else self.script if self.writes_script else self.form
        )
        self._size.setText(f"{self.text_size}%")
        if node_id is not None and not self.writes_script:
            self.form.show_place(NODES.place(node_id), origin)
            self._style_boxes()

    def _style_boxes(self) -> None:
        for box in self.form.findChildren(TextBox):
            if box.property("size_given") != self.text_size:
                scale = self.text_size / 100 * (1.9 if box.accessibleName() == "Node name" else 1.35)
                box.setProperty("size_given", self.text_size)
                box.setProperty("role", "page")
                box.style().polish(box)
                box.setFont(theme.prose_font(scale))
                if box.accessibleName() == "Text":
                    self.form.root.setMaximumWidth(_MEASURE * box.fontMetrics().horizontalAdvance("x"))
