import pytest

from storyproof.text.emphasis import emphasis_runs
from storyproof.text.placeholders import plain_value, rename_placeholder, rename_selector, render, template


def rendered(text, locale="en", **values):
    return render(text, values, lambda name: plain_value(values[name]), locale)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{n} {on}", "2 true"),
        ("l'{n}' isn't", "l'2' isn't"),
        ("{ } {1} {a b} } # {", "{ } {1} {a b} } # {"),
        ("{n, plural, one {# coin} other {# coins}}", "2 coins"),
        ("{n, plural, =2 {a pair} other {#}}", "a pair"),
        ("{on, select, true {{n, plural, other {#!}}} other {no}}", "2!"),
        ("{n, plural, other {{on, select, true {#} other {}} {1}}}", "2 {1}"),
        ("{on, select, true {n} other {n}}", "n"),
    ],
)
def test_rendering(text, expected):
    assert rendered(text, n=2, on=True) == expected


def test_plurals_follow_the_language():
    text = "{n, plural, one {one} few {few} many {many} other {other}}"
    assert [rendered(text, "ru", n=n) for n in (1, 3, 5, 21, -1)] == ["one", "few", "many", "one", "one"]
    assert [rendered(text, locale, n=0) for locale in ("en", "pt-BR", "fr-XX")] == ["other", "one", "one"]


@pytest.mark.parametrize(
    "text", ["{n, plural, one {#}", "{n, plural, one {#", "{n, select, a}", "{n, select, a {" * 40]
)
def test_an_unfinished_form_is_a_problem(text):
    assert template(text).problem


def test_renaming_changes_names_and_not_prose():
    text = "coins: {coins} {coins, plural, one {coins} other {{coins} coins}} {coinsack}"
    assert (
        rename_placeholder(text, "coins", "gold")
        == "coins: {gold} {gold, plural, one {coins} other {{gold} coins}} {coinsack}"
    )
    text = "{a, select, calm {calm} other {x}} {b, select, calm {y} other {z}}"
    assert rename_selector(text, "a", "calm", "cool") == text.replace("a, select, calm", "a, select, cool")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a *b* **c**", "a /b/ !c!"),
        ("***b***", "!/b/!"),
        ("*a **b** c*", "/a /!/b/!/ c/"),
        ("2 * 3 * 4", "2 * 3 * 4"),
        ("*open", "*open"),
        ("*a\n\nb*", "*a\n\nb*"),
        ("* * *", "* * *"),
    ],
)
def test_emphasis(text, expected):
    def spell(run):
        words = f"/{text[run.start : run.end]}/" if run.italic else text[run.start : run.end]
        return f"!{words}!" if run.bold else words

    assert "".join(map(spell, emphasis_runs(text))) == expected
