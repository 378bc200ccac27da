"""What an import could not carry. Things that met the same fate share a line."""

from storyproof.core.wording import listed
from storyproof.formats import Loss


class Report:
    def __init__(self) -> None:
        self._places: dict[str, dict[str, None]] = {}

    def add(self, where: str, message: str) -> None:
        self._places.setdefault(message, {})[where] = None

    @property
    def losses(self) -> list[Loss]:
        return [Loss(listed(places, "and", most=12), message) for message, places in self._places.items()]
