import re
import shutil
import subprocess
import sys

import storyproof
from storyproof.authoring.catalogue import catalogue
from tests.support.stories import ROOT, SAMPLE

API = (ROOT / "docs/api.md").read_text("utf-8")


def test_the_example_of_the_api_runs(tmp_path):
    shutil.copytree(SAMPLE, tmp_path / "my-story")
    example = re.findall(r"```python\n(.*?)```", API, re.DOTALL)[0]
    assert "Ten to midnight" in subprocess.check_output(
        [sys.executable, "-c", example], cwd=tmp_path, text=True
    )


def test_every_public_name_and_finding_code_is_documented():
    assert [name for name in storyproof.__all__ if f"`{name}" not in API] == []
    findings = (ROOT / "docs/findings.md").read_text("utf-8")
    assert [code for code in catalogue() if f"`{code}`" not in findings] == []
