"""Where a variable is changed, printed and read."""

from collections import Counter

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QTreeWidgetItem

from storyproof.base.wording import counted
from storyproof.editing.references import Use
from storyproof.kinds.story.edits.usage import use_words, variable_uses
from storyproof.kinds.story.places import describe_place
from storyproof.kinds.story.schema import NODES, STORY
from storyproof.model.content import STRINGS
from storyproof_studio.forms.binding import Anchor, Field
from storyproof_studio.kinds.story.document import StoryDocument
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, chip, column, heading, label, row
from storyproof_studio.widgets.icons import icon
from storyproof_studio.widgets.tables import Table

_ICONS = {"Changes": "pencil-outline", "Prints": "format-quote-close", "Reads": "eye-outline"}
_PAST = {"Changes": "Changed", "Prints": "Printed", "Reads": "Read"}
_MOST_OF_A_VERB = 100


class VariableUses(Field):
    def __init__(self, anchor: Anchor) -> None:
        super().__init__(anchor)
        self._uses: list[Use] = []
        self._listed: list[Use] = []
        self._source: tuple[object, ...] = ()
        self._summary, self._table = label(role="muted"), Table("Where it is used", 3)
        self._table.itemClicked.connect(self._go)
        self._table.itemActivated.connect(self._go)
        self._select = chip("Select them on the graph", self._select_nodes, icon_name="selection")
        top = row(heading("Where it is used"), STRETCH, self._select)
        self.setLayout(column(top, self._summary, self._table, spacing=theme.TIGHT))
        # In a long story the search would be felt, so it waits for the typing to pause.
        self._later = QTimer(self, singleShot=True)
        self._later.timeout.connect(self._fill)

    def find_field(self, place: object) -> None:
        return None

    def refresh(self, origin: object = None) -> None:
        content = self.anchor.content
        source = self.anchor.place.key, id(content[NODES]), id(content[STORY]), id(content[STRINGS]), content
        if source[:-1] != self._source[:-1]:
            self._source = source
            self._listed = []
            self._later.start(300 if origin and len(content[NODES]) > 500 else 0)

    def _fill(self) -> None:
        content = self.anchor.content
        self._uses = variable_uses(content, self.anchor.place.key)
        self._listed, counts = [], Counter[str]()
        self._table.clear()
        for use in self._uses:
            counts[use.verb] += 1
            if counts[use.verb] <= _MOST_OF_A_VERB:
                self._listed.append(use)
                words = use.verb, describe_place(content, use.place), use_words(content, use)
                self._table.add_row(words, icon(_ICONS[use.verb]))
        said = [f"{_PAST[verb]} in {counted(count, 'place')}." for verb, count in counts.items()]
        cut = f" The first {_MOST_OF_A_VERB} of each are listed." * (len(self._listed) < len(self._uses))
        self._summary.setText(" ".join(said) + cut if said else "Nothing reads, changes or prints it yet.")
        self._table.setVisible(bool(said))
        self._table.setFixedHeight(min(len(self._listed), 12) * self._table.sizeHintForRow(0) + theme.TIGHT)
        self._select.setVisible(any(use.place.table == NODES.name for use in self._uses))

    def _go(self, item: QTreeWidgetItem) -> None:
        if (number := self._table.indexOfTopLevelItem(item)) < len(self._listed):
            self.anchor.document.selection.reveal(self._listed[number].place)

    def _select_nodes(self) -> None:
        used = (use.place.key for use in self._uses if use.place.table == NODES.name)
        if nodes := [key for key in used if key in self.anchor.content[NODES]]:
            self.anchor.document_as(StoryDocument).selection.select(nodes)
            self.anchor.document_as(StoryDocument).selection.node_shown.emit(nodes[0])
