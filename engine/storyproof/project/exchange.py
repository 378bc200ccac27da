"""Content from and to other formats, through their plugins."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from storyproof.authoring.campaignjson import read_campaign, write_campaign
from storyproof.authoring.compile import playable_campaign
from storyproof.authoring.packs.stack import apply_packs
from storyproof.authoring.story.placing import place_unplaced
from storyproof.core.content import Content
from storyproof.core.envelope import STRING_LOCALES
from storyproof.core.errors import FileError, StoryproofError
from storyproof.core.progress import Progress, silently
from storyproof.core.wording import counted
from storyproof.formats import Format, Loss, Source, Story
from storyproof.formats.discovery import find_format
from storyproof.project.editions import editions_of
from storyproof.project.editorfile import read_editor_state, write_editor_state
from storyproof.project.files import read_bytes, write_atomically
from storyproof.project.folder import Project


def import_file(
    file: Path, story: str | None = None, progress: Progress = silently
) -> tuple[Content, tuple[Loss, ...]]:
    data = read_bytes(file)
    plugin = find_format(file, "read")
    progress("Reading the file", 0)
    with blaming(plugin, file):
        assert plugin.read
        imported, losses = plugin.read(Source(data, str(file), story))
    content = read_campaign(imported.campaign, str(file), progress)
    if imported.editor is not None:
        content = Content({**content.tables, **read_editor_state(imported.editor, str(file))})
    return place_unplaced(content, progress).apply(content), tuple(losses)


def export_file(
    content: Content,
    source: str,
    file: Path,
    format_name: str | None = None,
    progress: Progress = silently,
    packs: Sequence[str] = (),
) -> tuple[Loss, ...]:
    """Raises `ContentError`, naming `source`, for content that cannot be played under the packs."""
    plugin = find_format(file, "write", format_name)
    progress("Checking", 0)
    applied = apply_packs(content, packs)
    playable_campaign(applied, source)
    progress("Exporting", 0.4)
    if plugin.writes_editions:
        editions, left_out = editions_of(content, packs, progress)
        story = Story(editions[0].campaign, write_editor_state(applied), editions)
    else:
        story = Story(write_campaign(applied), write_editor_state(applied))
        plurals = "Untranslated lines will choose their plural forms by the rules of the pack's language."
        foreign = len(applied[STRING_LOCALES])
        left_out = [Loss(counted(foreign, "line"), plurals)] if foreign else []
    with blaming(plugin, file):
        assert plugin.write
        data, losses = plugin.write(story)
    progress("Exporting", 0.9)
    write_atomically(file, data)
    return (*losses, *left_out)


def require_foreign(project: Project, file: Path) -> None:
    if file.resolve() in (
        each.resolve() for each in (project.campaign_file, project.editor_file, *project.stamps)
    ):
        raise FileError(f"{file} is one of the project's own files; export to another name.")


@contextlib.contextmanager
def blaming(plugin: Format, file: Path) -> Iterator[None]:
    try:
        yield
    except StoryproofError:
        raise
    except (Exception, SystemExit) as error:
        raise FileError(
            f"{file}: the plugin for {plugin.title} failed ({type(error).__name__}: {error})."
        ) from error
