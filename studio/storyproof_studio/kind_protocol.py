"""What a kind of game gives the studio. The rest of the studio knows nothing else about a kind."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from storyproof.model.content import Content, Place
from storyproof.model.findings import note
from storyproof.registry import kind_of

if TYPE_CHECKING:
    from storyproof.drafting.drafter import Proposal
    from storyproof.drafting.parts import Ask
    from storyproof.model.field_metadata import About
    from storyproof.model.patch import Patch
    from storyproof.model.records import Record
    from storyproof.validation.report import RouteResult
    from storyproof_studio.document.document import Document
    from storyproof_studio.files.project_files import Files
    from storyproof_studio.forms.binding import Anchor, Field
    from storyproof_studio.shell.command import Command
    from storyproof_studio.shell.workspace import Workspace

D = TypeVar("D", bound="Document")
W = TypeVar("W", bound="Workspace")
# The ids of commands, in order. None is a separator.
MenuItems = tuple[str | None, ...]
# Examples and their meanings, under headings.
HelpPage = Mapping[str, Sequence[tuple[str, str]]]


@dataclass(frozen=True)
class Starter:
    """What the welcome page and the File menu need of a kind. It must be quick to import."""

    noun: str
    menu_title: str
    icon: str
    purpose: str
    sample_icon: str
    # Asks for a title and makes the new project. Returns None if the user cancels.
    create: Callable[[QWidget], Content | None]
    keys: tuple[QKeySequence.StandardKey, ...] = ()

    @property
    def command_id(self) -> str:
        return f"new_{self.noun}"


@dataclass(frozen=True, kw_only=True)
class MenuLayout:
    """Where a kind's commands go among those that every project has."""

    # The toolbar's buttons before and after Save, Undo and Redo.
    views: MenuItems
    tools: MenuItems
    exports: MenuItems = ()
    edit: MenuItems = ("find", "replace_all")
    # The rest of the View menu, which starts with `views`.
    view: MenuItems = (None, "problems")
    # Menus that only this kind has, by title.
    own: Mapping[str, MenuItems] = field(default_factory=dict)
    play: MenuItems
    draft: MenuItems


@dataclass(frozen=True, kw_only=True)
class DockLayout:
    """The titles of a kind's docks, in the order of their tabs."""

    # The name under which the user's own layout is stored.
    settings_key: str
    # Each dock on the left has its width in pixels.
    left: Mapping[str, int] = field(default_factory=dict)
    right: tuple[str, ...]
    bottom: tuple[str, ...]

    @property
    def titles(self) -> tuple[str, ...]:
        return *self.left, *self.right, *self.bottom


class StudioKind(ABC, Generic[D, W]):
    document_class: type[D]
    workspace_class: type[W]

    # The window

    menus: ClassVar[MenuLayout]
    docks: ClassVar[DockLayout]
    # The quick reference, by the title of each tab. A single page has no tab.
    help_pages: ClassVar[Mapping[str, HelpPage]]
    # What the status bar says when a project opens.
    first_steps: ClassVar[str]
    # Whether Tier 3 proves its findings. Otherwise it only observes runs.
    is_proved: ClassVar[bool] = False

    @abstractmethod
    def commands(self, workspace: W, files: Files) -> list[Command]: ...

    @abstractmethod
    def size_text(self, document: D) -> str:
        """The size of the project, for the status bar."""

    @abstractmethod
    def progress_text(self, document: D) -> str:
        """What the status bar says while Tier 3 runs."""

    def focus_new_project(self, window: QWidget, document: D) -> None:
        """Puts the cursor where the author of a new project starts."""

    # Files

    def import_advice(self, file_name: str) -> str:
        """What to tell the user when an import could not convert everything."""
        return f"{file_name} itself is unchanged."

    def add_file(self, workspace: W, path: Path) -> bool:
        """Offers to add a dropped file to the open project. False if the file is to be opened instead."""
        return False

    def save_points(self, content: Content) -> dict[str, str]:
        """The ids and titles of the places to which a release can move players' saves."""
        return {}

    # Texts and packs

    def name_keys(self, content: Content) -> list[str]:
        """The string keys of the characters' names, which the spelling check accepts."""
        return []

    def field_showing(self, place: Place) -> Place:
        """The place of the field in which the value at `place` is edited."""
        return place

    def location_text(self, content: Content, place: Place) -> str:
        return kind_of(content).located(content, note("", place, "")).where

    def with_layout(self, content: Content) -> Content:
        """The content with whatever the editors need to show the records that a pack has added."""
        return content

    @abstractmethod
    def reskin_editor(self, document: D) -> QWidget:
        """An editor of the records that a pack may replace, which follows `selection.place_revealed`."""

    def show_unreached_line(self, parent: QWidget, document: D, search: RouteResult, pack_id: str) -> None:
        """Answers Show in game when no route to the line was found."""
        document.playtest.show_pack(pack_id)
        if search.reason:
            document.notified.emit(f"{search.reason} The game is in this pack, for you to look.")

    # Drafts

    @abstractmethod
    def play_draft(self, parent: QWidget, document: D, proposal: Proposal, pack_id: str) -> None: ...

    def show_accepted_draft(self, document: D, patch: Patch) -> None:
        """Takes the author to what the draft has added."""

    def rewrite_request(self, place: Place, span: tuple[int, int] | None) -> Ask | None:
        """The request to rewrite the text at `place`, if a model can rewrite it."""
        return None

    # Forms

    # Whether a form's labels widen to fit the longest.
    has_long_labels: ClassVar[bool] = False

    @abstractmethod
    def condition_example(self, content: Content) -> str: ...

    def custom_field(self, anchor: Anchor, shape: Any, about: About, is_optional: bool) -> Field | None:
        """The kind's own widget for a record's field, or None for the usual one."""
        return None

    def card_edit(self, cls: type[Record]) -> Callable[[Content, str], Patch] | None:
        """The edit that adds such a record to its owner, given the owner's key, if it cannot start empty."""
        return None

    def is_field_relevant(self, content: Content, record: Record, name: str) -> bool:
        """An irrelevant field is hidden unless it has a value."""
        return True

    def has_many_options(self, about: About) -> bool:
        """Whether the records that a field can name are too many to list in full."""
        return False

    def add_part(self, content: Content, place: Place, part: Record) -> Patch:
        """Sets a field that holds an optional record."""
        # The welcome page imports this module, and needs no edits.
        from storyproof.editing.fields import set_field

        return set_field(content, place, part)
