"""A diff of two texts, with removed words struck out and added words underlined."""

from html import escape

from storyproof.packs.search import word_changes
from storyproof_studio.widgets import theme

# An unchanged stretch shows this many characters at each end.
_CONTEXT = 90


def marked(before: str, after: str) -> str:
    """Returns the diff as HTML."""
    looks = {
        "same": "",
        "gone": f"color: {theme.ERROR.name()}; text-decoration: line-through",
        "new": f"color: {theme.GOOD.name()}; text-decoration: underline",
    }
    spans = []
    for kind, words in word_changes(before, after):
        is_long = kind == "same" and len(words) > 3 * _CONTEXT
        shown = f"{words[:_CONTEXT]} … {words[-_CONTEXT:]}" if is_long else words
        gap = " " * (kind == "gone" and not words[-1].isspace())
        spans.append(f'<span style="{looks[kind]}">{escape(shown)}</span>{gap}')
    return "".join(spans).replace("\n", "<br>")
