import re
from dataclasses import replace
from zlib import crc32

from polib import POEntry

from storyproof.formats import Strings, Unit
from storyproof_plugins.escapes import escape, refuse_half_characters, unwritable
from storyproof_plugins.gettext import flags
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
    blocks = [_spelled(_header(strings, plural_header, export))]
    seen: set[tuple[str | None, str]] = {(None, "")}
    for unit in strings.units:
        refuse_half_characters(unit)
        entry = _entry(unit, forms)
        if unit.stamp:
            entry.occurrences = [(flags.STAMP_REFERENCE.format(export) + unit.stamp, "")]
        if (entry.msgctxt, entry.msgid) in seen:
            raise unwritable(unit, "in a PO file each line needs a key or a source of its own")
        seen.add((entry.msgctxt, entry.msgid))
        blocks.append(_spelled(entry))
    return "\n".join(blocks).encode()


def _header(strings: Strings, plural_header: str, export: str) -> POEntry:
    fields = {
        "MIME-Version": "1.0",
        "Content-Type": "text/plain; charset=UTF-8",
        "Content-Transfer-Encoding": "8bit",
        "Plural-Forms": plural_header,
        "Language": (strings.target_locale or "").replace("-", "_"),
        "X-Source-Language": (strings.source_locale or "").replace("-", "_"),
        # After the charset and the plural forms, which gettext looks for anywhere in the header.
        "Project-Id-Version": re.sub("[\0-\x1f\ud800-\udfff]", " ", strings.title),
        "PO-Revision-Date": "",
        "Last-Translator": "",
        "Language-Team": "",
        "X-Generator": "Storyproof",
        **({flags.EXPORT_FIELD: export} if export else {}),
    }
    return POEntry(msgstr="".join(f"{name}: {value}\n" for name, value in fields.items()))


def _entry(unit: Unit, forms: Forms) -> POEntry:
    marks = _state_flags(unit)
    if unit.max_length is not None:
        marks.append(f"max-length:{unit.max_length}")
    if _needs_escapes(unit):
        unit = _escaped(unit)
        marks.append(flags.ESCAPED)
    entry = POEntry(
        msgctxt=unit.key,
        msgid=unit.source or "",
        previous_msgid=unit.previous_source,
        tcomment=unit.note or "",
        comment=unit.context or "",
        obsolete=unit.state == "obsolete",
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


def _escaped(unit: Unit) -> Unit:
    return replace(
        unit,
        key=unit.key and escape(unit.key, _UNSAFE_IN_STRING),
        source=unit.source and escape(unit.source, _UNSAFE_IN_STRING),
        target=escape(unit.target, _UNSAFE_IN_STRING),
        previous_source=unit.previous_source and escape(unit.previous_source, _UNSAFE_IN_STRING),
        note=unit.note and escape(unit.note, _UNSAFE_IN_COMMENT),
        context=unit.context and escape(unit.context, _UNSAFE_IN_COMMENT),
    )


def _make_plural(entry: POEntry, target: str, forms: Forms) -> bool:
    """Turns the entry into a native plural if reading that gives both texts back exactly."""
    variable, cases = split_plural(entry.msgid)
    if list(cases) != ["one", "other"] or not all(cases.values()):
        return False
    texts = forms.split(variable, target) if target else [""] * forms.count
    if texts is None or any(text != text.strip("\n") for text in (*cases.values(), *texts)):
        return False
    entry.msgid, entry.msgid_plural = cases.values()
    entry.msgstr_plural = dict(enumerate(texts))
    entry.comment = f"{entry.comment}\n{flags.PLURAL_COMMENT.format(variable)}".lstrip("\n")
    return True


def _spelled(entry: POEntry) -> str:
    if entry.obsolete and entry.comment:
        # polib leaves the context out of an obsolete entry.
        context = "".join(f"#. {line}\n" for line in entry.comment.split("\n"))
        return context + entry.__unicode__(wrapwidth=0)
    return entry.__unicode__(wrapwidth=0)
