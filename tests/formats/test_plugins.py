"""A stranger's plugins, installed beside Storyproof."""

import json
import os
import re

import pytest

from storyproof.formats.discovery import installed
from storyproof_studio.shell.plugin_errors import report_plugins
from tests.support.commands import run
from tests.support.stories import ROOT, saved, story

_FORMAT = "from storyproof.formats import Format\nFORMAT = Format({})"
# Each with what is said of it.
BROKEN = {
    "absent": (None, "ModuleNotFoundError"),
    "exits": ("print('Goodbye'); raise SystemExit(3)", "SystemExit: 3"),
    "garbled": ("def (", "SyntaxError"),
    "other": ("FORMAT = 1", "not a storyproof.formats.Format"),
    "commaless": (_FORMAT.format("name='c', title='C', extensions=('.c')"), "its extensions should be"),
    "a_double": (
        _FORMAT.format("name='campaign', title='D', extensions=('.d',)"),
        "already called “campaign”",
    ),
    "a_rival": (_FORMAT.format("name='r', title='R', extensions=('.json',), read=print"), "is passed over"),
}


def install(folder, package, modules):
    (info := folder / f"{package}-1.dist-info").mkdir()
    saved(f"Name: {package}\nVersion: 1\n", info / "METADATA")
    lines = [f"{name} = plugin_{name}:FORMAT" for name in modules]
    saved("\n".join(["[storyproof.formats]", *lines]), info / "entry_points.txt")
    for name, code in modules.items():
        if code:
            saved(code, folder / f"plugin_{name}.py")
    path = os.pathsep.join(filter(None, (str(folder), os.environ.get("PYTHONPATH"))))
    return {"cwd": folder, "env": os.environ | {"PYTHONPATH": path}}


@pytest.fixture
def with_broken(tmp_path):
    return install(tmp_path, "broken", {name: code for name, (code, _) in BROKEN.items()})


@pytest.mark.slow
def test_the_documented_plugin_reads_and_writes(tmp_path):
    page = (ROOT / "docs/developing/plugins.md").read_text("utf-8")
    options = install(tmp_path, "pages", {"pages": re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0]})
    (tmp_path / "tale.pages").write_text("Once.\r\n\r\nTwice.\r\n", "utf-16", newline="")
    assert run("import", "tale.pages", "tale", **options).stdout == "Imported 2 nodes into tale.\n"
    assert "Twice.\n\n— The end —" in run("play", "tale", input="1\n", **options).stdout
    assert "Not carried over" in run("export", "tale", "out.pages", **options).stdout
    assert (tmp_path / "out.pages").read_text() == "Once.\n\nTwice.\n"


def test_each_broken_plugin_is_reported_and_stops_nothing(tmp_path, with_broken):
    saved(story(), tmp_path / "a.json")
    result = run("import", "a.json", "made", "--json", **with_broken)
    assert result.returncode == 0 and json.loads(result.stdout)["nodes"] == 2
    for name, (_, why) in BROKEN.items():
        assert re.search(f"“{name}” of broken .*{why}", result.stderr)
    listing = run("formats", "--json", **with_broken)
    assert listing.returncode == 1 and len(json.loads(listing.stdout)["failures"]) == len(BROKEN)


def test_a_plugin_that_exits_while_it_writes_is_blamed(tmp_path):
    code = "import sys\n" + _FORMAT.format(
        "name='q', title='Q', extensions=('.q',), write=lambda _: sys.exit()"
    )
    saved(story(), tmp_path / "a.json")
    result = run("export", "a.json", "out.q", **install(tmp_path, "quitter", {"q": code}))
    assert result.returncode == 2 and "the plugin for Q failed" in result.stderr


def test_the_studio_tells_of_them_and_opens_a_story(writer, tmp_path, with_broken, monkeypatch, request):
    monkeypatch.syspath_prepend(tmp_path)
    installed.cache_clear()
    request.addfinalizer(installed.cache_clear)
    writer.will_answer("OK")
    report_plugins(writer.window)
    assert "“exits” of broken did not load" in writer.dialogs_read[-1]
    writer.open(story())
    assert writer.workspace
