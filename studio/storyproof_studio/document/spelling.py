"""Which words are misspelt. A worker looks them up when the typing pauses, so nothing waits for it."""

from collections import defaultdict
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal

from storyproof.base.errors import StoryproofError
from storyproof.expressions.tokens import Span
from storyproof.model.content import STRINGS, Content
from storyproof.model.editor_state import OWN_WORDS
from storyproof.text.words import word_spans
from storyproof.workers.client import Worker
from storyproof.workers.tasks import find_misspelt, suggest_spellings
from storyproof_studio.document.background_worker import BackgroundWorker

_QUIET_MS = 400
_NOTHING = Content({})


class Speller(QObject):
    # A word has a new verdict, so texts should be underlined again.
    verdicts_changed = Signal()
    notified = Signal(str)

    def __init__(self, content: Content, name_keys: Callable[[Content], list[str]], parent: QObject) -> None:
        super().__init__(parent)
        self._name_keys = name_keys
        self.is_on = False
        self._own: set[str] = set()
        # For each locale and word, whether it is wrong.
        self._verdicts: defaultdict[str, dict[str, bool]] = defaultdict(dict)
        self._waiting: defaultdict[str, set[str]] = defaultdict(set)
        self._without_dictionary: set[str] = set()
        self._background = BackgroundWorker(self)
        self._background.done.connect(self._receive)
        self._quiet = QTimer(self, singleShot=True, interval=_QUIET_MS)
        self._quiet.timeout.connect(self._ask)
        self.follow(content)

    @property
    def is_busy(self) -> bool:
        return self._quiet.isActive() or self._background.is_busy

    def switch(self, is_on: bool) -> None:
        self.is_on = is_on
        self._without_dictionary.clear()
        self.verdicts_changed.emit()

    def close(self) -> None:
        self._quiet.stop()
        self._background.close()

    def follow(self, content: Content) -> None:
        """Accepts the project's own words and its characters' names."""
        names = " ".join(content[STRINGS].get(key, "") for key in self._name_keys(content))
        own = {*content[OWN_WORDS], *(names[start:end].casefold() for start, end in word_spans(names))}
        if own != self._own:
            self._own = own
            self.verdicts_changed.emit()

    def wrong_spans(self, text: str, locale: str) -> list[Span]:
        """Uses the verdicts so far. New words are looked up, and `verdicts_changed` may follow."""
        if not self.is_on or locale in self._without_dictionary:
            return []
        verdicts, wrong = self._verdicts[locale], []
        for start, end in word_spans(text):
            if (word := text[start:end]) not in verdicts:
                self._waiting[locale].add(word)
                self._quiet.start()
            elif verdicts[word] and self._own.isdisjoint(_forms(word)):
                wrong.append((start, end))
        return wrong

    def suggest(self, word: str, locale: str, then: Callable[[list[str]], None]) -> None:
        self._background.request(
            lambda worker, *_: (then, worker.call(_NOTHING, suggest_spellings(locale, word), seconds=20))
        )

    def _ask(self) -> None:
        if self._background.is_busy or not self._waiting:
            return
        locale, words = next((locale, list(words)) for locale, words in self._waiting.items())

        def work(worker: Worker, *_: object) -> object:
            try:
                wrong = worker.call(_NOTHING, find_misspelt(locale, words))
            except StoryproofError as error:
                self.notified.emit(f"Spelling is not checked. {error}")
                wrong = None
            return lambda wrong: self._learn(locale, words, wrong), wrong

        self._background.request(work)

    def _learn(self, locale: str, words: list[str], wrong: set[str] | None) -> None:
        self._waiting[locale].difference_update(words)
        if wrong is None:
            self._without_dictionary.add(locale)
        else:
            self._verdicts[locale] |= {word: word in wrong for word in words}
        if wrong is None or not self._waiting[locale]:
            del self._waiting[locale]
        if wrong:
            self.verdicts_changed.emit()

    def _receive(self, answer: tuple[Callable[[object], None], object] | Exception) -> None:
        if not isinstance(answer, Exception):
            answer[0](answer[1])
        if self._waiting:
            self._quiet.start()


def _forms(word: str) -> tuple[str, str]:
    folded = word.casefold()
    return folded, folded.replace("’", "'").removesuffix("'s")
