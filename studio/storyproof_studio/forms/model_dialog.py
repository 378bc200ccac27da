"""Choosing the model that drafts, and giving its key."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLabel, QLineEdit, QWidget

from storyproof.base.errors import StoryproofError
from storyproof.drafting.client import Client
from storyproof.drafting.keys import Keys
from storyproof.drafting.providers import PRESETS, AddressError, Provider
from storyproof_studio.widgets import theme
from storyproof_studio.widgets.controls import STRETCH, button, label, named, row
from storyproof_studio.widgets.dialogs import Dialog, sentence, tell
from storyproof_studio.widgets.jobs import run_job

T = TypeVar("T")

USE = "Use this model"
_TEST = "Test connection"
_WIDTH = 560
_TYPING_PAUSE_MS = 300


def ask_provider(parent: QWidget, current: Provider | None, keys: Keys) -> Provider | None:
    """None if cancelled. A key that was typed goes into `keys`."""
    dialog = ModelDialog(parent, current, keys)
    if dialog.ask() != USE:
        return None
    provider, key, remember = dialog.provider(), dialog.key.text().strip(), dialog.remember.isChecked()
    if provider and key:
        is_kept = run_job(parent, "Keeping the key", lambda _: keys.put(provider.base_url, key, remember))
        if remember and not is_kept:
            tell(
                parent,
                "The key is kept only until Storyproof closes",
                "This computer has no keychain, or it is locked. You will need to give the key again.",
            )
    return provider


class _ThreadTask(QObject):
    """Runs one task at a time on a thread. The result of a stopped task is dropped."""

    def __init__(self, parent: QObject, failed: Callable[[str], None]) -> None:
        super().__init__(parent)
        self._failed = failed
        self._stop = threading.Event()
        self._outcome: Future[Any] = Future()
        self._done: Callable[[Any], None] = lambda result: None
        self._timer = QTimer(self, interval=30)
        self._timer.timeout.connect(self._look)

    @property
    def is_running(self) -> bool:
        return self._timer.isActive()

    def start(self, work: Callable[[Callable[[], bool]], T], done: Callable[[T], None]) -> None:
        self.stop()
        stop = self._stop = threading.Event()
        outcome = self._outcome = Future()
        self._done = done

        def run() -> None:
            try:
                outcome.set_result(work(stop.is_set))
            except Exception as error:
                outcome.set_exception(error)

        # A keychain that is never unlocked must not hold the program open.
        threading.Thread(target=run, name="Model set-up", daemon=True).start()
        self._timer.start()

    def stop(self) -> None:
        self._stop.set()
        self._timer.stop()

    def _look(self) -> None:
        if self._outcome.done():
            self._timer.stop()
            try:
                self._done(self._outcome.result())
            except StoryproofError as error:
                self._failed(str(error))


def _note(lines: int) -> QLabel:
    """A label with reserved space, so that the dialog does not change size."""
    note = sentence("")
    note.setProperty("role", "muted")
    note.setAlignment(Qt.AlignmentFlag.AlignTop)
    note.setMinimumHeight(note.fontMetrics().lineSpacing() * lines)
    return note


class ModelDialog(Dialog):
    def __init__(self, parent: QWidget | None, current: Provider | None, keys: Keys) -> None:
        form = QFormLayout()
        self.status = _note(3)
        super().__init__(parent, "Choose a model", form, self.status, answers=("Cancel", USE))
        self.title.setMinimumWidth(_WIDTH)
        self._keys = keys
        if current and current.preset not in PRESETS:
            current = replace(current, preset="other")
        self._current = current
        self._was_openai = False
        self._call = _ThreadTask(self, lambda problem: self._say(problem, "error"))
        self._keychain = _ThreadTask(self, lambda problem: self._say(problem, "error"))
        self._pause = QTimer(self, interval=_TYPING_PAUSE_MS, singleShot=True)

        self.preset = named(QComboBox(), "Provider")
        for preset in PRESETS.values():
            self.preset.addItem(preset.title, preset.name)
        self.how = _note(3)
        self.address = named(QLineEdit(placeholderText="https://…/v1"), "Address")
        self.destination = _note(1)
        self.key = named(QLineEdit(echoMode=QLineEdit.EchoMode.Password), "Key")
        self.forget = button("Forget", self._forget_key)
        self.key_source = _note(1)
        self.remember = QCheckBox("Remember in the keychain")
        self.remember.setChecked(True)
        self.model = named(QComboBox(editable=True), "Model")
        self.model.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        # With a completer, “llama3” could not be typed when the list has “llama3.2”.
        self.model.setCompleter(None)  # type: ignore[arg-type]
        self.model.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.refresh = button("Refresh", self._list_models)
        self.test = button(_TEST, self._test_or_stop)
        self._lay_out(form)

        if current:
            self.preset.setCurrentIndex(self.preset.findData(current.preset))
        self._preset_changed()
        self.preset.currentIndexChanged.connect(self._preset_changed)
        self.address.textChanged.connect(self._address_changed)
        self.key.textChanged.connect(self._changed)
        self.model.editTextChanged.connect(self._changed)
        self._pause.timeout.connect(self._find_key)
        self.finished.connect(self._stop_all)
        self.preset.setFocus()

    def _lay_out(self, form: QFormLayout) -> None:
        form.setHorizontalSpacing(theme.PAD)
        form.setVerticalSpacing(theme.GAP)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        model = row(self.model, self.refresh)
        model.setStretch(0, 1)
        for name, field in (
            ("Provider", row(self.preset)),
            ("", row(self.how)),
            ("Address", row(self.address)),
            ("", row(self.destination)),
            ("Key", row(self.key, self.forget)),
            ("", row(self.key_source)),
            ("", row(self.remember)),
            ("Model", model),
            ("", row(self.test, STRETCH)),
        ):
            form.addRow(label(name, wrap=False), field)

    def provider(self) -> Provider | None:
        """Returns None while the address is invalid."""
        with suppress(AddressError):
            return self._read()
        return None

    def _read(self) -> Provider:
        provider = Provider(self.address.text(), self.model.currentText().strip(), self.preset.currentData())
        return replace(provider, timeout=self._current.timeout) if self._current else provider

    def _preset_changed(self) -> None:
        preset = PRESETS[self.preset.currentData()]
        kept = self._current if self._current and self._current.preset == preset.name else None
        self.how.setText(preset.how)
        # A key that was typed for one provider is not for the next.
        self.key.clear()
        self.model.clear()
        self.model.setEditText(kept.model if kept else "")
        self.address.setText(kept.base_url if kept else preset.base_url)
        self._address_changed()

    def _address_changed(self) -> None:
        try:
            provider = self._read()
        except AddressError as error:
            _show(self.destination, str(error), "error" if self.address.text() else "muted")
        else:
            if self._was_openai and not provider.is_openai:
                self.key.clear()
            self._was_openai = provider.is_openai
            _show(self.destination, _destination(provider))
            self.how.setText(_advice(provider))
        self._keychain.stop()
        self.key_source.clear()
        self.forget.setEnabled(False)
        self._pause.start()
        self._changed()

    def _changed(self) -> None:
        """Clears the messages about the previous settings."""
        self._call.stop()
        self._say("")

    def _say(self, words: str, role: str = "") -> None:
        _show(self.status, words, role)
        provider = self.provider()
        self.test.setText("Stop" if self._call.is_running else _TEST)
        self.test.setEnabled(provider is not None)
        self.refresh.setEnabled(provider is not None and not self._call.is_running)
        self.buttons[USE].setEnabled(provider is not None and bool(provider.model))

    def _find_key(self, forget_first: bool = False) -> None:
        keys, provider = self._keys, self.provider()
        if provider is None:
            return

        def look(_: Callable[[], bool]) -> str:
            if forget_first:
                keys.forget(provider.base_url)
            return keys.source(provider.base_url)

        self._keychain.start(look, self._show_key_source)

    def _forget_key(self) -> None:
        self.key.clear()
        self._find_key(forget_first=True)

    def _show_key_source(self, source: str) -> None:
        self.key_source.setText(
            f"Left empty, the key comes from {source}." if source else "No key is kept for this address."
        )
        self.forget.setEnabled(bool(source) and "environment" not in source)

    def _send(
        self, doing: str, call: Callable[[Client, Callable[[], bool]], T], done: Callable[[T], None]
    ) -> None:
        keys, provider, typed = self._keys, self._read(), self.key.text().strip()
        self._call.start(
            lambda stop: call(Client(provider, typed or keys.get(provider.base_url)), stop), done
        )
        self._say(doing, "muted")

    def _list_models(self) -> None:
        self._send("Asking for the list of models…", Client.models, self._show_models)

    def _show_models(self, names: list[str]) -> None:
        chosen = self.model.currentText()
        self.model.clear()
        self.model.addItems(names)
        # A long list is not preselected, because its first model may not write text.
        self.model.setCurrentIndex(self.model.findText(chosen))
        self.model.setEditText(chosen or (names[0] if len(names) == 1 else ""))
        count = {0: "no models yet", 1: "one model"}.get(len(names), f"{len(names)} models to choose from")
        self._say(f"The server has {count}.")

    def _test_or_stop(self) -> None:
        if self._call.is_running:
            self._changed()
        else:
            self._send("Waiting for an answer. A model can take a while to load…", Client.test, self._say)

    def _stop_all(self) -> None:
        self._pause.stop()
        self._call.stop()
        self._keychain.stop()


def _advice(provider: Provider) -> str:
    """A preset says where the text goes, which is untrue of an address somewhere else."""
    holds = provider.is_openai if provider.preset == "openai" else provider.is_local
    return PRESETS["openai" if provider.is_openai else provider.preset if holds else "other"].how


def _destination(provider: Provider) -> str:
    if provider.is_local:
        return "This address is on your own computer."
    if provider.base_url.startswith("http:"):
        return "Your text and key will travel to this address unencrypted."
    return "Your text is sent to this address only when you ask for a draft."


def _show(note: QLabel, words: str, role: str = "muted") -> None:
    note.setText(words)
    note.setProperty("role", role)
    note.style().unpolish(note)
    note.style().polish(note)
