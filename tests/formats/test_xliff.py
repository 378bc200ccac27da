import re
from collections import Counter

import pytest
from lxml import etree

from storyproof.formats import FileError, Source, Strings, Unit
from storyproof_plugins.xliff import VERSION_1, VERSION_2
from tests.support.stories import SHARED, needs_shared


def read(text, **options):
    data = text.encode() if isinstance(text, str) else text
    result = VERSION_1.read_strings(Source(data, "a.xlf", **options))
    assert result == VERSION_2.read_strings(Source(data, "a.xlf", **options))
    return result


def first(body):
    return (
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">'
        f'<file source-language="en" target-language="de"><body>{body}</body></file></xliff>'
    )


def second(body):
    return (
        '<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en" trgLang="de">'
        f'<file id="f">{body}</file></xliff>'
    )


@pytest.mark.parametrize("format", [VERSION_1, VERSION_2], ids=["1.2", "2.0"])
def test_ids_are_unique_tokens_and_the_languages_come_back(format):
    units = [Unit(key=key, source="a\v", target="") for key in ("a b", "a/b", "a_b-2", "a b", "node.text")]
    data, _ = format.write_strings(Strings(units=units, title="T", source_locale="en", target_locale="pt-BR"))
    ids = [each.get("id") for each in etree.fromstring(data).iter("{*}unit", "{*}trans-unit")]
    assert len(set(ids)) == 5 and ids[-1] == "node.text"
    assert all(re.fullmatch(r"[\w.:-]+", each) for each in ids)
    assert (b'<cp hex="000B"/>' if format is VERSION_2 else b'ctype="x-char-000B"') in data
    strings, _ = read(data)
    assert (strings.title, strings.source_locale, strings.target_locale) == ("T", "en", "pt-BR")


@pytest.mark.parametrize(
    ("on_unit", "on_target", "state"),
    [
        ("", 'state="final"', "reviewed"),
        ('approved="yes"', 'state="translated"', "reviewed"),
        ("", 'state="new"', "draft"),
        ("", 'state="needs-l10n"', "draft"),
        ("", 'state="translated" state-qualifier="x-stale"', "translated"),
        ("", "", None),
        ("", 'state="x-odd"', None),
    ],
)
def test_states_of_the_first_version(on_unit, on_target, state):
    body = f'<trans-unit id="k" {on_unit}><source>a</source><target {on_target}>b</target></trans-unit>'
    strings, losses = read(first(body))
    assert (strings.units[0].key, strings.units[0].state, len(losses)) == ("k", state, "odd" in on_target)


def test_groups_files_notes_and_inline_tags_of_the_first_version():
    body = """<group><group><trans-unit id="1" resname="k" maxwidth="9" size-unit="pixel">
      <source><g id="1">Hi</g> <x id="2" equiv-text="{name}"/><x id="3" ctype="lb"/><x id="who"/></source>
    <target><mrk mtype="seg"><bpt id="1">*</bpt>Hal<!-- c -->lo<ept id="1">*</ept></mrk> <x id="2"/></target>
      <note from="description">Scene</note><note>Mine</note>
      <alt-trans><source>Other</source><target>Anders</target></alt-trans>
    </trans-unit></group></group></body></file>
    <file target-language="fr"><body><trans-unit id="1"><source>b</source></trans-unit>"""
    strings, losses = read(first(body))
    assert strings.units == [
        Unit(
            key="k",
            source="Hi {name}\n{who}",
            target="*Hallo* {name}",
            note="Mine",
            context="Scene",
            where="line 1",
        ),
        Unit(key="1", source="b", target="", where="line 7"),
    ]
    assert [loss.where for loss in losses] == ["line 7"]


def test_segments_and_inline_tags_of_the_second_version():
    body = """<group id="g"><unit id="k"><originalData><data id="d">{name}</data></originalData>
      <segment state="final"><source>Hi <ph id="1" dataRef="d"/>.</source>
        <target order="3">Hallo <ph id="1"/>.</target></segment>
      <ignorable><source> </source></ignorable>
      <segment state="translated"><source><pc id="2" dispStart="*" dispEnd="*">Go</pc></source>
      <target order="1"><sm id="m"/><pc id="2"><mrk id="n">Geh</mrk></pc><em startRef="m"/></target></segment>
    </unit></group>
    <unit id="half"><segment state="final"><source>a</source><target>x</target></segment>
      <segment><source>b</source></segment></unit>
    <unit id="none"><segment><source>a</source></segment><ignorable><source> </source></ignorable></unit>"""
    strings, losses = read(second(body))
    assert [(unit.source, unit.target, unit.state) for unit in strings.units] == [
        ("Hi {name}. *Go*", "*Geh* Hallo {name}.", "translated"),
        ("ab", "xb", "draft"),
        ("a ", "", None),
    ]
    assert [loss.where for loss in losses] == ["line 8"]


def test_encodings():
    text = first('<trans-unit id="k"><source>a</source><target>Да</target></trans-unit>')
    declared = '<?xml version="1.0" encoding="{}"?>' + text
    for data, options in [
        (declared.format("windows-1251").encode("cp1251"), {}),
        (declared.format("UTF-16").encode("utf-16"), {}),
        (declared.format("UTF-8").encode("cp1251"), {"encoding": "cp1251"}),
    ]:
        assert read(data, **options)[0].units[0].target == "Да"


def test_entities_are_refused_and_a_plain_doctype_is_not(tmp_path):
    (other := tmp_path / "other.txt").write_text("Other")
    text = first('<trans-unit id="k"><source>&e;</source></trans-unit>')
    for doctype in ('[<!ENTITY e "x">]', f'[<!ENTITY e SYSTEM "{other.as_uri()}">]', 'SYSTEM "xliff.dtd"'):
        with pytest.raises(FileError, match=r"^a\.xlf, line 1: .*entities"):
            read(f"<!DOCTYPE xliff {doctype}>{text}")
    assert (
        read('<!DOCTYPE xliff SYSTEM "xliff.dtd">' + text.replace("&e;", "&amp;"))[0].units[0].source == "&"
    )


@pytest.mark.parametrize("text", ["", "<html/>", first("<group>" * 5000), first("")[:-3]], ids=range(4))
def test_what_is_not_whole_xliff_is_refused(text):
    with pytest.raises(FileError, match=r"^a\.xlf, line 1: "):
        read(text)


@needs_shared
@pytest.mark.parametrize(
    ("name", "states", "target"),
    [
        ("tiny-translator.de.v12.xlf", {"reviewed": 136, "translated": 37}, "Übersetzung <b>von</b>"),
        ("angular-translated.v20.xlf", {"reviewed": 25}, "This text contains <b>embedded html</b>"),
    ],
)
def test_real_files_have_their_recorded_counts(name, states, target):
    strings, losses = read((SHARED / "strings" / name).read_bytes())
    assert (Counter(unit.state for unit in strings.units), losses) == (states, [])
    assert all(unit.key and unit.source and unit.target for unit in strings.units)
    assert target in [unit.target for unit in strings.units]
