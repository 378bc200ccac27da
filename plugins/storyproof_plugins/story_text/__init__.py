"""A whole story as a `.story` text file. The parsers load when first needed."""

from storyproof.formats import Format, Loss, Source, Story


def _read(source: Source) -> tuple[Story, list[Loss]]:
    from storyproof_plugins.story_text.reading import read_story

    return read_story(source)


def _write(story: Story) -> tuple[bytes, list[Loss]]:
    from storyproof_plugins.story_text.writing import write_story

    return write_story(story), []


FORMAT = Format(
    name="story",
    title="Story as text",
    extensions=(".story",),
    read=_read,
    write=_write,
    kinds=("story-graph",),
)
