"""What Harlowe's macros mean."""

import re
from dataclasses import dataclass

from storyproof_plugins.twine.expressions import PREVIOUS, TRUE, UNKNOWN, Expr, Lit, Op, Var, op, printed
from storyproof_plugins.twine.parsing.harlowe_code import value_of
from storyproof_plugins.twine.parsing.javascript import assignments
from storyproof_plugins.twine.parsing.scanner import (
    MEDIA,
    RESTART,
    REWRITING,
    STYLING,
    TYPING,
    Context,
    Scanner,
    options,
    timed,
)
from storyproof_plugins.twine.statements import (
    Arm,
    Body,
    Goto,
    If,
    Include,
    Link,
    Mark,
    Print,
    Remark,
    Set,
    Snippet,
    Style,
    Text,
    Unconverted,
    ways_out,
)

# The test of an arm that belongs to the `If` before it.
ELSE = "else"
STYLE = re.compile(
    r"(?:text|transition|t8n|border|b4r|line|char|hover|link)(?:style|colou?r|size|rotate\w?|indent)"
    r"|(?:transition|t8n|border|b4r)\w*|colou?r|size|font|css|align|background|bg|box|floatbox|button"
    r"|opacity|cornerradius|collapse|nobr|verbatim|hook|action"
)
_CLICK = r"(?:click|mouseover|mouseout)"
_CLICKED = re.compile(
    rf"link(?:replace|reveal|append|repeat|rerun|revealgoto)?|{_CLICK}(?:replace|append|prepend|rerun)?"
)
_CHANGERS = re.compile(r"if|unless|else|elseif|hidden|live|after|event|more|for|loop|replace|append|prepend")
_COMMANDS = re.compile(
    rf"set|put|move|print|display|goto|redirect|undo|show|stop|either|linkgoto|linkundo|linkshow|{_CLICK}goto"
)
_DECOR = re.compile(r"enchant\w*|change|animate|scroll|icon\w+|linkfullscreen|openurl|gotourl")
_TESTS = ("if", "unless", "elseif", "else")


@dataclass(frozen=True)
class Call:
    name: str
    args: tuple[Expr, ...]
    source: str


def is_changer(name: str) -> bool:
    return any(pattern.fullmatch(name) for pattern in (STYLE, _CLICKED, _CHANGERS))


class HarloweMacros(Scanner):
    def __init__(self, text: str, context: Context) -> None:
        super().__init__(text, context)
        self.hooks: dict[str, Body] = {}
        self.hooks_missed: set[str] = set()

    def is_command(self, name: str) -> bool:
        return bool(_COMMANDS.fullmatch(name) or _DECOR.fullmatch(name))

    def _words(self, value: Expr, snippet: Snippet) -> Body:
        match value:
            case Lit():
                return self.parse_other(printed(value.value))
            case Op("hook", (Lit(str(name)),)):
                self.hooks_missed |= {name} - self.hooks.keys()
                return self.hooks.get(name, [Text("Continue")] if name in ("page", "passage") else [])
        return [Print(value, snippet)]

    def changed(self, call: Call, hook: Body, source: str) -> Body:
        """Applies one changer macro to a hook. `source` is the text of both."""
        name, first = call.name, call.args[0] if call.args else UNKNOWN
        if STYLE.fullmatch(name):
            styles: list[Style] = [style for style in ("italic", "bold") if Lit(style) in call.args]
            remarks: Body = [] if styles else [Remark(call.source, STYLING)]
            return [
                *(Mark(style, True) for style in styles),
                *hook,
                *(Mark(style, False) for style in styles),
                *remarks,
            ]
        if name in _TESTS:
            tests = {
                "if": first,
                "unless": op("not", first),
                "elseif": op(ELSE, first),
                "else": op(ELSE, TRUE),
            }
            return [If((Arm(tests[name], hook, self.context.snippet(call.source)),))]
        if name == "hidden":
            return []
        if name in ("append", "prepend"):
            return hook
        if _CLICKED.fullmatch(name):
            snippet = self.context.snippet(call.source, "link")
            way: Body = [Goto(call.args[-1], snippet)] if name == "linkrevealgoto" and call.args else []
            label = [
                statement
                for statement in self._words(first, snippet)
                if isinstance(statement, Text | Print | Mark)
            ]
            repeats = name.endswith(("repeat", "rerun"))
            once, is_inline = None if repeats else "a visit", name.startswith("link")
            return [Link(list(label), [*hook, *way], snippet, once, is_inline=is_inline)]  # type: ignore[arg-type]
        snippet = self.context.snippet(source)
        if name == "after" or (name == "live" and re.search(r"\((?:stop|go-?to):", source, re.IGNORECASE)):
            return timed(hook, call.source, snippet)
        if name == "replace":
            return [Unconverted(snippet, REWRITING, hook)]
        is_loop = name in ("for", "loop", "live")
        words = [text for text in hook if isinstance(text, Text) and not is_loop]
        reason = "Loops are not converted" if is_loop else "This macro is not converted"
        return [Unconverted(snippet, reason, [*words, *ways_out(hook)])]

    def command(self, call: Call) -> Body:
        name, args, source = call.name, call.args, call.source
        if _DECOR.fullmatch(name) or STYLE.fullmatch(name):
            return [Remark(source, STYLING)]
        if name in ("track", "playlist", "masteraudio", "newtrack", "newplaylist"):
            return [Remark(source, MEDIA)]
        if name in ("reload", "restart", "savegame", "loadgame"):
            return [Remark(source, RESTART)]
        if name == "stop":
            return []
        is_link = name in ("linkgoto", "linkrevealgoto", "linkundo", "linkshow") or (
            name.endswith("goto") and name != "goto"
        )
        snippet = self.context.snippet(source, "link" if is_link else "logic")
        match name, args:
            case "set" | "put", _:
                return [statement for change in args for statement in self._set(change, snippet)]
            case "goto" | "redirect", (target,):
                return [Goto(target, snippet)]
            case "undo", _:
                return [Goto(PREVIOUS, snippet, "undo")]
            case "display", (target,):
                return [Include(target, snippet)]
            case "print", (value,):
                return self._words(value, snippet)
            case "show", _:
                return [statement for hook in args for statement in self._words(hook, snippet)]
            case "linkundo", (label, *_):
                return [Link(self._words(label, snippet), [Goto(PREVIOUS, snippet, "undo")], snippet)]
            case "linkshow", (label, *hooks):
                shown = [statement for hook in hooks for statement in self._words(hook, snippet)]
                return [Link(self._words(label, snippet), shown, snippet, once="a visit")]
            case _, (label, *_) if is_link:
                words = self._words(label, snippet)
                return [Link(words, [Goto(args[-1], snippet)], snippet, is_inline=name.startswith("link"))]
            case "cyclinglink" | "seqlink" | "dropdown", (Op("bind", (Var(variable),)), first, *more):
                listed = options(
                    variable, [(self._words(macro, snippet), macro) for macro in (first, *more)], snippet
                )
                return [Set(variable, first, snippet), Print(Var(variable), snippet), *listed]
            case "checkbox", (Op("bind", (Var(variable),)), Lit(str(label))):
                boxes: list[tuple[Body, Expr]] = [
                    ([Text(f"☐ {label}")], TRUE),
                    ([Text(f"☑ {label}")], Lit(False)),
                ]
                return options(variable, boxes, snippet)
            case "input" | "inputbox" | "forceinput", (Op("bind", (Var(variable),)), *_):
                return [Set(variable, UNKNOWN, snippet), Unconverted(snippet, TYPING)]
        value = value_of(Op(name, args))
        if isinstance(value, Op) and value.name.startswith("("):
            return [Unconverted(snippet, "This macro is not converted")]
        return [Print(value, snippet)]

    def _set(self, change: Expr, snippet: Snippet) -> Body:
        match change:
            case Op("to", (Var(name), _)) if name in self.context.styles:
                self.context.snippets[:] = [other for other in self.context.snippets if other is not snippet]
                return [Remark(snippet.text, STYLING)]
            case Op("to", (Var(name), Op("(prompt:)", (_, Lit() as default, *_)))):
                return [Set(name, default, snippet), Unconverted(snippet, TYPING)]
            case Op("to", (Var(name), value)):
                return [Set(*assignment, snippet) for assignment in assignments(name, value)]
        return [Unconverted(snippet, "This assignment cannot be read")]
