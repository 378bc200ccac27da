"""Lookups that an editor needs at every keystroke, kept up to date by patches."""

from collections import defaultdict

from storyproof.model.content import STRINGS, Content, Place
from storyproof.model.patch import Patch
from storyproof.model.records import Record
from storyproof.model.text_keys import TEXT_FIELDS, entries, is_game_table
from storyproof.text.words import word_count


class TextIndex:
    """Which records use each text, and how many words the texts have in all."""

    def __init__(self, content: Content) -> None:
        self._users: defaultdict[str, list[Place]] = defaultdict(list)
        for entry, record in entries(content):
            for key in _keys_in(record):
                self._users[key].append(entry)
        self.words = sum(map(word_count, content[STRINGS].values()))

    def update(self, patch: Patch) -> None:
        for table, key, before, after in patch.entries:
            if table == STRINGS.name:
                self.words += word_count(after or "") - word_count(before or "")
            elif isinstance(before or after, Record) and is_game_table(table):
                old, new = _keys_in(before), _keys_in(after)
                if old != new:
                    for text_key in old:
                        self._users[text_key].remove(Place(table, key))
                    for text_key in new:
                        self._users[text_key].append(Place(table, key))

    def users(self, text_key: str) -> list[Place]:
        """A record is listed once for each time that it uses the text."""
        return self._users.get(text_key, [])


def _keys_in(record: Record | None) -> list[str]:
    return TEXT_FIELDS.values(record) if record else []
