"""A page's statements as steps. This is where what cannot be converted is set aside."""

import re
from collections.abc import Callable
from dataclasses import replace

from storyproof.base.wording import humanized
from storyproof_plugins.twine.expressions import Expr, Lit, Op, Var, is_op, parts, printed
from storyproof_plugins.twine.lowering.conditions import ALWAYS, NEVER, Condition, is_true
from storyproof_plugins.twine.lowering.logic import Logic, Unconvertible, chosen
from storyproof_plugins.twine.lowering.report import ImportReport
from storyproof_plugins.twine.lowering.steps import (
    Fork,
    Jump,
    Offer,
    Roll,
    Steps,
    Words,
    every,
    fork,
    has,
    has_words,
    with_arms,
)
from storyproof_plugins.twine.lowering.variables import Variable, Variables
from storyproof_plugins.twine.parsing.scanner import LINK, link_parts
from storyproof_plugins.twine.statements import (
    Arm,
    Body,
    Chance,
    Goto,
    If,
    Link,
    Mark,
    Print,
    Set,
    Snippet,
    Statement,
    Text,
    Unconverted,
    Widget,
    is_blank,
    kept_of,
    mapped,
    walk,
    ways_out,
)

GAP = "[…]"
_LEAVING = re.compile(
    r"go-?to|redirect|Engine\.(?:play|back|go)|story\.show|\bgo\(|passage=|\[\[.*\]\]|\blink", re.I
)
_MOST_SPELLED_OUT = 8


class Resolver:
    def __init__(
        self, variables: Variables, logic: Logic, report: ImportReport, find: Callable[[str], str | None]
    ) -> None:
        self._variables, self._logic, self._report, self._find = variables, logic, report, find
        self._style = {"italic": False, "bold": False}
        # What was set aside on the last page and may lead to another, if anything was.
        self.leaving = ""

    def page(self, body: Body) -> Steps:
        self._style, self.leaving = dict.fromkeys(self._style, False), ""
        steps = self._steps(body)
        return steps if has(steps, Offer) or has(steps, Jump) else [*steps, *self._ways_in_data(body)]

    def _ways_in_data(self, body: Body) -> Steps:
        """An author's own macro may make a page's only links, out of a table that the page sets up."""
        statements = list(walk(body))
        if not any(isinstance(statement, Unconverted | Widget) for statement in statements):
            return []
        tables = (
            statement
            for statement in statements
            if isinstance(statement, Set) and is_op(statement.value, "list")
        )
        named = (
            (self._find(part.value), table.snippet)
            for table in tables
            for part in parts(table.value)
            if isinstance(part, Lit) and isinstance(part.value, str)
        )
        return [Offer([Words(name)], [Jump(name)], snippet) for name, snippet in dict(named).items() if name]

    def _steps(self, body: Body) -> Steps:
        steps: Steps = []
        for statement in body:
            try:
                steps += self._statement(statement)
            except Unconvertible as why:
                assert isinstance(statement, Set | Print | Goto | Link)
                self.leaving = statement.snippet.text if isinstance(statement, Goto | Link) else self.leaving
                steps += self._words(GAP) if isinstance(statement, Print) else []
                steps += self._set_aside(
                    statement.snippet, str(why), is_searched=not isinstance(statement, Set | Link)
                )
        return steps

    def _statement(self, statement: Statement) -> Steps:
        match statement:
            case Text(text):
                return self._words(text)
            case Mark(style, is_on):
                self._style[style] = is_on
            case Print(value, snippet):
                return self._print(value, snippet)
            case Set(name, value):
                return self._logic.assignment(name, value)
            case If(arms):
                return self._if(arms)
            case Chance(arms):
                return [Roll(tuple((weight, self._steps(body)) for weight, body in arms))]
            case Goto():
                return self._goto(statement)
            case Link():
                return self._link(statement)
            case Widget(snippet, body):
                return self._widget(snippet, body)
            case Unconverted(snippet, reason, kept):
                return [*self._steps(kept), *self._set_aside(snippet, reason, is_searched=not kept)]
        return []

    def _widget(self, call: Snippet, body: Body) -> Steps:
        failures, steps = self._report.failures, self._steps(body)
        if self._report.failures == failures:
            return steps
        self._report.unconverted(call, "Part of this widget is not converted")
        matters = (
            isinstance(statement, Link | Goto) or (isinstance(statement, Set) and statement.name[0] != "_")
            for statement in walk(body)
        )
        says_nothing = all(
            words.text.strip() in ("", GAP) for words in every(steps) if isinstance(words, Words)
        )
        # What is left of it may be only the workings of the part that is missing.
        if says_nothing and not any(matters) and not has(steps, Offer):
            return self._words(GAP) if has_words(steps) else []
        return steps

    def _words(self, text: str, is_placeholder: bool = False) -> Steps:
        return [Words(text, self._style["italic"], self._style["bold"], is_placeholder)] if text else []

    def _set_aside(self, snippet: Snippet, reason: str, is_searched: bool) -> Steps:
        """A passage that it seems to lead to is offered as a choice, so that the story goes on."""
        self._report.unconverted(snippet, reason)
        if not is_searched:
            return []
        leaves = bool(_LEAVING.search(snippet.text))
        self.leaving = snippet.text if leaves else self.leaving
        ways = {
            self._find(target): label for label, target, _ in map(link_parts, re.findall(LINK, snippet.text))
        }
        if leaves or reason.startswith("This macro"):
            ways = {
                self._find(match): match for match in re.findall(r"""["']([^"'\n]+)["']""", snippet.text)
            } | ways
        return [Offer([Words(label)], [Jump(target)], snippet) for target, label in ways.items() if target]

    def _print(self, value: Expr, snippet: Snippet) -> Steps:
        if isinstance(value, Var):
            if value.name not in self._variables.assigned and re.fullmatch(r"_\w+|\{\w+\}", snippet.text):
                return self._words(snippet.text)
            variable = self._logic.variable(value.name)
            if value.name not in self._variables.assigned:
                raise Unconvertible(f"Nothing that is converted sets “{value.name}”")
            if value.name[0] != "_" or not variable.values or len(variable.values) > _MOST_SPELLED_OUT:
                return self._placeholder(variable)
        if isinstance(value, Op) and value.name == "text":
            return self._print(value.args[0], snippet)
        if isinstance(value, Op) and value.name == "+" and self._is_text(value):
            if any(
                isinstance(expr, Lit) and re.search(r"\[\[|<<|\(\w[\w-]*:", printed(expr.value))
                for expr in parts(value)
            ):
                raise Unconvertible("Markup that is put together while the story plays is not converted")
            return [step for expr in value.args for step in self._print(expr, snippet)]
        if isinstance(value, Op) and value.name == "?":
            test = self._logic.condition(value.args[0])
            return chosen(
                [(test, self._print(value.args[1], snippet)), (ALWAYS, self._print(value.args[2], snippet))]
            )
        return chosen([(test, self._words(printed(lit.value))) for test, lit in self._logic.constants(value)])

    def _placeholder(self, variable: Variable) -> Steps:
        variable.label = variable.label or humanized(
            re.sub(r"(?<=[a-z])(?=[A-Z])", " ", variable.name).lower()
        )
        return self._words(variable.name, is_placeholder=True)

    def _is_text(self, value: Expr) -> bool:
        match value:
            case Op("+", args):
                return any(map(self._is_text, args))
            case Var(name):
                return self._logic.variable(name).type == "enum"
        return (isinstance(value, Lit) and value.kind is str) or (
            isinstance(value, Op) and value.name == "text"
        )

    def _if(self, arms: tuple[Arm, ...]) -> Steps:
        """A test that is not converted is taken as false, and the ways out that hang on it become choices."""
        tests: list[Condition | None] = []
        for arm in arms:
            try:
                tests.append(self._logic.condition(arm.test))
            except Unconvertible as why:
                self._report.unconverted(
                    arm.snippet, f"{why}, so this is taken as false, but its links are offered"
                )
                tests.append(None)
        first_unknown = tests.index(None) if None in tests else len(arms)
        resolved, offered = [], []
        for index, (test, arm) in enumerate(zip(tests, arms, strict=True)):
            body = arm.body
            if test is None or (
                index > first_unknown
                and any(isinstance(statement, Goto) for statement in walk(kept_of(body, Goto)))
            ):
                offered += self._steps(ways_out(body))
                body = _without_ways(body)
            never = is_true(self._variables.helper("unconverted").field) if test is None else test
            resolved.append((never, self._steps(body)))
        return [*fork(resolved), *offered]

    def _goto(self, goto: Goto) -> Steps:
        if goto.manner == "undo" and any(
            not variable.startswith("before ") for variable in self._variables.assigned
        ):
            self._report.unconverted(
                goto.snippet, "This goes back to the last passage, but does not undo changes"
            )
        cases = [(test, printed(value.value)) for test, value in self._logic.constants(goto.target)]
        found = [(test, self._find(name) or name.strip()) for test, name in cases if name.strip()]
        if not isinstance(goto.target, Lit):
            found = [(test, name) for test, name in found if self._find(name)] or found
        if not found:
            raise Unconvertible("This leads to no passage")
        return chosen([(test, [Jump(name, goto.manner == "include")]) for test, name in found])

    def _link(self, link: Link) -> Steps:
        when, needs = self._logic.condition(link.when), self._logic.condition(link.needs)
        words, style = kept_of(link.label, Text, Mark, Print), dict(self._style)
        in_prose = _as_link(self._steps(words)) if link.is_inline else []
        self._style = dict.fromkeys(style, False)
        label = self._steps(words)
        self._style = dict(style)
        body = self._steps(link.body)
        offer = Offer(label, body, link.snippet, link.once, when, needs, self._steps(link.reason))
        self._style = style
        does_nothing = is_blank(link.body) or not any(
            not isinstance(step, Words) or step.text.strip() for step in body
        )
        return [
            *in_prose,
            *([] if does_nothing and needs != NEVER else [offer]),
        ]


def _without_ways(body: Body) -> Body:
    return mapped(body, lambda statement: [] if isinstance(statement, Goto | Link) else [statement])


def _as_link(label: Steps) -> Steps:
    return [
        replace(words, is_link=True)
        if isinstance(words, Words)
        else with_arms(words, [_as_link(body) for _, body in words.arms])
        for words in label
        if isinstance(words, Words | Fork | Roll)
    ]
