"""What a patch does to a story's nodes and variables, and how many words nodes have."""

from collections.abc import Iterable

from storyproof.editing.text_index import TextIndex
from storyproof.kinds.story.schema import NODES, VARIABLES
from storyproof.model.content import STRINGS, Content
from storyproof.model.editor_state import NOTES
from storyproof.model.patch import Patch
from storyproof.model.text_keys import TEXT_FIELDS
from storyproof.text.words import word_count


def nodes_touched(texts: TextIndex, patch: Patch) -> set[str]:
    """The nodes whose record, title or texts a patch changes."""
    users = (user for entry in patch.within(STRINGS) for user in texts.users(entry.key))
    own = {entry.key for entry in (*patch.within(NODES), *patch.within(NOTES))}
    return own | {user.key for user in users if user.table == NODES.name}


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
    # The formulas that read it change too.
    moved = (entry for entry in patch.within(VARIABLES) if entry.before is None or entry.after is None)
    match sorted(moved, key=lambda entry: entry.after is not None):
        case [gone, new] if gone.after is None and new.before is None and gone.before is new.after:
            return gone.key, new.key
    return None
