"""The Release dialog: the version number, the renames, and where saves on removed nodes go."""

from collections import Counter

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtWidgets import QComboBox, QCompleter, QHeaderView, QLineEdit, QWidget

from storyproof.base.errors import EditError
from storyproof.base.wording import counted, humanized, listed, quoted
from storyproof.editing.releases import ReleasePlan, check_version, plan_release, release_version
from storyproof.model.content import Content
from storyproof_studio.document.document import Document
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import Part, column, heading, label, named, row
from storyproof_studio.widgets.dialogs import Dialog
from storyproof_studio.widgets.tables import Table

_RELEASE = "Release"
_NOWHERE = "Nowhere: refuse these saves"
_WIDTH, _ROWS_SHOWN = 560, 6


class ReleaseDialog(Dialog):
    def __init__(self, parent: QWidget, content: Content, save_points: dict[str, str]) -> None:
        self._save_points = save_points
        self._content, self._plan = content, (plan := plan_release(content))
        self.landings: dict[str, str] = {}
        self.version = named(QLineEdit(plan.suggested_version), "Version")
        self._verdict = label(role="error")
        self._warning = label()
        parts: list[Part] = [
            label(_introduction(plan), "muted"),
            row(label("New version", wrap=False), self.version),
            self._verdict,
        ]
        if not save_points:
            parts.append(label("Saves carry over if only texts and numbers, such as prices, have changed."))
        elif not plan.renames and not plan.removed_nodes:
            parts.append(label("Nothing that a save could be standing on has been renamed or removed."))
        if plan.renames:
            parts.append(column(heading("Saves will follow these renames"), _renames(save_points, plan)))
        if plan.removed_nodes:
            parts.append(self._removed_nodes())
        if plan.dropped:
            parts.append(label(f"Saves will lose what is gone: {listed(map(quoted, plan.dropped), 'and')}."))
        if plan.needs_extension:
            parts.append(
                label(
                    "Other engines cannot follow all this, so only Storyproof will play the new version.",
                    "muted",
                )
            )
        super().__init__(parent, "Release a version", *parts, answers=("Cancel", _RELEASE))
        self.title.setMinimumWidth(_WIDTH)
        self.version.textChanged.connect(self._judge)
        self._judge()
        self.version.selectAll()
        self.version.setFocus()

    def _removed_nodes(self) -> Part:
        titles = {node: " ".join(title.split()) for node, title in self._save_points.items()}
        repeats = Counter([_NOWHERE, *titles.values()])
        self._nodes = {
            title if repeats[title] == 1 else f"{title} ({node})": node for node, title in titles.items()
        }
        names = QStringListModel([_NOWHERE, *sorted(self._nodes, key=str.casefold)])
        table = _table("Removed nodes", 2, [[humanized(node), ""] for node in self._plan.removed_nodes])
        table.setSelectionMode(Table.SelectionMode.ExtendedSelection)
        items = filter(None, map(table.topLevelItem, range(table.topLevelItemCount())))
        self._items = dict(zip(self._plan.removed_nodes, items, strict=True))
        self._target = target = named(QComboBox(editable=True), "Their saves go to")
        target.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        target.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        names.setParent(target)
        target.setModel(names)
        completer = QCompleter(names, target, filterMode=Qt.MatchFlag.MatchContains)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        target.setCompleter(completer)
        target.editTextChanged.connect(self._send_selected)
        table.itemSelectionChanged.connect(self._show_target)
        table.setCurrentItem(next(iter(self._items.values())))
        self._show_landings()
        picker = row(label("Send the selected to", wrap=False), target)
        picker.setStretch(1, 1)
        return column(heading("A save could be standing on a removed node"), table, picker, self._warning)

    def _show_target(self) -> None:
        selected = [item.text(1).removeprefix("→ ") for item in self._items.values() if item.isSelected()]
        self._target.setEnabled(bool(selected))
        self._target.blockSignals(True)
        self._target.setCurrentIndex(max(self._target.findText(selected[0]), 0) if selected else 0)
        self._target.blockSignals(False)

    def _send_selected(self, title: str) -> None:
        for node, item in self._items.items():
            if item.isSelected() and title in self._nodes:
                self.landings[node] = self._nodes[title]
            elif item.isSelected():
                self.landings.pop(node, None)
        self._show_landings()

    def _show_landings(self) -> None:
        titles = {node: title for title, node in self._nodes.items()}
        for node, item in self._items.items():
            target = self.landings.get(node)
            item.setText(1, f"→ {titles[target]}" if target else "Its saves will be refused")
            item.setForeground(1, theme.TEXT if target else theme.WARNING)
            item.setToolTip(1, "")
        left = len(self._items) - len(self.landings)
        self._warning.setText(
            f"Saves on {counted(left, 'node')} will be playable only in the version that made them."
            if left
            else "Every save has somewhere to go."
        )

    def _judge(self) -> None:
        try:
            check_version(self._content, self.version.text().strip())
            self._verdict.clear()
        except EditError as error:
            self._verdict.setText(str(error))
        self._verdict.setVisible(bool(self._verdict.text()))
        self.buttons[_RELEASE].setEnabled(not self._verdict.text())


def _introduction(plan: ReleasePlan) -> str:
    words = f"Players' saves from version {plan.last_version} and before are carried over to the new one."
    first = f" If nobody has played it yet, release it as {plan.last_version}, and no renames are recorded."
    return words + first * plan.is_first


def _table(name: str, columns: int, rows: list[list[str]]) -> Table:
    table = Table(name, columns)
    table.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
    table.header().setMaximumSectionSize(_WIDTH)
    for words in rows:
        table.add_row(words)
    table.setFixedHeight(min(len(rows), _ROWS_SHOWN) * table.sizeHintForRow(0) + theme.GAP)
    return table


def _renames(titles: dict[str, str], plan: ReleasePlan) -> Table:
    rows = []
    for sort, names in plan.renames.items():
        for old, new in names.items():
            was, now = (humanized(old), titles[new]) if sort == "node" else (old, new)
            rows.append([humanized(sort.replace(":", " of ", 1)), was, f"→ {now}"])
    return _table("Renames", 3, rows)


def release(parent: QWidget, document: Document) -> None:
    dialog = ReleaseDialog(parent.window(), document.content, document.kind.save_points(document.content))
    if dialog.ask() == _RELEASE:
        version = dialog.version.text().strip()
        if document.edit(f"Release {version}", release_version, version, dialog.landings):
            document.notified.emit(f"This is now version {version}. Save it, and export it for your players.")
