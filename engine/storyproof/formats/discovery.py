"""Finding formats. The built-in ones are found exactly as a stranger's are."""

from dataclasses import dataclass
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Literal

from storyproof.core.errors import FileError
from storyproof.core.wording import listed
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
            each
            for each in self.formats
            if getattr(each, ability) or (ability == "write" and each.write_with_files)
        ]


@cache
def installed() -> Installed:
    formats, failures = [], []
    for entry in sorted(entry_points(group=GROUP), key=lambda each: each.name):
        try:
            plugin = entry.load()
            if not isinstance(plugin, Format):
                raise TypeError("it is not a storyproof.formats.Format")
            formats.append(plugin)
        except Exception as error:
            failures.append(f"The format plugin “{entry.name}” did not load ({error}).")
    return Installed(tuple(formats), tuple(failures))


def find_format(file: Path, ability: Ability, name: str | None = None) -> Format:
    """By name if there is one, else by the file's extension."""
    able = installed().able_to(ability)
    for each in able:
        if (
            (name == each.name or f".{name}" in each.extensions)
            if name
            else file.suffix.lower() in each.extensions
        ):
            return each
    asked = (
        f"the format “{name}”"
        if name
        else f"{file.suffix} files"
        if file.suffix
        else "a file with no extension"
    )
    known = listed((f"{each.name} ({', '.join(each.extensions)})" for each in able), "and")
    verb, _, what = ability.partition("_")
    what = what and f"strings {'from' if verb == 'read' else 'as'} "
    refusal = f"{file}: Storyproof cannot {verb} {what}{asked}; it {verb}s {known}."
    raise FileError(" ".join((refusal, *installed().failures)))
