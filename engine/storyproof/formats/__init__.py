"""The plugin protocol. A format turns bytes into a story or its strings, or back, and reports what it lost.

A plugin is a `Format` named in the entry point group `storyproof.formats`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

from storyproof.base.errors import FileError
from storyproof.base.json_text import dump_json, parse_json
from storyproof.base.progress import Progress, silently

__all__ = [
    "Edition",
    "FileError",
    "Format",
    "Loss",
    "Manuscript",
    "Pairing",
    "Paragraph",
    "SeveralStories",
    "Source",
    "Story",
    "Strings",
    "Unit",
    "dump_json",
    "parse_json",
]


class SeveralStories(FileError):
    """The file holds several stories, and `Source.story` must be one of `names`."""

    def __init__(self, message: str, names: Sequence[str]) -> None:
        super().__init__(message)
        self.names = tuple(names)


@dataclass(frozen=True)
class Loss:
    where: str
    message: str


def _nothing_beside(name: str) -> bytes:
    raise FileError(f"{name} cannot be read: only the one file was given.")


@dataclass(frozen=True)
class Source:
    data: bytes
    # The file's name, for messages.
    name: str
    # Which story to take from a file that holds several.
    story: str | None = None
    # The encoding, if the person has named one.
    encoding: str | None = None
    # For a sheet of strings with a column for each language: the locales to look for, or else the
    # heading of the column that the person has picked.
    source_locale: str | None = None
    target_locale: str | None = None
    column: str | None = None
    # The file at a path from this one's folder, if the format `reads_beside` its sort. Raises `FileError`.
    beside: Callable[[str], bytes] = _nothing_beside
    # The values that the person wants, by the keys of the `Pairing`s.
    mapping: Mapping[str, str] = field(default_factory=dict)
    # A long `read` calls it with what it is doing and the share done. It raises if the person cancels.
    progress: Progress = silently


@dataclass(frozen=True, kw_only=True)
class Pairing:
    """What something in a file was taken for, which the person may overrule."""

    key: str
    title: str
    # How often it occurs.
    count: int
    value: str
    reason: str = ""
    # The values to offer, each with its title.
    options: Mapping[str, str] = field(default_factory=dict)
    # Gives a small PNG of it. It is called only for those that are shown.
    picture: Callable[[], bytes | None] | None = None


@dataclass(frozen=True, kw_only=True)
class Edition:
    """A playable campaign in its own words, or under a pack."""

    # The ids of the packs that were asked for. Empty for the campaign's own words.
    packs: tuple[str, ...]
    name: str
    locale: str
    credit: str | None
    # It says other things than the source, so it is no mere translation.
    is_reskin: bool
    # The JSON value of a `campaign.json`, with the packs applied.
    campaign: Any
    # Every line by its key, the engine's messages among them.
    strings: Mapping[str, str]
    # The language of each line that is not in `locale`, because it fell back.
    locales: Mapping[str, str]
    # The packs that replace records, each with a hash of them. Editions that agree here are one game.
    reskins: Mapping[str, str]
    # Private to the built-in web page: a story's program as JSON.
    program: Callable[[], Any] = lambda: None


@dataclass(frozen=True)
class Story:
    """The JSON values of a project's `campaign.json` and `editor.json`."""

    campaign: Any
    editor: Any = None
    # Only for the `write` of a format that `writes_editions`. The first is `campaign`'s.
    editions: Sequence[Edition] = ()
    _: KW_ONLY
    # The PNG files that the editor's `art` names.
    art: Mapping[str, bytes] = field(default_factory=dict)
    # Only for what was read: the choices that were made, and how many of each thing the file held.
    mapping: Sequence[Pairing] = ()
    counts: Mapping[str, int] = field(default_factory=dict)
    # Only for what was read: how a text file was decoded, and whether that is a guess.
    encoding: str | None = None
    is_encoding_guessed: bool = False
    # Only for the `write` of a format that `offers_comments`: whether the person has asked for them.
    with_comments: bool = False


@dataclass(frozen=True, slots=True)
class Paragraph:
    """A heading or a line of a manuscript. A line with no text only adds comments to what is before it."""

    # A line is a story's text, with `*italic*` and `**bold**`. A heading is plain words, or none.
    text: str = ""
    _: KW_ONLY
    # 0 for a line. A heading has 1 or more, and one with a greater level stands under it.
    level: int = 0
    speaker: str | None = None
    # The line with its cue, for when the person says that `speaker` is none.
    narration: str = ""
    comments: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Manuscript:
    """A writer's draft from another program: prose under headings, with no logic."""

    paragraphs: Sequence[Paragraph]
    title: str = ""
    # How a text file was decoded, and whether that is a guess.
    encoding: str | None = None
    is_encoding_guessed: bool = False


@dataclass(frozen=True, kw_only=True, slots=True)
class Unit:
    """One line and its translation. What a file does not say is None."""

    key: str | None
    source: str | None
    target: str
    state: Literal["draft", "translated", "reviewed", "stale", "obsolete"] | None = None
    # The translator's own note.
    note: str | None = None
    # What a stale translation was made from.
    previous_source: str | None = None
    # For the translator to read: the scene, the speaker and what leads there.
    context: str | None = None
    max_length: int | None = None
    # A few letters and digits that say what the line was when it went out, by which an import tells who
    # has changed it since. A format carries them as they are, where translators will leave them alone.
    stamp: str | None = None
    # Where it stands in the file that was read, as in "row 12".
    where: str = ""
    # The file that was read stops in this target, with nothing to show that the target is whole.
    is_unterminated: bool = False


@dataclass(frozen=True, kw_only=True)
class Strings:
    units: Sequence[Unit]
    title: str = ""
    source_locale: str | None = None
    target_locale: str | None = None
    # The rest is only for what was read: how a text file was decoded, and whether that is a guess.
    encoding: str | None = None
    is_encoding_guessed: bool = False
    # The headings of the columns that the targets could be taken from, and the one that they were.
    columns: tuple[str, ...] = ()
    column: str | None = None


@dataclass(frozen=True, kw_only=True)
class Format:
    """Each function raises `FileError` for what it cannot do. Any may be left out."""

    name: str
    title: str
    # Lower case, with the dot.
    extensions: tuple[str, ...]
    read: Callable[[Source], tuple[Story, Sequence[Loss]]] | None = None
    write: Callable[[Story], tuple[bytes, Sequence[Loss]]] | None = None
    writes_editions: bool = False
    # The ids of the kinds of game that it can write, if not all.
    kinds: tuple[str, ...] = ()
    read_strings: Callable[[Source], tuple[Strings, Sequence[Loss]]] | None = None
    write_strings: Callable[[Strings], tuple[bytes, Sequence[Loss]]] | None = None
    # The extensions of the files that `read` may ask for.
    reads_beside: tuple[str, ...] = ()
    # Whether a .json file is of this format, and no campaign.
    recognizes: Callable[[Source], bool] | None = None
    # In place of `write`. It is told the name of a folder beside the file, and gives that folder's files too.
    write_with_files: Callable[[Story, str], tuple[bytes, Mapping[str, bytes], Sequence[Loss]]] | None = None
    # For this format's own unedited output, the id and the version of the campaign that it holds.
    identifies_output: Callable[[bytes], tuple[str, str] | None] | None = None
    # False for what is only read, such as a script. An export of a game also looks for traps.
    is_playable: bool = True
    # Whether `write` leaves the comments on lines out, unless `Story.with_comments` asks for them.
    offers_comments: bool = False
    # Beside `read`, for a draft that can also be added to an open story.
    read_manuscript: Callable[[Source], tuple[Manuscript, Sequence[Loss]]] | None = None
