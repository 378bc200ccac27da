"""Spelling, by the Hunspell dictionaries that are installed. It is slow, and so runs in a worker."""

import itertools
import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import platformdirs

from storyproof.base.errors import FileError

_MOST_SUGGESTIONS = 6
# Looking for the neighbours of a longer word could take minutes.
_LONGEST_WORD = 30
_SYSTEM_FOLDERS = (
    "/usr/share/hunspell",
    "/usr/share/myspell",
    "/usr/share/myspell/dicts",
    "/usr/local/share/hunspell",
    "/Library/Spelling",
    "~/Library/Spelling",
)
# Where a language's name alone does not say which of its dictionaries most people mean.
_USUAL = {"en": "en_us", "pt": "pt_br", "sv": "sv_se"}


def own_folder() -> Path:
    return platformdirs.user_data_path("storyproof", appauthor=False) / "dictionaries"


def find_dictionary(locale: str) -> Path | None:
    """That of the region if there is one, or else any of the language."""
    named = (Path(part) for part in os.environ.get("DICPATH", "").split(os.pathsep) if part)
    found: dict[str, Path] = {}
    for folder in (own_folder(), *named, *(Path(folder).expanduser() for folder in _SYSTEM_FOLDERS)):
        for file in sorted(folder.glob("*.dic")):
            if file.with_suffix(".aff").exists():
                found.setdefault(file.stem.lower().replace("-", "_"), file)
    code = locale.lower().replace("-", "_")
    language = code.partition("_")[0]
    others = (name for name in found if name.partition("_")[0] == language)
    wanted = (code, language, _USUAL.get(language, f"{language}_{language}"), *others)
    return next((found[name] for name in wanted if name in found), None)


@cache
def _read(file: Path) -> Any:
    from spylls.hunspell import Dictionary

    try:
        return Dictionary.from_files(str(file.with_suffix("")))
    except Exception as error:
        raise FileError(f"The dictionary {file} cannot be read ({error}).") from error


def misspelt(locale: str, words: Iterable[str]) -> set[str] | None:
    """Gives None if the language has no dictionary."""
    if (file := find_dictionary(locale)) is None:
        return None
    knows = _read(file).lookup
    return {word for word in words if len(word) > 2 * _LONGEST_WORD or not knows(word.replace("’", "'"))}


def suggestions(locale: str, word: str) -> list[str]:
    if (file := find_dictionary(locale)) is None or len(word) > _LONGEST_WORD:
        return []
    found = itertools.islice(_read(file).suggest(word.replace("’", "'")), _MOST_SUGGESTIONS)
    return [dictionary.replace("'", "’") if "’" in word else dictionary for dictionary in found]
