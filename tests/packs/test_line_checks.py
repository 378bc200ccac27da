import pytest

from storyproof.packs import edits
from storyproof.packs.findings import PackChecker, check_with_packs
from storyproof.packs.line_checks import LineChecks
from storyproof.packs.string_table import StringTable
from tests.support.packs import COINS, VARIABLES, edited, on, pack_codes, packed
from tests.support.stories import SHOWN, number, story

MOOD = "{mood, select, calm {Hm} wary {Oh} other {Ah}}"
PARCEL = [{"source": "parcel", "target": "колет; пратк"}]


def translated(source, text, locale="bg", limit=None, variables=VARIABLES, **fields):
    raw = story(variables=variables, strings={"start": source})
    return packed(raw, {locale: {"strings": {"start": text}, **fields}}, limit and {"start": limit})


def problems(content, key="start"):
    table = StringTable(content)
    return LineChecks(table, list(table.stacks)[-1]).problems(table.row_of[key])


def codes(*arguments, **options):
    return [each.code for each in problems(translated(*arguments, **options))]


@pytest.mark.parametrize(
    ("source", "text", "locale", "code", "words"),
    [
        ("{coins} left", "Няма", "bg", "placeholder_lost", "The source has {coins}"),
        (COINS, "{coins, plural, one {Монета} other {Монети}}.", "bg", "placeholder_lost", "{coins}"),
        (MOOD, "Хм", "bg", "placeholder_lost", "{mood}"),
        ("Money", "{coins} пари", "bg", "placeholder_added", "This has {coins}"),
        ("Money", "{secret} пари", "bg", "non_visible_variable_in_text", "secret"),
        ("Money", "{coin} пари", "bg", "undeclared_variable", "Did you mean “coins”?"),
        (COINS, "{coins, plural, other {# монети}}.", "bg", "form_missing", "“one” (as for 1)"),
        (COINS, "{coins, plural, one {#} many {#} other {#}}.", "pl", "form_missing", "“few” (as for 2)"),
        (COINS, "{coins, plural, =1 {#} few {#} many {#} other {#}}.", "ru", "form_missing", "(as for 21)"),
        (MOOD, "{mood, select, calm {Хм} other {Ах}}", "bg", "form_missing", "no form for “wary”"),
        ("*Run* now", "**Бягай** сега", "bg", "emphasis_differs", "1 italic part, and this has 1 bold part"),
        ("*Run* now", "*Бягай сега", "bg", "emphasis_differs", "this has no emphasis"),
        (" Run", "Бягай", "bg", "edge_spaces_differ", "The source starts with"),
        ("Run", "Бягай\n", "bg", "edge_spaces_differ", "This ends with"),
        ("Run!", "Бягай.", "bg", "end_punctuation_differs", "an exclamation mark, and this with a full stop"),
        ("“Run?”", "„Бягай“", "bg", "end_punctuation_differs", "this with no mark"),
        ("Run", "Run", "bg", "same_as_source", "the same as the source"),
    ],
)
def test_a_check_fires_alone_and_says_why(source, text, locale, code, words):
    (problem,) = problems(translated(source, text, locale))
    assert problem.code == code and words in problem.message


@pytest.mark.parametrize(
    ("source", "text", "locale"),
    [
        ("{coins} coins", "{coins, plural, one {# монета} other {# монети}}", "bg"),
        (COINS, "{coins, plural, =1 {Една монета} other {# монети}}.", "bg"),
        (COINS, "コインが{coins}枚。", "ja"),
        (COINS, "{coins, plural, one {# pièce} other {# pièces}}.", "fr"),
        ("Tired", "{lamp, select, true {Уморена} other {Уморен}}", "bg"),
        ("{coins} {mood}", "{mood} {coins}", "bg"),
        ("2 * 3", "2 × 3", "bg"),
        ("*Run.*", "*Бягай*.", "bg"),
        ("Why?", "لماذا؟", "ar"),
        ("Why?", "Γιατί;", "el"),
        ("Why?", "なぜ？", "ja"),
        ("“Why?”", "«\u00a0Pourquoi\u202f?\u00a0»", "fr"),
        ("Wait...", "Чакай…", "bg"),
        ("Go.", "ไป", "th"),
        ("Go.", "जाओ।", "hi"),
        ("Run", "Run", "en-GB"),
        ("{coins} / 30", "{coins} / 30", "bg"),
        (*["{coins, plural, one {#} other {#+}}"] * 2, "bg"),
    ],
)
def test_a_good_translation_passes_every_check(source, text, locale):
    assert codes(source, text, locale) == []


def test_a_form_is_wanted_only_for_numbers_that_can_occur():
    text = "{coins, plural, one {#} few {#} other {#}}."
    found = [
        codes(COINS, text, "pl", variables={"coins": number(1, min=1, max=high, **SHOWN)}) for high in (4, 5)
    ]
    assert found == [[], ["form_missing"]]


@pytest.mark.parametrize(
    ("source", "text", "length"),
    [
        ("Hi", "Здравей", 7),
        ("*Hi*", "*Здравей*", 7),
        ("{coins}", "{coins} лв", 5),
        ("{coins}", "{coins, plural, one {# лев} other {# лева}}", 7),
    ],
)
def test_the_limit_counts_what_a_player_sees(source, text, length):
    assert [codes(source, text, limit=each) for each in (length, length - 1)] == [[], ["too_long"]]


@pytest.mark.parametrize(
    ("source", "text", "found"),
    [
        ("The Parcel", "Пакетът", ["glossary_term"]),
        ("The parcel", "КОЛЕТЪТ", []),
        ("The parcel", "Пратката", []),
        ("Parcelled out", "Раздадено", []),
        ("{parcel}", "{parcel} бр", []),
        (
            "{parcel, plural, one {A parcel} other {Many}}",
            "{parcel, plural, one {Пакет} other {Много}}",
            ["glossary_term"],
        ),
    ],
)
def test_glossary_terms_are_whole_words_in_the_source_and_stems_in_the_translation(source, text, found):
    assert codes(source, text, variables={"parcel": number(**SHOWN)}, glossary=PARCEL) == found


def test_a_glossary_holds_in_the_packs_above():
    packs = {"bg": {"glossary": PARCEL}, "mk": {"dependsOn": on("bg"), "strings": {"start": "Пакет"}}}
    assert [each.code for each in problems(packed(story(strings={"start": "A parcel"}), packs))] == [
        "glossary_term"
    ]


def test_one_source_translated_two_ways():
    def found(other):
        raw = story(strings={"start": "Hello", "end": "Hello"})
        return [
            each.message
            for each in problems(packed(raw, {"bg": {"strings": {"start": "Ало", "end": other}}}))
        ]

    assert found("Привет") == ["In “End” the same source is “Привет”."]
    assert found("Ало") == found("") == found({"text": "Привет", "source": "Hi"}) == []


def test_a_reskin_is_held_to_placeholders_but_not_to_looks():
    assert codes("*Run* with {coins}!", " Stay.", "en", isReskin=True) == ["placeholder_lost"]


def test_a_placeholder_in_a_name_would_be_printed_as_it_stands():
    content = packed(story(variables=VARIABLES), {"bg": {"strings": {"label": "Пари {coins}"}}})
    assert [each.code for each in problems(content, "label")] == ["unreadable_placeholder"]


def test_a_check_is_dismissed_for_one_line_and_an_error_never():
    content = translated("*Run!*", "Бягай.")
    dismissed = edited(content, edits.dismiss, "bg", "start", "emphasis_differs")
    assert pack_codes(content, "bg") == ["emphasis_differs", "end_punctuation_differs"]
    assert pack_codes(dismissed, "bg") == ["end_punctuation_differs"]
    assert edited(dismissed, edits.dismiss, "bg", "start", "emphasis_differs", False) == content
    broken = translated("Run", {"text": "{secret}", "dismissed": ["non_visible_variable_in_text"]})
    assert pack_codes(broken, "bg") == ["non_visible_variable_in_text"]
    assert check_with_packs(broken, ["bg"], 1)[0] is None


def test_a_drafts_problems_show_only_in_the_table():
    report = PackChecker().report(translated("Run", {"text": "{secret}", "state": "draft"}), [])
    assert [each.code for each in report.findings] == ["translation_missing", "translation_draft"]
    assert (report.failing, report.obstacles) == ({"bg": {"start": ("broken",)}}, {})
