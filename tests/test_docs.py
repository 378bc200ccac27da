import re
import shutil
import subprocess
import sys

import storyproof
from storyproof.kinds.world import schema
from storyproof.kinds.world.adventure import schema as adventure_schema
from storyproof.kinds.world.farming import schema as farming_schema
from storyproof.kinds.world.messages import REFUSALS
from storyproof.kinds.world.modules import MODULES
from storyproof.kinds.world.vocabulary import READINGS
from storyproof.model.records import Record, fields_of
from storyproof.runtime import tester_script
from storyproof.validation.catalogue import catalogue
from tests.support.adventures import adventure
from tests.support.commands import run
from tests.support.farms import farm
from tests.support.inquest import inquest
from tests.support.stories import ROOT, SAMPLE, saved
from tests.support.worlds import Game, lane

API = (ROOT / "docs/api.md").read_text("utf-8")
EXAMPLES = re.findall(
    r"```python\n(.*?)```", (ROOT / "docs/developing/embedding.md").read_text("utf-8"), re.DOTALL
)
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def prose_of(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def links_of(page):
    """Each relative link or image of a page, as the path that it leads to and its anchor."""
    without_code = re.sub(r"`[^`\n]*`", "", prose_of(page))
    for address in re.findall(r"\]\((?!\w+:)([^)]*)\)", without_code):
        path, _, anchor = address.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def anchors_of(page):
    """The anchors that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_relative_link_and_anchor_resolves():
    broken = [
        f"{page}: {target}#{anchor}"
        for page in PAGES
        for target, anchor in links_of(page)
        if not target.exists() or (anchor and anchor not in anchors_of(target))
    ]
    assert broken == []


def test_the_index_lists_every_page():
    index = ROOT / "docs/README.md"
    assert set(PAGES) - {target for target, _ in links_of(index)} == {index}


def test_the_example_with_saves_goes_on_where_it_stopped(tmp_path):
    shutil.copytree(SAMPLE, tmp_path / "my-story")
    for moves in (2, 4):
        printed = subprocess.check_output([sys.executable, "-c", EXAMPLES[0]], cwd=tmp_path, text=True)
        assert printed.endswith(f"Saved after {moves} moves.\n")


def test_the_example_of_the_api_runs(tmp_path):
    shutil.copytree(SAMPLE, tmp_path / "my-story")
    example = EXAMPLES[1]
    assert "Ten to midnight" in subprocess.check_output(
        [sys.executable, "-c", example], cwd=tmp_path, text=True
    )


def test_the_example_of_a_world_runs(tmp_path):
    run("new", tmp_path / "my-park", "--kind", "world-graph")
    example = EXAMPLES[2]
    printed = subprocess.check_output([sys.executable, "-c", example], cwd=tmp_path, text=True)
    assert printed.startswith("Built.\n{'money': ")


def test_the_example_of_a_host_runs(tmp_path):
    (tmp_path / "my-story").mkdir()
    saved(inquest(), tmp_path / "my-story/campaign.json")
    printed = subprocess.check_output(
        [sys.executable, "-c", EXAMPLES[3]], cwd=tmp_path, text=True, input="\nAda\n"
    )
    assert "cannot be used" in printed and "Sit down, Ada." in printed
    assert printed.endswith("The inn.\nThe street.\n['badge', 'coat', 'ale']\n")


def test_every_field_action_and_refusal_of_a_world_is_documented():
    words = set(
        re.findall(
            r"\w+",
            "".join(
                (ROOT / f"docs/{each}.md").read_text("utf-8")
                for each in ("worlds/worlds", "worlds/adventures", "worlds/fields", "testing/scripts")
            ),
        )
    )
    records = [
        each
        for each in (
            *vars(schema).values(),
            *vars(adventure_schema).values(),
            *vars(farming_schema).values(),
            *vars(tester_script).values(),
        )
        if isinstance(each, type) and issubclass(each, Record)
    ]
    fields = {name for each in records for name in fields_of(each).values()}
    commands = {*Game(lane()).plan.commands, *Game(adventure("@")).plan.commands} - {"*"}
    commands |= {*Game(farm()).plan.commands, *tester_script.Verb.__args__} - {"*"}
    # Only guests are refused by a zone, never the player.
    assert {*fields, *schema.TABLES, *MODULES, *READINGS, *commands, *REFUSALS} - words == {"zone_shut"}


def test_every_public_name_and_finding_code_is_documented():
    assert [name for name in storyproof.__all__ if f"`{name}" not in API] == []
    findings = (ROOT / "docs/reference/findings.md").read_text("utf-8")
    assert [code for code in catalogue() if f"`{code}`" not in findings] == []


def test_every_benchmark_that_the_manual_names_can_be_imported():
    names = set(re.findall(r"(benchmarks\.\w+)", (ROOT / "docs/reference/performance.md").read_text("utf-8")))
    assert names
    subprocess.run([sys.executable, "-c", f"import {', '.join(names)}"], cwd=ROOT, check=True)
