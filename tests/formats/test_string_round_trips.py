"""What holds for every format of strings."""

import random
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from storyproof.formats import FileError, Source, Strings, Unit
from storyproof_plugins import gettext, sheets, xliff

PO = gettext.FORMAT
FORMATS = [PO, xliff.VERSION_1, xliff.VERSION_2, sheets.CSV, sheets.TSV, sheets.XLSX]
every_format = pytest.mark.parametrize("format", FORMATS, ids=lambda each: each.name)

PIECES = [
    *"\n\n\r\t\"'\\  ,;|=+-@#{}<>&_\0\x01\x04\x07\x08\x0b\x0c\x1a\x1c\x7f",
    *"\x85\xa0\u2028\u2029\ufeff\ufffe\uffff",
    *("\r\n", "\\n", "\\004", '""', "''", "007", "1e5", "TRUE", "=1+1", "]]>", "&amp;", "%s", "sep=;"),
    *("_x000B_", "_x005F_", "_x000B", "x005F_", "<U+0004>", "<U+", "<U+003C>", "#~ ", "#, fuzzy", 'msgid "'),
    *("key", "target", "Word", "👩‍👩‍👧", "שלום", "\u202bمرحبا", "日本語", "Здравей", "e\u0301", "{name}"),
    *("{mood, select, calm {a} other {b}}", "Plural of {n}; # stands for the number.", "charset=latin-1"),
]
CATEGORIES = {
    "bg": "one other",
    "ru": "one few many other",
    "ar": "zero one two few many other",
    "ja": "other",
    "pt-BR": "one many other",
    "qps-ploc": "one other",
}


def generated(seed, count=150):
    chance = random.Random(seed)
    locale = list(CATEGORIES)[seed % len(CATEGORIES)]

    def text():
        return "".join(chance.choices(PIECES, k=chance.randint(1, 5)))

    def maybe(value):
        return value if chance.random() < 0.5 else None

    def plural(categories):
        forms = [text(), text(), "# coins"]
        return (
            "{coins, plural, " + " ".join(f"{c} {{{chance.choice(forms)}}}" for c in categories.split()) + "}"
        )

    def unit(number):
        is_plural = chance.random() < 0.3
        target = chance.choice(["", text(), plural(CATEGORIES[locale]) if is_plural else text()])
        state = chance.choice(["draft", "translated", "reviewed", "stale", "obsolete"]) if target else None
        return Unit(
            key=f"{maybe(text()) or ''}k{number}.{maybe(text()) or ''}",
            source=plural("one other") if is_plural else chance.choice([text(), text(), text(), ""]),
            target=target,
            state=state,
            note=maybe(text()),
            previous_source=maybe(text()),
            context=maybe(text()),
            max_length=maybe(chance.randint(0, 2000)),
            # An obsolete line is never imported, so it goes out with no stamp.
            stamp=None if state == "obsolete" else maybe(f"s{number:020x}"),
        )

    return Strings(
        units=list(map(unit, range(count))), title=text(), source_locale="en", target_locale=locale
    )


def there_and_back(format, strings):
    data, losses = format.write_strings(strings)
    back, more = format.read_strings(Source(data, "file"))
    assert not losses and not more
    assert all(unit.where for unit in back.units)
    return [replace(unit, where="") for unit in back.units]


@every_format
@pytest.mark.parametrize("seed", range(12))
@pytest.mark.slow
def test_any_text_comes_back_exactly(format, seed):
    strings = generated(seed)
    kept = [unit for unit in strings.units if format is PO or unit.state != "obsolete"]
    assert there_and_back(format, strings) == kept


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="gettext is not installed")
@pytest.mark.parametrize("seed", range(12))
def test_msgfmt_accepts_any_text(seed, tmp_path):
    data, _ = PO.write_strings(generated(seed))
    done = subprocess.run(["msgfmt", "-c", "-o", tmp_path / "out.mo", "-"], input=data, capture_output=True)
    assert done.returncode == 0, done.stderr


@every_format
def test_no_units_and_a_unit_with_no_key(format):
    assert there_and_back(format, Strings(units=[])) == []
    units = [Unit(key=None, source="Yes", target="Да", state="translated")]
    assert there_and_back(format, Strings(units=units)) == units


@pytest.mark.parametrize("format", FORMATS[1:], ids=lambda each: each.name)
def test_repeats_are_kept_in_order(format):
    units = [Unit(key=key, source="Yes", target=f"{n}", state="draft") for n, key in enumerate("abaa")]
    assert there_and_back(format, Strings(units=units)) == units


@every_format
def test_half_a_character_is_refused_by_its_key(format):
    with pytest.raises(FileError, match="“intro”"):
        format.write_strings(Strings(units=[Unit(key="intro", source="a", target="\ud83d")]))


@every_format
def test_a_cut_off_file_is_refused_or_has_only_whole_lines(format):
    units = [Unit(key=f"k{n}", source='A "b", c', target="Да, 👍", state="draft", note="n") for n in range(3)]
    data, _ = format.write_strings(Strings(units=units))
    for length in range(0, len(data), 1 + len(data) // 900):
        try:
            back, _ = format.read_strings(Source(data[:length], "cut"))
        except FileError as error:
            assert str(error).startswith("cut")
        else:
            assert [replace(unit, where="") for unit in back.units] == units[: len(back.units)]


@every_format
@pytest.mark.slow
def test_damage_raises_only_one_plain_sentence(format):
    chance = random.Random(1)
    whole, _ = format.write_strings(generated(1, count=6))
    for _ in range(400):
        data = bytearray(whole)
        for _ in range(chance.randint(1, 3)):
            start, other = chance.randrange(len(data)), chance.randrange(len(data))
            insert = chance.choice([b"", b"\n", b'"', chance.randbytes(1), data[other : other + 30]])
            data[start : start + chance.choice([0, 1, 20])] = insert
        try:
            format.read_strings(Source(bytes(data), "bad", target_locale="ru"))
        except FileError as error:
            assert str(error).startswith("bad") and str(error).endswith(".") and "\n" not in str(error)


def test_finding_the_formats_loads_no_heavy_library():
    script = (
        "import sys; from storyproof_plugins import gettext, sheets, xliff;"
        "assert not {'lxml', 'openpyxl', 'babel', 'chardet'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
