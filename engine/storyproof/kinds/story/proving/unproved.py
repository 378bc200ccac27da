"""What is said of a proof that was given up."""

from dataclasses import replace

from storyproof.kinds.story.places import located
from storyproof.kinds.story.schema import NODES, STORY
from storyproof.model.content import Content
from storyproof.model.findings import Finding
from storyproof.validation.report import Report

TOO_MANY_STACKS = (
    "Calls can pile up in too many ways. It would help if more of them returned, and fewer jumped away."
)


def unproved(report: Report, content: Content, reason: str) -> Report:
    """The report of a proof that was given up. What it had not settled is undecided."""
    questions = report.proof["undecided"] or [{"question": "all", "id": ""}]
    place = NODES.place(content.one(STORY).start_node_id)
    unfinished = Finding(3, "warning", "undecided", f"The proof was not finished. {reason}", place)
    settled = (finding for finding in report.findings if finding.code != "undecided")
    undecided = [question | {"reason": reason} for question in questions]
    return replace(
        report,
        findings=[*settled, located(content, unfinished)],
        proof=report.proof | {"undecided": undecided},
    )
