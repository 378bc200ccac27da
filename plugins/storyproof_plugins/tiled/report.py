"""What an import could not carry. Things that met the same fate share a line."""

import re

from storyproof.core.wording import listed
from storyproof.formats import Loss

_MOST_NAMED = 30


class Report:
    def __init__(self) -> None:
        self._places: dict[str, dict[str, None]] = {}

    def add(self, where: str, message: str) -> None:
        self._places.setdefault(message, {})[where] = None

    @property
    def losses(self) -> list[Loss]:
        return [Loss(_together(list(places)), message) for message, places in self._places.items()]


def _together(places: list[str]) -> str:
    """As in: the layers “Sky” and “Hills”."""
    noun = re.match(r"(the )?[a-z]+ (?=[“0-9])", places[0])
    if noun and len(places) > 1 and all(each.startswith(noun[0]) for each in places):
        return f"{noun[0].rstrip()}s {listed((each[noun.end() :] for each in places), 'and', _MOST_NAMED)}"
    return listed(places, "and", _MOST_NAMED)
