"""JavaScript's statements: assignments, `if` and `switch`. Any other is left unconverted."""

from storyproof_plugins.twine.expressions import TRUE, Expr, Lit, Op, Var, op
from storyproof_plugins.twine.parsing.javascript import TOKEN, Expressions, Naming, assignments, combined
from storyproof_plugins.twine.parsing.scanner import SCRIPT, Context
from storyproof_plugins.twine.parsing.tokens import Token, Unreadable, tokenize
from storyproof_plugins.twine.statements import (
    Arm,
    Body,
    Goto,
    If,
    Include,
    Print,
    Set,
    Snippet,
    Unconverted,
    held,
    is_blank,
    ways_out,
)

_UPDATES = {"+=": "+", "-=": "-", "*=": "*", "/=": "/", "%=": "%", "??=": "??", "||=": "or"}


def shown(value: Expr, snippet: Snippet) -> Body:
    is_include = isinstance(value, Op) and value.name == "include"
    return [
        Include(value.args[0], snippet) if isinstance(value, Op) and is_include else Print(value, snippet)
    ]


def statements(code: str, naming: Naming, context: Context, source: str) -> Body:
    """The statements of one macro count as one piece of logic."""
    return Script(tokenize(TOKEN, code), naming, context, code, context.snippet(source)).all()


class Script(Expressions):
    def __init__(
        self, tokens: list[Token], naming: Naming, context: Context, text: str, whole: Snippet | None = None
    ) -> None:
        super().__init__(tokens, naming)
        self._context, self._text, self._whole = context, text, whole

    def all(self, *closers: str) -> Body:
        body: Body = []
        while self.peek().kind != "end" and self.peek().text not in closers:
            body += self._guarded()
        return body

    def _snippet(self, start: int) -> Snippet:
        first, last = self.tokens[start], self.tokens[self.index - 1]
        return self._whole or self._context.snippet(self._text[first.start : last.end])

    def _guarded(self) -> Body:
        start, known = self.index, len(self._context.snippets)
        try:
            with self._context.deeper():
                return self._statement()
        except Unreadable:
            self.index = start
            del self._context.snippets[known:]
            markup = self._skip()
            return [Unconverted(self._snippet(start), SCRIPT, ways_out(markup))]

    def _skip(self) -> Body:
        level, markup = 0, []
        while True:
            token = self.take()
            markup += token.markup or []
            level += (token.text in ("(", "[", "{")) - (token.text in (")", "]", "}"))
            if self.peek().kind == "end" or (level <= 0 and (token.text == ";" or self._is_at_an_end())):
                return markup

    def _is_at_an_end(self) -> bool:
        last, coming = self.tokens[self.index - 1], self.peek()
        if coming.kind in ("end", "markup") or coming.text == "}":
            return True
        is_complete = last.kind != "sign" or last.text in (")", "]", "}", "++", "--")
        is_new = coming.kind == "name" and coming.text != "else"
        return is_complete and is_new and "\n" in self._text[last.end : coming.start]

    def _statement(self) -> Body:
        start = self.index
        if self.peek().kind == "markup":
            return self.take().markup or []
        if self.accept(";") or self.accept(","):
            return []
        if self.accept("{"):
            body = self.all("}")
            self.expect("}")
            return body
        if self.peek().text == "if":
            return self._if()
        if self.accept("switch", "("):
            return self._switch()
        changes = self._assignment()
        value = None if changes else self.value()
        if self.peek().text not in (";", ",") and not self._is_at_an_end():
            raise Unreadable
        match value:
            case None:
                snippet = self._snippet(start)
                return [Set(name, expr, snippet) for name, expr in changes]
            case Op("goto", (target, *_)):
                return [Goto(target, self._snippet(start))]
            case Op("push" | "unique" | "delete", (Var(name), *_)):
                return [Set(name, value, self._snippet(start))]
            case Op("print", (each,)):
                return shown(each, self._snippet(start))
        raise Unreadable

    def _assignment(self) -> list[tuple[str, Expr]]:
        start = self.index
        step = self.take().text if self.peek().text in ("++", "--") else None
        target = self.operand() if self.peek().kind == "name" else None
        sign = step or self.peek().text
        if not isinstance(target, Var) or sign not in ("=", "to", "++", "--", *_UPDATES):
            self.index = start
            return []
        self.index += step is None
        if sign in ("++", "--"):
            return [(target.name, op(sign[0], target, Lit(1)))]
        if sign in _UPDATES:
            return assignments(target.name, combined(_UPDATES[sign], target, self.value()))
        if self.peek(1).text in ("=", "to") and (chain := self._assignment()):
            return [*chain, (target.name, Var(chain[-1][0]))]
        return assignments(target.name, self.value())

    def _if(self) -> Body:
        arms, start = [], self.index
        while self.accept("if", "("):
            test = self.value()
            self.expect(")")
            snippet = self._snippet(start)
            arms.append(Arm(test, self._guarded_arm(), snippet))
            start = self.index
            if not self.accept("else"):
                return [If(tuple(arms))]
        if not arms:
            raise Unreadable
        snippet = self._snippet(start)
        return [If((*arms, Arm(TRUE, self._guarded_arm(), snippet)))]

    def _guarded_arm(self) -> Body:
        if self.peek().kind == "end":
            raise Unreadable
        body = self._guarded()
        self.accept(";")
        if (
            self.peek(1).text == "else"
            and self.peek().kind == "markup"
            and is_blank(self.peek().markup or [])
        ):
            self.take()
        return body

    def _switch(self) -> Body:
        start, subject, arms, tests = self.index - 2, self.value(), [], []
        first, subject = held(subject, self._snippet(start))
        self.expect(")")
        self.expect("{")
        self.all("case", "default", "}")
        while not self.accept("}"):
            start, word = self.index, self.take().text
            tests.append(op("==", subject, self.value()) if word == "case" else TRUE)
            self.expect(":")
            snippet, body = self._snippet(start), self.all("case", "default", "break", "}")
            if self.accept("break") or self.peek().text == "}":
                self.all("case", "default", "}")
                arms.append(Arm(op("or", *tests), body, snippet))
                tests = []
            elif not is_blank(body):
                raise Unreadable
        return [*first, If(tuple(arms))] if arms else []
