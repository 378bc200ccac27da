import re
from functools import partial
from zlib import crc32

from storyproof.formats import Strings, Unit
from storyproof_plugins.escapes import escape, refuse_half_characters, unwritable
from storyproof_plugins.gettext import flags
from storyproof_plugins.gettext.entries import PoEntry, entry_text
from storyproof_plugins.gettext.plurals import Forms, plural_forms, split_plural, usual_header

# gettext ends a string at NUL, and puts U+0004 between a context and its msgid.
_UNSAFE_IN_STRING = re.compile(r"[\0\x04]")
# A comment has no escapes, loses its trailing space and empty lines, and runs on after a backslash.
_UNSAFE_IN_COMMENT = re.compile(r"[\0-\x08\x0b-\x1f\x85\u2028\u2029]|[\s\\](?=\n|\Z)|\A\n")


def write_po(strings: Strings) -> bytes:
    plural_header = usual_header(strings.target_locale)
    forms = plural_forms(plural_header, strings.target_locale)
    stamps = "".join(unit.stamp or "" for unit in strings.units)
    export = f"{crc32(stamps.encode()):08x}" if stamps else ""
    blocks = [entry_text(_header(strings, plural_header, export))]
    seen: set[tuple[str | None, str]] = {(None, "")}
    for unit in strings.units:
        refuse_half_characters(unit)
        entry = _entry(unit, forms)
        if unit.stamp:
            entry.references = [flags.STAMP_REFERENCE.format(export) + unit.stamp]
        if (entry.msgctxt, entry.msgid) in seen:
            raise unwritable(unit, "in a PO file each line needs a key or a source of its own")
        seen.add((entry.msgctxt, entry.msgid))
        blocks.append(entry_text(entry))
    return "\n".join(blocks).encode()


def _header(strings: Strings, plural_header: str, export: str) -> PoEntry:
    fields = {
        "MIME-Version": "1.0",
        "Content-Type": "text/plain; charset=UTF-8",
        "Content-Transfer-Encoding": "8bit",
        "Plural-Forms": plural_header,
        "Language": (strings.target_locale or "").replace("-", "_"),
        "X-Source-Language": (strings.source_locale or "").replace("-", "_"),
        # The title follows the charset and plural forms, because gettext looks for those anywhere.
        "Project-Id-Version": re.sub("[\0-\x1f\ud800-\udfff]", " ", strings.title),
        "PO-Revision-Date": "",
        "Last-Translator": "",
        "Language-Team": "",
        "X-Generator": "Storyproof",
        **({flags.EXPORT_FIELD: export} if export else {}),
    }
    return PoEntry(msgstr="".join(f"{name}: {value}\n" for name, value in fields.items()))


def _entry(unit: Unit, forms: Forms) -> PoEntry:
    marks = _state_flags(unit)
    if unit.max_length is not None:
        marks.append(f"max-length:{unit.max_length}")
    if _needs_escapes(unit):
        unit = flags.convert_texts(
            unit, partial(escape, unsafe=_UNSAFE_IN_STRING), partial(escape, unsafe=_UNSAFE_IN_COMMENT)
        )
        marks.append(flags.ESCAPED)
    entry = PoEntry(
        msgctxt=unit.key,
        msgid=unit.source or "",
        previous_msgid=unit.previous_source,
        translator_comment=unit.note or "",
        extracted_comment=unit.context or "",
        is_obsolete=unit.state == "obsolete",
        flags=marks,
    )
    if not _make_plural(entry, unit.target, forms):
        entry.msgstr, padding = flags.pad(entry.msgid, unit.target)
        entry.flags += padding
    return entry


def _state_flags(unit: Unit) -> list[str]:
    has_previous = unit.previous_source is not None
    match unit.state if unit.target else None:
        case "draft":
            return [flags.FUZZY, flags.DRAFT] if has_previous else [flags.FUZZY]
        case "stale":
            return [flags.FUZZY] if has_previous else [flags.FUZZY, flags.STALE]
        case "reviewed":
            return [flags.REVIEWED]
    return []


def _needs_escapes(unit: Unit) -> bool:
    strings = filter(None, (unit.key, unit.source, unit.target, unit.previous_source))
    comments = filter(None, (unit.note, unit.context))
    return any(map(_UNSAFE_IN_STRING.search, strings)) or any(map(_UNSAFE_IN_COMMENT.search, comments))


def _make_plural(entry: PoEntry, target: str, forms: Forms) -> bool:
    """Turns the entry into a native plural if reading that gives both texts back exactly."""
    variable, cases = split_plural(entry.msgid)
    if list(cases) != ["one", "other"] or not all(cases.values()):
        return False
    texts = forms.split(variable, target) if target else [""] * forms.count
    if texts is None or any(text != text.strip("\n") for text in (*cases.values(), *texts)):
        return False
    entry.msgid, entry.msgid_plural = cases.values()
    entry.msgstr_plural = texts
    entry.extracted_comment = f"{entry.extracted_comment}\n{flags.PLURAL_COMMENT.format(variable)}".lstrip(
        "\n"
    )
    return True
