"""The model that the user has set up. A project cannot change it."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from storyproof.drafting.client import Client
from storyproof.drafting.keys import Keys
from storyproof.drafting.providers import Provider


class ModelConnection(QObject):
    changed = Signal()

    def __init__(self, provider: Provider | None, parent: QObject) -> None:
        super().__init__(parent)
        self.provider, self.keys = provider, Keys()

    def use(self, provider: Provider) -> None:
        self.provider = provider
        self.changed.emit()

    def connector(self) -> Callable[[], Client]:
        """Returns a function that connects later, because reading the keychain can be slow."""
        provider, keys = self.provider, self.keys
        assert provider
        return lambda: Client(provider, keys.get(provider.base_url))
