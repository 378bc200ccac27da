"""XLIFF 1.2 and 2.0. Either format reads both versions; lxml loads only when it is needed."""

from functools import partial

from storyproof.formats import Format, Loss, Source, Strings


def _read(source: Source) -> tuple[Strings, list[Loss]]:
    from storyproof_plugins.xliff import parsing, version_1, version_2

    root, encoding = parsing.parse(source)
    is_second = root.get("version", "").startswith("2") or root.get("srcLang") is not None
    return version_2.read(root, encoding) if is_second else version_1.read(root, encoding)


def _write(version: int, strings: Strings) -> tuple[bytes, list[Loss]]:
    from storyproof_plugins.xliff import version_1, version_2

    return (version_2 if version == 2 else version_1).write(strings), []


VERSION_1 = Format(
    name="xliff",
    title="XLIFF 1.2",
    extensions=(".xlf", ".xliff"),
    read_strings=_read,
    write_strings=partial(_write, 1),
)
VERSION_2 = Format(
    name="xliff2",
    title="XLIFF 2.0",
    extensions=(".xlf2", ".xlf", ".xliff"),
    read_strings=_read,
    write_strings=partial(_write, 2),
)
