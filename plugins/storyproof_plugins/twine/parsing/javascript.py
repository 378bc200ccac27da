"""JavaScript's expressions, with SugarCube's words for its operators. They are parsed, and never run."""

import re
from collections.abc import Callable

from storyproof_plugins.twine.expressions import (
    COMPARISONS,
    FALSE,
    NOTHING,
    TRUE,
    UNKNOWN,
    Expr,
    Lit,
    Op,
    Var,
    folded,
    is_op,
    op,
    printed,
)
from storyproof_plugins.twine.parsing.builtins import called, with_chance
from storyproof_plugins.twine.parsing.tokens import (
    STRING,
    Cursor,
    Token,
    Unreadable,
    number,
    shallow,
    tokenize,
    unquoted,
)

TOKEN = re.compile(
    rf"""(?P<comment>//.*|/\*[\s\S]*?(?:\*/|\Z))|(?P<string>{STRING})|(?P<template>`(?:\\.|[^`\\])*+`)
    |(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?)|(?P<name>(?:[^\W\d]|\$)[\w$]*)
    |(?P<sign>[=!]==?|\?\.(?![0-9])|=>|\+\+|--|(?:&&|\|\||\?\?|[-+*/%<>])=?|\S)""",
    re.VERBOSE,
)
_SPELLINGS = {
    **dict.fromkeys(("===", "is", "eq"), "=="),
    **dict.fromkeys(("!==", "isnot", "neq"), "!="),
    "gt": ">",
    "gte": ">=",
    "lt": "<",
    "lte": "<=",
    "&&": "and",
    "||": "or",
}
_BINDING = {"??": 1, "or": 1, "and": 2, "==": 3, "!=": 3, "<": 4, "<=": 4, ">": 4, ">=": 4}
_BINDING |= {"+": 5, "-": 5, "*": 6, "/": 6, "%": 6}
_CONSTANTS = {"true": TRUE, "false": FALSE, "null": NOTHING, "undefined": NOTHING}

# What a dotted name means in one story format.
Naming = Callable[[str], Expr]


class Expressions(Cursor):
    def __init__(self, tokens: list[Token], naming: Naming) -> None:
        super().__init__(tokens)
        self.naming = naming

    def value(self) -> Expr:
        try:
            return folded(shallow(self._conditional()))
        except RecursionError:
            raise Unreadable from None

    def _conditional(self) -> Expr:
        test = self._binary(1)
        if not self.accept("?"):
            return test
        then = self._conditional()
        self.expect(":")
        return op("?", test, then, self._conditional())

    def _binary(self, least: int) -> Expr:
        left = self._unary()
        while _BINDING.get(sign := _SPELLINGS.get(self.peek().text, self.peek().text), 0) >= least:
            if self.take().text == "is" and self.accept("not"):
                sign = "!="
            left = combined(sign, left, self._binary(_BINDING[sign] + 1))
        return left

    def _unary(self) -> Expr:
        if self.accept("!") or self.accept("not"):
            return op("not", self._unary())
        if self.accept("-"):
            return op("-", Lit(0), self._unary())
        if self.accept("ndef"):
            return op("not", op("defined", self._unary()))
        if self.accept("def"):
            return op("defined", self._unary())
        if self.accept("typeof"):
            return op("typeof", self._unary())
        self.accept("+")
        return self.operand()

    def operand(self) -> Expr:
        value = self._primary()
        while self.peek().text in (".", "[", "("):
            if self.accept("."):
                name = f".{self.take().text}"
                value = called(name, [value, *(self.listed(")") if self.accept("(") else ())])
            else:
                self.listed("]" if self.take().text == "[" else ")")
                value = UNKNOWN
        return value

    def _primary(self) -> Expr:
        token = self.take()
        if token.kind == "number":
            return number(token.text)
        if token.kind == "string":
            return Lit(unquoted(token.text))
        if token.kind == "template":
            return self._template(token.text)
        if token.kind == "name":
            return _CONSTANTS.get(token.text) or self._named(token.text)
        if token.text == "(":
            value = self._conditional()
            self.expect(")")
            return value
        if token.text == "[":
            return Op("list", tuple(self.listed("]")))
        if token.text == "{":
            return Op("object", tuple(self.fields("}")))
        raise Unreadable

    def _named(self, path: str) -> Expr:
        while True:
            if self.peek().text in (".", "?.") and self.peek(1).kind == "name":
                path += self.take().text[-1] + self.take().text
            elif (
                self.peek().text == "["
                and self.peek(1).kind in ("string", "number")
                and self.peek(2).text == "]"
            ):
                path += f".{self.peek(1).text.strip(chr(34) + chr(39))}"
                self.index += 3
            elif self.accept("(", ")", "."):
                path += f"().{self.take().text}"
            else:
                break
        if not self.accept("("):
            return self.naming(path)
        arguments, (owner, _, method) = self.listed(")"), path.rpartition(".")
        known = called(path.removeprefix("window."), arguments)
        return called(f".{method}", [self.naming(owner), *arguments]) if known == UNKNOWN and owner else known

    def _template(self, literal: str) -> Expr:
        value: Expr = Lit("")
        for index, piece in enumerate(re.split(r"\$\{([^{}]*)\}", literal[1:-1])):
            value = op(
                "+", value, expression(piece, self.naming) if index % 2 else Lit(unquoted(f'"{piece}"'))
            )
        return value

    def listed(self, closer: str) -> list[Expr]:
        values = []
        while not self.accept(closer):
            values.append(self._conditional())
            if self.peek().text != closer:
                self.expect(",")
        return values

    def fields(self, closer: str) -> list[Expr]:
        """Parses an object's fields into a list of alternating names and values."""
        found: list[Expr] = []
        while not self.accept(closer):
            key = self.take()
            self.expect(":")
            found += [Lit(unquoted(key.text) if key.kind == "string" else key.text), self._conditional()]
            if self.peek().text != closer:
                self.expect(",")
        return found


def combined(sign: str, left: Expr, right: Expr) -> Expr:
    if sign == "??":
        # An unset variable is stored as false or 0 anyway.
        is_plain = isinstance(right, Lit) and not right.value
        return op("?", left if is_plain else op("defined", left), left, right)
    if sign == "or" and isinstance(right, Lit) and (right.kind is not bool or right == FALSE):
        return op("?", left, left, right)
    if sign in ("==", "!="):
        if isinstance(left, Op) and left.name == "typeof" and right == Lit("undefined"):
            left, right = left.args[0], NOTHING
        if right == NOTHING:
            return op("defined", left) if sign == "!=" else op("not", op("defined", left))
    if sign in COMPARISONS and is_op(left, "fraction"):
        return with_chance(sign, right)
    return op(sign, left, right)


def expression(code: str, naming: Naming) -> Expr:
    reader = Expressions(tokenize(TOKEN, code), naming)
    try:
        value = reader.value()
    except Unreadable:
        return UNKNOWN
    reader.accept(";")
    return value if reader.peek().kind == "end" else UNKNOWN


def assignments(name: str, value: Expr) -> list[tuple[str, Expr]]:
    """An object's properties become variables of their own."""
    if not (isinstance(value, Op) and value.name == "object" and value.args):
        if isinstance(value, Op) and value.name == "?" and value.args[:2] == (Var(name), Var(name)):
            is_plain = isinstance(value.args[2], Lit) and not value.args[2].value
            return [(name, op("default", Var(name), value.args[2]) if is_plain else value)]
        return [(name, value)]
    pairs = zip(value.args[::2], value.args[1::2], strict=False)
    named = ((printed(key.value) if isinstance(key, Lit) else "?", inner) for key, inner in pairs)
    return [assignment for key, inner in named for assignment in assignments(f"{name}.{key}", inner)]
