"""A stranger's plugin, installed beside Storyproof."""

import os
import re

from tests.support.commands import run
from tests.support.stories import ROOT, saved, story


def test_the_documented_plugin_is_found_and_a_broken_one_stops_nothing(tmp_path):
    example = re.findall(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text("utf-8"), re.DOTALL)[-1]
    saved(example, tmp_path / "prose_export.py")
    (info := tmp_path / "prose_export-1.dist-info").mkdir()
    saved("Name: prose-export\nVersion: 1\n", info / "METADATA")
    saved(
        "[storyproof.formats]\nprose = prose_export:FORMAT\nbroken = not_there:FORMAT\n",
        info / "entry_points.txt",
    )
    options = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(tmp_path)}}
    saved(story(), tmp_path / "a.json")
    assert "Not carried over" in run("export", "a.json", "out.txt", **options).stdout
    assert "Text of start" in (tmp_path / "out.txt").read_text()
    assert "“broken” did not load" in run("export", "a.json", "out.odd", **options).stderr
