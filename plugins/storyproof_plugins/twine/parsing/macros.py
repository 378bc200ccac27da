"""What SugarCube's macros mean."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace

from storyproof_plugins.twine.expressions import (
    HERE,
    NOTHING,
    PREVIOUS,
    TRUE,
    TURNS,
    UNKNOWN,
    Expr,
    Lit,
    Var,
    op,
    printed,
)
from storyproof_plugins.twine.parsing.javascript import expression
from storyproof_plugins.twine.parsing.scanner import (
    LINK,
    MEDIA,
    RESTART,
    REWRITING,
    STYLING,
    TYPING,
    Scanner,
    options,
    timed,
)
from storyproof_plugins.twine.parsing.script import statements
from storyproof_plugins.twine.parsing.tokens import STRING, unquoted
from storyproof_plugins.twine.statements import (
    Arm,
    Body,
    Goto,
    If,
    Include,
    Link,
    Print,
    Remark,
    Set,
    Snippet,
    Text,
    Unconverted,
    held,
    is_blank,
    silenced,
    walk,
    ways_out,
)

_CLICKED = ("link", "button", "click")
_REVEALING = ("linkreplace", "linkappend", "linkprepend")
_REWRITING = ("replace", "append", "prepend")
_SILENT = ("silently", "silent")
_SOUND = re.compile(r"\w*audio\w*|\w*playlist|track")
CHILDREN = {
    "if": ("elseif", "else"),
    "switch": ("case", "default"),
    "timed": ("next",),
    **dict.fromkeys(("listbox", "cycle"), ("option", "optionsfrom")),
}
CONTAINERS = {*CHILDREN, *_CLICKED, *_REVEALING, *_REWRITING, *_SILENT, "nobr", "for", "widget", "capture"}
# This marks where a `<small>` element starts.
SMALL = Text("")
_ARGUMENT = re.compile(rf"\[[Ii][Mm][Gg]\[.*?\]\]|{LINK}|{STRING}|`[^`]*`|\S+")
_STATE = re.compile(r"(?:\$|State\.variables\.|variables\(\)\.)(.+)")
_NAMES = {"State.passage": HERE, "State.turns": TURNS, "tags()": op("tags", HERE)}


def naming(path: str) -> Expr:
    if path.startswith(("_", "$args")):
        return Var(f"_{path[1:]}")
    if path.startswith("setup."):
        return Var(path)
    return Var(found[1]) if (found := _STATE.fullmatch(path)) else _NAMES.get(path, UNKNOWN)


def _argument(text: str) -> Expr:
    if text[0] in "\"'" and re.fullmatch(STRING, text):
        return Lit(unquoted(text))
    is_code = re.match(r"[`$]|_\w|(?:setup|settings)[.\[]|-?[0-9.]+$|(?:true|false|null)$|\w+\(", text)
    return expression(text.strip("`"), naming) if is_code else Lit(text)


@dataclass(frozen=True)
class Clause:
    """A macro's tag, or a tag such as `<<else>>` inside it, with what follows up to the next."""

    name: str
    code: str
    source: str
    body: Body

    @property
    def words(self) -> list[str]:
        return _ARGUMENT.findall(self.code)

    @property
    def values(self) -> list[Expr]:
        return [_argument(word) for word in self.words if word != ","]


class Macros(Scanner, ABC):
    # What a link's body prints is thrown away, unless a macro puts it on the page.
    is_silent = False

    @abstractmethod
    def link_argument(self, link: str) -> tuple[Body, Expr, Body]: ...

    def silences(self, name: str) -> bool:
        return name in (*_CLICKED, *_SILENT) or (self.is_silent and name not in _REWRITING)

    def add(self, body: Body, more: Body) -> None:
        body += [
            statement for statement in more if not (self.is_silent and isinstance(statement, Text | Print))
        ]

    def meaning(self, clauses: list[Clause], source: str) -> Body:
        first = clauses[0]
        name, body = first.name, first.body
        if name in self.context.widget_names:
            return [Include(Lit(name), self.context.snippet(first.source), tuple(first.values)), *body]
        if name in ("set", "run", "remember"):
            is_menu = re.match(r"(?:Engine|UI)\.(?:restart|saves)\(", first.code)
            return (
                [Remark(source, RESTART)] if is_menu else statements(first.code, naming, self.context, source)
            )
        if name in ("addclass", "removeclass", "toggleclass") or _SOUND.fullmatch(name):
            return [Remark(first.source, STYLING if name.endswith("class") else MEDIA)]
        if name in ("capture", "done", "type", "do", *_SILENT):
            return silenced(body) if name in _SILENT else body
        if name == "widget" and first.words:
            self.context.widgets[first.words[0].strip("\"'")] = body
            return [remark for remark in walk(body) if isinstance(remark, Remark)]
        if name in ("if", "switch"):
            return self._if(clauses) if name == "if" else self._switch(clauses)
        if name in ("print", "=", "-"):
            value = expression(first.code, naming)
            if isinstance(value, Lit) and name != "-":
                return self.parse_other(printed(value.value))
            return [Print(value, self.context.snippet(source))]
        if name in (*_CLICKED, "back", "return", "choice", "actions"):
            return self._link(first, self.context.snippet(first.source, "link"))
        return self._other(clauses, source, self.context.snippet(source))

    def _other(self, clauses: list[Clause], source: str, snippet: Snippet) -> Body:
        first = clauses[0]
        name, body, values = first.name, first.body, first.values
        if name in ("goto", "include", "display") and values:
            is_link = first.words[0].startswith("[[")
            target = self.link_argument(first.words[0])[1] if is_link else values[0]
            return [Goto(target, snippet) if name == "goto" else Include(target, snippet)]
        if name == "unset":
            names = (expression(part, naming) for part in re.split(r"[\s,]+", first.code))
            return [Set(var.name, NOTHING, snippet) for var in names if isinstance(var, Var)]
        if name in _REVEALING and values:
            return [Link(self._words(values[0], snippet), body, snippet, once="a visit")]
        if name in _REWRITING:
            shown = If((Arm(TRUE, body, snippet),))
            return [Unconverted(snippet, REWRITING, body) if name == "replace" else shown]
        if name == "timed":
            return timed(
                [statement for clause in clauses for statement in clause.body], first.source, snippet
            )
        variable = expression(str(values[0].value), naming) if values and isinstance(values[0], Lit) else None
        if isinstance(variable, Var) and (control := self._control(clauses, variable, snippet)):
            return control
        if name in ("for", "repeat"):
            return [Unconverted(snippet, "Loops are not converted", ways_out(body))]
        is_stray = name[0] == "/" or any(name in child for child in CHILDREN.values())
        reason = "This tag belongs to no open macro" if is_stray else "This macro is not converted"
        words = [text for text in body if isinstance(text, Text)]
        return [Unconverted(snippet, reason, [*words, *ways_out(body)])]

    def _words(self, value: Expr, snippet: Snippet) -> Body:
        return (
            self.parse_other(f" {printed(value.value)}")
            if isinstance(value, Lit)
            else [Print(value, snippet)]
        )

    def _if(self, clauses: list[Clause]) -> Body:
        arms = []
        for clause in clauses:
            code = clause.code.removeprefix("if ") if clause.name == "else" else clause.code
            test = expression(code, naming) if code or clause.name != "else" else TRUE
            arms.append(Arm(test, clause.body, self.context.snippet(clause.source)))
        match [[statement for statement in arm.body if not is_blank([statement])] for arm in arms]:
            case [[Link() as link], [Link(needs=Lit(False)) as locked]] if arms[1].test == TRUE:
                return [replace(link, needs=arms[0].test, reason=locked.reason)]
        return [If(tuple(arms))]

    def locked(self, words: Body) -> Body:
        """Reads a disabled button, whose `<small>` text gives the reason."""
        cut = next((at for at, word in enumerate(words) if word is SMALL), len(words))
        if any(isinstance(statement, Link) for statement in words):
            return words
        return [Link(words[:cut], [], Snippet(""), needs=Lit(False), reason=words[cut:])]

    def _switch(self, clauses: list[Clause]) -> Body:
        snippet, subject = self.context.snippet(clauses[0].source), expression(clauses[0].code, naming)
        first, subject = held(subject, snippet)
        arms = []
        for clause in clauses[1:]:
            tests = [op("==", subject, value) for value in clause.values] if clause.name == "case" else [TRUE]
            arms.append(Arm(op("or", Lit(False), *tests), clause.body, snippet))
        return [*first, If(tuple(arms))] if arms else []

    def _link(self, clause: Clause, snippet: Snippet) -> Body:
        name, words = clause.name, clause.words
        if name == "actions":
            ways = (self._label_and_way([word], snippet, is_named=True) for word in words)
            return [Link(label, way, snippet, once="a game", is_inline=False) for label, way in ways]
        if name == "choice" and len(words) > 1 and not words[0].startswith("["):
            words = [words[1], words[0]]
        label, way = self._label_and_way(words, snippet, is_named=name == "choice")
        if name == "choice":
            made = Var(f"chose in {self.context.passage}")
            return [Link(label, [Set(made.name, TRUE, snippet), *way], snippet, needs=op("not", made))]
        if name in ("back", "return"):
            back = Goto(PREVIOUS, snippet, "undo" if name == "back" else "go")
            return [Link(label or [Text(name.title())], way or [back], snippet, is_inline=bool(label))]
        return [Link(label, [*clause.body, *way], snippet)]

    def _label_and_way(self, words: list[str], snippet: Snippet, is_named: bool) -> tuple[Body, Body]:
        """With `is_named`, a lone argument names the passage too."""
        if words and words[0].startswith("[["):
            label, target, setter = self.link_argument(words[0])
            return label, [*setter, Goto(target, snippet)]
        if words and words[0].lower().startswith("[img["):
            named = words[0][:-2].split("][")[1:2]
            return [], [Goto(self.target(argument), snippet) for argument in named]
        values = [_argument(word) for word in words]
        has_target = len(words) > 1 and words[1] not in ("class", "id")
        targets = values[1:2] if has_target else values[:1] if is_named else []
        return self._words(values[0], snippet) if values else [], [
            Goto(target, snippet) for target in targets
        ]

    def _control(self, clauses: list[Clause], variable: Var, snippet: Snippet) -> Body:
        name, values, words = variable.name, clauses[0].values[1:], clauses[0].words
        beside = re.split(r"<|\n|\[\[", self.text[self.at : self.at + 300].lstrip())[0].strip()
        match clauses[0].name, values:
            case "checkbox", [off, on, *_]:
                start: Body = (
                    [] if "autocheck" in words else [Set(name, on if "checked" in words else off, snippet)]
                )
                boxes = [(f"☐ {beside or name}", on), (f"☑ {beside or name}", off)]
                return [*start, *options(name, [([Text(text)], value) for text, value in boxes], snippet)]
            case "radiobutton", [value, *_]:
                start = [Set(name, value, snippet)] if "checked" in words else []
                label = [Text(beside)] if beside else self._words(value, snippet)
                return [*start, *options(name, [(list(label), value)], snippet)]
            case "listbox" | "cycle", _ if clauses[1:] and all(
                clause.name == "option" and clause.words for clause in clauses[1:]
            ):
                listed = [
                    [value for value in clause.values if value != Lit("selected")] for clause in clauses[1:]
                ]
                picked = next((at for at, clause in enumerate(clauses[1:]) if "selected" in clause.words), 0)
                start = [] if "autoselect" in words else [Set(name, listed[picked][-1], snippet)]
                return [
                    *start,
                    *options(
                        name,
                        [(self._words(argument[0], snippet), argument[-1]) for argument in listed],
                        snippet,
                    ),
                ]
            case "textbox" | "numberbox" | "textarea", [default, *_]:
                return [Set(name, default, snippet), Unconverted(snippet, TYPING)]
        return []
