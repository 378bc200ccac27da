"""An import's progress and losses. Things that were lost for the same reason share a line."""

import re

from storyproof.base.progress import Progress, silently
from storyproof.base.wording import listed
from storyproof.formats import Loss

_MOST_NAMED = 30


class ImportReport:
    def __init__(self, progress: Progress = silently) -> None:
        self._places: dict[str, dict[str, None]] = {}
        self._progress, self._stage = progress, ("", 0.0)

    def begin(self, doing: str, share: float) -> None:
        self._stage = doing, share
        self.allow_cancel()

    def allow_cancel(self) -> None:
        self._progress(*self._stage)

    def add(self, where: str, message: str) -> None:
        self._places.setdefault(message, {})[where] = None

    @property
    def losses(self) -> list[Loss]:
        return [Loss(_together(list(places)), message) for message, places in self._places.items()]


def _together(places: list[str]) -> str:
    """Joins titles, as in: the layers “Sky” and “Hills”."""
    noun = re.match(r"(the )?[a-z]+ (?=[“0-9])", places[0])
    if noun and len(places) > 1 and all(place.startswith(noun[0]) for place in places):
        return f"{noun[0].rstrip()}s {listed((place[noun.end() :] for place in places), 'and', _MOST_NAMED)}"
    return listed(places, "and", _MOST_NAMED)
