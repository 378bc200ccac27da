"""Made-up languages that show what will not fit, is not translated, or breaks right to left."""

import re

from storyproof.text.placeholders import syntax_spans

# By id: its name, and whether it is mirrored.
PSEUDO_PACKS = {
    "pseudo": ("Pseudo: stretched", False),
    "pseudo-mirrored": ("Pseudo: stretched and mirrored", True),
}
MIRRORED_LOCALE = "ar"

_ACCENTS = str.maketrans("ACDEGINORSUYZacdeginorsuyz", "ÅÇĐÉĞÎÑÖŘŠÛÝŽåçđéğîñöřšûýž")
_WORD = re.compile(r"[^\W\d_]+")
_RIGHT_TO_LEFT, _OVERRIDE, _END_OVERRIDE = "\u200f", "\u202e", "\u202c"


def pseudo_text(text: str, mirrored: bool) -> str:
    """About a third longer, between brackets that show where it is cut. Placeholders still work."""
    syntax = syntax_spans(text)

    def stretch(word: re.Match[str]) -> str:
        if any(start <= word.start() < end for start, end in syntax):
            return word[0]
        letters = (word[0] + word[0][-1].lower() * ((len(word[0]) + 2) // 3)).translate(_ACCENTS)
        return f"{_OVERRIDE}{letters}{_END_OVERRIDE}" if mirrored else letters

    return text and f"{_RIGHT_TO_LEFT * mirrored}[{_WORD.sub(stretch, text)}]"
