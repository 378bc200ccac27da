"""What the validator says about content."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from storyproof.base.wording import counted, listed, quoted
from storyproof.model.content import Place

Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")


@dataclass(frozen=True)
class Fix:
    """A remedy, as data: the name of an edit, which is applied at the finding's place with `value`."""

    label: str
    edit: str
    value: Any = None


@dataclass(frozen=True)
class Finding:
    tier: int
    severity: Severity
    code: str
    message: str
    place: Place
    fixes: tuple[Fix, ...] = ()
    # A playthrough, as JSON, that shows it happening; and the place to blame, if that is another.
    route: dict[str, Any] | None = None
    cause: Place | None = None
    # The place in other terms, filled in by the kind: for people, then for scripts.
    where: str = ""
    node: str | None = None
    choice: str | None = None
    field: str = ""
    # The pack that it is about, if any.
    pack: str | None = None


def error(code: str, place: Place, message: str, *fixes: Fix | None) -> Finding:
    return Finding(1, "error", code, message, place, tuple(filter(None, fixes)))


def warning(code: str, place: Place, message: str, *fixes: Fix | None) -> Finding:
    return Finding(2, "warning", code, message, place, tuple(filter(None, fixes)))


def note(code: str, place: Place, message: str, *fixes: Fix | None) -> Finding:
    return Finding(2, "note", code, message, place, tuple(filter(None, fixes)))


def use_near(near: str | None, value: Any = None) -> Fix | None:
    """The fix that puts a near name, or a value made from it, in the finding's place."""
    return Fix(f"Use {quoted(near)}", "set", near if value is None else value) if near else None


def tally(findings: Iterable[Finding]) -> str:
    counts = Counter(finding.severity for finding in findings)
    return (
        listed((counted(counts[severity], severity) for severity in SEVERITIES if counts[severity]), "and")
        or "no problems"
    )


def finding_json(finding: Finding, file: str) -> dict[str, Any]:
    if finding.place.table == "playtests":
        file = f"playtests/{finding.place.key}"
    return {
        "tier": finding.tier,
        "severity": finding.severity,
        "code": finding.code,
        "message": finding.message,
        "node": finding.node,
        "choice": finding.choice,
        "route": finding.route,
        "file": f"packs/{finding.pack}.json" if finding.pack else file,
        "pack": finding.pack,
        "field": finding.field,
        "where": finding.where,
    }
