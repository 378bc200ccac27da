"""Identifiers made from a writer's words."""

import re
import unicodedata
from collections.abc import Container

LONGEST_SLUG = 40


def slug(words: str, fallback: str) -> str:
    """`The Old Mill` as `the_old_mill`, in any alphabet."""
    text = re.sub(r"['’]", "", unicodedata.normalize("NFC", words).lower())
    return "_".join(re.findall(r"[^\W_]+", text))[:LONGEST_SLUG].rstrip("_") or fallback


def _ascii_words(words: str) -> list[str]:
    plain = "".join(
        letter for letter in unicodedata.normalize("NFKD", words) if not unicodedata.combining(letter)
    )
    return re.findall(r"[a-z0-9]+", re.sub(r"['’]", "", plain.lower()))


def kebab(words: str) -> str:
    return "-".join(_ascii_words(words)) or "story"


def key_part(words: str) -> str:
    """One part of a string key: ASCII, lower case, starting with a letter."""
    part = "_".join(_ascii_words(words))[:LONGEST_SLUG].rstrip("_")
    return part if part[:1].isalpha() else f"n{part}"


def unique(name: str, taken: Container[str]) -> str:
    if name not in taken:
        return name
    stem = re.sub(r"_[0-9]{1,3}$", "", name)
    number = 2
    while f"{stem}_{number}" in taken:
        number += 1
    return f"{stem}_{number}"
