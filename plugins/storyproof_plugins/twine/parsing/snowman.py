"""Snowman: Markdown, with JavaScript between `<%` and `%>`."""

import re

from storyproof_plugins.twine.expressions import HERE, UNKNOWN, Expr, Lit, Var
from storyproof_plugins.twine.parsing.javascript import TOKEN, expression
from storyproof_plugins.twine.parsing.markdown import MARKDOWN, Markdown
from storyproof_plugins.twine.parsing.script import Script, shown
from storyproof_plugins.twine.parsing.tokens import Token, tokenize
from storyproof_plugins.twine.statements import Body

_STATE = re.compile(r"(?:s|(?:window\.)?story\.state)\.(.+)")


def naming(path: str) -> Expr:
    if path.removeprefix("window.") == "passage.name":
        return HERE
    return Var(found[1]) if (found := _STATE.fullmatch(path)) else UNKNOWN


class Snowman(Markdown):
    RULES = (("output", "<%[=-]"), ("script", "<%"), ("remark", r"/\*|^//.*\n?"), *MARKDOWN)

    def parse(self) -> Body:
        """A block of code may open in one tag and close in another, so the markup between is a token."""
        tokens: list[Token] = []
        while True:
            start = self.at
            markup, opener = self.until(lambda token: token.lastgroup == "script")
            tokens.append(Token("markup", "", start, start, markup))
            if opener is None:
                return Script(tokens, naming, self.context, self.text).all()
            if self.raw_until("%>") is None:
                self.context.is_unclosed = True
                tokens.append(Token("markup", "", start, start, self.plain(opener)))
            else:
                tokens += tokenize(TOKEN, self.text, opener.end(), self.at - 2)

    def script(self, token: re.Match[str]) -> Body:
        """This is reached only for code inside a link's label, which is not converted."""
        self.raw_until("%>")
        return [
            self.unconverted(self.text[token.start() : self.at], "Code in a link's words is not converted")
        ]

    def output(self, token: re.Match[str]) -> Body:
        if (code := self.raw_until("%>")) is None:
            return self.plain(token)
        return shown(expression(code, naming), self.context.snippet(self.text[token.start() : self.at]))

    def remark(self, token: re.Match[str]) -> Body:
        return self.comment(token) if token[0] == "/*" else []

    def target(self, text: str) -> Expr:
        code = re.fullmatch(r"\s*<%[=-](.*)%>\s*", text)
        return expression(code[1], naming) if code else UNKNOWN if "<%" in text else Lit(text)
