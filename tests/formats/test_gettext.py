import codecs
import shutil
import subprocess
from collections import Counter
from dataclasses import replace

import pytest
from babel.localedata import locale_identifiers

from storyproof.formats import FileError, Source, Strings, Unit
from storyproof.text.placeholders import render
from storyproof_plugins.gettext import FORMAT
from tests.support.stories import SHARED, needs_shared

needs_msgfmt = pytest.mark.skipif(not shutil.which("msgfmt"), reason="gettext is not installed")
COINS = "{coins, plural, one {# coin} other {# coins}}"
RUSSIAN = (
    "nplurals=3; plural=n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2;"
)


def read(text, **options):
    return FORMAT.read_strings(Source(text.encode() if isinstance(text, str) else text, "a.po", **options))


def written(*units, locale="bg"):
    return FORMAT.write_strings(Strings(units=units, source_locale="en", target_locale=locale))[0].decode()


def header(language="", forms="", charset="UTF-8"):
    fields = (
        f"Language: {language}",
        f"Content-Type: text/plain; charset={charset}",
        f"Plural-Forms: {forms}",
    )
    return 'msgid ""\nmsgstr ""\n' + "".join(f'"{field}\\n"\n' for field in fields) + "\n"


def plural(texts):
    return 'msgid "a"\nmsgid_plural "b"\n' + "".join(
        f'msgstr[{n}] "{text}"\n' for n, text in enumerate(texts)
    )


def check_with_msgfmt(text, tmp_path):
    done = subprocess.run(
        ["msgfmt", "-c", "-o", tmp_path / "a.mo", "-"], input=text.encode(), capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")


def test_an_entry_is_written_as_translators_expect():
    unit = Unit(
        key="k", source="New", target="Нов", state="stale", note="n", context="c", previous_source="Old"
    )
    text = written(unit, locale="pt-BR")
    assert text.endswith('# n\n#. c\n#, fuzzy\n#| msgid "Old"\nmsgctxt "k"\nmsgid "New"\nmsgstr "Нов"\n')
    strings, _ = read(text.replace("#, fuzzy\n", ""))
    assert (strings.units[0].state, strings.source_locale, strings.target_locale) == (
        "translated",
        "en",
        "pt-BR",
    )


@pytest.mark.parametrize(
    ("locale", "source", "cases", "is_native"),
    [
        ("bg", COINS, "one {a} other {b}", True),
        ("ru", COINS, None, True),
        ("ru", COINS, "one {a} few {b} many {c} other {c}", True),
        ("ru", COINS, "one {a} few {b} many {c} other {d}", False),
        ("fr", COINS, "one {a} other {b}", True),
        ("ja", COINS, "other {a}", True),
        ("bg", COINS, "=0 {none} one {a} other {b}", False),
        ("bg", COINS, "one{a} other{b}", False),
        ("bg", f"You have {COINS}", "one {a} other {b}", False),
    ],
)
def test_a_plural_is_native_only_where_it_comes_back(locale, source, cases, is_native):
    target = f"{{coins, plural, {cases}}}" if cases else ""
    text = written(Unit(key="k", source=source, target=target), locale=locale)
    assert ("msgid_plural" in text) == is_native
    (unit,) = read(text)[0].units
    assert (unit.source, unit.target, unit.context) == (source, target, None)


@pytest.mark.parametrize(
    ("language", "forms", "texts", "cases"),
    [
        ("ru", RUSSIAN, "xyz", "one {x} few {y} many {z} other {z}"),
        ("", RUSSIAN, "xyz", "one {x} few {y} many {z} other {z}"),
        ("pl", "", "xyz", "one {x} few {y} many {z} other {z}"),
        ("ru", RUSSIAN.replace("=3", "=4"), "xyzw", "one {x} few {y} many {z} other {w}"),
        ("pt_BR", "nplurals=2; plural=n != 1;", "xy", "=0 {y} one {x} other {y}"),
        ("pt_BR", "nplurals=2; plural=n > 1;", "xy", "one {x} other {y}"),
        ("en", "nplurals=2; plural=n > 1;", "xy", "=0 {x} one {x} other {y}"),
        ("de", "nplurals=2; plural=n == 1;", "xy", "one {y} other {x}"),
        ("en", "nplurals=3; plural=n==0 ? 0 : n==1 ? 1 : 2;", "xyz", "=0 {x} one {y} other {z}"),
    ],
)
def test_forms_become_categories_by_the_files_own_formula(language, forms, texts, cases):
    strings, losses = read(header(language, forms) + plural(texts))
    assert strings.units[0].source == "{n, plural, one {a} other {b}}"
    assert (strings.units[0].target, losses) == (f"{{n, plural, {cases}}}", [])


@pytest.mark.parametrize("language", ["", "pt", "pt_PT"])
@pytest.mark.parametrize("locale", ["pt-BR", "pt-PT", "fr", "hi", "de", "tr"])
@pytest.mark.parametrize(("formula", "forms"), [("n != 1", "yxy"), ("n > 1", "xxy")])
def test_zero_is_played_by_the_files_own_rule(language, locale, formula, forms):
    text = header(language, f"nplurals=2; plural={formula};") + plural("xy")
    (unit,) = read(text, target_locale=locale)[0].units
    assert "".join(render(unit.target, {"n": number}, str, locale) for number in range(3)) == forms


@needs_msgfmt
def test_msgmerge_cannot_put_a_new_stamp_on_old_words(tmp_path):
    for name, target in (("old", "Да"), ("new", "Разбира се")):
        unit = Unit(key="k", source="Yes", target=target, stamp=name)
        (tmp_path / f"{name}.po").write_text(written(unit), "utf-8")

    def merged(template):
        done = subprocess.run(["msgmerge", "old.po", template], cwd=tmp_path, capture_output=True, check=True)
        return [(unit.target, unit.stamp) for unit in read(done.stdout)[0].units]

    assert (merged("old.po"), merged("new.po")) == ([("Да", "old")], [("Да", None)])


def test_a_plural_with_a_form_missing_or_to_spare_is_reported():
    strings, losses = read(header("ru", RUSSIAN) + plural(["x", "", "z"]) + plural("xyzw"))
    assert [unit.state for unit in strings.units] == ["draft", "translated"]
    assert [loss.where for loss in losses] == ["line 7", "line 12"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('msgid "a"\nmsgstr "b', "line 2: the file is cut off"),
        ('msgid "a"\nmsgstr "b\\"', "line 2: the file is cut off"),
        ('msgid "a"\nmsgstr "b"\n\nmsgid "c"\n', "line 4: the file is cut off"),
        ('msgid "a"\nmsgstr "b"\n\n#. Scene\n', "line 4: the file is cut off"),
        ('msgid "a"\n\n#. Scene\nmsgid "b"\nmsgstr "c"\n', "line 3: msgstr is missing"),
        ('msgid "a"b"\nmsgstr "c"\n', "line 1: a keyword or a quotation mark"),
        (header("ru", RUSSIAN) + plural("xy"), "line 7: the file is cut off"),
        (header("ru", "nplurals=2; plural=n/0;") + plural("xy"), "Plural-Forms"),
        (header(charset="klingon"), "no text encoding called “klingon”"),
        ('msgid "a"\nmsgid_plural "b"\nmsgstr[1] "c"\n', r"line 3: msgstr\[1\] stands where msgstr\[0\]"),
        ('msgid "a"\nmsgstr "b"\n# note\n"c"\n', "line 4: this text belongs to no msgid"),
        ('msgid "a"\nmsgstr "b"\n#| "c"\nmsgid "d"\nmsgstr "e"\n', "line 3: this text belongs to no msgid"),
        ('#| msgstr "a"\nmsgid "b"\nmsgstr "c"\n', "line 1: a keyword or a quotation mark"),
        ("", "no entries"),
        ("key,source,target\n", "line 1: this is not a line of a PO file"),
    ],
)
def test_a_broken_file_is_refused(text, message):
    with pytest.raises(FileError, match=f"^a.po.*{message}"):
        read(text)


def test_encodings_and_line_ends():
    body = 'msgid "Yes"\nmsgstr "Да"\n'
    for data, options in [
        ((header(charset="KOI8-R") + body).encode("koi8-r"), {}),
        ((header() + body).encode("cp1251"), {"encoding": "windows-1251"}),
        ((header(charset="CHARSET") + body).encode(), {}),
        (codecs.BOM_UTF8 + (header(charset="KOI8-R") + body).replace("\n", "\r\n").encode(), {}),
        ((header() + body).encode("utf-16"), {}),
    ]:
        strings, _ = read(data, **options)
        assert ([unit.target for unit in strings.units], strings.is_encoding_guessed) == (["Да"], False)


def test_spellings_that_gettext_allows():
    (unit,) = read('#note\n#,fuzzy\nmsgctxt"k"\nmsgid ""\nmsgstr "caf\\303\\251" \n"\\\\303"\n# The end\n')[
        0
    ].units
    assert unit == Unit(key="k", source="", target="café\\303", state="draft", note="note", where="line 4")


def test_a_repeat_is_read_but_cannot_be_written():
    units = read('msgctxt "k"\nmsgid "a"\nmsgstr "b"\n' * 2)[0].units
    assert [unit.where for unit in units] == ["line 2", "line 5"]
    with pytest.raises(FileError, match="“k”"):
        written(*units)


@needs_msgfmt
@pytest.mark.slow
def test_msgfmt_accepts_every_language(tmp_path):
    units = [Unit(key="k", source=COINS, target=""), Unit(key="l", source="a\n", target="\nb")]
    units.append(Unit(key="m", source=COINS, target="{coins, plural, one {a} other {b}}"))
    languages = [each for each in locale_identifiers() if "_" not in each]
    by_rule = {
        text.partition("Plural-Forms")[2].partition("\n")[0]: text
        for text in (written(*units, locale=each) for each in languages)
    }
    for text in by_rule.values():
        check_with_msgfmt(text, tmp_path)


@needs_shared
@pytest.mark.parametrize("name", ["kpat.ar.po", "tabletop-club.pt.po"])
def test_real_files_have_their_recorded_counts(name, tmp_path):
    folder = SHARED / "strings"
    (row,) = (row for row in (folder / "SOURCES.tsv").read_text("utf-8").splitlines() if row.startswith(name))
    facts = dict(fact.split("=") for fact in row.split("\t")[-1].split() if "=" in fact)
    strings, losses = read((folder / name).read_bytes())
    live = [unit for unit in strings.units if unit.state != "obsolete"]
    states = Counter(unit.state for unit in strings.units)
    counts = {
        "entries": len(live),
        "translated": states["translated"],
        "fuzzy": states["draft"] + states["stale"],
        "untranslated": states[None],
        "plurals": sum(unit.source.startswith("{n, plural,") for unit in live),
        "context": sum(unit.key is not None for unit in live),
        "previous_source": sum(unit.previous_source is not None for unit in live),
        "obsolete": states["obsolete"],
    }
    assert (counts, losses) == ({fact: int(facts[fact]) for fact in counts}, [])
    text = FORMAT.write_strings(strings)[0].decode()
    assert [replace(unit, where="") for unit in read(text)[0].units] == [
        replace(unit, where="") for unit in strings.units
    ]
    if shutil.which("msgfmt"):
        check_with_msgfmt(text, tmp_path)
