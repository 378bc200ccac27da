"""A draft in Markdown."""

import re
from collections.abc import Sequence

from markdown_it import MarkdownIt
from markdown_it.token import Token

from storyproof.base.progress import telling
from storyproof.base.wording import quoted
from storyproof.formats import FileError, Loss, Manuscript, Source
from storyproof_plugins.manuscripts.rows import LIST_LOSS, TABLE_LOSS, Row, paragraphs_of, table_row
from storyproof_plugins.manuscripts.text import draft_text, manuscript_of
from storyproof_plugins.markup import Run

_FRONT_MATTER = re.compile(
    r"\s*---[ \t]*\n([a-z][\w-]*:.*\n(?:.*\S.*\n){0,100}?)(?:---|\.\.\.)[ \t]*$", re.MULTILINE
)
_TITLE = re.compile(r"^title:(.*)", re.MULTILINE)
_FOOTNOTE = re.compile(r"^\[\^([^\]\s]{1,60})\]:(.*(?:\n(?: {2}|\t).*)*)", re.MULTILINE)
_FOOTNOTE_MARK = re.compile(r"\[\^([^\]\s]{1,60})\]")
_TAG = re.compile(r"<(/?)(\w*)")
_STYLES = {
    "em": "italic",
    "i": "italic",
    "u": "italic",
    "strong": "bold",
    "b": "bold",
    "s": "struck",
    "del": "struck",
}
# Any other tag, such as <sighs>, is taken for the writer's own words.
_LAYOUT_TAGS = {"a", "p", "div", "span", "center", "font", "sub", "sup", "small", "details", "summary", "hr"}
# The parser drops what is nested deeper than it allows.
_DEEPEST = 40


def read(source: Source) -> tuple[Manuscript, list[Loss]]:
    decoded = draft_text(source)
    reader = _Reader(source)
    reader.read(decoded.text)
    return manuscript_of(decoded, paragraphs_of(reader.rows), reader.title), reader.losses


class _Reader:
    def __init__(self, source: Source) -> None:
        self._source = source
        options = {"inline_definitions": True, "maxNesting": _DEEPEST + 4}
        # Writers indent paragraphs, which would make them code.
        self._parser = MarkdownIt("commonmark", options).enable(["table", "strikethrough"]).disable("code")
        self._footnotes: dict[str, str] = {}
        self._line = 1
        self.rows: list[Row] = []
        self.losses: list[Loss] = []
        self._is_list_reported = self._is_html_reported = False
        self.title = ""

    def read(self, text: str) -> None:
        if front := _FRONT_MATTER.match(text):
            self.title = title[1].strip(" \t\"'") if (title := _TITLE.search(front[1])) else ""
            self.rows.append(Row(comments=[front[1].strip()]))
            text = "\n" * front[0].count("\n") + text[front.end() :]
        self._blocks(self._parser.parse(_FOOTNOTE.sub(self._take_footnote, text)))
        self.rows.append(Row(comments=list(self._footnotes.values())))

    def _take_footnote(self, found: re.Match[str]) -> str:
        earlier = self._footnotes.get(found[1], "Footnote:")
        self._footnotes[found[1]] = f"{earlier} {' '.join(found[2].split())}"
        return "\n" * found[0].count("\n")

    def _lose(self, message: str) -> None:
        self.losses.append(Loss(f"line {self._line}", message))

    def _blocks(self, tokens: Sequence[Token]) -> None:
        level, cells = 0, list[list[Row]]()
        is_in_table = False
        for token in telling(tokens, self._source.progress, "Reading the draft", 0, 1):
            self._line = token.map[0] + 1 if token.map else self._line
            if token.level > _DEEPEST:
                raise FileError(
                    f"{self._source.name}, line {self._line}: its lists or quotations nest too deeply."
                )
            match token.type:
                case "heading_open" | "heading_close":
                    level = int(token.tag[1]) if token.nesting > 0 else 0
                case "inline" if is_in_table:
                    cells.append(self._inline(token.children or ()))
                case "inline":
                    rows = self._inline(token.children or ())
                    # A heading is one row. Those above it were only typed too close to its underline.
                    self.rows += rows
                    rows[-1].level = level
                case "html_block":
                    for inline in self._parser.parseInline(token.content.strip()):
                        self.rows += self._inline(inline.children or ())
                case "fence":
                    first, *more = token.content.rstrip("\n").split("\n")
                    self.rows += [Row([Run(first)]), *(Row([Run(row)], "break") for row in more)]
                case "hr":
                    self.rows.append(Row([Run("***")]))
                case "definition":
                    parts = (f"[{token.meta['label']}]:", token.meta["url"], token.meta["title"])
                    self.rows.append(Row(comments=[" ".join(filter(None, parts))]))
                case "list_item_open" if not self._is_list_reported:
                    self._is_list_reported = True
                    self._lose(LIST_LOSS)
                case "table_open" | "table_close":
                    if is_in_table := token.nesting > 0:
                        self._lose(TABLE_LOSS)
                case "tr_close":
                    self.rows.append(table_row(cells))
                    cells = []

    def _inline(self, tokens: Sequence[Token]) -> list[Row]:
        rows, open_styles, struck = [Row()], dict.fromkeys(_STYLES.values(), 0), ""
        for token in tokens:
            tag, nesting, words = token.tag, token.nesting, token.content
            if token.type == "html_inline" and (found := _TAG.match(words)):
                tag, nesting = found[2].lower(), -1 if found[1] else 1
            if token.type == "html_inline" and words.startswith("<!--"):
                rows[-1].comments += filter(None, [words[4:-3].strip()])
            elif tag in _STYLES:
                open_styles[_STYLES[tag]] = max(open_styles[_STYLES[tag]] + nesting, 0)
            elif tag == "br":
                rows.append(Row(joint="wrap" if token.type == "softbreak" else "break"))
                self._line += token.type != "html_inline"
            elif tag == "img":
                self._lose(
                    f"A story has no pictures, so {quoted(words or str(token.attrGet('src')))} is left out."
                )
            elif token.type == "link_open" and token.markup != "autolink":
                self._lose(
                    f"A link keeps its words, but not its address {quoted(str(token.attrGet('href')), 200)}."
                )
            elif token.type == "html_inline" and tag in _LAYOUT_TAGS:
                if not self._is_html_reported:
                    self._lose("HTML tags are left out, here and further on. The words inside them are kept.")
                self._is_html_reported = True
            elif open_styles["struck"]:
                struck += words
            else:
                words = self._without_footnotes(words, rows[-1])
                rows[-1].runs.append(Run(words, open_styles["italic"] > 0, open_styles["bold"] > 0))
        rows[-1].comments += [f"Struck out: {struck.strip()}"] if struck.strip() else []
        return rows

    def _without_footnotes(self, words: str, row: Row) -> str:
        def take(found: re.Match[str]) -> str:
            if found[1] not in self._footnotes:
                return found[0]
            row.comments.append(self._footnotes.pop(found[1]))
            return ""

        return _FOOTNOTE_MARK.sub(take, words)
