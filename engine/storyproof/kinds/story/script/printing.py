"""A node as the lines of a script."""

from collections.abc import Iterator, Mapping
from typing import Any, assert_never

from storyproof.expressions.conditions import Term
from storyproof.expressions.printing import print_condition
from storyproof.kinds.story.schema import (
    NODES,
    AskStep,
    AutoNode,
    BranchNode,
    CallStep,
    Choice,
    ChoiceNode,
    ChoicesStep,
    CommandStep,
    Effect,
    EffectsStep,
    EndingNode,
    GoStep,
    IfStep,
    InnerChoice,
    LineStep,
    Node,
    Passage,
    PoolStep,
    RandomNode,
    ReturnNode,
    ReturnStep,
    Step,
    Way,
)
from storyproof.kinds.story.script.names import ScriptNames
from storyproof.kinds.story.script.notation import (
    CHOICE,
    COMMENT,
    EFFECTS,
    HEADING,
    RUNS_ON,
    TARGET,
    Mark,
    ScriptLine,
    Statement,
    exact_words,
    outside_brackets,
    read_statement,
    read_words,
    write_statement,
)
from storyproof.kinds.story.syntax import print_effects
from storyproof.kinds.story.vocabulary import Vocabulary
from storyproof.model.content import STRINGS, Content, Place
from storyproof.model.editor_state import LINE_NOTES, node_title
from storyproof.model.record_json import write_record
from storyproof.model.records import Record

Lines = Iterator[ScriptLine]
_NO_MARK = Mark()


def given(options: Mapping[str, Any]) -> dict[str, str]:
    """Those that are set. True stands for an option that has no words."""
    return {
        name: "" if value is True else str(value)
        for name, value in options.items()
        if value is not None and value is not False
    }


class ScriptPrinter:
    def __init__(self, content: Content, names: ScriptNames | None = None) -> None:
        self._content, self._names = content, names or ScriptNames(content)
        self._dialect = Vocabulary(content).dialect

    def lines(self, node_id: str) -> list[ScriptLine]:
        """The first is its heading."""
        node, place = self._content[NODES][node_id], NODES.place(node_id)
        takes = ", ".join(node.parameters or ()) or None
        options = given({"entry": node.entry, "takes": takes, EFFECTS: self._effects(node.on_enter)})
        heading = Statement(HEADING, node_title(self._content, node_id), None, options)
        lines = [self._line(0, heading, place, Mark(node.text_key, node_id))]
        if words := self._text(node.text_key):
            lines.append(self._line(0, Statement("", words), place.at("text_key"), Mark(node.text_key)))
        lines += self._comments(0, node.text_key, place)
        for index, passage in enumerate(node.passages or ()):
            lines += self._prose(0, passage, place.at("passages", index))
        return [*lines, *self._steps(0, node.steps, place.at("steps")), *self._way_out(node, place)]

    def _line(self, depth: int, statement: Statement, place: Place, mark: Mark = _NO_MARK) -> ScriptLine:
        return ScriptLine(depth, write_statement(statement, self._names.is_speaker), mark, place)

    def _text(self, key: str) -> str:
        return self._content[STRINGS].get(key, "")

    def _term(self, term: Term | None) -> str | None:
        return None if term is None else print_condition(term, self._dialect)

    def _effects(self, effects: tuple[Effect, ...] | None) -> str | None:
        return print_effects(effects, self._dialect) if effects else None

    def _comments(self, depth: int, key: str, place: Place) -> Lines:
        note = self._content[LINE_NOTES].get(key)
        for comment in (note and note.comments) or ():
            options = given({"resolved": comment.resolved})
            yield self._line(depth, Statement(COMMENT, comment.text, None, options), place)

    def _prose(self, depth: int, line: Passage | LineStep, place: Place) -> Lines:
        step = line if isinstance(line, LineStep) else None
        sign = RUNS_ON if step and step.runs_on else ""
        name = self._names.of_speaker(line.speaker) if line.speaker and not sign else None
        if name and read_statement(f"{name}: x", self._names.is_speaker).cue != name:
            name = None
        options = given({"speaker": None if name else line.speaker, "if": self._term(line.when)})
        uses = (step and step.tags) or ()
        tags = tuple(use.spelled for use in uses)
        statement = Statement(sign, self._text(line.text_key), name, options, tags)
        yield self._line(depth, statement, place, Mark(line.text_key))
        yield from self._comments(depth, line.text_key, place)

    def _steps(self, depth: int, steps: tuple[Step, ...] | None, place: Place) -> Lines:
        for index, step in enumerate(steps or ()):
            if steps and index and type(step) is ChoicesStep and type(steps[index - 1]) is ChoicesStep:
                yield ScriptLine(depth, "@choices", place=place.at(index))
            yield from self._step(depth, step, place.at(index))

    def _step(self, depth: int, step: Step, place: Place) -> Lines:
        def line(sign: str, words: str = "", mark: Mark = _NO_MARK, **more: Any) -> ScriptLine:
            return self._line(depth, Statement(sign, words, **more), place, mark)

        if step.raw_text:
            yield ScriptLine(depth, step.raw_text, place=place)
            return
        match step:
            case LineStep():
                yield from self._prose(depth, step, place)
            case EffectsStep():
                yield line(EFFECTS, self._effects(step.effects) or "")
            case IfStep():
                for index, arm in enumerate(step.arms):
                    test = Statement("@else if" if index else "@if", self._term(arm.when) or "")
                    yield self._line(depth, test, place.at("arms", index))
                    yield from self._steps(depth + 1, arm.steps, place.at("arms", index, "steps"))
                yield from self._otherwise(depth, step, place)
            case ChoicesStep():
                for index, choice in enumerate(step.choices):
                    yield from self._choice(depth, choice, place.at("choices", index), step.id)
                    yield from self._steps(depth + 1, choice.steps, place.at("choices", index, "steps"))
            case CallStep():
                options = given({EFFECTS: self._effects(step.effects)})
                yield line("@call", self._names.of_node(step.goto), Mark(id=step.id), options=options)
            case GoStep():
                yield line("@go", self._names.of_node(step.goto))
            case ReturnStep():
                yield line("@return")
            case AskStep():
                yield line(
                    "@ask", self._text(step.text_key), Mark(step.text_key, step.id), cue=step.var or None
                )
                yield from self._comments(depth, step.text_key, place)
            case CommandStep():
                args = ", ".join(self._term(arg) or "" for arg in step.args or ())
                yield line("@do", f"{step.command}({args})" if step.args else step.command)
            case PoolStep():
                yield line("@pool", "", Mark(id=step.id), options=given({"no repeat": step.no_repeat}))
                yield from self._entries(depth + 1, step, place)
                yield from self._otherwise(depth, step, place)
            case _:
                assert_never(step)

    def _entries(self, depth: int, pool: PoolStep, place: Place) -> Lines:
        for index, entry in enumerate(pool.entries):
            numbers = {name: _number(entry, name) for name in ("priority", "weight")}
            options = given({"if": self._term(entry.when), "once": entry.once, **numbers})
            statement = Statement("@entry", options=options)
            yield self._line(depth, statement, place.at("entries", index), Mark(id=entry.id))
            yield from self._steps(depth + 1, entry.steps, place.at("entries", index, "steps"))

    def _otherwise(self, depth: int, step: IfStep | PoolStep, place: Place) -> Lines:
        if step.otherwise is not None:
            yield ScriptLine(depth, "@else", place=place.at("otherwise"))
            yield from self._steps(depth + 1, step.otherwise, place.at("otherwise"))

    def _choice(self, depth: int, choice: Choice | InnerChoice, place: Place, group: str = "") -> Lines:
        needs, reason_key = self._term(choice.requirements), choice.requirement_fail_key
        if reason_key is not None:
            needs = f"{needs or ''}: {_reason(self._text(reason_key))}".strip()
        options = {
            "if": self._term(choice.show_when),
            "needs": needs,
            "once": choice.once,
            "last resort": choice.fallback,
            "back": choice.call if isinstance(choice, Choice) else choice.stay,
            EFFECTS: self._effects(choice.effects),
            TARGET: self._names.of_node(choice.goto) if isinstance(choice, Choice) else None,
        }
        statement = Statement(CHOICE, self._text(choice.label_key), None, given(options))
        yield self._line(depth, statement, place, Mark(choice.label_key, choice.id, reason_key or "", group))
        yield from self._comments(depth, choice.label_key, place)

    def _way_out(self, node: Node, place: Place) -> Lines:
        def way(sign: str, words: str, record: Way, *path: str | int) -> ScriptLine:
            options = given(
                {EFFECTS: self._effects(record.effects), TARGET: self._names.of_node(record.goto)}
            )
            return self._line(0, Statement(sign, words, None, options), place.at(*path))

        match node:
            case ChoiceNode():
                # Without this line, the last step would be taken for the way out, or for part of it.
                last = type(node.steps[-1]) if node.steps else None
                if (last is ChoicesStep and node.choices) or (
                    last in (GoStep, ReturnStep) and not node.choices
                ):
                    yield ScriptLine(0, "@choices", place=place)
                for index, choice in enumerate(node.choices):
                    yield from self._choice(0, choice, place.at("choices", index))
                for index, other in enumerate(node.offers or ()):
                    yield self._line(
                        0, Statement("@offer", self._names.of_node(other)), place.at("offers", index)
                    )
            case AutoNode():
                options = given({EFFECTS: self._effects(node.effects)})
                yield self._line(
                    0, Statement("@go", self._names.of_node(node.goto), None, options), place.at("goto")
                )
            case RandomNode():
                for index, outcome in enumerate(node.transitions):
                    yield way("@chance", str(_number(outcome, "weight")), outcome, "transitions", index)
                if not node.transitions:
                    yield ScriptLine(0, "@chance", place=place)
            case BranchNode():
                for index, case in enumerate(node.cases):
                    yield way("@when", self._term(case.when) or "", case, "cases", index)
                yield way("@otherwise", "", node.otherwise, "otherwise")
            case EndingNode():
                options = given({node.outcome: True} if node.outcome else {})
                yield self._line(0, Statement("@end", node.ending_id, None, options), place.at("ending_id"))
            case ReturnNode():
                yield ScriptLine(0, "@return", place=place)
            case _:
                assert_never(node)


def _number(record: Record, field: str) -> object:
    """Or the words that were typed in its place."""
    return write_record(record).get(field) if record.flaws else getattr(record, field)


def _reason(words: str) -> str:
    """It stands inside a bracket, which it must not close or leave open."""
    is_closed = list(outside_brackets(f"{words}]", "]")) == [len(words)] and not words.count('"') % 2
    return words if is_closed and read_words(words.strip()) == words else exact_words(words)
