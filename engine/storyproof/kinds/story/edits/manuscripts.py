"""Adding a writer's draft to a story: its headings become scenes, and its cues become speakers."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from storyproof.base.identifiers import slug, unique
from storyproof.base.progress import Progress, silently, telling, within
from storyproof.editing.migrations import note_renames
from storyproof.formats import Manuscript, Paragraph
from storyproof.kinds.story.edits.declarations import add_character
from storyproof.kinds.story.edits.nodes import put_note
from storyproof.kinds.story.edits.positions import arrange_some, clear_of_chapters
from storyproof.kinds.story.places import character_name
from storyproof.kinds.story.schema import CAST, NODES, STORY
from storyproof.kinds.story.script.applying import apply_script
from storyproof.kinds.story.script.names import ScriptNames
from storyproof.kinds.story.script.notation import (
    CHOICE,
    COMMENT,
    HEADING,
    TARGET,
    Mark,
    ScriptLine,
    Statement,
    write_statement,
)
from storyproof.model.content import Content
from storyproof.model.editor_state import CHAPTERS, POSITIONS, Chapter, Position
from storyproof.model.patch import Patch, WorkingCopy

# A choice and no jump, so that each scene is a page of its own and the settle guard is never reached.
_ONWARD = "Continue"


@dataclass
class ManuscriptScene:
    title: str
    # The title of its chapter, and a number that tells apart chapters with one title.
    chapter: tuple[str, int] | None = None
    paragraphs: list[Paragraph] = field(default_factory=list)


class ManuscriptSpeaker(NamedTuple):
    name: str
    lines: int
    # The id of the story's character who speaks these lines. None makes a new one.
    character: str | None


class AddedManuscript(NamedTuple):
    patch: Patch
    # In the order of the draft.
    node_ids: list[str]


def manuscript_scenes(manuscript: Manuscript) -> list[ManuscriptScene]:
    """A heading with only deeper headings under it is a chapter. One above chapters is kept as a comment."""
    scenes: list[ManuscriptScene] = []
    waiting: list[Paragraph] = []
    chapter, chapter_level = None, 0
    paragraphs = manuscript.paragraphs
    depths = _heading_depths(paragraphs)
    for index, paragraph in enumerate(paragraphs):
        if not paragraph.level:
            if paragraph.text and not scenes:
                scenes.append(ManuscriptScene("Opening", None, waiting))
                waiting = []
            (waiting if waiting or not scenes else scenes[-1].paragraphs).append(paragraph)
            continue
        chapter = chapter if paragraph.level > chapter_level else None
        waiting.append(Paragraph(comments=paragraph.comments))
        if depths[index] > 1:
            waiting.append(Paragraph(comments=(paragraph.text,)))
        elif depths[index]:
            chapter, chapter_level = (paragraph.text, index), paragraph.level
        else:
            scenes.append(ManuscriptScene(paragraph.text or f"Scene {len(scenes) + 1}", chapter, waiting))
            waiting = []
    return scenes


def _heading_depths(paragraphs: Sequence[Paragraph]) -> dict[int, int]:
    """How many ever deeper headings come straight after each heading, by its index."""
    depths, level, depth = {}, 0, 0
    for index, paragraph in reversed(list(enumerate(paragraphs))):
        if paragraph.level:
            depths[index] = depth = depth + 1 if level > paragraph.level and paragraph.text else 0
        if paragraph.level or paragraph.text:
            level = paragraph.level
    return depths


def manuscript_speakers(content: Content, manuscript: Manuscript) -> list[ManuscriptSpeaker]:
    """Names that differ only in their capitals are one speaker. Those who say the most come first."""
    spellings = defaultdict(list)
    for paragraph in manuscript.paragraphs:
        if paragraph.speaker:
            spellings[_folded(paragraph.speaker)].append(paragraph.speaker)
    whole: dict[str, str] = {}
    by_word = defaultdict(set)
    for key in sorted(content[CAST]):
        whole.setdefault(name := _folded(character_name(content, key)), key)
        for word in name.split():
            by_word[word].add(key)
    # "Okoro" is taken for "Inspector Okoro", unless the draft has that name too.
    named = {whole[name] for name in spellings if name in whole}
    partial = {word: min(keys) for word, keys in by_word.items() if len(keys) == 1 and not keys & named}
    speakers = (
        ManuscriptSpeaker(_spelling(written), len(written), whole.get(name) or partial.get(name))
        for name, written in spellings.items()
    )
    return sorted(speakers, key=lambda speaker: -speaker.lines)


def _folded(name: str) -> str:
    # Turkish has two small letters for the capital I.
    return " ".join(name.casefold().replace("’", "'").replace("ı", "i").replace("\u0307", "").split())


def _spelling(written: Sequence[str]) -> str:
    """The writer's own capitals if the draft shows them anywhere, and otherwise a name's usual ones."""
    usual = re.sub(r"(?<=['’])S\b", "s", written[0].title().replace("i\u0307", "i"))
    return next((name for name in written if not name.isupper()), usual)


def spoken_by(paragraph: Paragraph, speakers: Mapping[str, str]) -> tuple[str | None, str]:
    """A line's speaker and its text. `speakers` comes from `by_cue`, and any other cue is prose."""
    speaker = speakers.get(_folded(paragraph.speaker)) if paragraph.speaker else None
    return speaker, paragraph.text if speaker else paragraph.narration or paragraph.text


def by_cue(values: Mapping[str, str]) -> dict[str, str]:
    """The same values, so that any spelling of a speaker's name finds its own."""
    return {_folded(name): value for name, value in values.items()}


def add_manuscript(
    content: Content,
    manuscript: Manuscript,
    speakers: Sequence[ManuscriptSpeaker],
    near: Position | None = None,
    progress: Progress = silently,
) -> AddedManuscript:
    """Each scene leads to the next, and the last is an ending. Without `near`, they get no position."""
    work, scenes = WorkingCopy(content), manuscript_scenes(manuscript)
    cast = by_cue({speaker.name: _character(work, speaker) for speaker in speakers})
    ids, taken = [], set(content[NODES])
    for scene in scenes:
        ids.append(unique(slug(scene.title, "scene"), taken))
        taken.add(ids[-1])
    names, lines = ScriptNames(work), []
    for index, scene in enumerate(telling(scenes, progress, "Writing the scenes", 0, 0.3)):
        for statement in _statements(scene, cast, ids[index + 1] if index + 1 < len(ids) else None):
            mark = Mark(id=ids[index]) if statement.sign == HEADING else Mark()
            lines.append(ScriptLine(0, write_statement(statement, names.is_speaker), mark))
    work.apply(apply_script(work, (), lines).patch)
    note_renames(work, "node", {node_id: node_id for node_id in ids})
    _add_chapters(work, scenes, ids)
    if ids and not content[NODES]:
        work.set(STORY.place("", "start_node_id"), ids[0])
    if near:
        work.put_all(POSITIONS, dict.fromkeys(ids, near))
        work.apply(arrange_some(work, ids, within(progress, 0.7, 1)))
        work.apply(clear_of_chapters(work, ids))
    return AddedManuscript(work.patch(), ids)


def _character(work: WorkingCopy, speaker: ManuscriptSpeaker) -> str:
    if speaker.character and speaker.character in work[CAST]:
        return speaker.character
    work.apply(added := add_character(work, speaker.name))
    return added.within(CAST)[0].key


def _statements(
    scene: ManuscriptScene, cast: Mapping[str, str], following: str | None
) -> Iterator[Statement]:
    yield Statement(HEADING, scene.title)
    for paragraph in scene.paragraphs:
        speaker, text = spoken_by(paragraph, cast)
        if text:
            yield Statement("", text, None, {"speaker": speaker} if speaker else {})
        yield from (Statement(COMMENT, comment) for comment in paragraph.comments)
    yield Statement(CHOICE, _ONWARD, None, {TARGET: following}) if following else Statement("@end")


def _add_chapters(work: WorkingCopy, scenes: Sequence[ManuscriptScene], ids: Sequence[str]) -> None:
    keys: dict[tuple[str, int], str] = {}
    for scene, node_id in zip(scenes, ids, strict=True):
        if scene.chapter:
            if scene.chapter not in keys:
                keys[scene.chapter] = unique(slug(scene.chapter[0], "chapter"), work[CHAPTERS])
                work.put(CHAPTERS, keys[scene.chapter], Chapter(title=scene.chapter[0]))
            put_note(work, node_id, chapter=keys[scene.chapter])
