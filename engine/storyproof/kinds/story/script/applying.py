"""An edited script as a patch."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from storyproof.base.errors import EditError
from storyproof.base.identifiers import slug, unique
from storyproof.base.limits import MAX_NODES
from storyproof.base.wording import quoted
from storyproof.editing.text_index import TextIndex
from storyproof.editing.texts import drop_unused_texts
from storyproof.kinds.story.edits.nodes import delete_nodes, put_title
from storyproof.kinds.story.schema import NODES, Node, ReturnNode
from storyproof.kinds.story.script.identities import TextKeys
from storyproof.kinds.story.script.logic import TypedLogic
from storyproof.kinds.story.script.names import ScriptNames
from storyproof.kinds.story.script.node_parsing import NodeParser
from storyproof.kinds.story.script.notation import Mark, ScriptLine
from storyproof.kinds.story.script.outline import Item, outline
from storyproof.kinds.story.script.printing import ScriptPrinter
from storyproof.kinds.story.vocabulary import Vocabulary
from storyproof.model.content import Content
from storyproof.model.editor_state import node_title
from storyproof.model.patch import Patch, WorkingCopy
from storyproof.model.records import walk
from storyproof.model.text_keys import TEXT_FIELDS


class Applied(NamedTuple):
    patch: Patch
    # The mark that each line has from now on.
    marks: list[Mark]
    # The nodes of the script, in its order.
    node_ids: list[str]


def apply_script(
    content: Content,
    node_ids: Collection[str],
    lines: Sequence[ScriptLine],
    names: ScriptNames | None = None,
    texts: TextIndex | None = None,
) -> Applied:
    """The lines take the place of those nodes. New nodes have no position yet.

    With the content's `names` and `texts`, it does not have to read the rest of the story.
    """
    work, marks, names = WorkingCopy(content), [line.mark for line in lines], names or ScriptNames(content)
    headings = outline(lines, names.is_speaker)
    ids = _declared(work, headings, node_ids)
    names, keys = ScriptNames(work) if work.patch() else names, TextKeys(content, work, node_ids, marks)
    parser = NodeParser(names, TypedLogic(Vocabulary(work).dialect), keys, marks)
    printer, kept = ScriptPrinter(content, names), set[str]()
    ends = [*(heading.index for heading in headings[1:]), len(lines)]
    for node_id, heading, end in zip(ids, headings, ends, strict=False):
        old = content[NODES].get(node_id)
        # A file can say the same thing in several ways, and lines that were not touched keep theirs.
        if old and _said(printer.lines(node_id)) == _said(lines[heading.index : end]):
            keys.hold(TEXT_FIELDS.values(old))
            kept.add(node_id)
        elif old:
            _require_whole(content, old)
    for node_id, heading, end in zip(ids, headings, ends, strict=False):
        if node_id not in kept:
            work.put(NODES, node_id, parser.node(node_id, heading, end, content[NODES].get(node_id)))
    if gone := {*node_ids}.difference(ids):
        work.apply(delete_nodes(work, gone))
    unused = keys.free.keys() - keys.used
    drop_unused_texts(work, unused, {user for key in unused for user in texts.users(key)} if texts else None)
    return Applied(work.patch(), marks, ids)


def _said(lines: Sequence[ScriptLine]) -> list[tuple[int, str, Mark]]:
    return [line[:3] for line in lines if line.text.strip()]


def _declared(work: WorkingCopy, headings: Sequence[Item], node_ids: Collection[str]) -> list[str]:
    """Gives each heading its node and its title first, so that any line can link to it."""
    if len(work[NODES]) - len(node_ids) + len(headings) > MAX_NODES:
        raise EditError(f"A story can have at most {MAX_NODES:,} nodes.")
    free, ids = set(node_ids), []
    taken = {heading.mark.id for heading in headings}
    for heading in headings:
        node_id, title = heading.mark.id, heading.statement.words
        if node_id not in free and (not node_id or node_id in work[NODES]):
            node_id = slug(title, "scene")
            node_id = (
                unique(node_id, {*work[NODES], *taken})
                if node_id in taken or node_id in work[NODES]
                else node_id
            )
        if node_id not in work[NODES]:
            work.put(NODES, node_id, ReturnNode(id=node_id, kind="return", text_key=""))
        if title != node_title(work, node_id):
            put_title(work, node_id, title)
        free.discard(node_id)
        ids.append(node_id)
    return ids


def _require_whole(content: Content, node: Node) -> None:
    """A script cannot show a field that the file had wrong, so writing the node again would lose it."""
    flaws = (flaw for _, part in walk(node) if not part.raw_text for flaw in part.flaws)
    if any(flaw.kind != "null" and flaw.name not in ("weight", "priority") for flaw in flaws):
        title = quoted(node_title(content, node.id))
        raise EditError(f"Part of {title} could not be read from its file. Mend that under Problems first.")
