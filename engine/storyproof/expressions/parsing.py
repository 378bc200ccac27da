"""Reading what a writer types as a condition or another term."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from storyproof.base.limits import DEPTH_LIMIT_TEXT, MAX_DEPTH, MAX_EXPRESSION_SIZE
from storyproof.expressions.conditions import (
    AllOf,
    AnyOf,
    Comparison,
    Condition,
    Count,
    Exists,
    Not,
    Operation,
    Query,
    Read,
    Relation,
    Roll,
    Term,
    Value,
    depth,
)
from storyproof.expressions.dialect import DICE, Dialect, read_field
from storyproof.expressions.evaluation import ORDERINGS
from storyproof.expressions.tokens import SIGNS, Span, Token, Tokens, TypingError
from storyproof.expressions.tree import Operand, Operator

_OPERATORS: dict[str, Operator] = {sign: name for name, sign in SIGNS.items()} | {"=": "equals"}
FUNCTIONS = ("min", "max", "abs", "count", "random")
_TOO_DEEP = f"This condition nests past {DEPTH_LIMIT_TEXT}."


@dataclass(frozen=True)
class Spot:
    """Where the parts of one comparison, operation or effect were typed."""

    name: Span
    sign: Span
    value: Span


class Typed(NamedTuple):
    term: Term
    span: Span
    # The word, if it is a single one that may yet turn out to be a value.
    word: str | None = None


def parse_condition(text: str, dialect: Dialect) -> tuple[Condition, list[tuple[Term, Spot]]]:
    """The tree, and where each part that can have a problem was typed. Raises `TypingError`."""
    parser = Parser(Tokens(text), dialect)
    condition = parser.as_condition(parser.whole())
    return parser.checked(condition, (0, len(text))), parser.spots


def parse_term(text: str, dialect: Dialect) -> tuple[Term, list[tuple[Term, Spot]]]:
    """As `parse_condition`, for what may also be a number or another value."""
    parser = Parser(Tokens(text), dialect)
    return parser.checked(parser.as_term(parser.whole()), (0, len(text))), parser.spots


class Parser:
    def __init__(self, tokens: Tokens, dialect: Dialect, ends_at_percent: bool = False) -> None:
        """With `ends_at_percent`, a `%` with nothing after it is left for the caller."""
        self._tokens, self._dialect, self._ends_at_percent = tokens, dialect, ends_at_percent
        self._level = self._operations = 0
        self.spots: list[tuple[Term, Spot]] = []

    def whole(self) -> Typed:
        typed = self._either()
        if self._tokens.next.kind != "end":
            self._tokens.fail("“and”, “or” or a comparison such as “>=”")
        return typed

    def checked(self, term: Any, span: Span) -> Any:
        if depth(term) > MAX_DEPTH:
            raise TypingError(_TOO_DEEP, span)
        return term

    def as_term(self, typed: Typed) -> Term:
        if isinstance(typed.term, Read):
            self.spots.append((typed.term, Spot(typed.span, typed.span, typed.span)))
        return typed.term

    def as_condition(self, typed: Typed) -> Condition:
        term, span, _ = typed
        if isinstance(term, Read):
            alone = self._dialect.alone(term.field)
            self.spots.append((alone, Spot(span, span, span)))
            return alone
        if isinstance(term, Value) and isinstance(term.value, bool):
            return AllOf(all=()) if term.value else AnyOf(any=())
        if isinstance(term, Value | Operation | Roll):
            raise TypingError(
                "This is neither true nor false. Compare it with something, as with “>=”.", span
            )
        return term

    def against(self, typed: Typed, subject: str) -> Typed:
        """Reads a bare word as a value of the field `subject`, unless it names a variable."""
        if typed.word is None:
            return typed
        subject_type = self._dialect.type_of(subject)
        is_listed = subject_type is not None and typed.word in subject_type.values
        is_value = is_listed or (isinstance(typed.term, Read) and self._dialect.is_value(typed.word, subject))
        if not is_value:
            return typed
        self.spots = [spot for spot in self.spots if spot[0] is not typed.term]
        return Typed(Value(value=typed.word), typed.span)

    def _either(self) -> Typed:
        parts = [self._both()]
        while self._tokens.accept("or"):
            parts.append(self._both())
        return self._chain(parts, is_all=False)

    def _both(self) -> Typed:
        parts = [self.single()]
        while self._tokens.accept("and"):
            parts.append(self.single())
        return self._chain(parts, is_all=True)

    def _chain(self, parts: list[Typed], is_all: bool) -> Typed:
        if len(parts) == 1:
            return parts[0]
        conditions = tuple(map(self.as_condition, parts))
        return Typed(AllOf(all=conditions) if is_all else AnyOf(any=conditions), _joined(parts[0], parts[-1]))

    def single(self) -> Typed:
        """All that binds more tightly than `and`."""
        tokens, start = self._tokens, self._tokens.next.span[0]
        self._go_deeper()
        if tokens.accept("not"):
            typed = Typed(Not(not_=self.as_condition(self.single())), (start, tokens.last.span[1]))
        elif (
            tokens.ahead_is("(")
            and tokens.next.text in ("exists", "count")
            and tokens.peek(3).text == "where"
        ):
            typed = Typed(self._query(), (start, tokens.last.span[1]))
        else:
            typed = self._comparison()
        self._level -= 1
        return typed

    def _go_deeper(self) -> None:
        self._level += 1
        if self._level > 2 * MAX_DEPTH:
            raise TypingError(_TOO_DEEP, self._tokens.next.span)

    def _query(self) -> Condition:
        tokens = self._tokens
        word = tokens.take().text
        tokens.expect("(")
        collection = str(tokens.scalar())
        tokens.expect("where")
        query = Query(collection=collection, where=self.as_condition(self._either()))
        tokens.expect(")")
        if word == "exists":
            return Exists(exists=query)
        operator = self._operator() or tokens.fail("a comparison such as “>=”")
        return Count(count=query, operator=operator, value=self._operand())

    def _comparison(self) -> Typed:
        tokens, left = self._tokens, self._sum()
        sign = tokens.next.span
        if (operator := self._operator()) is None:
            return left
        if isinstance(left.term, Read) and tokens.accept("none"):
            return self._noted(
                Comparison(field=left.term.field, operator=operator), left.span, sign, tokens.last.span
            )
        right = self._sum("a value")
        if operator in ("in", "not_in") and isinstance(right.term, Read):
            left = self.against(left, right.term.field)
            if isinstance(left.term, Value) and isinstance(left.term.value, str):
                member = Comparison(field=right.term.field, operator="has_flag", value=left.term.value)
                self._noted(member, right.span, sign, left.span)
                return Typed(member if operator == "in" else Not(not_=member), _joined(left, right))
        elif isinstance(left.term, Read) and operator not in ORDERINGS:
            right = self.against(right, left.term.field)
        if isinstance(left.term, Read) and isinstance(right.term, Value):
            comparison = Comparison(field=left.term.field, operator=operator, value=right.term.value)
            return self._noted(comparison, left.span, sign, right.span)
        relation = Relation(left=self.as_term(left), operator=operator, right=self.as_term(right))
        return self._noted(relation, left.span, sign, right.span)

    def _noted(self, term: Term, name: Span, sign: Span, value: Span) -> Typed:
        self.spots.append((term, Spot(name, sign, value)))
        return Typed(term, (min(name[0], value[0]), max(name[1], value[1])))

    def _operator(self) -> Operator | None:
        if self._tokens.ahead_is("in") and self._tokens.accept("not"):
            self._tokens.take()
            return "not_in"
        return _OPERATORS[self._tokens.last.text] if self._tokens.accept(*_OPERATORS) else None

    def _sum(self, wanted: str = "the name of a variable") -> Typed:
        tokens, typed = self._tokens, self._product(wanted)
        tokens.split_sign()
        while tokens.accept("+", "-"):
            typed = self._operation(tokens.last, typed, self._product("a number"))
            tokens.split_sign()
        return typed

    def _product(self, wanted: str) -> Typed:
        tokens, typed = self._tokens, self._atom(wanted)
        while not self._is_percent() and tokens.accept("*", "/", "%"):
            typed = self._operation(tokens.last, typed, self._atom("a number"))
        return typed

    def _is_percent(self) -> bool:
        after = self._tokens.peek(1)
        is_last = (
            after.kind == "end"
            or after.text in (",", ";", "and")
            or (after.text == "fair" and not self._dialect.type_of("var.fair"))
        )
        return self._ends_at_percent and self._tokens.next.text == "%" and is_last

    def _operation(self, sign: Token, *args: Typed) -> Typed:
        self._operations += 1
        if self._operations > MAX_EXPRESSION_SIZE:
            raise TypingError(f"This is past the limit of {MAX_EXPRESSION_SIZE} parts.", sign.span)
        terms, first = tuple(map(self.as_term, args)), args[0].term
        # A run of one sign is one operation, so that a long sum does not nest.
        is_run = (
            isinstance(first, Operation) and first.op == sign.text and len(first.args) > 1 and len(args) == 2
        )
        if is_run and isinstance(first, Operation) and not sign.text.isalpha():
            self.spots = [spot for spot in self.spots if spot[0] is not first]
            terms = (*first.args, terms[1])
        span = min(sign.span[0], args[0].span[0]), self._tokens.last.span[1]
        return self._noted(Operation.model_validate({"op": sign.text, "args": terms}), span, sign.span, span)

    def _atom(self, wanted: str) -> Typed:
        tokens, token = self._tokens, self._tokens.next
        if tokens.accept("("):
            inner = self._either()
            tokens.expect(")")
            return Typed(inner.term, (token.span[0], tokens.last.span[1]))
        if tokens.accept("-"):
            self._go_deeper()
            negated = self._operation(token, self._atom("a number"))
            self._level -= 1
            return negated
        if token.text in FUNCTIONS and tokens.ahead_is("("):
            return self._function()
        if token.kind == "number" and DICE.fullmatch(token.text[1:]) and token.text[0] == "-":
            tokens.split_sign()
            return self._atom(wanted)
        if (dice := DICE.fullmatch(token.text)) and not self._dialect.type_of(f"var.{token.text}"):
            roll = self._noted(Roll(dice=int(dice[1] or 1), sides=int(dice[2])), *[tokens.take().span] * 3)
            return roll._replace(word=token.text)
        if token.kind in ("number", "string") or token.text in ("true", "false", "["):
            value = self._operand()
            assert value is not None
            return Typed(Value(value=value), (token.span[0], tokens.last.span[1]))
        read = Read(field=read_field(tokens, self._dialect, wanted))
        word = token.text if token.kind == "name" and "." not in token.text else None
        return Typed(read, (token.span[0], tokens.last.span[1]), word)

    def _function(self) -> Typed:
        tokens, name = self._tokens, self._tokens.take()
        tokens.expect("(")
        args = [self._either()]
        while tokens.accept(","):
            args.append(self._either())
        tokens.expect(")")
        return self._operation(name, *args)

    def _operand(self) -> Operand:
        tokens = self._tokens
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


def _joined(first: Typed, last: Typed) -> Span:
    return first.span[0], last.span[1]
