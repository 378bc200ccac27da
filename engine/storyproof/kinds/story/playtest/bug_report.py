"""A run as text that one person can send and another can paste, to land in the same state."""

import json
import re
from dataclasses import dataclass

from storyproof.base.errors import FileError
from storyproof.base.json_text import parse_json_text
from storyproof.base.wording import counted, listed, quoted
from storyproof.expressions.tokens import spell_value
from storyproof.model.content import Content
from storyproof.model.editor_state import node_title
from storyproof.model.envelope import ENVELOPE, campaign_title
from storyproof.play.timeline import Run
from storyproof.runtime.game import state_hash
from storyproof.runtime.playthrough import PLAYTHROUGH_FORMAT, Playthrough, playthrough_json, read_playthrough

_BEGIN, _END = "--- Storyproof run ---", "--- end of run ---"
_SOURCE = "The pasted text"


@dataclass(frozen=True)
class BugReport:
    playthrough: Playthrough
    campaign_id: str | None
    fingerprint: str | None


def fingerprint(run: Run) -> str:
    return state_hash(run.state)[:16]


def write_bug_report(content: Content, run: Run) -> str:
    header, state = content.one(ENVELOPE).campaign, run.state.inner
    recording = {"formatVersion": PLAYTHROUGH_FORMAT, "campaign": header.id, "fingerprint": fingerprint(run)}
    recording |= playthrough_json(run.as_playthrough(content))
    values = listed(
        (f"{name} = {spell_value(value)}" for name, value in sorted(state.variables.items())), "and", most=40
    )
    lines = [
        f"{quoted(campaign_title(content))} {header.version}",
        f"At {quoted(node_title(content, state.node))}, "
        f"after {counted(len(run.state.log), 'choice')}, with seed {run.seed}.",
        *(["Part of this state was set by hand."] if run.is_hand_set else []),
        *([f"Variables: {values}."] if values else []),
        "",
        "To land here, copy all of this, open the story in Storyproof and choose Play > Paste a bug report.",
        _BEGIN,
        # ASCII, with no space inside a text, so that it survives a mail program's line wrapping.
        re.sub(r'"(?:[^"\\]|\\.)*"', lambda text: text[0].replace(" ", "\\u0020"), json.dumps(recording)),
        _END,
    ]
    return "\n".join(lines) + "\n"


def read_bug_report(text: str) -> BugReport:
    """Also takes a bare playthrough, such as a finding's route."""
    text = re.sub(r"^[>\s]+", "", text, flags=re.MULTILINE)
    if found := re.search(r"Storyproof\s+run\s+[-–—]+(.*?)(?:[-–—]+\s+end\s+of\s+run|$)", text, re.DOTALL):
        text = re.sub(r"\s", "", re.sub("[“”]", '"', found[1]))
    elif not text.startswith("{"):
        raise FileError("There is no bug report on the clipboard. Copy all of one, down to its last line.")
    raw = parse_json_text(text, _SOURCE)
    return BugReport(read_playthrough(raw, _SOURCE), raw.get("campaign"), raw.get("fingerprint"))
