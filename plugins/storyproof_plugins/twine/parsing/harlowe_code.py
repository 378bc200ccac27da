"""Harlowe's expressions. A macro call is an operation named as it is written, such as `(set:)`."""

import re

from storyproof_plugins.twine.expressions import (
    COMPARISONS,
    FALSE,
    HERE,
    PREVIOUS,
    TRUE,
    TURNS,
    UNKNOWN,
    Expr,
    Lit,
    Op,
    Var,
    folded,
    is_op,
    op,
    rewritten,
)
from storyproof_plugins.twine.parsing.tokens import (
    STRING,
    Cursor,
    Token,
    Unreadable,
    number,
    shallow,
    unquoted,
)

_TOKEN = re.compile(
    rf"""(?P<owner>(?<=[\w)"])'s\b)|(?P<string>{STRING})|(?P<macro>\((?:[\w-]+|\$\w+):)
    |(?P<word>[0-9]*(?:st|nd|rd|th)?last\b|[0-9]+(?:st|nd|rd|th|bind)\b|[?#]?[^\W\d_]\w*|\#\w+)
    |(?P<number>[0-9]+(?:\.[0-9]+)?(?:m?s\b)?)|(?P<variable>[$_]\w+)|(?P<sign>[<>]=|\S)""",
    re.VERBOSE,
)
_OPERATORS = (
    *(("is not in", 4), ("is in", 4), ("is not", 4), ("is", 4), ("does not contain", 4), ("contains", 4)),
    *(("to", 1), ("into", 1), ("=", 1), ("and", 2), ("or", 2)),
    *(("<", 4), ("<=", 4), (">", 4), (">=", 4), ("+", 5), ("-", 5), ("*", 6), ("/", 6), ("%", 6)),
)
IT = Op("it")
_WORDS: dict[str, Expr] = {"true": TRUE, "false": FALSE, "it": IT, "turn": TURNS, "turns": TURNS}
_WORDS |= dict.fromkeys(("visit", "visits"), op("visits", HERE))
_SAME = {name: name for name in ("min", "max", "abs", "floor", "ceil", "round", "upperfirst")}
_SAME |= {"either": "pick", "a": "list", "array": "list", "dm": "object", "datamap": "object"}
_SAME |= {"uppercase": "upper", "lowercase": "lower"}


def macro_name(text: str) -> str:
    return re.sub(r"[-_(:]", "", text).lower()


def call_at(text: str, start: int) -> tuple[Op, int] | None:
    """Returns the macro call that starts at this position, and its end, or None if it is never closed."""
    tokens, level = [], 0
    for match in _TOKEN.finditer(text, start):
        tokens.append(Token(str(match.lastgroup), match[0]))
        level += (match[0][0] == "(") - (match[0] == ")")
        if level == 0:
            try:
                arguments = tuple(folded(shallow(value)) for value in _Reader(tokens[1:]).arguments())
            except (Unreadable, RecursionError):
                arguments = (UNKNOWN,)
            return Op(macro_name(tokens[0].text), arguments), match.end()
    return None


def with_it(value: Expr, subject: Expr) -> Expr:
    return rewritten(value, lambda part: subject if part == IT else part)


class _Reader(Cursor):
    # The last comparison, whose left side `it` stands for.
    _last: Op | None = None

    def arguments(self) -> list[Expr]:
        values = []
        while not self.accept(")"):
            self._last = None
            values.append(self._binary(1))
            if self.peek().text != ")":
                self.expect(",")
        return values

    def _binary(self, least: int) -> Expr:
        # As in “$a > 1 and < 5”.
        left = IT if self._last and self.peek().text in ("<", "<=", ">", ">=", "is") else self._unary()
        while found := next(
            (
                operator
                for operator in _OPERATORS
                if operator[1] >= least and self.accept(*operator[0].split())
            ),
            None,
        ):
            sign, binding = found
            if sign in ("+", "-", "*", "/") and self.accept("="):
                left = op("to", left, op(sign, left, self._binary(2)))
            elif sign == "is" and self.peek().text in ("<", "<=", ">", ">="):
                continue
            else:
                left = self._combined(sign, left, self._binary(binding + 1))
        return left

    def _combined(self, sign: str, left: Expr, right: Expr) -> Expr:
        if sign in ("to", "=", "into"):
            target, value = (right, left) if sign == "into" else (left, right)
            return op("to", target, with_it(value, target))
        if sign in ("and", "or"):
            if self._last and isinstance(right, Lit) and right.kind is not bool:
                right = _test(self._last.name, self._last.args[0], right)
            elif self._last and isinstance(left, Lit) and left.kind is not bool:
                left = _test(self._last.name, left, self._last.args[1])
            return op(sign, left, right)
        if sign in ("+", "-", "*", "/", "%"):
            return op(sign, left, right)
        left = with_it(left, self._last.args[0]) if self._last else left
        self._last = op(sign, left, right)
        return _test(sign, left, right)

    def _unary(self) -> Expr:
        if self.accept("not"):
            return op("not", self._unary())
        if self.accept("-"):
            return op("-", Lit(0), self._unary())
        if self.accept("bind") or self.accept("2bind"):
            return op("bind", self._unary())
        if self.accept("when"):
            return op("when", self._binary(2))
        if self.peek().kind == "word" and self.peek(1).text == "of":
            name, _ = self.take().text, self.take()
            return _property(self._unary(), name)
        value = self._primary()
        while self.accept("'s"):
            key = self.take()
            value = _property(value, unquoted(key.text) if key.kind == "string" else key.text)
            if key.kind not in ("string", "word"):
                raise Unreadable
        return value

    def _primary(self) -> Expr:
        token = self.take()
        if token.kind == "number":
            return UNKNOWN if token.text.endswith("s") else number(token.text)
        if token.kind == "string":
            return Lit(unquoted(token.text))
        if token.kind == "variable":
            return Var(token.text.removeprefix("$"))
        if token.kind == "word":
            is_hook = token.text[0] == "?"
            return (
                op("hook", Lit(token.text[1:].lower()))
                if is_hook
                else _WORDS.get(token.text.lower(), UNKNOWN)
            )
        if token.kind == "macro":
            last, arguments = self._last, self.arguments()
            self._last = last
            return value_of(Op(macro_name(token.text), tuple(arguments)))
        if token.text != "(":
            raise Unreadable
        value = self._binary(2)
        self.expect(")")
        return value


def _test(sign: str, left: Expr, right: Expr) -> Expr:
    if sign in COMPARISONS or sign in ("is", "is not"):
        return op({"is": "==", "is not": "!="}.get(sign, sign), left, right)
    whole, part = (right, left) if sign.endswith(" in") else (left, right)
    test = (
        op(">", _earlier_visits(part), Lit(0)) if is_op(whole, "(history:)") else op("contains", whole, part)
    )
    return op("not", test) if "not" in sign else test


def _earlier_visits(passage: Expr) -> Expr:
    """Harlowe's history leaves out the current visit."""
    return op("-", op("visits", passage), op("?", op("==", passage, HERE), Lit(1), Lit(0)))


def _property(owner: Expr, name: str) -> Expr:
    match owner, name:
        case Var(), _:
            return Var(f"{owner.name}.{name}")
        case Op("(history:)", ()), "last":
            return PREVIOUS
        case Op("(history:)", ()), "length":
            return op("-", TURNS, Lit(1))
        case Op("(passage:)", ()), "name":
            return HERE
        case Op("(passage:)", named), "tags":
            return op("tags", *(named or [HERE]))
    return UNKNOWN


def value_of(call: Op) -> Expr:
    match call.name, call.args:
        case "a" | "array", ():
            return op("list")
        case "ds" | "dataset", members:
            return op("dataset", *members)
        case name, (_, *_) if name in _SAME:
            return Op(_SAME[name], call.args)
        case "random", (low, high):
            return op("range", low, high)
        case "random", (high,):
            return op("range", Lit(0), high)
        case "visited", (passage,):
            return op(">", op("visits", passage), Lit(0))
        case "count", (Op("(history:)", ()), passage):
            return _earlier_visits(passage)
        case "str" | "string" | "text", (value, *more):
            return op("+", op("text", value), value_of(Op("str", tuple(more)))) if more else op("text", value)
        case "cond", (test, then, *more) if more:
            return op("?", test, then, more[0] if len(more) == 1 else value_of(Op("cond", tuple(more))))
    return Op(f"({call.name}:)", call.args)
