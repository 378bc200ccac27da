"""gettext PO files. Babel loads only when a file is read or written."""

from storyproof.formats import Format, Loss, Source, Strings


def _read(source: Source) -> tuple[Strings, list[Loss]]:
    from storyproof_plugins.gettext.reading import read_po

    return read_po(source)


def _write(strings: Strings) -> tuple[bytes, list[Loss]]:
    from storyproof_plugins.gettext.writing import write_po

    return write_po(strings), []


FORMAT = Format(
    name="po", title="gettext PO", extensions=(".po", ".pot"), read_strings=_read, write_strings=_write
)
