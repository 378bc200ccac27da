"""A draft and its request in words, for the panel and the command alike."""

import json

from storyproof.base.wording import counted, humanized, listed, quoted
from storyproof.drafting.drafter import Proposal
from storyproof.drafting.task import DraftTask
from storyproof.drafting.verdict import Verdict
from storyproof.model.findings import Finding, tally


def request_text(task: DraftTask) -> str:
    """All that the first request holds. A repair adds the model's answer and the findings."""
    batches = task.batches()
    request = batches[0].request()
    sections = [f"[{message.role}]\n{message.text}" for message in request.messages]
    sections.append(f"[the schema of the answer]\n{json.dumps(request.schema, ensure_ascii=False)}")
    sections += [f"[and {counted(len(batches) - 1, 'more request')} like it, for the other lines]"] * (
        len(batches) > 1
    )
    return "\n\n".join(sections)


def verdict_text(verdict: Verdict, was_to_fix: bool) -> str:
    if verdict.unreadable:
        return f"It cannot be accepted until it is edited. {verdict.unreadable}"
    lines = [f"It adds {tally(verdict.added)}."]
    lines += ["It cannot be accepted until it is edited."] * (not verdict.is_acceptable)
    if verdict.cut_off:
        endings = listed((quoted(humanized(lost)) for lost in verdict.cut_off), "and")
        lines.append(f"It would cut off the ending{'s' * (len(verdict.cut_off) > 1)} {endings}.")
    if was_to_fix:
        said = {
            True: "The problem is gone.",
            False: "The problem is still there.",
            None: "Whether the problem is gone cannot be told.",
        }
        lines.insert(0, said[verdict.is_gone])
    lines += ["Tier 3 could not judge it, because of other errors."] * (
        verdict.is_acceptable and not verdict.is_proved
    )
    return " ".join(lines)


def added_texts(proposal: Proposal) -> list[tuple[Finding, str]]:
    """Findings that read alike are told once. A translated line is named by its source."""
    sources = {part.id: slot.source for part in proposal.parts for slot in part.slots.values() if slot.source}
    alike: dict[tuple[str, str], list[Finding]] = {}
    for finding in proposal.verdict.added:
        alike.setdefault((finding.where, finding.message), []).append(finding)
    told = []
    for first, *others in alike.values():
        line = f", {quoted(sources[first.place.key])}" if first.place.key in sources else ""
        more = f" and {len(others):,} more" if others else ""
        told.append((first, f"{first.where}{line}{more}: {first.message}"))
    return told


def cost_text(proposal: Proposal) -> str:
    tokens = proposal.tokens
    counts = (
        f"{tokens.sent:,} tokens sent, {tokens.received:,} received"
        if any(tokens)
        else "The server gave no token counts"
    )
    repairs = f"; {counted(proposal.repairs, 'repair')}" if proposal.repairs else ""
    failure = f" A repair failed. {proposal.repair_failure}" if proposal.repair_failure else ""
    return f"{counts}{repairs}.{failure}"
