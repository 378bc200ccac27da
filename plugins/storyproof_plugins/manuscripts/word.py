"""A draft in Word, read as if its tracked changes were accepted."""

from collections.abc import Iterator

from storyproof.base.progress import telling
from storyproof.base.wording import quoted
from storyproof.formats import Loss, Manuscript, Source
from storyproof_plugins.manuscripts.cues import SCENE_LEVEL
from storyproof_plugins.manuscripts.rows import LIST_LOSS, TABLE_LOSS, Row, paragraphs_of, table_row
from storyproof_plugins.manuscripts.word_parts import (
    Element,
    Package,
    Style,
    attribute,
    outline_level,
    read_styles,
    switches,
    words_in,
)
from storyproof_plugins.markup import Run
from storyproof_plugins.xmltree import local_name

_PLAIN = Style("", 0, {}, False)
# For each mark in the text: the part that has its words, and what its comment starts with.
_NOTES = {
    "commentReference": ("comments", ""),
    "footnoteReference": ("footnotes", "Footnote: "),
    "endnoteReference": ("endnotes", "Endnote: "),
}
_CHARACTERS = {"tab": " ", "ptab": " ", "noBreakHyphen": "\u2011"}
_DELETED = ("del", "moveFrom")
_DRAWN = ("drawing", "pict", "object", "AlternateContent")
_UNREAD = {
    "oMath": "An equation",
    "oMathPara": "An equation",
    "sym": "A symbol",
    "altChunk": "An inserted file",
}
# The styles of screenplay templates.
_CUE_STYLES = ("character", "character name", "speaker")
_SCENE_STYLES = ("scene heading", "slugline", "slug line")
_UNDERLINE_LOSS = "A story has no underlining, so these words and any others that had it are plain."


def read(source: Source) -> tuple[Manuscript, list[Loss]]:
    package = Package(source)
    reader = _Reader(package)
    blocks = telling(list(package.body), source.progress, "Reading the draft", 0, 1)
    rows = [row for block in blocks for row in reader.rows(block)]
    margins = (words_in(root) for sort in ("header", "footer") for root in package.related(sort))
    losses = [
        Loss("a header or footer", f"{quoted(words, 200)} is left out.")
        for words in dict.fromkeys(margins)
        if any(map(str.isalpha, words))
    ]
    return Manuscript(paragraphs=paragraphs_of(rows), title=reader.title), [*reader.losses, *losses]


class _Reader:
    def __init__(self, package: Package) -> None:
        self._styles = read_styles(package)
        self._notes = {
            (mark, attribute(note, "id")): lead_in + words
            for mark, (sort, lead_in) in _NOTES.items()
            for root in package.related(sort)
            for note in root
            if (words := words_in(note))
        }
        self._count, self._paragraph = 0, package.body
        self._reported: set[str] = set()
        self.losses: list[Loss] = []
        self.title = ""

    def _lose(self, message: str, is_once: bool = False) -> None:
        if not (is_once and message in self._reported):
            self._reported.add(message)
            # Word does not number paragraphs, so their first words help to find them.
            words = words_in(self._paragraph) if local_name(self._paragraph) == "p" else ""
            self.losses.append(
                Loss(f"paragraph {self._count} {quoted(words, 30) if words else ''}".strip(), message)
            )

    def rows(self, block: Element) -> Iterator[Row]:
        name = local_name(block)
        if name == "p":
            yield from self._paragraph_rows(block)
        elif name == "tbl":
            self.losses.append(Loss(f"paragraph {self._count + 1}", TABLE_LOSS))
            yield from (row for child in block for row in self.rows(child))
        elif name == "tr":
            yield table_row([list(self.rows(cell)) for cell in block])
        elif name in _UNREAD:
            self._lose(f"{_UNREAD[name]} is left out.")
        else:
            yield from (row for child in block for row in self.rows(child))

    def _paragraph_rows(self, paragraph: Element) -> list[Row]:
        self._count, self._paragraph = self._count + 1, paragraph
        style = self._styles.get(attribute(paragraph.find("{*}pPr/{*}pStyle")) or "", _PLAIN)
        if style.name.startswith("toc "):
            self._lose("The table of contents is left out.", is_once=True)
            return []
        level = outline_level(paragraph.find("{*}pPr"))
        level = SCENE_LEVEL if style.name in _SCENE_STYLES else style.level if level is None else level
        if not level and (style.is_list or paragraph.find("{*}pPr/{*}numPr") is not None):
            self._lose(LIST_LOSS, is_once=True)
        rows, struck = [Row(level=level, is_cue=style.name in _CUE_STYLES)], list[str]()
        for run in self._runs(paragraph):
            self._add_run(run, style, rows, struck)
        if words := "".join(struck).strip():
            rows[-1].comments.append(f"Struck out or hidden: {words}")
        if style.name == "title" and not self.title:
            self.title = rows[0].words
        return rows

    def _runs(self, holder: Element) -> Iterator[Element]:
        for child in holder:
            name = local_name(child)
            if name == "r":
                yield child
            elif name in _DELETED:
                if name == "del" and (words := words_in(child)):
                    self._lose(f"The tracked deletion of {quoted(words, 200)} was accepted.")
            elif name in _UNREAD:
                self._lose(f"{_UNREAD[name]} is left out.")
            elif name not in ("pPr", "Fallback"):
                if name == "hyperlink" and attribute(child, "id"):
                    self._lose(f"The link {quoted(words_in(child))} keeps its words, but not its address.")
                yield from self._runs(child)

    def _add_run(self, run: Element, style: Style, rows: list[Row], struck: list[str]) -> None:
        own = self._styles.get(attribute(run.find("{*}rPr/{*}rStyle")) or "", _PLAIN)
        direct = switches(run.find("{*}rPr"))
        look = style.switches | own.switches | direct
        for part in run:
            name = local_name(part)
            if name == "t" and (look.get("vanish") or look.get("strike") or look.get("dstrike")):
                struck.append(part.text or "")
            elif name == "t" or name in _CHARACTERS:
                words = _CHARACTERS.get(name) or part.text or ""
                rows[-1].runs.append(Run(words, look.get("i", False), look.get("b", False)))
                if direct.get("u") and not rows[0].level:
                    self._lose(_UNDERLINE_LOSS, is_once=True)
            elif name in ("br", "cr") and rows[0].level:
                rows[-1].runs.append(Run(" "))
            elif name in ("br", "cr"):
                rows.append(Row(joint="paragraph" if attribute(part, "type") == "page" else "break"))
            elif note := self._notes.get((name, attribute(part, "id"))):
                rows[-1].comments.append(note)
            elif name in _DRAWN:
                box = next(part.iter("{*}txbxContent"), None)
                if box is not None and (words := words_in(box)):
                    rows[-1].comments.append(f"Text box: {words}")
                else:
                    self._lose("A story has no pictures, so this one is left out.")
            elif name in _UNREAD:
                self._lose(f"{_UNREAD[name]} is left out.")
