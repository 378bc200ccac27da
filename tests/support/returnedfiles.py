"""A translator's work on an exported file, in any format."""

from dataclasses import replace

from storyproof.formats import Source
from storyproof.formats.discovery import find_format


def rework(file, changes, to=None, is_stamped=True):
    """`changes` has, by key, a new translation or the fields to set."""
    plugin = find_format(file, "read_strings")
    strings, _ = plugin.read_strings(Source(file.read_bytes(), file.name))
    units = []
    for unit in strings.units:
        change = changes.get(unit.key, {})
        unit = replace(unit, **({"target": change} if isinstance(change, str) else change))
        units.append(unit if is_stamped else replace(unit, stamp=None))
    result = file.with_stem(to) if to else file
    result.write_bytes(plugin.write_strings(replace(strings, units=units))[0])
    return result
