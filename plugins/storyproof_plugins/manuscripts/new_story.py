"""A manuscript as a story of its own."""

from pathlib import PurePath

from storyproof.base.wording import humanized
from storyproof.formats import Manuscript, Source, Story
from storyproof.kinds.story.edits.manuscripts import add_manuscript, manuscript_speakers
from storyproof.kinds.story.edits.starter import empty_story
from storyproof.project.editor_file import write_editor_state
from storyproof.validation.campaign_json import write_campaign
from storyproof_plugins.manuscripts.text import inert_braces


def new_story(manuscript: Manuscript, source: Source) -> Story:
    title = manuscript.title or _top_heading(manuscript) or humanized(PurePath(source.name).stem)
    empty = empty_story(inert_braces(title))
    added = add_manuscript(empty, manuscript, manuscript_speakers(empty, manuscript), None, source.progress)
    content = added.patch.apply(empty)
    return Story(
        write_campaign(content),
        write_editor_state(content),
        encoding=manuscript.encoding,
        is_encoding_guessed=manuscript.is_encoding_guessed,
    )


def _top_heading(manuscript: Manuscript) -> str:
    """The first heading, if all the others stand under it."""
    headings = [paragraph for paragraph in manuscript.paragraphs if paragraph.level]
    is_top = len(headings) > 1 and all(other.level > headings[0].level for other in headings[1:])
    return headings[0].text if is_top else ""
