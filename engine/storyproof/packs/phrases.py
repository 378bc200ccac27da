"""Phrases in translations: the story's, and those that a pack defines for itself, such as case forms.

A pack's own phrases are written into its lines when it is applied, so the game's records never change.
"""

from collections.abc import Iterable, Mapping

from storyproof.base.limits import MAX_DEPTH
from storyproof.model.content import Content
from storyproof.model.findings import Finding
from storyproof.packs.line_syntax import syntax_of
from storyproof.packs.schema import PACKS, entries_of
from storyproof.text.placeholders import as_option, template

# Phrases that each use the next twice would otherwise fill the memory.
_MOST_ADDED = 20_000
# The notes that a name is unused, each with the table whose names a translation can use.
_UNUSED = {("unused_declaration", "phrases"), ("unused_variable", "variables")}


def own_phrases(content: Content, stack: Iterable[str]) -> dict[str, str]:
    return {name: text for pack_id in stack for name, text in (content[PACKS][pack_id].phrases or {}).items()}


def without_notes_on_what_packs_use(content: Content, findings: list[Finding]) -> list[Finding]:
    """A phrase or a named value may be there only for translations, and is then not unused."""
    unused = {finding.place.key for finding in findings if (finding.code, finding.place.table) in _UNUSED}
    used = set[str]()
    for pack_id, pack in content[PACKS].items() if unused else ():
        texts = (
            *(entry.text for entry in content[entries_of(pack_id)].values()),
            *(pack.phrases or {}).values(),
        )
        for text in texts:
            if "{" in text and any(name in text for name in unused):
                syntax = syntax_of(text, unused)
                used |= syntax.named | syntax.tested
    return [
        finding
        for finding in findings
        if finding.place.key not in used or (finding.code, finding.place.table) not in _UNUSED
    ]


def _used(text: str, phrases: Mapping[str, str]) -> list[tuple[str, int, int]]:
    found = template(text).placeholders if phrases and "{" in text else ()
    return [
        (placeholder.name, placeholder.span[0] - 1, placeholder.span[1] + 1)
        for placeholder in found
        if not placeholder.style and placeholder.name in phrases
    ]


def inlined(text: str, phrases: Mapping[str, str]) -> str:
    """With each phrase's words in its place. Past the limits of depth and length, the names are left."""
    limit = len(text) + _MOST_ADDED
    for _ in range(MAX_DEPTH):
        used = _used(text, phrases)
        if not used or len(text) + sum(len(phrases[name]) for name, _, _ in used) > limit:
            break
        for name, start, end in reversed(used):
            text = text[:start] + as_option(phrases[name]) + text[end:]
    return text


def circle_from(text: str, phrases: Mapping[str, str]) -> list[str]:
    """The names of phrases that the text leads to and that lead back to the first, if there are any."""
    path: list[str] = []
    cleared, waiting = set[str](), [_used(text, phrases)]
    while waiting:
        if not waiting[-1]:
            waiting.pop()
            cleared.update(path[-1:])
            del path[-1:]
        elif (name := waiting[-1].pop()[0]) in path:
            return [*path[path.index(name) :], name]
        elif name not in cleared:
            path.append(name)
            waiting.append(_used(phrases[name], phrases))
    return []
