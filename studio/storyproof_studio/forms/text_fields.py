"""Fields that are typed in: texts, names and numbers."""

import re
import time
from collections.abc import Callable

from PySide6.QtWidgets import QMenu, QToolButton

from storyproof.base.errors import EditError
from storyproof.base.limits import INT_LIMIT_TEXT, MAX_INT
from storyproof.base.wording import counted
from storyproof.editing import draft_marks
from storyproof.editing.fields import set_field, set_number
from storyproof.editing.texts import give_own_text, set_text, text_at
from storyproof.model.content import STRINGS, Content, Place
from storyproof.model.envelope import campaign_locale
from storyproof.model.patch import Patch
from storyproof.registry import kind_of
from storyproof.runtime.playthrough import PLAYTESTS
from storyproof_studio.forms.binding import Anchor, Edit, Field
from storyproof_studio.forms.spellcheck import SpellingHighlighter
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import chip, column, label
from storyproof_studio.widgets.text_box import Completions, TextBox

# A pause this long ends a run of typing, which is one step in the history.
PAUSE_SECONDS = 3


class TypedField(Field):
    """Stores each keystroke. Text that cannot be stored stays in the box, with the reason under it."""

    def __init__(
        self,
        anchor: Anchor,
        name: str,
        hint: str = "",
        lines: int = 1,
        completions: Completions | None = None,
        edit: Edit = set_field,
    ) -> None:
        super().__init__(anchor)
        self.name = name
        self._edit = edit
        self.box = TextBox(name, hint, lines, completions)
        self.problem = label(role="error", font=theme.ui_font(0.92))
        self.problem.hide()
        self.column = column(self.box, self.problem, spacing=2)
        self.setLayout(self.column)
        self.setFocusProxy(self.box)
        # The place and the stored text that the box was last filled from.
        self._source: tuple[Place, str] | None = None
        self._is_unstored = False
        self._run = object()
        self._typed_at = 0.0
        self.box.take_back = self._take_back
        self.box.edited.connect(self.typed)
        self.box.entered.connect(self.end_run)

    @property
    def is_unstored(self) -> bool:
        return self._is_unstored

    def stored_text(self) -> str:
        value = self.anchor.value
        return "" if value is None else str(value)

    def patch_for(self, text: str) -> Patch:
        """May raise `EditError`."""
        return self._edit(self.anchor.content, self.anchor.place, text)

    def refresh(self, origin: object = None) -> None:
        source = self.anchor.place, self.stored_text()
        if origin is not self and source != self._source:
            self._is_unstored = False
            is_same_place = self._source is not None and self._source[0] == source[0]
            self.box.show_text(source[1], None if is_same_place else len(source[1]))
            self.end_run()
        self._source = source
        if not self._is_unstored:
            self.show_problem(*self.stored_problem())

    def stored_problem(self) -> tuple[str, tuple[int, int] | None]:
        """What is wrong with the stored value, and where in the text."""
        return "", None

    def show_problem(self, message: str, span: tuple[int, int] | None = None) -> None:
        if message or self.problem.text():
            self.problem.setText(message)
            self.problem.setVisible(bool(message))
            self.box.underline(span if message else None)

    def end_run(self) -> None:
        self._run = object()

    def typed(self) -> None:
        if time.monotonic() - self._typed_at > PAUSE_SECONDS:
            self.end_run()
        self._typed_at = time.monotonic()
        self.store()

    def store(self) -> None:
        try:
            patch = self.patch_for(self.box.text())
        except EditError as refusal:
            self._is_unstored = True
            self.show_problem(str(refusal))
            return
        self._is_unstored = False
        self.anchor.document.apply(f"Edit {self.name.lower()}", patch, self, self._run)
        if not patch:
            self.show_problem(*self.stored_problem())

    def _take_back(self) -> bool:
        was_unstored = self._is_unstored
        if was_unstored:
            self._source = None
            self.refresh()
        return was_unstored


class TextField(TypedField):
    """A text that players read. Its place holds a string key, which the writer never sees."""

    def __init__(
        self, anchor: Anchor, name: str, hint: str = "", lines: int = 1, edit: Edit = set_text
    ) -> None:
        super().__init__(anchor, name, hint, lines, self.completions, edit)
        self._sharing: QToolButton | None = None
        self._drafted: QToolButton | None = None
        self.box.menu_opening.connect(self._offer_rewrite)
        SpellingHighlighter(self.box, anchor.document, lambda: campaign_locale(anchor.content))
        if lines > 1:
            self.box.setFont(theme.prose_font())

    def stored_text(self) -> str:
        return text_at(self.anchor.content, self.anchor.place)

    def refresh(self, origin: object = None) -> None:
        super().refresh(origin)
        self._show_mark()
        others = len(self.anchor.document.texts.users(self.anchor.value)) - 1 if self.anchor.value else 0
        if others > 0 and self._sharing is None:
            self._sharing = chip("", self._stop_sharing, icon_name="link-variant-off")
            self.column.addWidget(self._sharing)
        if self._sharing:
            self._sharing.setText(f"Shared with {counted(others, 'other place')}. Separate it")
            self._sharing.setVisible(others > 0)

    def _show_mark(self) -> None:
        is_marked = draft_marks.is_drafted(self.anchor.content, self.anchor.value or "")
        if is_marked and self._drafted is None:
            tip = "A model wrote this. The mark goes when you edit it or approve it."
            self._drafted = chip("AI-drafted. Approve", self._approve, tip, "creation")
            self.column.addWidget(self._drafted)
        if self._drafted:
            self._drafted.setVisible(is_marked)

    def _approve(self) -> None:
        self.anchor.document.edit("Approve", draft_marks.approve, [STRINGS.place(self.anchor.value)])

    def _offer_rewrite(self, menu: QMenu, _index: int) -> None:
        document, drafting = self.anchor.document, self.anchor.document.drafting
        ask = document.kind.rewrite_request(self.anchor.place, self.box.selected_span())
        if ask and drafting.has_panel and self.stored_text().strip():
            menu.addSeparator()
            menu.addAction(
                f"Rewrite {'the selection ' * bool(ask.span)}with AI…", lambda: drafting.wanted.emit(ask)
            )

    def completions(self, before: str) -> tuple[int, list[str]]:
        typed = re.search(r"\{(\w*)$", before)
        if not typed:
            return 0, []
        content = self.anchor.content
        names = sorted(kind_of(content).texts(content).printable)
        return typed.start(1), [f"{name}}}" for name in names if name.startswith(typed[1])]

    def _stop_sharing(self) -> None:
        self.anchor.document.edit("Separate text", give_own_text, self.anchor.place)


class NameField(TypedField):
    """Stores its text only when editing ends, because each half-typed name would be a rename."""

    def __init__(
        self,
        anchor: Anchor,
        name: str,
        edit: Edit,
        read: Callable[[Content, Place], str] | None = None,
        hint: str = "",
        completions: Completions | None = None,
    ) -> None:
        super().__init__(anchor, name, hint, completions=completions, edit=edit)
        self._read = read
        self.box.finished.connect(self._finish)
        anchor.document.commit_requested.connect(self._finish)

    def stored_text(self) -> str:
        return self._read(self.anchor.content, self.anchor.place) if self._read else super().stored_text()

    def patch_for(self, text: str) -> Patch:
        return super().patch_for(text.strip())

    def typed(self) -> None:
        self._is_unstored = self.box.text() != self.stored_text()
        self.show_problem("")

    def take_focus(self) -> None:
        super().take_focus()
        self.box.selectAll()

    def _finish(self) -> None:
        if self._is_unstored and self.anchor.content.at(self.anchor.place.entry) is not None:
            self.end_run()
            self.store()
            if not self._is_unstored:
                self.box.show_text(self.stored_text())


class NumberField(TypedField):
    """Text that is no number is stored as it is, and is an error until it is mended."""

    def __init__(self, anchor: Anchor, name: str, hint: str = "") -> None:
        """A field that has a hint may be left empty."""
        super().__init__(anchor, name, hint)
        self._is_optional = bool(hint)

    def read(self, text: str) -> int:
        return read_whole(text)

    def spell(self, number: int) -> str:
        return str(number)

    def stored_text(self) -> str:
        value = self.anchor.written
        return "" if value is None else self.spell(value) if type(value) is int else str(value)

    def patch_for(self, text: str) -> Patch:
        content, place = self.anchor.content, self.anchor.place
        try:
            number = None if self._is_optional and not text.strip() else self.read(text)
        except EditError:
            # A script's file would not open with text in place of a number.
            if place.table == PLAYTESTS.name:
                raise
            return set_number(content, place, text)
        return set_number(content, place, number)

    def stored_problem(self) -> tuple[str, tuple[int, int] | None]:
        if isinstance(text := self.anchor.written, str):
            try:
                self.read(text)
            except EditError as refusal:
                return str(refusal), None
        return "", None


def read_whole(text: str) -> int:
    digits = text.strip().replace("−", "-")
    if not re.fullmatch(r"[-+]?[0-9]+", digits):
        raise EditError("Type a whole number.")
    if len(digits) > 18 or abs(int(digits)) > MAX_INT:
        raise EditError(f"This is past {INT_LIMIT_TEXT}.")
    return int(digits)
