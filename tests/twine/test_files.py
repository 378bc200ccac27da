"""Twee, published pages and archives, as people have them."""

import html
import json
import random
import re
from dataclasses import replace

import pytest

from storyproof import advance, check
from storyproof.formats import FileError, SeveralStories, Source
from storyproof.project.exchange import import_file
from storyproof.project.folder import create_project
from storyproof_plugins.twine import TWEE
from tests.support.commands import run
from tests.support.stories import FIXTURES, SHARED, needs_shared
from tests.support.twine import Player, imported, published, twee

FERRY = (FIXTURES / "twine/sugarcube.twee").read_text("utf-8")


ARCHIVE = published("One", End="Over & out.", Begin="[[Go->End]]") + published("Two", start="", Only="Alone.")


def test_a_published_page_starts_at_its_pid_and_keeps_its_script_as_a_note():
    engine = "<script>document.write('<tw-storydata name=\"No\">')</script>"
    story = published("One", End="Over & out.", Begin="[[Go->End]]")
    whole = f"<!DOCTYPE html><html><body>{story}{engine}</body></html>"
    player = Player(imported(whole, "one.html"))
    assert player.click("Go").text == "Over & out." and player.notes == ['if (a<b) alert("</p>")']


def test_an_archive_names_its_stories():
    with pytest.raises(SeveralStories) as several:
        imported(ARCHIVE, "all.html")
    assert several.value.names == ("One", "Two")
    player = Player(imported(ARCHIVE, "all.html", "two"))
    assert player.text == "Alone." and "No passage is marked as the start" in player.report
    with pytest.raises(FileError, match="no story called “Three”, only “One” and “Two”"):
        imported(ARCHIVE, "all.html", "Three")


def test_the_commands_import_check_and_export(tmp_path):
    (file := tmp_path / "all.html").write_text(ARCHIVE)
    refused = run("import", file, tmp_path / "one")
    assert refused.returncode and "“One” and “Two”. Pick one with --story NAME." in refused.stderr
    assert "JavaScript is never run" in run("import", file, tmp_path / "one", "--story", "One").stdout
    checked = run("check", tmp_path / "one").stdout
    assert "[unconverted_logic]" in checked and "Leaving out unconverted logic" in checked
    assert "is not written" in run("export", tmp_path / "one", tmp_path / "one.tw").stdout
    assert Player((tmp_path / "one.tw").read_text("utf-8")).click("Go").text == "Over & out."


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_file_reads_alike_however_it_was_saved(encoding):
    story = imported(FERRY.replace("\n", "\r\n").encode(encoding)).story
    assert story == replace(imported(FERRY).story, encoding=encoding.removesuffix("-sig"))


@pytest.mark.parametrize("named", [None, "cp1254"])
def test_a_story_says_how_it_was_decoded(named):
    words = "Vapur iskelede bekliyor. Işık yok, çocuğun gözü yaşlı."
    story, _ = TWEE.read(Source(f":: Start\n{words}\n".encode("cp1254"), "a.twee", encoding=named))
    assert words in story.campaign["strings"].values()
    assert (story.encoding, story.is_encoding_guessed) == ("cp1254", named is None)


def test_headings_may_have_escapes_and_names_may_repeat():
    player = Player(
        ':: Start\n[[x|a {b}]]\n\\:: text\n\n::a \\{b\\} [t\\[1\\]]{"position":"x"}\nA\n\n:: Start\nB\n'
    )
    assert player.words == ":: text" and player.click("x").text == "A"
    assert player.made.story.editor["nodes"]["a_b"] == {"title": "a {b}", "tags": ["t[1]"]}
    assert player.made.passages == 3 and "Two passages have this name" in player.report


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.twee", "", "not a Twee story"),
        ("a.twee", "Dear diary\n", "not a Twee story"),
        ("a.twee", ":: StoryTitle\nOnly\n", "no passages"),
        ("a.twee", ":: \ntext\n", "line 1: this passage has no name"),
        ("a.twee", ":: Start\n[[A]] [[B]]\nThe road goes on and", "looks cut off"),
        ("a.html", "<html><p>Hello</p></html>", "no Twine story"),
        ("a.html", '<div id="storeArea"><div tiddler="Start">a</div></div>', "Twine 1"),
        ("a.html", ARCHIVE[:-40], "cut off in the middle of “Two”"),
        ("a.html", ARCHIVE[: ARCHIVE.index("Two")], "cut off"),
        *(
            ("a.twee", FERRY[: FERRY.index(end) + len(end)], "cut off")
            for end in ('"format', "$coins.\n", '{"posi', "Fog lies", "[[Haul", "<<inclu")
        ),
    ],
    ids=lambda each: each[-20:],
)
def test_what_is_not_a_whole_story_is_refused(name, text, cause):
    with pytest.raises(FileError, match=f"^{name}.*{cause}"):
        imported(text, name)


@pytest.mark.parametrize(
    ("story_format", "piece"),
    [
        *(
            ("SugarCube", each)
            for each in ("<<if $a>>", "[[", "<<set $a to (", "/*", "<b ", '<<include "Start">>')
        ),
        *(("Harlowe", each) for each in ("(if: $a)[", "(a:", "[", "{", "`a")),
        *(("Snowman", each) for each in ("<% if (s.a) { %>", "<%", "*a ")),
        ("Chapbook", "{a: '"),
    ],
)
def test_markup_that_nests_without_end_still_imports(story_format, piece):
    assert Player(twee(story_format, piece * 3000)).view


@pytest.mark.slow
def test_damaged_markup_always_gives_a_story_that_plays():
    played = 0
    for seed in range(160):
        rng = random.Random(seed)
        file = rng.choice(sorted((FIXTURES / "twine").iterdir()))
        head, mark, rest = file.read_text("utf-8").partition('"Quay"}\n')
        pieces = re.findall(r"\w+|\W", rest)
        for _ in range(6):
            at = rng.randrange(len(pieces))
            pieces[at : at + rng.randint(0, 3)] = rng.choices(pieces, k=rng.randint(0, 2))
        try:
            wander(Player(head + mark + "".join(pieces)), rng, 8)
            played += 1
        except FileError:
            pass
    assert played > 140


def wander(player, rng, steps):
    for _ in range(steps):
        if open_ones := [each.id for each in player.view.choices if each.enabled]:
            step = advance(player.state, rng.choice(open_ones))
            assert step.rejection is None
            player.state = step.state


def real_stories():
    for file in sorted(each for each in (SHARED / "twine").glob("*") if each.suffix in (".twee", ".html")):
        text = file.read_text("utf-8")
        for part in re.findall(r"<tw-storydata.*?</tw-storydata>", text, re.DOTALL) or [text]:
            title = re.match(r'<tw-storydata name="(.*?)"', part)
            yield pytest.param(
                file, title and html.unescape(title[1]), part, id=title[1] if title else file.stem
            )


@needs_shared
@pytest.mark.parametrize(("file", "title", "source"), list(real_stories()))
@pytest.mark.slow
def test_real_stories_keep_every_passage_and_account_for_every_link(file, title, source):
    player = Player(imported(file.read_bytes(), file.name, title))
    pattern = (
        r'<tw-passagedata [^>]*?name="(.*?)".*?>(.*?)</tw-pass'
        if title
        else r"(?m)^:: ([^\[{\n]*).*?\n(.*?)(?=^::|\Z)"
    )
    passages = {
        html.unescape(name).strip(): html.unescape(text)
        for name, text in re.findall(pattern, source, re.DOTALL)
    }
    titles = {key: note["title"] for key, note in player.made.story.editor["nodes"].items()}
    for name in passages.keys() - {"StoryTitle", "StoryData", "StoryScript", "StoryStylesheet"}:
        own = [key for key, each in titles.items() if re.fullmatch(rf"{re.escape(name)}( \(\d+\))?", each)]
        gotos = re.findall(
            r'"goto": "(.*?)"', json.dumps([player.content["nodes"][key] for key in own], ensure_ascii=False)
        )
        assert own, name
        for link in re.findall(r"\[\[(.*?)\]\]", passages[name]):
            target = re.split(r"->|\|", link.partition("][")[0].partition("<-")[0])[-1].strip(' "')
            assert target.replace("passage()", name) in map(titles.get, gotos) or link in player.report, (
                name,
                link,
            )
    for seed in range(5):
        wander(player.restart(seed), random.Random(seed), 60)


def test_tier_3_says_what_it_leaves_out(tmp_path):
    start = '<<if $bag.has("key")>>Open<</if>><<if $lamp>>[[End]]<</if>>'
    (file := tmp_path / "a.twee").write_text(twee("SugarCube", start, End="Bye"))
    create_project(tmp_path / "a", import_file(file)[0])
    result = check(tmp_path / "a")
    first, *others = (each for each in result["findings"] if each["tier"] == 3)
    assert result["proof"]["unconvertedNodes"] == ["start"] and first["code"] == "unconverted_logic"
    assert others and all(each["message"].endswith("unconverted logic.") for each in others)


def test_the_frozen_import_keeps_its_note():
    assert check(FIXTURES / "formats/imported-1")["proof"]["unconvertedNodes"] == ["start"]


def test_an_import_tells_its_progress_and_can_be_cancelled_at_any_point(tmp_path):
    (file := tmp_path / "a.twee").write_text(twee("Harlowe", "[[A]]", A="[[B]]", B="End"))
    shares = []
    import_file(file, progress=lambda _, share: shares.append(share))
    assert shares == sorted(shares) and len(set(shares)) > 8 and shares[-1] <= 1

    for last in set(shares):

        def cancel(_, share, last=last):
            if share == last:
                raise InterruptedError

        with pytest.raises(InterruptedError):
            import_file(file, progress=cancel)
