"""Decodes a text file."""

import codecs
import re
from dataclasses import dataclass, replace

import chardet
from chardet.registry import REGISTRY

from storyproof.base.wording import quoted
from storyproof.formats import FileError, Source
from storyproof.text.languages import language_of

_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_NOT_PLAIN = {
    b"{\\rtf": "a rich text file",
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a word processor's file or an archive",
    b"\xd0\xcf\x11\xe0": "a word processor's file",
}
_CUT_OFF = ("unexpected end of data", "truncated data", "incomplete multibyte sequence")


@dataclass(frozen=True)
class Decoded:
    text: str
    encoding: str
    is_guessed: bool = False


def decode(source: Source, declared: str | None = None) -> Decoded:
    """The encoding that the user named wins, then a byte-order mark, then the file's own, then a guess."""
    marked = next((name for mark, name in _MARKS.items() if source.data.startswith(mark)), None)
    if named := source.encoding or marked or declared:
        return _decode_as(source, named)
    detected = chardet.detect(
        source.data,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        include_encodings=_encodings_for(source.target_locale),
        no_match_encoding="utf-8",
        max_bytes=len(source.data) or 1,
        compat_names=False,
    )["encoding"]
    if detected is None or detected in ("ascii", "utf-8"):
        return _decode_as(source, "utf-8")
    return _decode_as(source, detected, is_guessed=True)


def decode_plain(source: Source) -> Decoded:
    """For a format with no syntax that would show up a wrong file. Every line of the text ends in "\\n"."""
    for start, what in _NOT_PLAIN.items():
        if source.data.startswith(start):
            raise FileError(f"{source.name}: this is {what}, whatever its name says. Save it as plain text.")
    decoded = decode(source)
    text = re.sub(r"\r\r?\n|\r", "\n", decoded.text).rstrip("\x1a")
    if "\x00" in text:
        line = text.count("\n", 0, text.index("\x00")) + 1
        raise FileError(f"{source.name}, line {line}: this is not text, or the file is damaged.")
    return replace(decoded, text=text)


def _encodings_for(locale: str | None) -> list[str] | None:
    """A translator's file is mostly in the source language, which would mislead an open guess."""
    language = language_of(locale or "")
    own = [name for name, encoding in REGISTRY.items() if language in encoding.languages]
    return [*own, *(name for name, encoding in REGISTRY.items() if not encoding.languages)] if own else None


def _decode_as(source: Source, encoding: str, is_guessed: bool = False) -> Decoded:
    try:
        text = source.data.decode(encoding)
        return Decoded(text.lstrip("\ufeff"), codecs.lookup(encoding).name, is_guessed)
    except UnicodeDecodeError as error:
        line = source.data.count(b"\n", 0, error.start) + 1
        if "16" in error.encoding or "32" in error.encoding:
            line = source.data[: error.start].decode(encoding, "replace").count("\n") + 1
        if error.reason in _CUT_OFF:
            cause = "the file is cut off in the middle of a character"
        else:
            cause = f"this is not {encoding} text; name the file's encoding, or save it as UTF-8"
        raise FileError(f"{source.name}, line {line}: {cause}.") from None
    except (LookupError, ValueError):
        raise FileError(f"{source.name}: there is no text encoding called {quoted(encoding)}.") from None
