"""A story as a script to proofread, in plain text or for a word processor."""

from textwrap import indent

from storyproof.formats import Format, Loss, Story
from storyproof_plugins.script.lines import script_lines

_KINDS = ("story-graph",)
# Wider than the margin of a line of logic, so that what is inside an "if" stands further in than the "if".
_INDENT = " " * 6


def _write_text(story: Story) -> tuple[bytes, list[Loss]]:
    out = []
    for style, text, depth in script_lines(story):
        if style in ("title", "heading"):
            out += ["", "", text, ("=" if style == "title" else "-") * min(len(text), 80)]
        else:
            lines = {
                "choice": ["", f"  > {text}"],
                "logic": [f"    [{text}]"],
                "comment": [indent(text, "    // ", lambda _: True)],
            }.get(style, ["", text])
            out += [indent(line, _INDENT * depth) for line in lines]
    return "\n".join([*out[2:], ""]).encode("utf-8", "replace"), []


def _write_word(story: Story) -> tuple[bytes, list[Loss]]:
    from storyproof_plugins.script.word import word_file

    return word_file(script_lines(story), story.campaign["catalog"].get("locale") or "en"), []


TEXT = Format(
    name="script",
    title="Script for proofreading, as text",
    extensions=(".txt",),
    write=_write_text,
    kinds=_KINDS,
    is_playable=False,
    offers_comments=True,
)
WORD = Format(
    name="script-docx",
    title="Script for proofreading, for Word",
    extensions=(".docx",),
    write=_write_word,
    kinds=_KINDS,
    is_playable=False,
    offers_comments=True,
)
