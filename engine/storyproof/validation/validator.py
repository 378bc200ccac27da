"""The one validator, and the way from content to a playable campaign."""

from dataclasses import dataclass

from storyproof.base.errors import ContentError
from storyproof.base.wording import counted
from storyproof.model.content import STRINGS, Content
from storyproof.model.envelope import ENVELOPE, RESKINS, campaign_locale, campaign_title
from storyproof.model.findings import Finding
from storyproof.registry import kind_of
from storyproof.runtime.game import Campaign


@dataclass(frozen=True)
class Compiled:
    findings: list[Finding]
    # None while there are Tier 1 errors.
    campaign: Campaign | None


def check_content(content: Content, tier: int = 2) -> list[Finding]:
    return kind_of(content).check(content, tier)


def errors_in(findings: list[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.severity == "error"]


def compile_content(content: Content, tier: int = 2) -> Compiled:
    findings = check_content(content, tier)
    return Compiled(findings, None if errors_in(findings) else campaign_from_checked(content))


def campaign_from_checked(content: Content) -> Campaign:
    """For content that is already known to pass Tier 1."""
    header = content.one(ENVELOPE).campaign
    return Campaign(
        header.id,
        header.version,
        header.kind_id,
        campaign_title(content),
        kind_of(content).rules(content),
        campaign_locale(content),
        content[STRINGS],
        content[RESKINS],
        kind_of(content).messages,
    )


def playable_campaign(content: Content, source: str) -> Campaign:
    compiled = compile_content(content, tier=1)
    if compiled.campaign is None:
        first, errors = compiled.findings[0], counted(len(compiled.findings), "error")
        raise ContentError(f"{source} has {errors} to mend first. {first.where}: {first.message}")
    return compiled.campaign
