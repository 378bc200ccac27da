"""Keys live in memory, the system keychain or the environment, and each belongs to one origin."""

import os
from contextlib import suppress

from storyproof.drafting.providers import Provider, origin

_SERVICE = "Storyproof"


class Keys:
    """Any of these calls may wait for a keychain to be unlocked."""

    def __init__(self) -> None:
        self._in_memory: dict[str, str] = {}

    def get(self, base_url: str) -> str | None:
        return self._find(base_url)[0]

    def source(self, base_url: str) -> str:
        """Words to follow “The key comes from”. Empty where there is no key."""
        return self._find(base_url)[1]

    def put(self, base_url: str, key: str, remember: bool) -> bool:
        """Whether the keychain took it. Otherwise it is kept until the program ends."""
        owner, key = origin(base_url), key.strip()
        if remember and _write_keychain(owner, key):
            self._in_memory.pop(owner, None)
            return True
        self._in_memory[owner] = key
        return False

    def forget(self, base_url: str) -> None:
        """A key that comes from an environment variable is not forgotten."""
        import keyring

        owner = origin(base_url)
        self._in_memory.pop(owner, None)
        with suppress(Exception):
            keyring.delete_password(_SERVICE, owner)

    def _find(self, base_url: str) -> tuple[str | None, str]:
        owner = origin(base_url)
        if key := self._in_memory.get(owner):
            return key, "memory, until Storyproof closes"
        if key := _read_keychain(owner):
            return key, "the system keychain"
        variable = "OPENAI_API_KEY" if Provider(base_url, "").is_openai else "STORYPROOF_API_KEY"
        if key := os.environ.get(variable, "").strip():
            return key, f"the environment variable {variable}"
        return None, ""


def _read_keychain(owner: str) -> str | None:
    import keyring

    # Each system's keychain has errors of its own for being absent, locked or refused.
    with suppress(Exception):
        return keyring.get_password(_SERVICE, owner)
    return None


def _write_keychain(owner: str, key: str) -> bool:
    import keyring

    with suppress(Exception):
        keyring.set_password(_SERVICE, owner, key)
    # A keychain that is switched off takes anything and keeps nothing.
    return _read_keychain(owner) == key
