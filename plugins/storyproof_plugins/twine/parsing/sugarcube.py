"""SugarCube's markup, and the nesting of its macros. `macros` says what each macro means."""

import re

from storyproof_plugins.twine.expressions import UNKNOWN, Expr, Lit, Op, Var, parts
from storyproof_plugins.twine.parsing.javascript import expression
from storyproof_plugins.twine.parsing.macros import CHILDREN, CONTAINERS, SMALL, Clause, Macros, naming
from storyproof_plugins.twine.parsing.scanner import (
    BRACKETED_LINK,
    ENTITY,
    LINK,
    MEDIA,
    SCRIPT,
    STYLING,
    TAG,
    link_parts,
)
from storyproof_plugins.twine.parsing.script import statements
from storyproof_plugins.twine.statements import Body, Mark, Print, Remark, Style, Text

_NAME = r"/?[A-Za-z][\w-]*+|[=-]"
_QUOTED = r""""(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'|`(?:\\.|[^`\\])*+`"""
_MACRO = re.compile(rf"<<({_NAME})\s*((?:{_QUOTED}|{LINK}|(?!<<[/A-Za-z])[^>]|>(?!>))*+)>>")
_VARIABLE = r"(?:\$[$A-Za-z_]|(?<!\w)_[$A-Za-z])[$\w]*+(?:\.[$A-Za-z_][$\w]*+|\[[$\w\"' ]+\])*+"


class SugarCube(Macros):
    RULES = (
        ("macro", _MACRO.pattern),
        ("picture", r"\[[<>]?[Ii][Mm][Gg]\[(?:(?!\]\])[^\n]){1,100000}+\]\]"),
        ("link", BRACKETED_LINK),
        ("comment", r"/\*|/%|<!--"),
        ("verbatim", r'"""|\{\{\{|<nowiki>'),
        ("tag", TAG),
        ("entity", ENTITY),
        ("plain", r"""\b(?:https?|ftp|mailto):[^\s'"<\[\]]+"""),
        ("dollar", r"\$\$"),
        ("variable", f"(?a:{_VARIABLE})"),
        ("rule", r"^-{4,}+[ \t]*$"),
        ("dash", "--"),
        ("nothing", r"\\[ \t]*(?:\n|\Z)|\n[ \t]*\\|^!{1,6}|^>+|^<<<$|__|\^\^|~~|=="),
        ("bullet", r"^(?:\*+|#+)"),
        ("styled", r"@@(?:[.#][\w .#-]+;|[\w-]+\s*:[^;|\n@]+;)*+"),
        ("emphasis", r"//|''"),
    )

    def dollar(self, _: re.Match[str]) -> Body:
        return [Text("$")]

    def dash(self, _: re.Match[str]) -> Body:
        return [Text("—")]

    def styled(self, token: re.Match[str]) -> Body:
        return [Remark(token[0], STYLING)] if token[0] != "@@" else []

    def emphasis(self, token: re.Match[str]) -> Body:
        style: Style = "italic" if token[0] == "//" else "bold"
        self.open_marks ^= {token[0]}
        return [Mark(style, token[0] in self.open_marks)]

    def verbatim(self, token: re.Match[str]) -> Body:
        raw = self.raw_until({'"""': '"""', "{{{": r"\}\}\}", "<nowiki>": "</nowiki>"}[token[0]])
        return [Text(token[0] if raw is None else raw)]

    def variable(self, token: re.Match[str]) -> Body:
        # SugarCube prints the name of a variable that is not set, so _this_ is only a word.
        if token[0][0] == "_" and token[0].endswith("_"):
            return self.plain(token)
        return [Print(expression(token[0], naming), self.context.snippet(token[0]))]

    def picture(self, token: re.Match[str]) -> Body:
        image, target, setter = (*token[0].partition("[")[2].partition("[")[2][:-2].split("]["), "", "")[:3]
        label: Body = [Text(image.rpartition("|")[0])]
        first = self.setter(setter) if setter else []
        return [Remark(token[0], MEDIA), *(self.link_to(label, target, token[0], first) if target else ())]

    def _computed(self, text: str) -> Expr | None:
        """A link's label and target are parsed as code if possible, and as plain text otherwise."""
        value = expression(text, naming)
        is_code = re.search(r"""^\s*["'$]|^\s*_\w|^\s*\w+\(.*\)\s*$|^\s*(?:setup|State)\.\w""", text)
        is_read = value != UNKNOWN or re.match(r"\s*(?:\$\w+[.\[]|setup\.|State\.)", text)
        return value if is_code and is_read and text not in self.context.names else None

    def label(self, text: str) -> Body:
        value = self._computed(text)
        if isinstance(value, Lit):
            return self.parse_other(str(value.value))
        if value and any(isinstance(expr, Var | Op) for expr in parts(value)):
            return [Print(value, self.context.snippet(text))]
        # A label is not at the start of a line, where some marks mean more.
        return self.parse_other(f" {text}")

    def target(self, text: str) -> Expr:
        return self._computed(text) or Lit(text)

    def setter(self, code: str) -> Body:
        return statements(code, naming, self.context, code)

    def link_argument(self, link: str) -> tuple[Body, Expr, Body]:
        label, target, setter = link_parts(link)
        return self.label(label), self.target(target), self.setter(setter) if setter else []

    def element(self, name: str, fields: dict[str, str], token: re.Match[str]) -> Body | None:
        if name == "button" and "disabled" in fields:
            return self.locked(self.inside(name))
        if name == "small":
            return [SMALL]
        return super().element(name, fields, token)

    def macro(self, token: re.Match[str]) -> Body:
        name, arguments = _split(token)
        if name == "script":
            code = self.raw_until(r"<<(?:/|end)script>>") or ""
            return [self.unconverted(self.text[token.start() : self.at], SCRIPT)] if code.strip() else []
        if name not in CONTAINERS and not self.comes_later(f"<</{name}>>"):
            return self.meaning([Clause(name, arguments, token[0], [])], token[0])
        if name == "nobr":
            return self.joined(lambda: self._clauses(token)[0].body)
        was_silent = self.is_silent
        self.is_silent = self.silences(name)
        clauses = self._clauses(token)
        self.is_silent = was_silent
        return self.meaning(clauses, self.text[token.start() : self.at])

    def _clauses(self, opener: re.Match[str]) -> list[Clause]:
        name = _split(opener)[0]
        closers, children = (f"/{name}", f"end{name}"), CHILDREN.get(name, ())
        clauses: list[Clause] = []
        head: re.Match[str] | None = opener
        while head and (head is opener or _split(head)[0] in children):
            body, end = self.until(
                lambda token: token.lastgroup == "macro" and _split(token)[0] in (*closers, *children)
            )
            clauses.append(Clause(*_split(head), head[0], body))
            head = end
        if head is None:
            self.context.is_unclosed = True
            clauses[-1].body.append(
                Remark(opener[0], "A macro that is never closed lasts to its passage's end")
            )
        return clauses


def _split(token: re.Match[str]) -> tuple[str, str]:
    found = _MACRO.match(token[0])
    assert found
    return found[1], found[2].strip()
