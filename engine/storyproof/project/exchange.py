"""Content from and to other formats, through their plugins."""

import contextlib
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from storyproof.base.errors import FileError, StoryproofError
from storyproof.base.json_text import describe_json, is_object, parse_json
from storyproof.base.progress import Progress, silently, within
from storyproof.base.wording import counted, listed, quoted
from storyproof.editing.kind import editing_of
from storyproof.formats import Format, Loss, Manuscript, Pairing, Source, Story
from storyproof.formats.discovery import find_format, installed
from storyproof.model.art import IMAGES
from storyproof.model.content import STRINGS, Content
from storyproof.model.envelope import ENVELOPE, STRING_LOCALES
from storyproof.packs.stack import apply_packs
from storyproof.project.art_file import is_image_name
from storyproof.project.editions import editions_of
from storyproof.project.editor_file import read_editor_state, write_editor_state
from storyproof.project.files import (
    explained,
    read_bytes,
    require_portable,
    require_writable,
    stamp,
    write_atomically,
)
from storyproof.project.folder import Project, require_outside_projects
from storyproof.project.nearby_files import NearbyFiles
from storyproof.validation.campaign_json import read_campaign, write_campaign
from storyproof.validation.validator import playable_campaign


@dataclass(frozen=True)
class Imported:
    content: Content
    losses: tuple[Loss, ...]
    mapping: Sequence[Pairing]
    counts: Mapping[str, int]
    # Says how a text file was decoded, if that is a guess.
    guess: str | None


def import_file(
    file: Path, story: str | None = None, progress: Progress = silently
) -> tuple[Content, tuple[Loss, ...]]:
    imported = read_foreign(file, story, progress)
    return imported.content, imported.losses


def read_foreign(
    file: Path,
    story: str | None = None,
    progress: Progress = silently,
    mapping: Mapping[str, str] | None = None,
    encoding: str | None = None,
) -> Imported:
    source = Source(read_bytes(file), str(file), story, encoding, mapping=mapping or {})
    plugin = _claimant(file, source) or find_format(file, "read")
    progress("Reading the file", 0)
    with _lent(within(progress, 0, 0.7)) as lent, blaming(plugin, file):
        assert plugin.read
        read, losses = plugin.read(
            replace(source, beside=NearbyFiles(file, plugin.reads_beside), progress=lent)
        )
    if mapping and not read.mapping:
        raise FileError(f"{file}: {plugin.title} has nothing for a mapping to adjust.")
    content = read_campaign(read.campaign, str(file), within(progress, 0.7, 0.8))
    if read.editor is not None:
        editor = read_editor_state(read.editor, str(file))
        _require_plain_names(plugin, file, read.art, is_image_name)
        content = Content({**content.tables, **editor, IMAGES.name: dict(read.art)})
    content = editing_of(content).lay_out(content, within(progress, 0.8, 1)).apply(content)
    guess = _encoding_guess(read, content) if read.is_encoding_guessed else None
    return Imported(content, tuple(losses), read.mapping, read.counts, guess)


def manuscript_formats() -> list[Format]:
    return [plugin for plugin in installed().formats if plugin.read_manuscript]


def read_manuscript(source: Source, extension: str) -> tuple[Manuscript, Sequence[Loss]]:
    """Pasted text has no file name, so the extension is given apart."""
    formats = manuscript_formats()
    for plugin in (plugin for plugin in formats if extension.lower() in plugin.extensions):
        with _lent(source.progress) as lent, blaming(plugin, Path(source.name)):
            assert plugin.read_manuscript
            return plugin.read_manuscript(replace(source, progress=lent))
    known = listed(plugin.extensions[0] for plugin in formats)
    raise FileError(f"{source.name} cannot be added to a story. Save the draft as {known}.")


def _encoding_guess(read: Story, content: Content) -> str:
    sample = next((text for text in content[STRINGS].values() if not text.isascii()), "")
    words = " ".join([word for word in sample.split() if not word.isascii()][:4])
    shown = f" Check words such as {quoted(words)}." if words else ""
    return f"The file is not UTF-8, and was read as {read.encoding}, which is a guess.{shown}"


class _Stopped(BaseException):
    """No `Exception`, so that a plugin neither swallows it nor is blamed for it."""


@contextlib.contextmanager
def _lent(progress: Progress) -> Iterator[Progress]:
    def tell(doing: str, share: float) -> None:
        try:
            progress(doing, share)
        except Exception as error:
            raise _Stopped(error) from None

    try:
        yield tell
    except _Stopped as stopped:
        raise stopped.args[0] from None


def _claimant(file: Path, source: Source) -> Format | None:
    for plugin in installed().able_to("read") if file.suffix.lower() == ".json" else ():
        with blaming(plugin, file):
            if plugin.recognizes and plugin.recognizes(source):
                return plugin
    return None


def is_foreign(path: Path) -> bool:
    """Whether it is to be imported, and not opened as a project."""
    if path.suffix.lower() == ".json":
        return bool(stamp(path) and _claimant(path, Source(read_bytes(path), str(path))))
    return not path.is_dir() and any(
        path.suffix.lower() in plugin.extensions for plugin in installed().able_to("read")
    )


def read_mapping(file: Path) -> dict[str, str]:
    """The file may hold the mapping alone, or all that `import --json` printed."""
    raw = parse_json(read_bytes(file), str(file))
    raw = raw["mapping"] if isinstance(raw, dict) and is_object(raw.get("mapping")) else raw
    if not isinstance(raw, dict):
        raise FileError(f'{file}: a mapping is a group like {{"tiles:12": "water"}}, with each key once.')
    for key, value in raw.items():
        if not isinstance(value, str):
            raise FileError(f"{file}: the value of {quoted(key)} should be text, not {describe_json(value)}.")
    return raw


@dataclass(frozen=True)
class Export:
    """What an export would write. Nothing is on the disk yet."""

    file: Path
    data: bytes
    losses: tuple[Loss, ...]
    # The files that the main one names, such as a map's images.
    companions: Mapping[Path, bytes]
    # The packs of each edition that it holds.
    editions: Sequence[tuple[str, ...]]
    # If the file is already there as an unedited export of this same game, the version that it holds.
    earlier_version: str | None
    is_playable: bool

    def would_replace(self) -> list[Path]:
        """The files that would be lost, so that someone must agree first."""
        main = [self.file] if self.earlier_version is None and self.file.exists() else []
        changed = (path for path, data in self.companions.items() if stamp(path) and read_bytes(path) != data)
        return [*main, *changed]

    def write(self) -> None:
        # The file that names the others comes last, so that it never names one that is not there.
        for path, data in self.companions.items():
            with explained(path.parent, "was not saved"):
                path.parent.mkdir(exist_ok=True)
            write_atomically(path, data)
        write_atomically(self.file, self.data)


def prepare_export(
    content: Content,
    source: str,
    file: Path,
    format_name: str | None = None,
    progress: Progress = silently,
    packs: Sequence[str] = (),
    with_comments: bool = False,
) -> Export:
    """Raises `ContentError`, naming `source`, for content that cannot be played under the packs."""
    plugin = find_format(file, "write", format_name)
    if with_comments and not plugin.offers_comments:
        raise FileError(f"{file}: comments can be asked for only in a script for proofreading.")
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
        foreign = sum("plural" in applied[STRINGS][key] for key in applied[STRING_LOCALES])
        left_out = [Loss(counted(foreign, "line"), plurals)] if foreign else []
    story = replace(story, art=content[IMAGES], with_comments=with_comments)
    others = file.with_name(_folder_for(file))
    files: Mapping[str, bytes] = {}
    with blaming(plugin, file):
        if plugin.write_with_files:
            data, files, losses = plugin.write_with_files(story, others.name)
        else:
            assert plugin.write
            data, losses = plugin.write(story)
    progress("Exporting", 0.9)
    _require_plain_names(plugin, file, files, lambda name: re.fullmatch(r"[\w-][\w. -]*", name))
    companions = {others / name: other for name, other in files.items()}
    held = [edition.packs for edition in story.editions] or [tuple(packs)]
    earlier = _earlier_version(plugin, file, content)
    return Export(file, data, (*losses, *left_out), companions, held, earlier, plugin.is_playable)


def _earlier_version(plugin: Format, file: Path, content: Content) -> str | None:
    if not (plugin.identifies_output and stamp(file)):
        return None
    with contextlib.suppress(FileError), blaming(plugin, file):
        found = plugin.identifies_output(read_bytes(file))
        if found and found[0] == content.one(ENVELOPE).campaign.id:
            return found[1]
    return None


def _folder_for(file: Path) -> str:
    return re.sub(r"[^\w -]", "_", file.stem) + "_files"


def _require_plain_names(
    plugin: Format, file: Path, names: Iterable[str], is_plain: Callable[[str], object]
) -> None:
    for name in (name for name in names if not is_plain(name)):
        raise FileError(f"{file}: the plugin for {plugin.title} gave a file the name {quoted(name)}.")


def require_destination(file: Path, project: Project | None) -> None:
    """Refuses a place where no export may go, whoever agrees to it."""
    require_portable(file)
    require_outside_projects(file, project)
    with explained(file, "was not saved"):
        require_writable(file, b"")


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
