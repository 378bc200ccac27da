"""What a spreadsheet, a wrong encoding or a broken transfer has done to the cells of a translator's file.

Many an honest line looks a little like damage, as “???” or an English name does. Such a sign is only a
suspicion, which counts if other cells of the same file are surely damaged in that way.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from storyproof.packs.writing_systems import HAN, KANA, LATIN, scripts_in, scripts_of, words_in
from storyproof.text.languages import language_name, language_of
from storyproof.text.placeholders import prose_of

Sign = Literal["sure", "suspected"] | None

# As Excel, LibreOffice and Google Sheets spell them, in any language. The last is from a narrow column.
_ERROR = re.compile(
    r"#[¿¡]?(?P<name>[^\W\d_][\w/. -]{1,20})[!?]|#(N/[ABDV]|NV|ND|Н/Д|YOK|I/T)|(Err|Fehler):\s?5\d\d|#{5,}"
    r"|#GETTING_DATA"
)
_ADDRESS = re.compile(r"\S*[/=]\S*")
_MARKS = re.compile(r"\?+")
_UNKNOWN_SPEAKER = "???"
_CODE_PAGES = ("cp1252", "cp1250", "cp1251")
# UTF-8 that is read as a code page has pairs of odd characters. Honest text has such pairs with these.
_AFTER_A_LETTER = "…“”‘’«»‹›–—\xa0"
# Another script's code page, read as the Western one, gives words made of accented letters alone.
_ALL_ACCENTS = re.compile(r"(?<!\w)(?!(\w)\1\1)[À-ÿ]{5,}(?!\w)")
# These languages end a sentence with a space.
_UNPUNCTUATED = ("th", "lo")


class Cell(NamedTuple):
    text: str
    source: str
    # The pack's translation.
    current: str = ""
    # The file stops in it, with no line break.
    is_unterminated: bool = False


def find_damage(cells: Sequence[Cell], locale: str, encoding: str | None = None) -> list[str | None]:
    """For each cell, a sentence that says what is wrong with it. `encoding` is how the file was read."""
    own = scripts_of(locale)
    found = [_broken_cell(cell, locale, encoding) for cell in cells]

    marks = [_question_marks(cell, own) for cell in cells]
    # Letters beyond the Western code page would not have lived through it either.
    is_squeezed = _are_many(marks, encoding) and all(_is_western(cell.text) for cell in cells)
    foreign = [_foreign_script(cell, own) for cell in cells]
    own_letters = sum(verdict.own for verdict in foreign)
    is_foreign = any(verdict.is_sure for verdict in foreign) and own_letters < sum(
        verdict.letters for verdict in foreign
    )
    for index, (mark, verdict) in enumerate(zip(marks, foreign, strict=True)):
        if found[index]:
            continue
        if mark == "sure" or (mark and is_squeezed):
            found[index] = "Its letters were turned into question marks. Save the file as UTF-8 or XLSX."
        elif verdict.is_sure or (verdict.letters and is_foreign):
            found[index] = f"It is in {verdict.script} script, and the pack is in {language_name(locale)}."
    return found


def _are_many(marks: Sequence[Sign], encoding: str | None) -> bool:
    """Whether the doubtful question marks of a file count: a code page explains them, or they abound."""
    suspected = marks.count("suspected")
    is_code_page = encoding is not None and not encoding.startswith("utf")
    return "sure" in marks or is_code_page or (suspected > 1 and 4 * suspected > len(marks))


def is_spoilt_copy(text: str, original: str) -> bool:
    """Detects damage in a cell that nobody should have changed, such as the source."""
    return text != original and bool(
        _is_error(text, original)
        or ("?" in text and _is_squeezed_from(text, original))
        or original in (_reread(text, code_page) for code_page in _CODE_PAGES)
    )


def _broken_cell(cell: Cell, locale: str, encoding: str | None) -> str | None:
    if _is_error(cell.text, cell.source):
        return "It is a spreadsheet's error, and no translation."
    if _is_garbled(cell, scripts_of(locale), encoding):
        return "Its letters are garbled by a wrong encoding."
    if cell.is_unterminated and _stops_short(cell, locale):
        return "The file stops in the middle of it, and seems to be cut off."
    return None


def _is_error(text: str, source: str) -> bool:
    """An error's name is in capitals. A hashtag translates a hashtag."""
    error = _ERROR.fullmatch(text.strip())
    name = (error and error["name"]) or ""
    return bool(error) and name == name.upper() and not source.lstrip().startswith("#")


def _is_western(text: str) -> bool:
    return text.encode("cp1252", "replace").count(b"?") == text.count("?")


def _is_squeezed_from(text: str, original: str) -> bool:
    """Whether it is the original, but for letters that a smaller alphabet lacks."""
    pairs = zip(text, original, strict=False)
    return len(text) == len(original) and all(
        new == old or (new.isascii() and not old.isascii() and unicodedata.category(old)[0] != "P")
        for new, old in pairs
    )


def _question_marks(cell: Cell, own: frozenset[str]) -> Sign:
    text, source = cell.text, cell.source
    if text != cell.current and _is_squeezed_from(text, cell.current):
        return "sure" if text.count("?") > cell.current.count("?") else "suspected"
    if text.count("?") <= source.count("?") or not scripts_in(source):
        return None
    prose = prose_of(text)
    # A question mark ends a sentence, so no small letter, full stop or comma follows it at once.
    for run in _MARKS.finditer(words := _ADDRESS.sub(" ", prose)):
        after = words[run.end() : run.end() + 2]
        if after[:1].islower() and run[0] != _UNKNOWN_SPEAKER:
            return "sure"
        if after.strip() in (".", ",") and words[run.start() - 1 : run.start()].isalpha():
            return "sure"
    if not own.isdisjoint(scripts_in(prose) - ({LATIN} if len(own) > 1 else set())):
        return "suspected" if LATIN in own and "?" not in source else None
    # No letter of the language is left, and runs of marks stand where its words would.
    runs = [run for run in re.findall(r"(?<![^\W\d_])(?<!\?)\?{2,}", prose) if run not in source.split()]
    if len(runs) > 1 and "??" not in source:
        return "sure"
    is_a_word = any(run != _UNKNOWN_SPEAKER for run in runs) and own != {LATIN}
    return "sure" if is_a_word and ("?" not in source or len(runs) > 1) else "suspected"


def _reread(text: str, code_page: str) -> str | None:
    try:
        return text.encode(code_page).decode()
    except UnicodeError:
        return None


def _is_garbled(cell: Cell, own: frozenset[str], encoding: str | None) -> bool:
    text = cell.text
    if text.isascii() or text == cell.source:
        return False
    if "\ufffd" in text and "\ufffd" not in cell.source:
        return True
    if _ALL_ACCENTS.search(text) and not _ALL_ACCENTS.search(cell.source):
        return True
    for code_page in (*_CODE_PAGES, encoding or "utf-8"):
        meant = _reread(text, code_page)
        if meant and meant != text and scripts_in(meant) <= own | {LATIN}:
            odd = [character for character in meant if not character.isascii()]
            is_usual = all(character < "\u0180" or character > "\u0370" for character in odd)
            is_one_letter = len(odd) == 1 and scripts_in(odd[0]) - {LATIN}
            if is_usual and not is_one_letter and re.search(f"[^\0-\x7f][^\0-\x7f{_AFTER_A_LETTER}]", text):
                return True
    return False


def _stops_short(cell: Cell, locale: str) -> bool:
    text, source = cell.text, cell.source.rstrip()
    if cell.current.startswith(text) and cell.current[len(text) :].strip():
        return True
    if text.count("{") - text.count("}") > source.count("{") - source.count("}"):
        return True
    ends_a_sentence = source.rstrip("*\"'”’»)").endswith((".", "!", "?", "…", "。", "！", "？"))
    is_open = text[-1].isalnum() or text[-1] in " ," or unicodedata.category(text[-1])[0] == "M"
    return ends_a_sentence and is_open and language_of(locale) not in _UNPUNCTUATED


class _Foreign(NamedTuple):
    # How many letters are of the pack's scripts, and how many of another, which is `script`.
    own: int
    letters: int = 0
    script: str = ""
    is_sure: bool = False


def _foreign_script(cell: Cell, own: frozenset[str]) -> _Foreign:
    prose = prose_of(cell.text)
    if not own or scripts_in(prose) <= own:
        return _Foreign(len(prose))
    # Names, and whatever else is kept as the source has it, say nothing of the language.
    source = cell.source.casefold()
    words = [(script, word) for script, word in words_in(prose) if word.casefold() not in source]
    own_letters = sum(len(word) for script, word in words if script in own)
    strange = [(script, word) for script, word in words if script not in own]
    counts = Counter[str]()
    for script, word in strange:
        counts[script] += len(word)
    if not counts:
        return _Foreign(own_letters)
    script, letters = KANA if KANA in counts else counts.most_common(1)[0][0], counts.total()
    if script != LATIN:
        # A letter alone is a symbol or part of a face, though Japanese may change script at every letter.
        has_words = any(len(word) > 1 for _, word in strange) or counts.keys() == {HAN, KANA}
        # Japanese is written partly in the letters of Chinese.
        least = max(own_letters // 2, 2) if script == KANA and HAN in own else 5 * own_letters
        return _Foreign(own_letters, letters, script, is_sure=has_words and letters > least)
    # Every language borrows Latin letters, for OK, Game Over and the names of things.
    if own_letters or all(word.isupper() for _, word in strange):
        return _Foreign(own_letters)
    is_sentence = len(strange) > 2 and any(word.islower() for _, word in strange)
    return _Foreign(0, letters, script, is_sure=is_sentence)
