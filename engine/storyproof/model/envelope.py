"""The part of a campaign file that is the same for every kind."""

from typing import Any

from storyproof.model.content import STRINGS, Content, Table
from storyproof.model.records import Many, Record

DEFAULT_LOCALE = "en"


class Source(Record):
    label: str
    href: str


class Catalog(Record):
    title: str
    description: str
    duration: str
    content_notice: str
    featured: bool
    hidden: bool | None = None
    sources: Many[Source] | None = None
    locale: str | None = None


class Migration(Record):
    """Maps the names of one earlier version straight to the current names."""

    from_version: str
    node_map: dict[str, str] | None = None
    ending_map: dict[str, str] | None = None
    # The rest are extensions.
    variable_map: dict[str, str] | None = None
    # By the variable's name of today.
    value_map: dict[str, dict[str, str]] | None = None
    achievement_map: dict[str, str] | None = None
    earlier: Many["Migration"] | None = None


class Header(Record):
    id: str
    kind_id: str
    version: str
    title_key: str
    migration: Migration | None = None
    content: dict[str, Any]


class Envelope(Record):
    """`strings` and the header's `content` are empty here: they live in tables of their own."""

    format_version: int | str
    catalog: Catalog
    campaign: Header
    strings: dict[str, Any]


ENVELOPE = Table[Envelope]("envelope")
# Only content with packs applied has these: the language of each string that is not in the catalog's,
# and for each pack that replaces records, a hash of them.
STRING_LOCALES = Table[str]("string_locales")
RESKINS = Table[str]("reskins")


def campaign_title(content: Content) -> str:
    envelope = content.one(ENVELOPE)
    return content[STRINGS].get(envelope.campaign.title_key) or envelope.catalog.title or "Untitled story"


def campaign_locale(content: Content) -> str:
    return content.one(ENVELOPE).catalog.locale or DEFAULT_LOCALE
