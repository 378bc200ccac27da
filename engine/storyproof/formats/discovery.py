"""Finding formats. The built-in ones are found exactly as a stranger's are."""

import contextlib
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Literal

from storyproof.base.errors import FileError
from storyproof.base.wording import listed
from storyproof.formats import Format

GROUP = "storyproof.formats"
Ability = Literal["read", "write", "read_strings", "write_strings"]


@dataclass(frozen=True)
class Installed:
    formats: tuple[Format, ...]
    # A sentence for each plugin that could not be loaded.
    failures: tuple[str, ...]

    def able_to(self, ability: Ability) -> list[Format]:
        return [
            plugin
            for plugin in self.formats
            if getattr(plugin, ability) or (ability == "write" and plugin.write_with_files)
        ]


@cache
def installed() -> Installed:
    formats: dict[str, Format] = {}
    failures = []
    # Storyproof's own come first, so that no stranger's takes their name or their files.
    for entry in sorted(
        entry_points(group=GROUP),
        key=lambda point: (not point.value.startswith("storyproof_plugins."), point.name),
    ):
        package = f" of {entry.dist.name}" if entry.dist else ""
        subject = f"The format plugin “{entry.name}”{package}"
        try:
            plugin = _load(entry)
        except (Exception, SystemExit) as error:
            failures.append(
                f"{subject} did not load ({type(error).__name__}: {' '.join(str(error).split())})."
            )
            continue
        if plugin.name not in formats:
            if rival := _rival(plugin, formats.values()):
                failures.append(f"{subject} is passed over for the files that “{rival.name}” reads too.")
            formats[plugin.name] = plugin
        elif formats[plugin.name] is not plugin:
            failures.append(f"{subject} did not load (another format is already called “{plugin.name}”).")
    return Installed(tuple(formats.values()), tuple(failures))


def failures_met() -> tuple[str, ...]:
    """Loads no plugin that nothing has asked for."""
    return installed().failures if installed.cache_info().currsize else ()


def _load(entry: EntryPoint) -> Format:
    # What a plugin prints must not get into a command's JSON.
    with contextlib.redirect_stdout(sys.stderr):
        plugin = entry.load()
    if not isinstance(plugin, Format):
        raise TypeError("it is not a storyproof.formats.Format")
    if not all(isinstance(name, str) and name for name in (plugin.name, plugin.title)):
        raise TypeError("it needs a name and a title")
    if not isinstance(plugin.extensions, tuple | list) or not all(
        isinstance(extension, str) and extension.startswith(".") and extension == extension.lower()
        for extension in plugin.extensions
    ):
        raise TypeError('its extensions should be in lower case with the dot, as in (".txt",)')
    return plugin


def _rival(plugin: Format, others: Iterable[Format]) -> Format | None:
    """A reader is picked by extension alone. Storyproof's own that share one read each other's files."""
    for other in others:
        pairs = ((plugin.read, other.read), (plugin.read_strings, other.read_strings))
        if set(plugin.extensions) & set(other.extensions) and any(a and b and a != b for a, b in pairs):
            return other
    return None


def find_format(file: Path, ability: Ability, name: str | None = None) -> Format:
    """Finds the format by name if one is given, or else by the file's extension."""
    able = installed().able_to(ability)
    for plugin in able:
        if (
            (name == plugin.name or f".{name}" in plugin.extensions)
            if name
            else file.suffix.lower() in plugin.extensions
        ):
            return plugin
    asked = (
        f"the format “{name}”"
        if name
        else f"{file.suffix} files"
        if file.suffix
        else "a file with no extension"
    )
    known = listed((f"{plugin.name} ({', '.join(plugin.extensions)})" for plugin in able), "and")
    verb, _, what = ability.partition("_")
    what = what and f"strings {'from' if verb == 'read' else 'as'} "
    refusal = f"{file}: Storyproof cannot {verb} {what}{asked}; it {verb}s {known}."
    raise FileError(" ".join((refusal, *installed().failures)))
