"""Starting, opening and saving projects, with the questions and messages that go with it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from storyproof.base.identifiers import slug
from storyproof.base.progress import Progress
from storyproof.base.wording import listed
from storyproof.editing.text_index import TextIndex
from storyproof.formats import Loss, Pairing
from storyproof.model.content import Content
from storyproof.model.envelope import campaign_title
from storyproof.model.patch import Patch
from storyproof.project.art_file import missing_images
from storyproof.project.exchange import is_foreign, read_foreign
from storyproof.project.folder import (
    Project,
    changed_on_disk,
    create_project,
    laid_out,
    open_project,
    save_project,
)
from storyproof.project.reload import placed_like
from storyproof.project.samples import Sample
from storyproof.project.versions import Versions
from storyproof.registry import kind_noun
from storyproof_studio.files.backups import Backups
from storyproof_studio.files.conflict_dialog import resolve_conflicts
from storyproof_studio.files.export import export, readable_types
from storyproof_studio.files.import_dialogs import opened, show_losses
from storyproof_studio.files.import_mapping import ask_mapping
from storyproof_studio.files.project_prompts import ask_folder
from storyproof_studio.files.recovery import (
    CrashJournal,
    choose_crash_journal,
    crash_journals,
    read_crash_journal,
)
from storyproof_studio.files.settings import Settings
from storyproof_studio.files.unsaved_prompts import may_leave
from storyproof_studio.files.version_browser import browse_versions
from storyproof_studio.kind_protocol import Starter
from storyproof_studio.widgets.dialogs import tell
from storyproof_studio.widgets.jobs import attempt

if TYPE_CHECKING:
    from storyproof_studio.document.document import Document


@dataclass(frozen=True)
class Loaded:
    content: Content
    texts: TextIndex
    # None for what was imported, which is saved as a new project.
    project: Project | None
    remarks: tuple[str, ...] = ()
    losses: tuple[Loss, ...] = ()
    mapping: Sequence[Pairing] = ()


def load(
    path: Path, progress: Progress, story: str | None = None, mapping: Mapping[str, str] | None = None
) -> Loaded:
    if is_foreign(path):
        read = read_foreign(path, story, progress, mapping)
        guesses = (f"{read.guess} If they are wrong, save the file as UTF-8.",) if read.guess else ()
        return Loaded(read.content, TextIndex(read.content), None, guesses, read.losses, read.mapping)
    project = laid_out(open_project(path, progress), progress)
    texts = TextIndex(project.content)
    progress("Opening", 1)
    remark = f"{project.editor_problem} The cards were arranged afresh, and that file will be kept."
    remarks = [remark] if project.editor_problem else []
    if gone := missing_images(project.content):
        remarks.append(f"{project.art_folder} lacks {listed(gone, 'and')}, so the plain look stands in.")
    return Loaded(project.content, texts, project, tuple(remarks))


class Files(QObject):
    # `document` has been replaced, possibly by None.
    switched = Signal()
    saved = Signal()

    def __init__(self, window: QWidget, settings: Settings) -> None:
        super().__init__(window)
        self._window = window
        self._settings = settings
        self.document: Document | None = None
        self.backups: Backups | None = None

    @property
    def folder(self) -> Path:
        """Where a dialog for a file starts."""
        return self._settings.projects_folder

    def start(self, path: Path | None) -> None:
        """Offers to recover work after a crash. If none is recovered, opens the path."""
        offered = [
            journal for journal in crash_journals(self._settings.recovery_folder) if not journal.is_declined
        ]
        chosen = choose_crash_journal(self._window, offered) if offered else None
        if not (chosen and self._recover(chosen)) and path:
            self.open(path)

    def recover(self) -> None:
        if not (offered := crash_journals(self._settings.recovery_folder)):
            tell(self._window, "There is nothing to recover", "No crash has left any unsaved work behind.")
        elif (chosen := choose_crash_journal(self._window, offered)) and self.may_discard():
            self._recover(chosen)

    def _recover(self, crash_journal: CrashJournal) -> bool:
        found = attempt(
            self._window,
            "Recovering",
            "The work could not be recovered yet",
            partial(read_crash_journal, crash_journal, self._settings.versions_folder),
            " It is kept, under File › Recover unsaved work.",
        )
        if not found or (content := resolve_conflicts(self._window, found[1], "Not now")) is None:
            return False
        project, content = found[0], placed_like(content, found[1].theirs)
        start = project.content if project else content
        self.show(Loaded(start, TextIndex(start), project))
        assert self.document and self.backups
        self.document.apply("Recover unsaved work", Patch.between(start, content))
        if project is None:
            self.document.history.resetClean()
        # The old journal is removed only once the new journal holds the work.
        if self.backups.journal.restart(project, content):
            crash_journal.remove()
        is_new = self.document.is_modified
        self.document.notified.emit("Recovered. Save to keep it." if is_new else "All of it had been saved.")
        self._warn_about_files()
        return True

    def browse_versions(self) -> None:
        document = self._committed()
        assert self.backups
        self.backups.wait_for_versions()
        project = document.project
        kept = Versions(self._settings.versions_folder, project.campaign_file).all() if project else []
        browse_versions(self._window, document, kept)

    def new(self, starter: Starter) -> None:
        if self.may_discard() and (content := starter.create(self._window)) is not None:
            document = self._begin(content)
            document.kind.focus_new_project(self._window, document)

    def choose_file(self) -> None:
        start = str(self._settings.projects_folder)
        name, _ = QFileDialog.getOpenFileName(self._window, "Open a campaign", start, readable_types())
        if name:
            self.open(Path(name))

    def choose_folder(self) -> None:
        start = str(self._settings.projects_folder)
        if name := QFileDialog.getExistingDirectory(self._window, "Open a project folder", start):
            self.open(Path(name))

    def open(self, path: Path, as_copy: bool = False) -> None:
        if not self.may_discard():
            return
        loaded = opened(self._window, path, load)
        if loaded and (loaded := self._remapped(path, loaded)):
            self.show(replace(loaded, project=None) if as_copy else loaded)
            if loaded.losses:
                assert self.document
                advice = self.document.kind.import_advice(path.name)
                show_losses(
                    self._window, "Imported, but not all of it could be carried over", advice, loaded.losses
                )
            if loaded.remarks:
                tell(
                    self._window,
                    "It is open, but not all of it could be read",
                    "\n".join(loaded.remarks),
                )
            self._warn_about_files()

    def _remapped(self, path: Path, loaded: Loaded) -> Loaded | None:
        """Lets the person overrule the import's guesses."""
        chosen = ask_mapping(self._window, path.name, loaded.mapping) if loaded.mapping else {}
        if not chosen:
            return None if chosen is None else loaded
        return opened(self._window, path, partial(load, mapping=chosen))

    def _warn_about_files(self) -> None:
        assert self.document and self.backups
        if self.document.project and self.document.project.interruption:
            tell(self._window, "A save was interrupted", self.document.project.interruption)
        if self.backups.window_lock and self.backups.window_lock.is_shared:
            body = "You can work in both: whatever is saved in one is merged into the other."
            tell(self._window, "This project is open in another window too", body)

    def open_sample(self, sample: Sample) -> None:
        self.open(sample.folder, as_copy=True)

    def show(self, loaded: Loaded) -> None:
        if loaded.project:
            self._settings.remember(loaded.project.path, campaign_title(loaded.content))
        self._begin(loaded.content, loaded.project, loaded.texts)

    def close(self) -> bool:
        if not self.may_discard():
            return False
        self._switch(None)
        return True

    def save(self) -> bool:
        document = self._committed()
        if document.project is None:
            return self.save_as()
        assert self.backups
        if not self.backups.catch_up() and changed_on_disk(document.project, document.content):
            document.notified.emit(
                "Not saved: the changes on disk come first. Save As can keep it elsewhere."
            )
            return False
        return self._write(partial(save_project, document.project, document.content))

    def save_as(self) -> bool:
        content = self._committed().content
        name = slug(campaign_title(content), kind_noun(content)).replace("_", "-")
        folder = ask_folder(self._window, self._settings.projects_folder / name)
        return folder is not None and self._write(partial(create_project, folder, content))

    def export(self, extension: str = ".json") -> None:
        export(self._window, self._committed(), self._settings.projects_folder, extension)

    def may_discard(self) -> bool:
        """Asks about unsaved work, if there is any."""
        return self.document is None or may_leave(self._window, self._committed(), self.save)

    def _committed(self) -> Document:
        assert self.document
        self.document.commit_requested.emit()
        return self.document

    def _write(self, work: Callable[[Progress], Project]) -> bool:
        document, backups = self.document, self.backups
        assert document and backups

        def write(progress: Progress) -> Project:
            # Without this flush, a crash just after the save would offer older text than the files have.
            backups.journal.flush()
            if document.project:
                backups.keep_version(document.project)
            backups.keep_version(written := work(progress))
            return written

        project = attempt(
            self._window,
            "Saving",
            "The project was not saved",
            write,
            " Your work is still here; Save As can keep it elsewhere.",
        )
        if project and self.document:
            self.document.saved_as(project)
            backups.follow_files()
            self._settings.remember(project.path, campaign_title(project.content))
            self.document.notified.emit(f"Saved in {project.path}.")
            self.saved.emit()
        return project is not None

    def _begin(
        self, content: Content, project: Project | None = None, texts: TextIndex | None = None
    ) -> Document:
        from storyproof_studio.document.document import open_document

        self._switch(document := open_document(content, project, texts))
        return document

    def _switch(self, document: Document | None) -> None:
        old, self.document = self.document, document
        if self.backups:
            self.backups.close()
        self.backups = Backups(self._window, self._settings, document) if document else None
        self.switched.emit()
        if old:
            old.close()
            old.deleteLater()
