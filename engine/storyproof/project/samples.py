"""The projects that ship with Storyproof."""

from dataclasses import dataclass
from pathlib import Path

from storyproof.base.errors import StoryproofError
from storyproof.base.json_text import parse_json
from storyproof.base.wording import did_you_mean, listed, nearest
from storyproof.project.files import read_bytes
from storyproof.project.folder import CAMPAIGN_FILE


@dataclass(frozen=True)
class Sample:
    name: str
    kind: str
    title: str
    description: str
    folder: Path


def _samples_folder() -> Path:
    package = Path(__file__).resolve().parents[1]
    installed = package.with_name("storyproof_samples")
    return installed if installed.is_dir() else package.parents[1] / "campaigns"


def list_samples() -> list[Sample]:
    samples = []
    for file in sorted(_samples_folder().glob(f"*/{CAMPAIGN_FILE}")):
        raw = parse_json(read_bytes(file), str(file))
        catalog = raw["catalog"]
        samples.append(
            Sample(
                file.parent.name,
                raw["campaign"]["kindId"],
                catalog["title"],
                catalog["description"],
                file.parent,
            )
        )
    return samples


def find_sample(name: str) -> Sample:
    samples = {sample.name: sample for sample in list_samples()}
    if name not in samples:
        hint = did_you_mean(nearest(name, samples)) or f" There is {listed(samples, 'and')}."
        raise StoryproofError(f"There is no sample called “{name}”.{hint}")
    return samples[name]
