"""Tier 1 for the part of a campaign that every kind has."""

import re
from collections.abc import Iterator

from storyproof.base.identifiers import kebab
from storyproof.base.wording import quoted
from storyproof.model.content import Place
from storyproof.model.envelope import Catalog, Header
from storyproof.model.findings import Finding, error, use_near
from storyproof.text.placeholders import plural_rule


def campaign_findings(record: Header | Catalog, place: Place) -> Iterator[Finding]:
    if isinstance(record, Header):
        if not record.lacks("id") and not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", record.id):
            message = f"The campaign's id, {quoted(record.id)}, should be lower-case words joined by hyphens."
            yield error("invalid_identifier", place.at("id"), message, use_near(kebab(record.id)))
    elif record.locale is not None:
        try:
            plural_rule(record.locale)
        except ValueError:
            message = f"{quoted(record.locale)} is not a known language code, such as en, bg or pt-BR."
            yield error("invalid_identifier", place.at("locale"), message)
