"""The commands on Windows. STORYPROOF_WINDOWS_PYTHON names a launcher of a Windows Python under Wine."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from storyproof.project.samples import list_samples

ROOT = Path(__file__).resolve().parents[2]
LAUNCHER = os.environ.get("STORYPROOF_WINDOWS_PYTHON")


@pytest.mark.slow
@pytest.mark.skipif(not LAUNCHER, reason="STORYPROOF_WINDOWS_PYTHON is not set")
@pytest.mark.parametrize("sample", list_samples(), ids=lambda sample: sample.name)
def test_every_sample_passes_its_checks_and_playtests_under_wine(sample, tmp_path):
    folder = shutil.copytree(sample.folder, tmp_path / sample.name)
    # Wine shows the root folder as drive Z.
    source = ";".join(f"Z:{ROOT / package}" for package in ("engine", "studio", "plugins"))
    for command in ("check", "test"):
        # Under Wine, Python starts reliably only when its standard streams are pipes.
        result = subprocess.run(
            [LAUNCHER, "-m", "storyproof", command, f"Z:{folder}"],
            input=b"",
            capture_output=True,
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": source},
        )
        assert result.returncode == 0 and result.stdout, (command, result.stdout, result.stderr)
