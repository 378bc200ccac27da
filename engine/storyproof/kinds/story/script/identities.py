"""Which keys and ids the lines of a script keep, and which they are given."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from storyproof.base.identifiers import key_part, slug, unique
from storyproof.kinds.story.schema import NODES, Node
from storyproof.kinds.story.script.notation import Mark
from storyproof.model.content import STRINGS, Content
from storyproof.model.editor_state import LINE_NOTES, Comment
from storyproof.model.patch import WorkingCopy
from storyproof.model.records import walk
from storyproof.model.text_keys import TEXT_FIELDS
from storyproof.packs.edits import put_line_note
from storyproof.packs.schema import TakenKeys


class TextKeys:
    """A line keeps the key that it comes with. A copy of a line gets its own."""

    def __init__(
        self, content: Content, work: WorkingCopy, node_ids: Collection[str], marks: Sequence[Mark]
    ) -> None:
        self._content, self._work = content, work
        # How many more times each key may be kept. An imported story may use one text in several places.
        self.free = Counter(
            key for node_id in node_ids for key in TEXT_FIELDS.values(content[NODES][node_id])
        )
        self._marked = {key for mark in marks for key in (mark.key, mark.reason_key)}
        self._taken = TakenKeys(content)
        self.used: set[str] = set()
        self._next: dict[str, int] = {}

    def keep(self, key: str, words: str, area: str, owner: str, role: str) -> str:
        """Stores the words, and gives their key."""
        before = self._content[STRINGS].get(key)
        # Words that were cut are no longer in the story, but their translations still have their key.
        is_free = self.free[key] > 0 or (before is None and key not in self.used)
        is_rewritten_twice = key in self.used and before != words != self._work[STRINGS][key] != before
        if not key or not is_free or is_rewritten_twice:
            key, before = self._fresh(f"{area}.{key_part(owner)}.{key_part(role)}"), None
        self.free[key] -= 1
        self.used.add(key)
        if words != before:
            self._work.put(STRINGS, key, words)
        return key

    def hold(self, keys: Iterable[str]) -> None:
        """For the texts of a node that stays as it is."""
        for key in keys:
            self.free[key] -= 1
            self.used.add(key)

    def comment(self, key: str, comments: Sequence[Comment]) -> None:
        note = self._work[LINE_NOTES].get(key)
        if comments or (note and note.comments):
            put_line_note(self._work, key, comments=tuple(comments) or None)

    def _fresh(self, stem: str) -> str:
        key, number = stem, self._next.get(stem, 1)
        while key in self._taken or key in self._marked or key in self.used:
            number += 1
            key = f"{stem}_{number}"
        self._next[stem] = number
        return key


class PartIds:
    """The ids within one node. A new part never gets that of one that has just been removed."""

    def __init__(self, old: Node | None, marks: Iterable[Mark]) -> None:
        self._taken = {name for mark in marks for name in (mark.id, mark.group)}
        self._taken |= {getattr(part, "id", "") for path, part in (walk(old) if old else ()) if path}
        self.used: set[str] = set()

    def keep(self, name: str, words: str, fallback: str) -> str:
        if not name or name in self.used:
            self._taken.add(name := unique(slug(words, fallback), self._taken))
        self.used.add(name)
        return name
