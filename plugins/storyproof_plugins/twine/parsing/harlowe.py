"""Harlowe's markup: macros, the hooks that they are attached to, and text styles."""

import re
from dataclasses import replace

from storyproof_plugins.twine.expressions import UNKNOWN, Expr, Lit, Op, Var
from storyproof_plugins.twine.parsing.harlowe_code import call_at
from storyproof_plugins.twine.parsing.harlowe_macros import ELSE, Call, HarloweMacros, is_changer
from storyproof_plugins.twine.parsing.scanner import ENTITY, LINK, STYLING, TAG, Context
from storyproof_plugins.twine.statements import Arm, Body, If, Print, Remark, Text, is_blank

_MACRO = r"\((?:[^\W\d][\w-]*+|\$\w+):(?!//)"
_VARIABLE = r"(?:\$|(?<![\w_])_)[^\W\d_]\w*+(?<!_)"
_HOOK = r"\|[\w-]+[>)]\[|\[=+|\["
_ATTACHED = re.compile(rf"\s*+(?!{LINK})({_HOOK})|[ \t]*+({LINK})")
_PLUS = re.compile(rf"\s*+\+\s*+(?={_MACRO}|{_VARIABLE})|[ \t]*+(?={_MACRO})")


class Harlowe(HarloweMacros):
    RULES = (
        ("comment", "<!--"),
        ("verbatim", "`+"),
        ("macro", _MACRO),
        ("link", LINK),
        ("hook", _HOOK),
        ("closer", r"\](?:<[\w-]+\||\([\w-]+\|)?"),
        ("collapsed", r"\{=*"),
        ("plain", r"\}|\b(?:https?|ftp)://"),
        ("tag", TAG),
        ("entity", ENTITY),
        ("variable", _VARIABLE),
        ("rule", r"^ *+(?:-{3,}+|=+><=+|<=+>|={2,}>|<={2,}|=*\|+=+|=+\|+) *$"),
        ("nothing", r"\\\n|\n\\|^ *+#{1,6}|~~|\^\^"),
        ("bullet", r"^ *+(?:\*+|(?:0\.)+) "),
        ("emphasis", r"//|''|\*{1,3}"),
    )

    def __init__(self, text: str, context: Context) -> None:
        super().__init__(text, context)
        self._is_past_closing = False

    def parse(self) -> Body:
        known = len(self.context.snippets)
        body = super().parse()
        if self.hooks.keys() & self.hooks_missed:
            # A macro named a hook that comes after it.
            del self.context.snippets[known:]
            self.at, self.open_marks = 0, set()
            body = super().parse()
        return body

    def add(self, body: Body, more: Body) -> None:
        arm = more[0].arms[0] if more and isinstance(more[0], If) else None
        if arm is None or not (isinstance(arm.test, Op) and arm.test.name == ELSE):
            body += more
            return
        at = next((at for at in range(len(body) - 1, -1, -1) if isinstance(body[at], If)), None)
        earlier, test = body[at] if at is not None else None, arm.test.args[0]
        if at is None or not isinstance(earlier, If):
            body.append(If((replace(arm, test=UNKNOWN),)))
        elif is_blank(body[at + 1 :]):
            body[at:] = [If((*earlier.arms, replace(arm, test=test)))]
        else:
            passed = (Arm(arm.test, [], arm.snippet) for arm in earlier.arms)
            body.append(If((*passed, replace(arm, test=test))))

    def verbatim(self, token: re.Match[str]) -> Body:
        raw = self.raw_until(token[0])
        return [Text(token[0] if raw is None else raw)]

    def closer(self, token: re.Match[str]) -> Body:
        return self.plain(token)

    def collapsed(self, token: re.Match[str]) -> Body:
        if token[0] == "{" and not self.comes_later("}"):
            return self.plain(token)
        return self.joined(lambda: self.until(lambda end: end[0] == "}" and token[0] == "{")[0])

    def hook(self, token: re.Match[str]) -> Body:
        if token[0] == "[" and not self.comes_later("]"):
            return self.plain(token)
        body, name = self._hook(token[0])
        # With no name and no macro, Harlowe shows the brackets.
        return body if name or token[0] != "[" else [Text("["), *body, Text("]")]

    def _hook(self, opener: str) -> tuple[Body, str]:
        body, end = self.until(lambda token: token.lastgroup == "closer" and "=" not in opener)
        self.context.is_unclosed |= end is None and "=" not in opener
        tag = opener[:-1] if opener[0] == "|" else end[0][1:] if end else ""
        if name := tag.strip("|<>()").lower():
            self.hooks[name] = body
        return ([] if "(" in tag or ")" in tag else body), name

    def _attached(self) -> Body | None:
        if not (found := _ATTACHED.match(self.text, self.at)):
            return None
        self.at = found.end()
        return self._hook(found[1])[0] if found[1] else self.parse_other(found[2])

    def variable(self, token: re.Match[str]) -> Body:
        value = Var(token[0].removeprefix("$"))
        if self.text.startswith("[", self.at) and not re.compile(LINK).match(self.text, self.at):
            hook = self._attached() or []
            if value.name in self.context.styles:
                return [*hook, Remark(token[0], STYLING)]
            return [If((Arm(value, hook, self.context.snippet(token[0])),))]
        return [Print(value, self.context.snippet(token[0]))]

    def _call(self, start: int) -> Call | None:
        if variable := re.compile(_VARIABLE).match(self.text, start):
            self.at = variable.end()
            return Call("css", (), variable[0])
        if self._is_past_closing or (found := call_at(self.text, start)) is None:
            # Searching again for the end of each unclosed macro would take quadratic time.
            self._is_past_closing = self.context.is_unclosed
            self.context.is_unclosed = True
            return None
        self.at = found[1]
        return Call(found[0].name, found[0].args, self.text[start : self.at])

    def macro(self, token: re.Match[str]) -> Body:
        if (first := self._call(token.start())) is None:
            return [
                *self.plain(token),
                self.unconverted(self.text[token.start() :][:200], "This macro is never closed"),
            ]
        calls = [first]
        while is_changer(first.name) and (plus := _PLUS.match(self.text, self.at)):
            before, call = self.at, self._call(plus.end())
            if call is None or ("+" not in plus[0] and not is_changer(call.name)):
                self.at = before
                break
            calls.append(call)
        # An unknown macro may be a changer, but only a hook that touches it counts as its hook.
        is_touching = self.text.startswith(("[", "|"), self.at) and not re.compile(LINK).match(
            self.text, self.at
        )
        takes_hook = is_changer(first.name) or (is_touching and not self.is_command(first.name))
        hook = self._attached() if takes_hook else None
        if hook is None and is_changer(first.name) and self.text.startswith("(", self.at):
            inner = re.compile(_MACRO).match(self.text, self.at)
            self.at = inner.end() if inner else self.at
            with self.context.deeper():
                hook = self.macro(inner) if inner else None
        if hook is None:
            return self.command(first)
        for call in sorted(calls, key=lambda call: call.name in ("if", "unless", "elseif", "else")):
            hook = self.changed(call, hook, self.text[token.start() : self.at])
        return hook

    def target(self, text: str) -> Expr:
        is_variable = re.fullmatch(_VARIABLE, text.strip()) and text not in self.context.names
        return Var(text.strip().removeprefix("$")) if is_variable else Lit(text)
