"""Conditions as a writer types them: `coins >= 3 and not lamp`. Printing and parsing keep the meaning."""

import re
from dataclasses import dataclass

from storyproof.base.limits import DEPTH_LIMIT_TEXT, MAX_DEPTH
from storyproof.expressions.conditions import (
    AllOf,
    AnyOf,
    Comparison,
    Condition,
    Count,
    Exists,
    Not,
    Query,
    depth,
)
from storyproof.expressions.tokens import Span, Tokens, TypingError, is_plain_word, spell_string, spell_value
from storyproof.expressions.tree import Operand, Operator
from storyproof.model.records import same

SIGNS: dict[Operator, str] = {
    "equals": "==",
    "not_equals": "!=",
    "less_than": "<",
    "less_or_equal": "<=",
    "greater_than": ">",
    "greater_or_equal": ">=",
    "in": "in",
    "not_in": "not in",
    "contains": "contains",
    "has_tag": "has_tag",
    "has_flag": "has_flag",
}
_OPERATORS: dict[str, Operator] = {sign: name for name, sign in SIGNS.items()} | {"=": "equals"}


@dataclass(frozen=True)
class Dialect:
    """How a kind's fields are spelt. Any other name that stands alone is a variable."""

    bare_fields: frozenset[str] = frozenset()
    # Standing alone, a field with one of these prefixes means "more than 0".
    counters: tuple[str, ...] = ()

    def spell(self, field: str) -> str:
        prefix, dot, rest = field.partition(".")
        if field in self.bare_fields:
            return field
        if prefix == "var" and is_plain_word(rest) and rest not in self.bare_fields:
            return rest
        if dot and is_plain_word(prefix):
            return field if re.fullmatch(r"\w+(\.\w+)*", rest) else f"{prefix}.{spell_string(rest)}"
        return f"@{spell_string(field)}"

    def alone(self, field: str) -> Comparison:
        if field.startswith(self.counters):
            return Comparison(field=field, operator="greater_than", value=0)
        return Comparison(field=field, operator="equals", value=True)


@dataclass(frozen=True)
class Spot:
    """Where the parts of one comparison or effect were typed."""

    name: Span
    sign: Span
    value: Span


def print_condition(condition: Condition, dialect: Dialect) -> str:
    def nested(part: Condition) -> str:
        while isinstance(part, AllOf | AnyOf) and len(_parts(part)) == 1:
            part = _parts(part)[0]
        text = print_condition(part, dialect)
        is_chain = isinstance(part, AllOf | AnyOf) and _parts(part)
        return f"({text})" if is_chain or part.raw_text else text

    def query(word: str, asked: Query) -> str:
        return f"{word}({spell_value(asked.collection)} where {print_condition(asked.where, dialect)})"

    if condition.raw_text:
        return condition.raw_text
    match condition:
        case AllOf(all=(only,)) | AnyOf(any=(only,)):
            return print_condition(only, dialect)
        case AllOf():
            return " and ".join(map(nested, condition.all)) or "true"
        case AnyOf():
            return " or ".join(map(nested, condition.any)) or "false"
        case Not(not_=inner):
            return f"not {nested(inner)}"
        case Exists():
            return query("exists", condition.exists)
        case Count():
            subject = query("count", condition.count)
        case _:
            subject = dialect.spell(condition.field)
            alone = dialect.alone(condition.field)
            if condition.operator == alone.operator and same(condition.value, alone.value):
                return subject
    return f"{subject} {SIGNS[condition.operator]} {spell_value(condition.value)}"


def _parts(chain: AllOf | AnyOf) -> tuple[Condition, ...]:
    return chain.all if isinstance(chain, AllOf) else chain.any


def parse_condition(text: str, dialect: Dialect) -> tuple[Condition, list[tuple[Comparison, Spot]]]:
    """The tree, and where each comparison in it was typed. Raises `TypingError`."""
    parser = _Parser(text, dialect)
    condition = parser.either(0)
    if parser.tokens.next.kind != "end":
        parser.tokens.fail("“and”, “or” or a comparison such as “>=”")
    if depth(condition) > MAX_DEPTH:
        raise TypingError(f"This condition nests past {DEPTH_LIMIT_TEXT}.", (0, len(text)))
    return condition, parser.spots


def read_field(tokens: Tokens, dialect: Dialect, wanted: str) -> str:
    if tokens.accept("@"):
        if tokens.next.kind != "string":
            tokens.fail("a name in quotation marks")
        return tokens.unquote(tokens.take().text)
    if tokens.next.kind != "name":
        tokens.fail(wanted)
    parts = tokens.dotted_name()
    return ".".join(parts if len(parts) > 1 or parts[0] in dialect.bare_fields else ["var", *parts])


class _Parser:
    def __init__(self, text: str, dialect: Dialect) -> None:
        self.tokens = Tokens(text)
        self.dialect = dialect
        self.spots: list[tuple[Comparison, Spot]] = []

    def either(self, level: int) -> Condition:
        parts = [self.both(level)]
        while self.tokens.accept("or"):
            parts.append(self.both(level))
        return parts[0] if len(parts) == 1 else AnyOf(any=tuple(parts))

    def both(self, level: int) -> Condition:
        parts = [self.single(level)]
        while self.tokens.accept("and"):
            parts.append(self.single(level))
        return parts[0] if len(parts) == 1 else AllOf(all=tuple(parts))

    def single(self, level: int) -> Condition:
        tokens = self.tokens
        if level > 2 * MAX_DEPTH:
            raise TypingError(f"This condition nests past {DEPTH_LIMIT_TEXT}.", tokens.next.span)
        if tokens.accept("not"):
            return Not(not_=self.single(level + 1))
        if tokens.accept("("):
            inner = self.either(level + 1)
            tokens.expect(")")
            return inner
        if tokens.accept("true", "false"):
            return AllOf(all=()) if tokens.last.text == "true" else AnyOf(any=())
        if tokens.ahead_is("(") and tokens.accept("exists"):
            return Exists(exists=self.query(level))
        if tokens.ahead_is("(") and tokens.accept("count"):
            query = self.query(level)
            operator = self.operator() or tokens.fail("a comparison such as “>=”")
            return Count(count=query, operator=operator, value=self.operand())
        return self.comparison()

    def query(self, level: int) -> Query:
        self.tokens.expect("(")
        collection = str(self.tokens.scalar())
        self.tokens.expect("where")
        where = self.either(level + 1)
        self.tokens.expect(")")
        return Query(collection=collection, where=where)

    def comparison(self) -> Comparison:
        tokens = self.tokens
        name = tokens.next.span
        field = read_field(tokens, self.dialect, "the name of a variable")
        sign = tokens.next.span
        if operator := self.operator():
            start = tokens.next.span[0]
            comparison = Comparison(field=field, operator=operator, value=self.operand())
            spot = Spot(name, sign, (start, tokens.last.span[1]))
        else:
            comparison, spot = self.dialect.alone(field), Spot(name, name, name)
        self.spots.append((comparison, spot))
        return comparison

    def operator(self) -> Operator | None:
        if self.tokens.ahead_is("in") and self.tokens.accept("not"):
            self.tokens.take()
            return "not_in"
        return _OPERATORS[self.tokens.last.text] if self.tokens.accept(*_OPERATORS) else None

    def operand(self) -> Operand:
        tokens = self.tokens
        if tokens.accept("none"):
            return None
        if not tokens.accept("["):
            return tokens.scalar()
        items = []
        while not tokens.accept("]"):
            items.append(tokens.scalar())
            if tokens.next.text != "]" and not tokens.accept(","):
                tokens.fail("a comma or “]”")
        return tuple(items)
