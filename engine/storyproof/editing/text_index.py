"""Lookups that an editor needs at every keystroke, kept up to date by patches."""

from collections import defaultdict
from collections.abc import Iterable

from storyproof.kinds.story.schema import NODES, VARIABLES, Node
from storyproof.model.content import STRINGS, Content, Place
from storyproof.model.editor_state import NOTES
from storyproof.model.patch import Patch
from storyproof.model.records import Record
from storyproof.model.text_keys import TEXT_FIELDS, entries, is_game_table, text_keys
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
        """A record stands here once for each time it uses the text."""
        return self._users.get(text_key, [])

    def nodes_touched(self, patch: Patch) -> set[str]:
        """The nodes whose record, title or texts a patch changes."""
        users = (user for entry in patch.within(STRINGS) for user in self.users(entry.key))
        own = {entry.key for entry in (*patch.within(NODES), *patch.within(NOTES))}
        return own | {user.key for user in users if user.table == NODES.name}


def _keys_in(record: Record | None) -> list[str]:
    if isinstance(record, Node):
        return TEXT_FIELDS.values(record)
    return [key for _, key in text_keys(record)] if record else []


def words_in(content: Content, node_ids: Iterable[str]) -> int:
    nodes, strings = content[NODES], content[STRINGS]
    keys = {key for node_id in node_ids for key in TEXT_FIELDS.values(nodes[node_id])}
    return sum(word_count(strings.get(key, "")) for key in keys)


def renamed_node(patch: Patch) -> tuple[str, str] | None:
    """The old and new id, if the patch renames a node or undoes that."""
    gone = [entry for entry in patch.within(NODES) if entry.after is None]
    new = [entry for entry in patch.within(NODES) if entry.before is None]
    if len(gone) == len(new) == 1 and gone[0].before.text_key == new[0].after.text_key:
        return gone[0].key, new[0].key
    return None


def renamed_variable(patch: Patch) -> tuple[str, str] | None:
    match sorted(patch.within(VARIABLES), key=lambda entry: entry.after is not None):
        case [gone, new] if gone.after is None and new.before is None and gone.before is new.after:
            return gone.key, new.key
    return None
