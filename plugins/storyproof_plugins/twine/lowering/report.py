"""What an import could not carry over, and how much it could."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from storyproof.base.wording import listed, quoted
from storyproof.formats import Loss
from storyproof_plugins.twine.statements import Snippet

_LONGEST_QUOTE = 200


@dataclass(frozen=True)
class Share:
    converted: int
    total: int


class ImportReport:
    def __init__(self) -> None:
        # The passage that is being worked on.
        self.passage = ""
        self.failures = 0
        self.notes: defaultdict[str, dict[str, None]] = defaultdict(dict)
        self._failed: set[Snippet] = set()
        self._lines: defaultdict[str, dict[str, dict[str, None]]] = defaultdict(dict)

    def unconverted(self, snippet: Snippet, reason: str) -> None:
        """A header's or a widget's logic is noted wherever it is used, and reported once."""
        self.failures += 1
        if not snippet.text:
            return
        self.notes[self.passage][snippet.text] = None
        if snippet not in self._failed:
            self._failed.add(snippet)
            self.say(f"{reason}. Kept as a note", snippet.text)

    def say(self, message: str, source: str = "") -> None:
        self._lines[self.passage].setdefault(message, {})[source] = None

    def share(self, snippets: Iterable[Snippet], kind: str) -> Share:
        counted = [snippet for snippet in snippets if snippet.kind == kind]
        return Share(sum(snippet not in self._failed for snippet in counted), len(counted))

    def lose_link(self, snippet: Snippet) -> None:
        if snippet not in self._failed:
            self._failed.add(snippet)
            self.say(
                "This link does nothing that is converted, or comes after a goto, so it is left out",
                snippet.text,
            )

    def losses(self, order: Iterable[str]) -> list[Loss]:
        return [
            Loss(f"passage “{passage}”" if passage else "the story", _sentence(message, sources))
            for passage in dict.fromkeys(("", *order, *self._lines))
            for message, sources in self._lines.get(passage, {}).items()
        ]


def _sentence(message: str, sources: Iterable[str]) -> str:
    quotes = [quoted(source, _LONGEST_QUOTE) for source in sources if source]
    return f"{message}: {listed(quotes, 'and', most=len(quotes))}" if quotes else f"{message.rstrip('.')}."
