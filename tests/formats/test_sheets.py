import random
from datetime import datetime, time, timedelta
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook, load_workbook
from openpyxl.chart import BarChart
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from storyproof.formats import FileError, Source, Strings, Unit
from storyproof_plugins.sheets import CSV, TSV, XLSX
from tests.support.stories import SHARED, needs_shared

SHEET = "xl/worksheets/sheet1.xml"
EVENING = "Вечерта беше студена и никой не дойде на гарата."


def read(text, **options):
    return CSV.read_strings(Source(text.encode() if isinstance(text, str) else text, "a.csv", **options))


def read_xlsx(data):
    return XLSX.read_strings(Source(data, "a.xlsx"))


def texts(result):
    return [(unit.key, unit.source, unit.target) for unit in result[0].units]


def written(format, target):
    return format.write_strings(Strings(units=[Unit(key="k", source="007", target=target)]))[0]


def saved(workbook):
    workbook.save(file := BytesIO())
    return file.getvalue()


def workbook_of(*rows):
    workbook = Workbook()
    for row in rows:
        workbook.active.append(row)
    return workbook


def repacked(data, changes, added=None):
    with ZipFile(BytesIO(data)) as old, ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as new:
        for name in old.namelist():
            part = old.read(name)
            new.writestr(name, part.replace(*changes[name]) if name in changes else part)
        for name, part in (added or {}).items():
            new.writestr(name, part)
    return file.getvalue()


def test_what_is_written_as_text():
    header = "\ufeffkey,source,target,state,note,context,previous source,max length,export stamp\n"
    assert written(CSV, "=1+1").decode() == header + "k,007,'=1+1,,,,,,\n"
    assert written(TSV, "'Tis").decode().endswith("\nk\t007\t'Tis\t\t\t\t\t\t\n")


@pytest.mark.parametrize(
    "text",
    [
        'key;source;target\nk;Hi, you;"Да\nне"',
        'key\tsource\ttarget\r\nk\tHi, you\t"Да\r\nне"\r\n',
        'key,source,target\rk,"Hi, you","Да\rне"\r',
        'sep=;\nkey;source;target\nk;Hi, you;"Да\nне"\n',
        'My story, again\nSource:;en;Target:;bg\n\n;key;;source;target\n;;;;\n;k;;Hi, you;"Да\nне"\n\n',
        ' Translation ,STRING_ID,Source Text,Comment\n"Да\nне",k,"Hi, you"\n',
        'key, source, target\nk, "Hi, you", "Да\nне"\n',
        'key, source, target, note\nk,"Hi, you","Да\nне", \n',
        ',en,de,bg\nk,"Hi, you",Ja,"Да\nне"\n',
        'Keys,English,Bulgarian (bg)\nk,"Hi, you","Да\nне"\n',
        'ID,Английски,Български\nk,"Hi, you","Да\nне"\n',
        'id,Source (en),Target (de),Target (bg)\nk,"Hi, you",Ja,"Да\nне"\n',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1251"])
def test_sheets_as_people_save_them(text, encoding):
    # Four letters are too few to tell a code page by.
    result = read(text.replace("Да", EVENING).encode(encoding), source_locale="en", target_locale="bg")
    assert (texts(result), result[1]) == ([("k", "Hi, you", f"{EVENING}\nне")], [])
    assert result[0].is_encoding_guessed == (encoding in ("utf-16-le", "utf-16-be", "cp1251"))


@pytest.mark.parametrize(
    ("encoding", "target"),
    [
        ("cp1252", "Não há ação"),
        ("cp1250", "Čaša"),
        ("cp1254", "Işık yok ve çocuğun gözü yaşlı."),
        ("cp950", "關於"),
        ("cp932", "表示について"),
        ("cp1251", EVENING),
        ("koi8-r", EVENING),
    ],
)
def test_a_code_page_is_guessed(encoding, target):
    strings, _ = read(f"key,target\nk,{target}\n".encode(encoding))
    assert (strings.units[0].target, strings.is_encoding_guessed) == (target, True)
    assert target.encode(strings.encoding) == target.encode(encoding)


@pytest.mark.parametrize(
    ("locale", "encoding", "target"),
    [
        ("pl", "cp1250", "Zapłać"),
        ("tr", "cp1254", "değil"),
        ("ro", "cp1250", "neagră"),
        ("ru", "cp1251", "Да"),
    ],
)
def test_a_sheet_that_is_mostly_english_is_read_in_a_code_page_of_the_packs_language(
    locale, encoding, target
):
    data = "key,source,target\n" + "k,The ferry waits at the landing.,\n" * 30 + f"k,Pay,{target}\n"
    assert read(data.encode(encoding), target_locale=locale)[0].units[-1].target == target


def test_the_whole_file_decides_its_encoding():
    data = ("key,target\n" + "k,Yes\n" * 50_000 + f"k,{EVENING}\n").encode()
    strings, _ = read(data)
    assert (strings.units[-1].target, strings.is_encoding_guessed) == (EVENING, False)


def test_a_named_encoding_wins():
    data = "key,target\nk,Да\n".encode("koi8-r")
    strings, _ = read(data, encoding="KOI8-R", target_locale="ru")
    assert (strings.units[0].target, strings.is_encoding_guessed) == ("Да", False)
    for name in ("klingon", "hex"):
        with pytest.raises(FileError, match="no text encoding"):
            read(data, encoding=name)


@pytest.mark.parametrize(
    ("headings", "locale", "chosen"),
    [
        ("en;pt;pt_BR", "pt-BR", "pt_BR"),
        ("en;pt;pt_BR", "pt-PT", "pt"),
        ("en;Portuguese (Portugal);Portuguese (Brazil)", "pt-br", "Portuguese (Brazil)"),
        ("en;Português (Portugal);Português (BR)", "pt-BR", "Português (BR)"),
        ("en;zh_CN;zh_TW", "zh-Hant", "zh_TW"),
        ("en;Chinese (Simplified);Chinese (Traditional)", "zh-TW", "Chinese (Traditional)"),
        ("en;de;id", "id", "id"),
        ("text_en;text_de", "de-AT", "text_de"),
        ("en;de;Translation", "de", "Translation"),
        ("en;es-MX;es-AR", "es-CL", None),
        ("en;de", "en-GB", None),
        ("en;target;target", "de", None),
    ],
)
def test_the_column_of_the_language_is_chosen(headings, locale, chosen):
    strings, _ = read(f"key;{headings}\nk;a;b\n", source_locale="en", target_locale=locale)
    assert (strings.column, len(strings.units)) == (chosen, bool(chosen))
    assert len(set(strings.columns)) == headings.count(";") + 1


def test_the_person_picks_a_column():
    text = "key,source,Second try,target\nk,a,b,c\n"
    assert texts(read(text, column="second try")) == [("k", "a", "b")]
    with pytest.raises(FileError, match=r"^a\.csv, row 1: .*“Third”.*“Second try”"):
        read(text, column="Third")


def test_odd_rows_are_returned_or_reported():
    strings, losses = read(
        "key,target,status,limit\na,x,Approved,40\nb,y,hmm,long\n\n,z\nc,Well, then,,\na,w\n"
    )
    assert [(unit.key, unit.source, unit.state, unit.max_length, unit.where) for unit in strings.units] == [
        ("a", None, "reviewed", 40, "row 2"),
        ("b", None, None, None, "row 3"),
        (None, None, None, None, "row 5"),
        ("a", None, None, None, "row 7"),
    ]
    assert [loss.where for loss in losses] == ["row 3", "row 3", "row 6"]


def test_tab_separated_text_that_quotes_nothing():
    assert texts(read('key\tsource\ttarget\nk\t"Go," he said.\tb\n')) == [("k", '"Go," he said.', "b")]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ('key,target\na,b\nc,"d\ne', "row 3: .*cut off"),
        ("key,source,target\na,b", "row 2: .*cut off"),
        ("key,target\na,Да".encode()[:-1], "line 2: .*cut off"),
        ("key,target\na,Да".encode("utf-16")[:-1], "line 2: .*cut off"),
        ("key,target\na,Здравей\nb,".encode("utf-8-sig") + b"\xe9t\n", "line 3: .*not utf-8"),
        ('key,target\na,"b" c\n', "row 2: .*quotation mark"),
        ("a,b,c\n", "row 1: .*no row of headings"),
        ("", "row 1: .*no row of headings"),
    ],
)
def test_a_broken_sheet_is_refused(data, message):
    with pytest.raises(FileError, match=f"^a.csv, {message}"):
        read(data)


def test_every_cell_of_a_workbook_is_wrapped_text():
    sheet = load_workbook(BytesIO(written(XLSX, "=== Act 1 ==="))).active
    assert [(cell.value, cell.data_type) for cell in sheet[2][1:3]] == [("007", "s"), ("=== Act 1 ===", "s")]
    assert {(cell.number_format, cell.alignment.wrap_text) for row in sheet for cell in row} == {("@", True)}
    assert (sheet.freeze_panes, sheet.dimensions, sheet.column_dimensions["C"].width) == ("A2", "A1:I2", 60)


def test_the_longest_cell():
    assert texts(read_xlsx(written(XLSX, "\v" * 32_767)))[0][2] == "\v" * 32_767
    for target in ("a" * 32_768, "👍" * 16_384):
        with pytest.raises(FileError, match=r"“k”.*32,767"):
            written(XLSX, target)


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (42, "General", "42"),
        (0.1 + 0.2, "General", "0.3"),
        (7, "000", "007"),
        (0.125, "0%", "13%"),
        (-1234.5, '"$"#,##0.00_);[Red]("$"#,##0.00)', "-$1,234.50"),
        (5, "0.00\\ [$€-407]", "5.00 €"),
        (1.5, "# ?/?", "1 1/2"),
        (True, "General", "TRUE"),
        (datetime(2024, 3, 1), "d-mmm", "1-Mar"),
        (datetime(2024, 3, 1), "mm-dd-yy", "2024-03-01"),
        (datetime(2024, 3, 1, 9, 5), "dd\\.mm\\.yyyy hh:mm", "01.03.2024 09:05"),
        (time(23, 50), "h:mm AM/PM", "11:50 PM"),
        (timedelta(hours=30, minutes=5), "[h]:mm", "30:05"),
        (10**9, "yyyy-mm-dd", "#VALUE!"),
    ],
)
def test_a_typed_value_becomes_what_was_shown(value, number_format, text):
    workbook = workbook_of(["key", "target"], ["k", value])
    workbook.active["B2"].number_format = number_format
    assert texts(read_xlsx(saved(workbook))) == [("k", None, text)]


@pytest.mark.parametrize("setting", [{"epoch": CALENDAR_MAC_1904}, {"iso_dates": True}])
def test_dates_are_read_however_the_workbook_stores_them(setting):
    workbook = workbook_of(["key", "target"], ["k", datetime(2024, 3, 1, 9, 5)])
    for name, value in setting.items():
        setattr(workbook, name, value)
    assert texts(read_xlsx(saved(workbook))) == [("k", None, "2024-03-01 9:05:00")]


def test_sheets_are_found_by_relative_paths_and_past_charts():
    workbook = workbook_of(["key", "target"], ["k", "a"])
    workbook.create_chartsheet("Chart", 0).add_chart(BarChart())
    data = repacked(saved(workbook), {"xl/_rels/workbook.xml.rels": (b'"/xl/', b'"')})
    assert texts(read_xlsx(data)) == [("k", None, "a")]


def test_formulas_shared_strings_and_errors():
    cells = [
        '<c t="str"><f>A1</f><v>cached</v></c>',
        "<c><f>A1</f><v/></c>",
        '<c t="e"><f>Act</f><v>#NAME?</v></c>',
        '<c t="s"><v>0</v></c>',
    ]
    rows = "".join(f"<row><c><v>{number}</v></c>{cell}</row>" for number, cell in enumerate(cells))
    shared = (
        '<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><si><r><t>_x005F_x000B_</t></r>'
        "<r><t>_x000B__xD83D__xDC4D_</t></r><rPh><t>reading</t></rPh></si></sst>"
    )
    data = repacked(
        saved(workbook_of(["key", "target"])), {SHEET: (b"</sheetData>", f"{rows}</sheetData>".encode())}
    )
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    listed = f'<Override PartName="/xl/shared.xml" ContentType="{kind}"/><Override PartName="/xl/styles'
    changes = {"[Content_Types].xml": (b'<Override PartName="/xl/styles', listed.encode())}
    strings, losses = read_xlsx(repacked(data, changes, {"xl/shared.xml": shared}))
    assert [unit.target for unit in strings.units] == ["cached", "", "#NAME?", "_x000B_\v👍"]
    assert [loss.where for loss in losses] == ["row 3"]


def test_the_sheet_with_the_table_is_found():
    workbook = workbook_of(["Read me first"])
    for name, state in (("Old", "hidden"), ("Lines", "visible")):
        sheet = workbook.create_sheet(name)
        sheet.sheet_state = state
        for row in (["Title"], [], [None, "Key", "Translation"], [None, "k", name]):
            sheet.append(row)
    strings, losses = read_xlsx(saved(workbook))
    assert [(unit.target, unit.where) for unit in strings.units] == [("Lines", "row 4")]
    assert [loss.where for loss in losses] == ["sheet “Old”"]


@pytest.mark.parametrize("cell", ["", '<c r="B{0}" s="1"/>', '<c r="B{0}" s="1"></c>'])
@pytest.mark.slow
def test_formatting_down_to_the_last_row_is_no_content(cell):
    rows = [["key", "target"], *([f"k{number}", f"Line {number}"] for number in range(8))]
    empty = "".join(
        f'<row r="{n}" s="1" customFormat="1">{cell.format(n)}</row>' for n in range(10, 1_048_576)
    )
    last = '<row r="1048576"><c r="A1048576"><v>7</v></c><c r="B1048576"><v>8</v></c></row></sheetData>'
    data = repacked(saved(workbook_of(*rows)), {SHEET: (b"</sheetData>", (empty + last).encode())})
    strings, losses = read_xlsx(data)
    assert ([[unit.key, unit.target] for unit in strings.units], losses) == ([*rows[1:], ["7", "8"]], [])
    assert strings.units[-1].where == "row 1048576"


@pytest.mark.slow
def test_no_row_is_lost_among_empty_ones():
    chance, workbook, wanted = random.Random(1), workbook_of(["key", "target"]), []
    for number in range(2, 6000):
        workbook.active.cell(number, 3).number_format = "@"
        if chance.random() < (0.5 if number < 2000 else 0.001):
            wanted.append((f"row {number}", "<row r=" * chance.choice([1, 1, 4000])))
            workbook.active.cell(number, 2, wanted[-1][1])
    assert [(unit.where, unit.target) for unit in read_xlsx(saved(workbook))[0].units] == wanted


@pytest.mark.parametrize(
    ("text", "is_open"),
    [
        ("key,target\na,b\nc,d", True),
        ("key,target\na,b\nc,d\n", False),
        ('key,target\na,b\nc,"d"', False),
        ("key,target,note\na,b,\nc,d,e", False),
    ],
)
def test_a_file_that_stops_in_a_target_says_so(text, is_open):
    assert [unit.is_unterminated for unit in read(text)[0].units] == [False, is_open]


def test_oversized_and_unsafe_workbooks_are_refused():
    data = written(XLSX, "a")
    size = data.rindex(b"PK\x01\x02") + 24
    for bad, message in [
        (data[:size] + (2 * 10**9).to_bytes(4, "little") + data[size + 4 :], "1 GB"),
        (
            repacked(data, {SHEET: (b"</sheetData>", b"<row/>" * 1_000_100 + b"</sheetData>")}),
            "1,000,000 rows",
        ),
        (repacked(data, {SHEET: (b"<worksheet", b'<!DOCTYPE w [<!ENTITY e "x">]><worksheet')}), "entities"),
        (repacked(data, {SHEET: (b"</worksheet>", b"")}), "cut off"),
    ]:
        with pytest.raises(FileError, match=f"^a.xlsx: .*{message}"):
            read_xlsx(bad)


@needs_shared
def test_a_real_sheet_has_its_recorded_counts():
    data = (SHARED / "strings/pimplepopper.godot.csv").read_bytes()
    unchosen, _ = read(data)
    assert (unchosen.units, unchosen.column, len(unchosen.columns)) == ([], None, 31)
    cells = []
    for column in unchosen.columns:
        strings, losses = read(data, target_locale=column)
        assert (strings.column, len(strings.units), len(losses)) == (column, 86, 1)
        assert "Column AG has no heading" in losses[0].message
        cells += [unit.target for unit in strings.units]
    assert sum(map(bool, cells)) == 2666
    in_the_unnamed_column = 6
    assert sum("\n" in cell for cell in cells) == 192 - in_the_unnamed_column
