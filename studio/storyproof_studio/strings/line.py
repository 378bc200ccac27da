"""The line that is being translated."""

import html
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QMenu, QSplitter

from storyproof.base.wording import listed, quoted
from storyproof.model.content import STRINGS
from storyproof.model.envelope import campaign_locale
from storyproof.packs.plural_forms import Forms, split_forms
from storyproof.text.languages import is_right_to_left
from storyproof.text.placeholders import sketch, template
from storyproof_studio.strings.advice import Advice
from storyproof_studio.strings.aids import Aids
from storyproof_studio.strings.status_icons import STATUS_LOOKS
from storyproof_studio.strings.target import Target
from storyproof_studio.strings.view_state import StringsState
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import (
    STRETCH,
    boxed,
    button,
    caption,
    chip,
    column,
    label,
    row,
    rule,
    scrolling,
)
from storyproof_studio.widgets.prose import changes_html, directed, rich_label, syntax_colors

_FALLS_BACK = {"missing": " · players read the source", "draft": " · players do not see it yet"}


def _source_html(text: str) -> str:
    """The words stand out from the syntax round them."""
    parts, position = [], 0
    for (start, end), color in syntax_colors(text):
        parts += [html.escape(text[position:start]), f"<span style='color: {color.name()}'>"]
        parts += [html.escape(text[start:end]), "</span>"]
        position = end
    return "".join(parts) + html.escape(text[position:])


def _called(view_state: StringsState, name: str) -> str:
    words = view_state.content[STRINGS].get(
        view_state.table.texts_in[view_state.pack_id].variables[name].label_key, name
    )
    return name if words.casefold() == name.casefold() else f"{words} ({name})"


class LineEditor(QSplitter):
    def __init__(self, view_state: StringsState, do: Callable[[str], None]) -> None:
        """`do` runs one of the window's commands."""
        super().__init__(childrenCollapsible=False)
        self._view_state, self._do = view_state, do
        self.context = rich_label()
        self.source = rich_label(font=theme.prose_font(1.1))
        self.source.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.source.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.changes = rich_label()
        still = chip("Still correct (F4)", lambda: do("still_correct"), icon_name="check")
        said = row(label("The source has changed since this was translated.", "muted"), still)
        said.setStretch(0, 1)
        self._stale = boxed(column(said, self.changes, margin=theme.GAP, spacing=0), "notice")
        self.target, self.advice = Target(view_state), Advice(view_state)
        self.aids = Aids(view_state, self.target.insert, lambda: do("glossary"))
        self.status = label(role="muted")
        self._forms = chip(
            "Forms",
            lambda: do("forms"),
            "Plurals, selects, variations and phrases (Ctrl+J)",
            "format-list-group",
        )
        self._placeholder = chip(
            "Placeholder", lambda: do("placeholder"), "Insert the next one (Ctrl+P)", "code-braces"
        )
        save = button("Save and next", lambda: do("save_line"), primary=True)
        save.setToolTip("Ctrl+Enter")
        tools = row(
            self.status,
            self._placeholder,
            self._forms,
            chip("Show in game", lambda: do("show_in_game"), "Ctrl+G", "play-outline"),
            chip(
                "Reviewed",
                lambda: do("review_line"),
                "Mark it reviewed and go on (Ctrl+Shift+Enter)",
                "check-all",
            ),
            save,
            margin=theme.TIGHT + 2,
            spacing=theme.TIGHT,
        )
        tools.setStretch(0, 1)
        parts = self.context, self.source, self._stale, self.target, self.advice, STRETCH
        self._page = scrolling(boxed(column(*parts, margin=theme.PAD)))
        self.addWidget(boxed(column(self._page, rule(), tools, spacing=0)))
        self.addWidget(scrolling(self.aids))
        self.setSizes([720, 300])
        view_state.moved.connect(self._show_line)
        view_state.edited.connect(self._refresh)

    def _show_line(self) -> None:
        view_state = self._view_state
        self.setEnabled(view_state.row is not None)
        self.setVisible(view_state.row is not None)
        if view_state.row is not None:
            self.target.is_raw = False
            self._refresh(None)
            self._page.verticalScrollBar().setValue(0)

    def _refresh(self, origin: object) -> None:
        view_state = self._view_state
        if view_state.row is None:
            return
        if origin is not self.target:
            self._show_source(view_state.row)
            self.target.refresh()
            if origin is not self.aids:
                self.aids.show_line()
        self._stale.setVisible(view_state.status == "stale")
        status = view_state.status
        self.status.setText(
            STATUS_LOOKS[status].title + _FALLS_BACK.get(status, " · AI-drafted" * view_state.entry.drafted)
            if status
            else "Cleared"
        )
        self.advice.refresh()
        self.aids.refresh(origin)

    def _show_source(self, row: int) -> None:
        view_state = self._view_state
        context, source = view_state.table.context(row), view_state.source or view_state.entry.source
        details = [context.role, *([f"said by {context.speaker}"] if context.speaker else [])]
        details += [f"after {listed(context.leads_here)}"] if context.leads_here else []
        self.context.setText(
            f"<b>{html.escape(context.scene)}</b> "
            f"<span style='color: {theme.MUTED.name()}'>· {html.escape(' · '.join(details))}</span>"
        )
        shown = _source_html(
            source or "This line is the pack's own, and has no source." * bool(view_state.status)
        )
        mirrored = is_right_to_left(campaign_locale(view_state.content))
        self.source.setText(directed(f"<span style='white-space: pre-wrap'>{shown}</span>", mirrored))
        if view_state.status == "stale":
            self.changes.setText(directed(changes_html(view_state.entry.source, source), mirrored))
        self._placeholder.setEnabled(bool(template(source).placeholders))
        self._forms.setEnabled(view_state.table.lines[row].has_placeholders)

    def hidden_height(self) -> int:
        return self._page.verticalScrollBar().maximum()

    def insert_placeholder(self) -> None:
        if placeholder := self.target.next_placeholder():
            self.target.insert(placeholder)
        else:
            self._view_state.document.notified.emit("This line has no placeholder.")

    def offer_forms(self) -> None:
        view_state = self._view_state
        if not self._forms.isEnabled():
            return
        texts, text = view_state.table.texts_in[view_state.pack_id], view_state.entry.text
        used = {forms.name for forms in split_forms(text) if isinstance(forms, Forms)}
        variables = texts.variables
        # Selected words may take forms by a variable that other words of the line already do.
        used = set() if self.target.has_selection() else used
        names = [name for name, variable in variables.items() if variable.has_forms and name not in used]
        names.sort(key=lambda name: f"{{{name}" not in view_state.source)
        shown = [name for name in names if name in texts.printable]
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        def add_forms(to: QMenu, name: str) -> None:
            sort = "A form for each value of" if variables[name].values else "Plural forms by"
            to.addAction(caption(f"{sort} {_called(view_state, name)}"), partial(self.target.add_forms, name))

        for name in shown:
            add_forms(menu, name)
        # A plural could print a hidden number, so only selects are offered.
        if hidden := [name for name in names if name not in texts.printable and variables[name].values]:
            by_hidden = menu.addMenu("By a hidden variable")
            for name in hidden:
                add_forms(by_hidden, name)
        menu.addSeparator()
        if texts.has_alternatives:
            self._offer_options(menu)
        phrases = menu.addMenu("Insert a phrase")
        for name, words in view_state.table.phrases_in(view_state.pack_id).items():
            title = f"{name}: {quoted(sketch(words, ' | '), 40)}"
            phrases.addAction(caption(title), partial(self.target.insert, f"{{{name}}}"))
        phrases.addSeparator()
        phrases.addAction("This pack's own phrases…", lambda: self._do("phrases"))
        menu.addSeparator()
        raw = menu.addAction("Edit as one text", self._toggle_raw)
        raw.setCheckable(True)
        raw.setChecked(self.target.is_raw)
        raw.setVisible(self.target.is_raw or len(self.target.boxes) > 1 or not shown)
        menu.setActiveAction(menu.actions()[0] if shown else raw)
        menu.popup(self._forms.mapToGlobal(self._forms.rect().topLeft()))

    def _offer_options(self, menu: QMenu) -> None:
        menu.addAction("Add a variation", partial(self.target.add_options, "cycle"))
        tests = (found.test for found in template(self._view_state.source).alternatives if found.test)
        for test in dict.fromkeys(tests):
            title = f"Add words that depend on {quoted(test, 40)}"
            menu.addAction(caption(title), partial(self.target.add_options, "if", test))
        menu.addAction("Add conditional words", partial(self.target.add_options, "if"))

    def _toggle_raw(self) -> None:
        self.target.is_raw = not self.target.is_raw
        self.target.refresh()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.isVisible():
            self._show_line()
