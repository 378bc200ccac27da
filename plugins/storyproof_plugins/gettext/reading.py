import re
from functools import cached_property
from typing import Literal

from storyproof.base.wording import counted
from storyproof.formats import FileError, Loss, Source, Strings, Unit
from storyproof_plugins.decoding import decode
from storyproof_plugins.escapes import unescape
from storyproof_plugins.gettext import flags
from storyproof_plugins.gettext.entries import PoEntry
from storyproof_plugins.gettext.parsing import parse
from storyproof_plugins.gettext.plurals import Forms, declared_count, join_plural, plural_forms, usual_header

# A template's placeholder CHARSET is ignored, and so is ASCII, which a translation seldom keeps to.
_CHARSET = re.compile(
    rb'^[^#\n]*"Content-Type:[^"]*?charset=(?!CHARSET|(?:US-)?ASCII)([\w.:-]+)', re.M | re.I
)
_FIRST_ENTRY = re.compile(rb"^msgid.*?(?=^msg(?:id|ctxt)|\Z)", re.M | re.S)
_SCRIPTS = {"@latin": "-Latn", "@cyrillic": "-Cyrl"}


def read_po(source: Source) -> tuple[Strings, list[Loss]]:
    first = _FIRST_ENTRY.search(source.data)
    charset = first and _CHARSET.search(first[0])
    decoded = decode(source, charset[1].decode() if charset else None)
    entries = parse(decoded.text, source.name, decoded.encoding)
    header = next((entry.msgstr for entry in entries if _is_header(entry)), "")
    fields = {name.lower(): value.strip() for name, value in re.findall(r"^([\w-]+):(.*)", header, re.M)}
    locale = _locale(fields.get("language", ""))

    plural_header = fields.get("plural-forms", "")
    last = entries[-1]
    if 0 < len(last.msgstr_plural) < (declared_count(plural_header) or 0):
        raise FileError(f"{source.name}, line {last.line}: the file is cut off before the last plural form.")
    reader = _EntryReader(
        source.name,
        plural_header if declared_count(plural_header) else usual_header(locale or source.target_locale),
        # In play, the pack's language chooses the form, whatever language the file declares.
        source.target_locale or locale,
        fields.get(flags.EXPORT_FIELD.lower(), ""),
    )
    strings = Strings(
        units=[reader.unit(entry) for entry in entries if not _is_header(entry)],
        title=fields.get("project-id-version", ""),
        source_locale=_locale(fields.get("x-source-language", "")),
        target_locale=locale,
        encoding=decoded.encoding,
        is_encoding_guessed=decoded.is_guessed,
    )
    return strings, reader.losses


def _is_header(entry: PoEntry) -> bool:
    return entry.msgctxt is None and not (entry.msgid or entry.msgstr_plural or entry.is_obsolete)


def _locale(language: str) -> str | None:
    base, at, variant = language.partition("@")
    code, dash, region = base.partition(".")[0].replace("_", "-").partition("-")
    return code + _SCRIPTS.get(at + variant, "") + dash + region or None


class _EntryReader:
    def __init__(self, name: str, plural_header: str, locale: str | None, export: str) -> None:
        self.name, self.plural_header, self.locale = name, plural_header, locale
        self.stamp_prefix = flags.STAMP_REFERENCE.format(export)
        self.losses: list[Loss] = []

    @cached_property
    def forms(self) -> Forms:
        return plural_forms(self.plural_header, self.locale)

    def unit(self, entry: PoEntry) -> Unit:
        where = f"line {entry.line}"
        source, context, previous, variable = entry.msgid, entry.extracted_comment, entry.previous_msgid, "n"
        target = flags.unpad(source, entry.msgstr, entry.flags)
        is_complete = True
        if entry.msgid_plural is not None:
            texts = entry.msgstr_plural
            if named := flags.PLURAL_COMMENT_PATTERN.fullmatch(context):
                variable, context = named[2], ((named[1] or "") + named[3]).lstrip("\n")
            elif "#" in "".join([source, entry.msgid_plural, *texts]):
                self.losses.append(Loss(where, "A # in this plural now stands for the number."))
            source = join_plural(variable, {"one": source, "other": entry.msgid_plural})
            if any(texts):
                target, is_complete = self._plural_target(variable, texts, where)
        if previous is not None and entry.previous_msgid_plural is not None:
            previous = join_plural(variable, {"one": previous, "other": entry.previous_msgid_plural})
        lengths = (int(match[1]) for flag in entry.flags if (match := flags.MAX_LENGTH.fullmatch(flag)))
        stamps = (path for path in entry.references if path.startswith(self.stamp_prefix))
        unit = Unit(
            key=entry.msgctxt,
            source=source,
            target=target,
            state="obsolete" if entry.is_obsolete else _state(entry, is_complete) if target else None,
            note=entry.translator_comment or None,
            previous_source=previous,
            context=context or None,
            max_length=next(lengths, None),
            stamp=next(stamps, "").removeprefix(self.stamp_prefix) or None,
            where=where,
        )
        return flags.convert_texts(unit, unescape, unescape) if flags.ESCAPED in entry.flags else unit

    def _plural_target(self, variable: str, texts: list[str], where: str) -> tuple[str, bool]:
        """Returns the translation, and whether it has every form."""
        try:
            forms = self.forms
        except ValueError:
            raise FileError(
                f"{self.name}, {where}: this plural needs the header's Plural-Forms, which is not valid."
            ) from None
        texts = texts + [""] * (forms.count - len(texts))
        used = set(forms.indexes.values())
        kept = {texts[index] for index in used}
        for index, text in enumerate(texts):
            if text and text not in kept:
                self.losses.append(Loss(where, f"msgstr[{index}] fits no plural category and was left out."))
        if empty := sum(not texts[index] for index in used):
            self.losses.append(Loss(where, f"This plural lacks {counted(empty, 'form')}, so it is a draft."))
        return forms.joined(variable, texts), not empty


def _state(entry: PoEntry, is_complete: bool) -> Literal["draft", "translated", "reviewed", "stale"]:
    if not is_complete:
        return "draft"
    if flags.FUZZY not in entry.flags:
        return "reviewed" if flags.REVIEWED in entry.flags else "translated"
    has_previous = entry.previous_msgid is not None and flags.DRAFT not in entry.flags
    return "stale" if has_previous or flags.STALE in entry.flags else "draft"
