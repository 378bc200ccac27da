"""Adding copied nodes to a story whose names may clash with theirs."""

from dataclasses import dataclass

from storyproof.base.errors import EditError
from storyproof.base.identifiers import unique
from storyproof.base.limits import MAX_NODES
from storyproof.base.wording import counted
from storyproof.editing.migrations import note_renames
from storyproof.editing.references import renaming
from storyproof.kinds.story.edits.card_rows import linked_nodes
from storyproof.kinds.story.edits.paste_declarations import (
    bring_cast,
    bring_declarations,
    some_names,
    with_texts,
)
from storyproof.kinds.story.edits.positions import block_size, corner_of, free_area
from storyproof.kinds.story.edits.text_conditions import follow_in_texts
from storyproof.kinds.story.schema import NODES, SCOPES, STORY, VARIABLES
from storyproof.model.content import STRINGS, Content
from storyproof.model.editor_state import (
    CHAPTERS,
    NOTES,
    POSITIONS,
    Position,
    chapter_of,
    node_title,
    position,
)
from storyproof.model.patch import Patch, WorkingCopy
from storyproof.model.records import rewrite


@dataclass(frozen=True)
class Pasted:
    patch: Patch
    # Tells the writer what was added, and what had to change its name.
    summary: str


def paste_nodes(content: Content, clip: Content, near: Position) -> Pasted:
    if len(content[NODES]) + len(clip[NODES]) > MAX_NODES:
        raise EditError(f"A story can have at most {MAX_NODES:,} nodes.")
    work, summary = WorkingCopy(content), [f"Pasted {counted(len(clip[NODES]), 'node')}."]
    ids = _free_ids(content, clip)
    clip = bring_cast(work, bring_declarations(work, clip, summary), summary)
    chapters = _bring_chapters(work, clip)
    relink = renaming(NODES.name, ids, SCOPES[NODES.name])
    for name in work[VARIABLES].keys() - content[VARIABLES].keys():
        work.put(VARIABLES, name, rewrite(work[VARIABLES][name], relink))
    corners = _corners(content, clip, near)
    for old, new in ids.items():
        work.put(
            NODES, new, with_texts(work, clip, rewrite(clip[NODES][old], relink), "node", new).edited(id=new)
        )
        work.put(POSITIONS, new, corners[old])
        if note := clip[NOTES].get(old):
            title = note.title and (note.title if new == old else f"{note.title} copy")
            work.put(NOTES, new, note.edited(title=title, chapter=chapters.get(chapter_of(clip, old) or "")))
    # Each text keeps the meaning that it had among its own declarations.
    follow_in_texts(content, work, keys=content[STRINGS])
    follow_in_texts(clip, work, relink, work[STRINGS].keys() - content[STRINGS].keys())
    note_renames(work, "node", {new: new for new in ids.values()})
    if not content[NODES]:
        work.set(STORY.place("", "start_node_id"), min(corners, key=lambda key: (corners[key].x, key)))
    if renamed := [node_title(work, new) for old, new in ids.items() if new != old]:
        summary.append(f"Renamed, as the name was taken: {some_names(renamed)}.")
    if dangling := sum(
        target not in work[NODES] for new in ids.values() for target in linked_nodes(work[NODES][new])
    ):
        summary.append(f"{counted(dangling, 'link')} to nodes that are not here: see Problems.")
    return Pasted(work.patch(), " ".join(summary))


def _free_ids(content: Content, clip: Content) -> dict[str, str]:
    taken, ids = {*content[NODES], *clip[NODES]}, {}
    for key in sorted(clip[NODES]):
        ids[key] = unique(f"{key}_copy", taken) if key in content[NODES] else key
        taken.add(ids[key])
    return ids


def _corners(content: Content, clip: Content, near: Position) -> dict[str, Position]:
    old = {key: corner_of(clip, key) for key in clip[NODES]}
    left, top = min(name.x for name in old.values()), min(name.y for name in old.values())
    within = {key: (name.x - left, name.y - top) for key, name in old.items()}
    spot = free_area(content, near.x, near.y, block_size(clip, within))
    return {key: position(x + spot.x, y + spot.y) for key, (x, y) in within.items()}


def _bring_chapters(work: WorkingCopy, clip: Content) -> dict[str, str]:
    keys = {}
    for key, theirs in sorted(clip[CHAPTERS].items()):
        ours = work[CHAPTERS].get(key)
        keys[key] = key if ours and ours.title == theirs.title else unique(key, work[CHAPTERS])
        if keys[key] not in work[CHAPTERS]:
            work.put(CHAPTERS, keys[key], theirs.edited(folded=None))
    return keys
