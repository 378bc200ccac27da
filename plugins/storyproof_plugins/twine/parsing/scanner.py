"""What the parsers share: the scanning loop, links, and HTML."""

import html
import re
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from typing import ClassVar, Literal

from storyproof_plugins.twine.expressions import Expr, Lit, Var, op
from storyproof_plugins.twine.statements import (
    BREAK,
    Body,
    Goto,
    Link,
    Mark,
    Remark,
    Set,
    Snippet,
    Style,
    Text,
    Unconverted,
    kept_of,
    walk,
)

MOST_NESTING = 40
LINK = r"\[\[(?!\[)(?:(?!\]\]|\[\[)[^\n]){1,2000}+\]\]"
# Outside Harlowe, where a third bracket opens a hook, a label may start with one: `[[[+]->More]]`.
BRACKETED_LINK = rf"\[\[\[[^\[\]\n]{{1,200}}+\](?!\])(?:(?!\]\]|\[\[)[^\n]){{1,2000}}+\]\]|{LINK}"
TAG = r"""</?[A-Za-z][\w-]*+(?:"[^"]{0,200000}+"|'[^'\n]*+'|[^<>"']){0,4000}+>"""
ENTITY = r"&#?\w{1,32};"
MEDIA = "Pictures, sound and video are left out"
STYLING = "Styling other than italic and bold is left out"
SCRIPT = "JavaScript is never run"
TYPING = "A player cannot type here"
RESTART = "Links that restart, save or load are left out, as the player has these anyway"
TIMING = "Nothing is timed here, so a delay is left out, or is a choice if it leads on"
REWRITING = "The page is not rewritten: the new words follow the old ones, whose links stay"
WEB = "Links to the web are kept as plain words"

_STYLES: dict[str, Style] = {"i": "italic", "em": "italic", "cite": "italic", "b": "bold", "strong": "bold"}
_BLOCKS = re.compile(
    r"p|div|h[1-6r]|[ou]l|table|blockquote|center|section|article|header|footer|details|summary"
)
_ATTRIBUTE = re.compile(r"""([@\w:-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+)))?""")
_ADDRESS = re.compile(r"\s*(?:(?:https?|ftp|file)://|mailto:|www\.)\S+\s*$", re.IGNORECASE)


class TooDeep(Exception):
    pass


@dataclass
class Context:
    """What a parser knows of the story, and what it gathers from each passage."""

    names: Container[str]
    widget_names: Container[str] = ()
    # The Harlowe variables that hold a style.
    styles: Container[str] = ()
    passage: str = ""
    snippets: list[Snippet] = field(default_factory=list)
    widgets: dict[str, Body] = field(default_factory=dict)
    # Whether the passage ends with a macro or a hook still open.
    is_unclosed: bool = False
    level: int = 0

    def snippet(self, text: str, kind: Literal["logic", "link"] = "logic") -> Snippet:
        self.snippets.append(made := Snippet(text.strip(), kind))
        return made

    @contextmanager
    def deeper(self) -> Iterator[None]:
        if self.level >= MOST_NESTING:
            raise TooDeep
        self.level += 1
        try:
            yield
        finally:
            self.level -= 1


def link_parts(link: str) -> tuple[str, str, str]:
    """The label, the target and the setter."""
    inner, _, setter = link[2:-2].partition("][")
    if "->" in inner:
        label, _, target = inner.rpartition("->")
    elif "<-" in inner:
        target, _, label = inner.partition("<-")
    elif "|" in inner:
        label, _, target = inner.rpartition("|")
    else:
        label = target = inner
    return label, target, setter


def attributes(tag: str) -> dict[str, str]:
    found = _ATTRIBUTE.findall(tag)[1:]
    return {name.lower(): html.unescape("".join(values)) for name, *values in found}


def options(name: str, choices: Sequence[tuple[Body, Expr]], snippet: Snippet) -> Body:
    """A list to pick from is a choice for each value that the variable does not have."""
    return [
        Link(label, [Set(name, value, snippet)], snippet, when=op("!=", Var(name), value), is_inline=False)
        for label, value in choices
    ]


@cache
def _tokens(rules: tuple[tuple[str, str], ...]) -> re.Pattern[str]:
    return re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in rules), re.MULTILINE)


class Scanner:
    """Each of `RULES` pairs a pattern with the name of the method that reads what it starts."""

    RULES: ClassVar[tuple[tuple[str, str], ...]]

    def __init__(self, text: str, context: Context) -> None:
        self.text, self.context, self.at = text, context, 0
        self.joins_lines = False
        self.open_marks: set[str] = set()
        self._absent: set[str] = set()

    def parse(self) -> Body:
        return self.until(lambda _: False)[0]

    def parse_other(self, text: str) -> Body:
        return type(self)(text, self.context).parse()

    def until(self, is_end: Callable[[re.Match[str]], bool]) -> tuple[Body, re.Match[str] | None]:
        body: Body = []
        with self.context.deeper():
            while token := _tokens(self.RULES).search(self.text, self.at):
                self._add_text(body, token.start())
                self.at = token.end()
                if is_end(token):
                    return body, token
                self.add(body, getattr(self, str(token.lastgroup))(token))
        self._add_text(body, len(self.text))
        return body, None

    def add(self, body: Body, more: Body) -> None:
        body += more

    def _add_text(self, body: Body, end: int) -> None:
        if text := self.text[self.at : end]:
            self.add(body, [Text(text.replace("\n", " ") if self.joins_lines else text)])
        self.at = end

    def joined(self, read: Callable[[], Body]) -> Body:
        before, self.joins_lines = self.joins_lines, True
        body = read()
        self.joins_lines = before
        return body

    def raw_until(self, closer: str) -> str | None:
        """Consumes the text up to the closing mark, and that mark if it is present."""
        found = None if closer in self._absent else re.compile(closer, re.I).search(self.text, self.at)
        if found is None:
            self._absent.add(closer)
            return None
        raw, self.at = self.text[self.at : found.start()], found.end()
        return raw

    def comes_later(self, text: str) -> bool:
        if text not in self._absent and self.text.find(text, self.at) < 0:
            self._absent.add(text)
        return text not in self._absent

    def nothing(self, _: re.Match[str]) -> Body:
        return []

    def plain(self, token: re.Match[str]) -> Body:
        return [Text(token[0])]

    def rule(self, _: re.Match[str]) -> Body:
        return [BREAK]

    def bullet(self, _: re.Match[str]) -> Body:
        return [Text("• ")]

    def entity(self, token: re.Match[str]) -> Body:
        return [Text(html.unescape(token[0]))]

    def comment(self, token: re.Match[str]) -> Body:
        closer = {"<!--": "-->", "/*": r"\*/", "/%": "%/"}[token[0]]
        return self.plain(token) if self.raw_until(closer) is None else []

    def emphasis(self, token: re.Match[str]) -> Body:
        """A mark opens only if it is closed in its paragraph, and a star only if it touches a word."""
        mark, after = token[0], self.text[self.at : self.at + 4000].partition("\n\n")[0]
        is_loose = mark[0] in "*_"
        if mark in self.open_marks and not (is_loose and self.text[token.start() - 1].isspace()):
            self.open_marks.remove(mark)
        elif (
            mark in self.open_marks
            or mark not in after
            or (is_loose and after[:1].isspace())
            or (is_loose and not re.search(rf"\S{re.escape(mark)}", after))
        ):
            return self.plain(token)
        else:
            self.open_marks.add(mark)
        italic, bold = mark in ("*", "_", "//", "***", "___"), mark not in ("*", "_", "//")
        styles: list[tuple[Style, bool]] = [("italic", italic), ("bold", bold)]
        return [Mark(style, mark in self.open_marks) for style, applies in styles if applies]

    def link(self, token: re.Match[str]) -> Body:
        label, target, setter = link_parts(token[0])
        return self.link_to(self.label(label), target, token[0], self.setter(setter) if setter else [])

    def link_to(self, label: Body, target: str, source: str, first: Body) -> Body:
        if target not in self.context.names and _ADDRESS.match(target):
            return [*label, Remark(source, WEB)]
        snippet = self.context.snippet(source, "link")
        return [Link(label, [*first, Goto(self.target(target), snippet)], snippet)]

    def label(self, text: str) -> Body:
        return self.parse_other(text)

    def target(self, text: str) -> Expr:
        return Lit(text)

    def setter(self, code: str) -> Body:
        return [self.unconverted(f"[{code}]", "Only SugarCube's links have setters")]

    def unconverted(self, source: str, reason: str, kept: Body | None = None) -> Unconverted:
        return Unconverted(self.context.snippet(source), reason, kept or [])

    def tag(self, token: re.Match[str]) -> Body:
        name = re.split(r"[^\w-]", token[0].lstrip("</"), maxsplit=1)[0].lower()
        if token[0][1] != "/" and (element := self.element(name, attributes(token[0]), token)) is not None:
            return element
        if name in _STYLES:
            return [Mark(_STYLES[name], token[0][1] != "/")]
        if name in ("br", "tr", "li"):
            return [] if token[0][1] == "/" else [Text("\n• " if name == "li" else "\n")]
        return [BREAK] if _BLOCKS.fullmatch(name) else [Text(" ")] if name in ("td", "th") else []

    def inside(self, name: str) -> Body:
        closer = re.compile(rf"</{name}\s*>", re.IGNORECASE)
        return (
            self.until(lambda token: bool(closer.match(token[0])))[0]
            if closer.search(self.text, self.at)
            else []
        )

    def element(self, name: str, fields: dict[str, str], token: re.Match[str]) -> Body | None:
        if name in ("script", "style", "svg"):
            code = self.raw_until(rf"</{name}\s*>") or ""
            source = self.text[token.start() : self.at]
            if name == "script":
                return [self.unconverted(source, SCRIPT)] if code.strip() or "src" in fields else []
            return [Remark(source, STYLING if name == "style" else MEDIA)]
        if "data-passage" in fields and name not in ("audio", "video", "source"):
            label = [Text(fields.get("alt", ""))] if name in ("img", "area") else self.inside(name)
            first = self.setter(fields["data-setter"]) if fields.get("data-setter") else []
            return self.link_to(
                list(label), fields["data-passage"], self.text[token.start() : self.at], first
            )
        if name in ("input", "select", "textarea") or any(
            field.startswith("on") or field.endswith("data-passage") for field in fields
        ):
            return [self.unconverted(token[0], SCRIPT)]
        if name in ("img", "audio", "video", "iframe", "embed", "object", "canvas"):
            return [Remark(token[0], MEDIA)]
        if name == "a" and fields.get("href"):
            return [Remark(token[0], WEB)]
        return None


def timed(body: Body, source: str, snippet: Snippet) -> Body:
    if any(isinstance(statement, Goto) for statement in walk(kept_of(body, Goto))):
        body = [Link([Text("Continue")], body, snippet, once="a visit", is_inline=False)]
    return [*body, Remark(source, TIMING)]
