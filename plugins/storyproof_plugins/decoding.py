"""A text file's bytes into text."""

import codecs
from dataclasses import dataclass

from storyproof.core.wording import quoted
from storyproof.formats import FileError, Source

_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_CUT_OFF = ("unexpected end of data", "truncated data", "incomplete multibyte sequence")
# By script, or for the Latin script by language.
_WINDOWS_CODE_PAGES = {
    "cp1251": "Cyrl",
    "cp1253": "Grek",
    "cp1255": "Hebr",
    "cp1256": "Arab",
    "cp874": "Thai",
    "cp932": "Jpan",
    "cp949": "Kore",
    "gbk": "Hans",
    "cp950": "Hant",
    "cp1250": "bs cs hr hu pl ro sk sl sq sr tk",
    "cp1254": "az tr uz",
    "cp1257": "et lt lv",
    "cp1258": "vi",
    "cp1252": "Latn",
}


@dataclass(frozen=True)
class Decoded:
    text: str
    encoding: str
    is_guessed: bool = False


def decode(source: Source, declared: str | None = None) -> Decoded:
    """The person's word counts first, then a byte-order mark, then what the file declares."""
    marked = next((name for mark, name in _MARKS.items() if source.data.startswith(mark)), None)
    if named := source.encoding or marked or declared:
        return _decode_as(source, named)
    even, odd = source.data[:4096:2], source.data[1:4096:2]
    if abs(even.count(0) - odd.count(0)) > len(even) / 20:
        return _decode_as(source, "utf-16-be" if even.count(0) > odd.count(0) else "utf-16-le", True)
    if _is_meant_as_utf8(source.data):
        return _decode_as(source, "utf-8")
    return _decode_as(source, _likely_code_page(source), True)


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


def _is_meant_as_utf8(data: bytes) -> bool:
    """Also if it is cut off or has a few bad bytes: a code page would garble all the rest."""
    text = codecs.getincrementaldecoder("utf-8")("replace").decode(data)
    bad = text.count("\ufffd") - data.count("\ufffd".encode())
    good = len(text) - len(text.encode("ascii", "ignore")) - bad
    return good >= 3 * bad


def _likely_code_page(source: Source) -> str:
    if (usual := _usual_code_page(source.target_locale)) and _fits(source.data, usual):
        return usual
    from charset_normalizer import from_bytes

    matches = list(from_bytes(source.data, cp_isolation=list(_WINDOWS_CODE_PAGES)) or from_bytes(source.data))
    if not matches:
        raise FileError(f"{source.name}: this is not a text file, or its encoding has to be named.")
    # Western text fits several code pages equally well.
    equals = (match for match in matches if match.chaos <= matches[0].chaos)
    is_western = any("cp1252" in match.could_be_from_charset for match in equals)
    return "cp1252" if is_western else matches[0].encoding


def _usual_code_page(locale: str | None) -> str | None:
    from storyproof_plugins.sheets.languages import completed

    language, script, _ = completed(locale or "")
    fitting = (page for page, users in _WINDOWS_CODE_PAGES.items() if {language, script} & set(users.split()))
    return next(fitting, None)


def _fits(data: bytes, encoding: str) -> bool:
    try:
        codecs.getincrementaldecoder(encoding)().decode(data)
    except UnicodeDecodeError:
        return False
    return True
