"""Small pieces that sentences for people are built from."""

from collections.abc import Collection, Iterable

from rapidfuzz import fuzz, process

_NEAR_ENOUGH = 72


def quoted(text: str, longest: int = 60) -> str:
    line = " ".join(text[: longest * 4].split())
    return f"“{line}”" if len(line) <= longest else f"“{line[: longest - 1].rstrip()}…”"


def listed(items: Iterable[str], joiner: str = "or", most: int = 8) -> str:
    words = list(items)
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def humanized(name: str) -> str:
    """`old_mill` as `Old mill`."""
    words = name.replace("_", " ").strip() or name
    return words[:1].upper() + words[1:]


def nearest(name: str, candidates: Collection[str], least: int = _NEAR_ENOUGH) -> str | None:
    """The candidate that `name` may be a misspelling of. Ties go the same way in any order."""
    matches = process.extract(
        name,
        list(candidates),
        scorer=fuzz.ratio,
        processor=str.casefold,
        score_cutoff=least,
        limit=None,
    )
    if matches:
        return min(matches, key=lambda match: (-match[1], match[0]))[0]
    # Two swapped letters score low in a short word.
    letters = sorted(name)
    swapped = (other for other in candidates if len(other) == len(name) < 6 and sorted(other) == letters)
    return min(swapped, default=None)


def did_you_mean(near: str | None) -> str:
    return f" Did you mean {quoted(near)}?" if near else ""


def differing(old: str, new: str, longest: int = 60) -> tuple[str, str]:
    """Quotes both texts, starting a little before their first difference."""
    pairs = enumerate(zip(old, new, strict=False))
    same = next((count for count, (was, now) in pairs if was != now), min(len(old), len(new)))
    start = old.rfind(" ", 0, max(same - 12, 0)) + 1 if max(len(old), len(new)) > longest else 0
    start = start if same - start < longest // 2 else same - 12
    start, dots = (start, "…") if start > 0 and max(len(old), len(new)) > longest else (0, "")
    return quoted(dots + old[start:], longest), quoted(dots + new[start:], longest)
