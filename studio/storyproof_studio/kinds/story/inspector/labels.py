"""The status, tags and note of a node or a chapter, and the form of a chapter."""

from functools import partial

from PySide6.QtWidgets import QCheckBox

from storyproof.kinds.story.edits.chapters import COLORS, NodeWords, all_tags, members, set_label, set_tags
from storyproof.model.editor_state import CHAPTERS, STAGE_TITLES
from storyproof_studio.forms.binding import Anchor, Group
from storyproof_studio.forms.pick_fields import Option, PickField
from storyproof_studio.forms.text_fields import NameField, TypedField
from storyproof_studio.kinds.story.chapters import TINTS, folded_chapters, set_folded, sizes, stage_icon
from storyproof_studio.kinds.story.document import StoryDocument
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import heading, label
from storyproof_studio.widgets.icons import icon

_STAGES: list[Option] = [(None, "None"), *STAGE_TITLES.items()]


def _add_labels(group: Group) -> None:
    anchor = group.anchor
    group.add_labelled(
        "Status", PickField(anchor.at("status"), "Status", lambda: _STAGES, set_label, icon_of=stage_icon)
    )
    tags = NameField(
        anchor.at("tags"),
        "Tags",
        set_tags,
        lambda content, place: ", ".join(content.at(place) or ()),
        "With commas between",
        partial(_tags_like, anchor),
    )
    group.add_labelled("Tags", tags)
    group.add_labelled(
        "Note", TypedField(anchor.at("note"), "Note", "Players never see this", 2, edit=set_label)
    )


def _tags_like(anchor: Anchor, before: str) -> tuple[int, list[str]]:
    typed = before.rpartition(",")[2].lstrip()
    known = all_tags(anchor.content) if typed else []
    return len(before) - len(typed), [tag for tag in known if tag.casefold().startswith(typed.casefold())]


class NodeLabels(Group):
    """Its anchor is the node's note."""

    def __init__(self, anchor: Anchor) -> None:
        super().__init__(anchor)
        self.box.addSpacing(theme.TIGHT)
        self.box.addWidget(heading("For the writers"))
        chapter = PickField(anchor.at("chapter"), "Chapter", self._chapters, set_label)
        self._chapter_row = self.add_labelled("Chapter", chapter)
        _add_labels(self)

    def _chapters(self) -> list[Option]:
        chapters, own = self.anchor.content[CHAPTERS], self.anchor.at("chapter").value
        titled = sorted(
            ((key, chapter.title) for key, chapter in chapters.items()), key=lambda pair: pair[::-1]
        )
        return [(None if own in chapters else own, "None"), *titled]

    def refresh(self, origin: object = None) -> None:
        self._chapter_row.setVisible(bool(self.anchor.content[CHAPTERS]))
        super().refresh(origin)


class ChapterForm(Group):
    def __init__(self, anchor: Anchor) -> None:
        super().__init__(anchor)
        document = anchor.document_as(StoryDocument)
        title = self.add(NameField(anchor.at("title"), "Chapter name", set_label))
        title.box.setProperty("role", "title")
        title.box.setFont(theme.ui_font(1.35, bold=True))
        self._sizes = label(role="muted")
        self.box.addWidget(self._sizes)
        color = PickField(
            anchor.at("color"),
            "Colour",
            lambda: [(color, color.title()) for color in COLORS],
            set_label,
            "grey",
            lambda tint: icon("square-rounded", TINTS[tint]),
        )
        self.add_labelled("Colour", color)
        _add_labels(self)
        self._folded = QCheckBox("Folded into one card")
        self._folded.clicked.connect(lambda on: set_folded(document, [anchor.place.key], on))
        self.box.addWidget(self._folded)
        document.selection.opened_changed.connect(self._show_fold)

    def refresh(self, origin: object = None) -> None:
        # An edit in this form's own fields changes no count.
        if origin is None:
            content = self.anchor.content
            inside = members(content)[self.anchor.place.key]
            self._sizes.setText(sizes(len(inside), NodeWords().total(content, inside)))
        self._show_fold()
        super().refresh(origin)

    def _show_fold(self) -> None:
        self._folded.setChecked(
            self.anchor.place.key in folded_chapters(self.anchor.document_as(StoryDocument))
        )
