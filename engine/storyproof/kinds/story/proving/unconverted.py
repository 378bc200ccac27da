"""The prover knows nothing of logic that an import could not convert, and says so while any remains."""

from dataclasses import replace

from storyproof.base.wording import counted, quoted
from storyproof.kinds.story.places import located
from storyproof.kinds.story.schema import NODES
from storyproof.model.content import Content
from storyproof.model.editor_state import NOTES
from storyproof.model.findings import Finding
from storyproof.validation.report import Report, RouteResult

_CODE = "unconverted_logic"
_HEDGE = "This leaves out the story's unconverted logic."


def unconverted_logic(content: Content) -> dict[str, tuple[str, ...]]:
    notes, nodes = content[NOTES].items(), content[NODES]
    return dict(sorted((key, note.unconverted) for key, note in notes if note.unconverted and key in nodes))


def hedged_report(content: Content, report: Report) -> Report:
    if not (unconverted := unconverted_logic(content)):
        return report
    findings = []
    for key, snippets in unconverted.items():
        what = quoted(snippets[0]) + (
            f" and {counted(len(snippets) - 1, 'more piece')}" if snippets[1:] else ""
        )
        message = (
            f"The import could not convert {what}. It is never run, and the proof's verdicts leave it out."
        )
        findings.append(located(content, Finding(3, "warning", _CODE, message, NODES.place(key))))
    findings += [replace(finding, message=f"{finding.message} {_HEDGE}") for finding in report.findings]
    return replace(report, findings=findings, proof=report.proof | {"unconvertedNodes": list(unconverted)})


def hedged_route(content: Content, found: RouteResult) -> RouteResult:
    if found.is_proved and unconverted_logic(content):
        return replace(found, reason=f"{found.reason} {_HEDGE}")
    return found
