"""Adding copied nodes to a story whose names may clash with theirs."""

from collections.abc import Iterable
from dataclasses import dataclass

from storyproof.base.errors import EditError
from storyproof.base.identifiers import unique
from storyproof.base.limits import MAX_NODES
from storyproof.base.wording import counted, listed, quoted
from storyproof.editing.migrations import note_renames
from storyproof.editing.references import renaming
from storyproof.editing.texts import add_text
from storyproof.kinds.story.edits.positions import block_size, corner_of, free_area
from storyproof.kinds.story.edits.renames import rename_character, rename_variable
from storyproof.kinds.story.schema import CAST, NODES, SCOPES, STORY, VARIABLES, ways
from storyproof.model.content import STRINGS, Content
from storyproof.model.editor_state import (
    CHAPTERS,
    LINE_NOTES,
    NOTES,
    POSITIONS,
    Position,
    chapter_of,
    node_title,
    position,
)
from storyproof.model.patch import Patch, WorkingCopy
from storyproof.model.records import R, replaced_at, rewrite, same
from storyproof.model.text_keys import text_keys
from storyproof.text.names import word_slug


@dataclass(frozen=True)
class Pasted:
    patch: Patch
    # Tells the writer what was added, and what had to change its name.
    summary: str


def paste_nodes(content: Content, clip: Content, near: Position) -> Pasted:
    if len(content[NODES]) + len(clip[NODES]) > MAX_NODES:
        raise EditError(f"A story can have at most {MAX_NODES:,} nodes.")
    work, summary = WorkingCopy(content), [f"Pasted {counted(len(clip[NODES]), 'node')}."]
    clip = _bring_variables(work, clip, summary)
    clip = _bring_cast(work, clip, summary)
    ids = _free_ids(content, clip)
    chapters = _bring_chapters(work, clip)
    relink = renaming(NODES.name, ids, SCOPES[NODES.name])
    corners = _corners(content, clip, near)
    for old, new in ids.items():
        work.put(
            NODES, new, _with_texts(work, clip, rewrite(clip[NODES][old], relink), "node", new).edited(id=new)
        )
        work.put(POSITIONS, new, corners[old])
        if note := clip[NOTES].get(old):
            title = note.title and (note.title if new == old else f"{note.title} copy")
            work.put(NOTES, new, note.edited(title=title, chapter=chapters.get(chapter_of(clip, old) or "")))
    note_renames(work, "node", {new: new for new in ids.values()})
    if not content[NODES]:
        work.set(STORY.place("", "start_node_id"), min(corners, key=lambda key: (corners[key].x, key)))
    if renamed := [node_title(work, new) for old, new in ids.items() if new != old]:
        summary.append(f"Renamed, as the name was taken: {_names(renamed)}.")
    if dangling := sum(way.goto not in work[NODES] for new in ids.values() for way in ways(work[NODES][new])):
        summary.append(f"{counted(dangling, 'link')} to nodes that are not here: see Problems.")
    return Pasted(work.patch(), " ".join(summary))


def _names(names: Iterable[str]) -> str:
    return listed(map(quoted, names), "and", 4)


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


def _with_texts(work: WorkingCopy, clip: Content, record: R, area: str, owner: str) -> R:
    """Copies a record's texts. A free key is kept, so a node pasted back keeps its translations."""
    for path, key in list(text_keys(record)):
        text, new = clip[STRINGS].get(key, ""), key
        if key in work[STRINGS]:
            new = add_text(work, area, owner, key.rpartition(".")[2], text)
            record = replaced_at(record, path, new)
        work.put(STRINGS, new, text)
        work.put(LINE_NOTES, new, clip[LINE_NOTES].get(key))
    return record


def _bring_variables(work: WorkingCopy, clip: Content, summary: list[str]) -> Content:
    """Reuses a variable of the same name if it can hold the same values. Gives the clip with new names."""
    added, shared = [], []
    for name, theirs in sorted(clip[VARIABLES].items()):
        ours, new = work[VARIABLES].get(name), name
        if ours and ours.type == theirs.type and set(theirs.values or ()) <= set(ours.values or ()):
            if not all(
                same(getattr(ours, field), getattr(theirs, field))
                for field in ("initial", "min", "max", "visible")
            ):
                shared.append(name)
            continue
        if ours:
            new = unique(word_slug(name, "variable"), {*work[VARIABLES], *clip[VARIABLES], "turn", "ending"})
            clip = rename_variable(clip, name, new).apply(clip)
            summary.append(f"{quoted(name)} holds other values here, so the pasted one is {quoted(new)}.")
        else:
            added.append(name)
        work.put(VARIABLES, new, _with_texts(work, clip, theirs, "variable", new))
    if added:
        summary.append(f"New variables: {_names(added)}.")
    if shared:
        summary.append(f"Kept this story's own settings for {_names(shared)}.")
    return clip


def _bring_cast(work: WorkingCopy, clip: Content, summary: list[str]) -> Content:
    """Reuses a character who has the same name. Gives the clip with any new ids."""
    known = {work[STRINGS].get(character.name_key): key for key, character in sorted(work[CAST].items())}
    added = []
    for key, theirs in sorted(clip[CAST].items()):
        name = clip[STRINGS].get(theirs.name_key, "")
        if key in work[CAST] and work[STRINGS].get(work[CAST][key].name_key, "") == name:
            continue
        new = known.get(name)
        if new is None or new in clip[CAST]:
            new = unique(key, {*work[CAST], *clip[CAST]}) if key in work[CAST] else key
            work.put(CAST, new, _with_texts(work, clip, theirs, "cast", new))
            added.append(name)
        if new != key:
            clip = rename_character(clip, key, new).apply(clip)
    if added:
        summary.append(f"New in the cast: {_names(added)}.")
    return clip


def _bring_chapters(work: WorkingCopy, clip: Content) -> dict[str, str]:
    keys = {}
    for key, theirs in sorted(clip[CHAPTERS].items()):
        ours = work[CHAPTERS].get(key)
        keys[key] = key if ours and ours.title == theirs.title else unique(key, work[CHAPTERS])
        if keys[key] not in work[CHAPTERS]:
            work.put(CHAPTERS, keys[key], theirs.edited(folded=None))
    return keys
