"""Chapbook: a section of variables, then Markdown with `[modifiers]` and `{inserts}`."""

import re
from dataclasses import replace

from storyproof_plugins.twine.expressions import (
    HERE,
    PREVIOUS,
    TRUE,
    TURNS,
    UNKNOWN,
    Expr,
    Lit,
    Op,
    Var,
    op,
    printed,
)
from storyproof_plugins.twine.parsing.builtins import FRACTION
from storyproof_plugins.twine.parsing.javascript import assignments, expression
from storyproof_plugins.twine.parsing.markdown import MARKDOWN, Markdown
from storyproof_plugins.twine.parsing.scanner import MEDIA, RESTART, SCRIPT, STYLING, TYPING, options
from storyproof_plugins.twine.parsing.tokens import STRING
from storyproof_plugins.twine.statements import (
    BREAK,
    Arm,
    Body,
    Goto,
    If,
    Include,
    Link,
    Print,
    Remark,
    Set,
    Text,
)

_VARIABLE = re.compile(r"\s*([\w$.]+)\s*(?:\((.*?)\))?\s*:(.*)")
_MODIFIER = re.compile(r"^\[([^\[\n].*[^\]\n]|\w)\][ \t]*$", re.MULTILINE)
_KNOWN = re.compile(
    r"(if|unless|ifalways|ifnever|else|cont(?:inued?|'d)?|append|after|align|css|javascript"
    r"|note(?: to self)?|n\.b\.|todo|fixme)(?!\w)\s*(.*)",
    re.IGNORECASE,
)
_INSERT = re.compile(r"\s*([a-z]+(?: [a-z]+)+)\s*([:,].*)?", re.DOTALL)
_NAMES: dict[str, Expr] = {
    "passage.name": HERE,
    "passage.visits": op("visits", HERE),
    "passage.from": PREVIOUS,
    "trail.length": TURNS,
    "trail": Op("trail"),
    "random.fraction": FRACTION,
    "random.coinFlip": op("pick", Lit(True), Lit(False)),
}


def naming(path: str) -> Expr:
    if die := re.fullmatch(r"random\.d([0-9]{1,4})", path):
        return op("range", Lit(1), Lit(int(die[1])))
    is_built_in = path.partition(".")[0] in (
        "browser",
        "config",
        "engine",
        "now",
        "passage",
        "story",
        "window",
    )
    return _NAMES.get(path) or (UNKNOWN if is_built_in else Var(path))


class Chapbook(Markdown):
    RULES = (("insert", rf"\{{(?:{STRING}|[^{{}}\n]){{1,2000}}+\}}"), *MARKDOWN)

    def parse(self) -> Body:
        sections = re.split(r"(?m)^--[ \t]*$", self.text, maxsplit=1)
        body = (
            [statement for line in sections[0].split("\n") for statement in self._variable(line)]
            if sections[1:]
            else []
        )
        modifiers, start, text, last_test = "", 0, sections[-1], None
        lines = [match for match in _MODIFIER.finditer(text) if _KNOWN.match(match[1].strip())]
        for line in [*lines, None]:
            block = text[start : line.start() if line else None]
            more, last_test = self._block(modifiers, block.strip("\n"), last_test)
            if (
                more
                and isinstance(more[0], If)
                and modifiers.lower().startswith("else")
                and body
                and isinstance(body[-1], If)
            ):
                more = [If((*body[-1].arms, replace(more[0].arms[0], test=TRUE)))]
                body.pop()
            body += more
            modifiers, start = (line[1], line.end()) if line else ("", 0)
        return body

    def parse_other(self, text: str) -> Body:
        return Chapbook(text, self.context).until(lambda _: False)[0]

    def _variable(self, line: str) -> Body:
        if not line.strip():
            return []
        if not (found := _VARIABLE.fullmatch(line)):
            return [self.unconverted(line, "This line of the variables cannot be read")]
        if found[1].startswith(("config.", "sound.")):
            return [Remark(line, "Chapbook's settings, header and footer are left out")]
        snippet = self.context.snippet(line)
        sets: Body = [
            Set(*assignment, snippet) for assignment in assignments(found[1], expression(found[3], naming))
        ]
        return [If((Arm(expression(found[2], naming), sets, snippet),))] if found[2] else sets

    def _block(self, modifiers: str, text: str, last_test: Expr | None) -> tuple[Body, Expr | None]:
        source = f"[{modifiers}]"
        each_one = re.findall(rf"(?:{STRING}|[^;])+", modifiers)
        found = [_KNOWN.match(statement.strip()) for statement in each_one]
        words = {match[1].lower(): match[2] for match in found if match}
        if "javascript" in words:
            return [self.unconverted(f"{source}\n{text}", SCRIPT)], last_test
        if words.keys() & {"css", "note", "note to self", "n.b.", "todo", "fixme"}:
            return [
                Remark(f"{source} {text}", STYLING if "css" in words else "Notes are left out")
            ], last_test
        body = [Text(" ") if "append" in words else BREAK, *self.parse_other(text)]
        if not all(found):
            body.append(self.unconverted(source, "This modifier is not known"))
        tests: dict[str, Expr] = {
            "ifalways": TRUE,
            "ifnever": Lit(False),
            "else": op("not", last_test or TRUE),
        }
        tests |= {word: expression(words[word], naming) for word in ("if", "unless") if word in words}
        if (word := next((word for word in words if word in tests), None)) is None:
            return body, last_test
        test = op("not", tests[word]) if word == "unless" else tests[word]
        return [If((Arm(test, body, self.context.snippet(source)),))], test

    def insert(self, token: re.Match[str]) -> Body:
        source, inner = token[0], token[0][1:-1]
        if re.fullmatch(r"(?:[^\W\d]|\$)[\w$.\[\]]*", inner):
            return [Print(expression(inner, naming), self.context.snippet(source))]
        found = _INSERT.fullmatch(inner)
        name, rest = (found[1], found[2] or "") if found else ("", "")
        given = expression(f"{{value{rest if rest[:1] == ':' else f': null{rest}'}}}", naming)
        pairs = given.args if isinstance(given, Op) else ()
        fields = {
            printed(key.value): value
            for key, value in zip(pairs[::2], pairs[1::2], strict=True)
            if isinstance(key, Lit)
        }
        if (body := self._known_insert(name, fields, source)) is not None:
            return body
        if rest[:1] == ":":
            return [self.unconverted(source, "This insert is not known")]
        self.at = token.start() + 1
        return [Text("{")]

    def _known_insert(self, name: str, fields: dict[str, Expr], source: str) -> Body | None:
        value = fields.get("value", UNKNOWN)

        def words(given: Expr | None, otherwise: str = "") -> Body:
            if given is None or isinstance(given, Lit):
                return self.parse_other(printed(given.value) if given else otherwise)
            return [Print(given, self.context.snippet(source))]

        if name == "link to" and isinstance(value, Lit):
            return self.link_to(words(fields.get("label", value)), printed(value.value), source, [])
        if name in ("link to", "back link"):
            snippet, is_back = self.context.snippet(source, "link"), name == "back link"
            label = words(fields.get("label"), "Back" if is_back else "")
            return [Link(label, [Goto(PREVIOUS if is_back else value, snippet)], snippet)]
        if name == "restart link":
            return [Remark(source, RESTART)]
        if name in ("embed passage", "embed passage named"):
            return [Include(value, self.context.snippet(source))]
        if name.startswith(("embed ", "ambient sound", "no ambient", "sound effect", "theme switcher")):
            return [Remark(source, MEDIA)]
        if name == "reveal link":
            snippet = self.context.snippet(source)
            hidden = (
                [Include(fields["passage"], snippet)] if "passage" in fields else words(fields.get("text"))
            )
            return [Link(words(value), list(hidden), snippet, once="a visit")]
        match name.removesuffix(" for"), value, fields.get("choices"):
            case "cycling link" | "dropdown menu", Lit(str(variable)), Op("list", (first, *_) as choices):
                snippet = self.context.snippet(source)
                listed = options(variable, [(words(expr), expr) for expr in choices], snippet)
                start = Set(variable, op("?", op("defined", Var(variable)), Var(variable), first), snippet)
                return [start, Print(Var(variable), snippet), *listed]
            case "cycling link", _, Op("list", (first, *_)):
                return [
                    *words(first),
                    Remark(source, "A cycling link with no variable shows its first words"),
                ]
            case "text input", Lit(str(variable)), _:
                return [Set(variable, UNKNOWN, (note := self.unconverted(source, TYPING)).snippet), note]
        return None
