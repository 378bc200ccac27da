"""What a word processor or a browser put on the clipboard, in a form that a draft's reader takes."""

import re
from collections.abc import Iterator

from PySide6.QtCore import QUrl
from PySide6.QtGui import QFont, QTextBlock, QTextDocument

_MARKDOWN_HEADING = re.compile(r"^#{1,6} \S", re.MULTILINE)
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


class _Clip(QTextDocument):
    def loadResource(self, type: int, name: QUrl | str) -> None:
        """Pasted HTML may name pictures and style sheets, and none of them is opened."""


def pasted_draft(text: str, html: str) -> tuple[str, str]:
    """The draft, and the extension of its format. HTML is used only if it has more to give than the text."""
    if _MARKDOWN_HEADING.search(text):
        return text, ".md"
    if not html:
        return text, ".txt"
    document = _Clip()
    document.setHtml(html)
    blocks = (document.findBlockByNumber(number) for number in range(document.blockCount()))
    markdown = "\n\n".join(_heading_sign(block) + "".join(_pieces(block)).strip() for block in blocks)
    is_rich = re.search(r"(?<!\\)(?:<[ib]>|!\[|#)", markdown)
    return (markdown, ".md") if is_rich else (text, ".txt")


def _heading_sign(block: QTextBlock) -> str:
    return f"{'#' * level} " if (level := block.blockFormat().headingLevel()) else ""


def _pieces(block: QTextBlock) -> Iterator[str]:
    """Tags and not stars, because Markdown's stars do not work beside every character."""
    # Qt counts UTF-16 units.
    units = block.text().encode("utf-16-le", "surrogatepass")
    for span in block.textFormats():
        words = units[2 * span.start : 2 * (span.start + span.length)].decode("utf-16-le", "replace")
        words = (
            _PUNCTUATION.sub(r"\\\g<0>", words).replace("\u2028", "<br>").replace("\ufffc", "![a picture]()")
        )
        words = f"<i>{words}</i>" if span.format.fontItalic() else words
        yield f"<b>{words}</b>" if span.format.fontWeight() > QFont.Weight.Medium else words
