"""Where a variable, a phrase, a tag, a command or a character is used."""

from collections import Counter

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QTreeWidgetItem

from storyproof.base.wording import counted
from storyproof.editing.references import Use
from storyproof.kinds.story.edits.usage import use_words, uses_of
from storyproof.kinds.story.places import describe_place
from storyproof.kinds.story.schema import NODES, PHRASES, STORY, VARIABLES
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


class UseList(Field):
    def __init__(self, anchor: Anchor, nothing: str, summary: str = "", noun: str = "line") -> None:
        """`summary` is for a record that is used in only one way. Its `{count}` is a count of `noun`."""
        super().__init__(anchor)
        self._nothing, self._one_way, self._noun = nothing, summary, noun
        self._uses: list[Use] = []
        self._listed: list[Use] = []
        self._source: tuple[object, ...] = ()
        self._summary, self._table = label(role="muted"), Table("Where it is used", 2 if summary else 3)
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
        tables = content[NODES], content[STORY], content[STRINGS], content[VARIABLES], content[PHRASES]
        # The tables are kept, so that no other object can take one's id.
        source = self.anchor.place, *map(id, tables), tables
        if source[:-1] != self._source[:-1]:
            self._source = source
            self._listed = []
            self._later.start(300 if origin and len(content[NODES]) > 500 else 0)

    def _fill(self) -> None:
        content = self.anchor.content
        self._uses = uses_of(content, self.anchor.place)
        self._listed, counts = [], Counter[str]()
        self._table.clear()
        for use in self._uses:
            counts[use.verb] += 1
            if counts[use.verb] <= _MOST_OF_A_VERB:
                self._listed.append(use)
                words = use.verb, describe_place(content, use.place), use_words(content, use)
                mark = icon("card-text-outline" if self._one_way else _ICONS[use.verb])
                self._table.add_row(words[1:] if self._one_way else words, mark)
        said = [f"{_PAST[verb]} in {counted(count, 'place')}." for verb, count in counts.items()]
        if said and self._one_way:
            said = [self._one_way.format(count=counted(len(self._uses), self._noun))]
        cut = f" The first {_MOST_OF_A_VERB}{' of each' * (len(said) > 1)} are listed." * (
            len(self._listed) < len(self._uses)
        )
        self._summary.setText(" ".join(said) + cut if said else self._nothing)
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
