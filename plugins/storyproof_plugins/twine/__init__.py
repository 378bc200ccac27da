"""Twine: Twee 3 in and out, and published stories and archives in. The parsers load when first needed."""

from collections.abc import Sequence

from storyproof.formats import Format, Loss, Source, Story


def _read(source: Source) -> tuple[Story, Sequence[Loss]]:
    from storyproof_plugins.twine.reading import import_story

    imported = import_story(source)
    return imported.story, imported.losses


def _write(story: Story) -> tuple[bytes, Sequence[Loss]]:
    from storyproof_plugins.twine.writing.story import write_story

    return write_story(story)


TWEE = Format(
    name="twee",
    title="Twine source (Twee)",
    extensions=(".twee", ".tw"),
    read=_read,
    write=_write,
    kinds=("story-graph",),
)
PUBLISHED = Format(name="twine", title="Twine story or archive", extensions=(".html", ".htm"), read=_read)
