"""Lines that a pack translates though no record has their key: the catalog's and the engine's."""

from storyproof.model.content import STRINGS, Content
from storyproof.model.envelope import ENVELOPE
from storyproof.registry import kind_of
from storyproof.text.messages import PAGE_PREFIX, PREFIX

CATALOG_PREFIX = "catalog."
CATALOG_ROLES = {
    "title": "Its title in a list of games",
    "description": "Its blurb",
    "duration": "How long it takes to play",
    "content_notice": "Its content notice",
}
CURRENCY = f"{PREFIX}currency"


def catalog_lines(content: Content) -> dict[str, str]:
    """A title or a blurb that another line says too follows that line, and is not among them."""
    catalog, strings = content.one(ENVELOPE).catalog, content[STRINGS]
    return {
        key: text
        for name in CATALOG_ROLES
        if (text := getattr(catalog, name))
        and (key := CATALOG_PREFIX + name) not in strings
        and not (name in ("title", "description") and text in strings.values())
    }


def source_of(content: Content, key: str) -> str:
    unkeyed = catalog_lines(content) if key.startswith(CATALOG_PREFIX) else kind_of(content).messages
    return content[STRINGS].get(key) or unkeyed.get(key, "")


def role_of(content: Content, key: str) -> str:
    """Where players meet one of these lines."""
    if key.startswith(CATALOG_PREFIX):
        return CATALOG_ROLES[key.removeprefix(CATALOG_PREFIX)]
    if (code := key.removeprefix(PREFIX)).startswith(PAGE_PREFIX):
        return "On the web page"
    otherwise = (
        "Says how things stand" if kind_of(content).messages[key].endswith(".") else "A label or a heading"
    )
    return next((role for codes, role in kind_of(content).message_roles if code in codes), otherwise)
