"""Every text of a story in the order of reading, with just enough of its logic to follow it."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, assert_never

from storyproof.base.wording import counted, humanized
from storyproof.expressions.conditions import Term
from storyproof.expressions.printing import print_condition
from storyproof.formats import FileError, Story
from storyproof.kinds.story.kind import StoryKind
from storyproof.kinds.story.lines import reading_order
from storyproof.kinds.story.places import character_name
from storyproof.kinds.story.schema import (
    NODES,
    PHRASES,
    STORY,
    VARIABLES,
    AskStep,
    AutoNode,
    CallStep,
    Case,
    Choice,
    ChoiceBase,
    ChoiceNode,
    ChoicesStep,
    CommandStep,
    Effect,
    EffectsStep,
    EndingNode,
    GoStep,
    IfStep,
    LineStep,
    Node,
    Otherwise,
    PoolStep,
    ReturnNode,
    ReturnStep,
    Step,
    Transition,
    ways,
)
from storyproof.kinds.story.syntax import print_effects
from storyproof.kinds.story.vocabulary import Vocabulary
from storyproof.model.content import STRINGS, Content
from storyproof.model.editor_state import LINE_NOTES
from storyproof.model.envelope import campaign_title
from storyproof.project.editor_file import read_editor_state
from storyproof.text.words import word_count
from storyproof.validation.campaign_json import read_campaign

_OUTCOMES = {"win": "The end: a win.", "loss": "The end: a loss."}
_RETURN = "Go back to where this was called from"


class ScriptLine(NamedTuple):
    style: Literal["title", "heading", "prose", "choice", "logic", "comment"]
    text: str
    # How many steps it is inside.
    depth: int = 0


def script_lines(story: Story) -> list[ScriptLine]:
    if story.campaign["campaign"]["kindId"] != StoryKind.id:
        raise FileError("Only a story has a script. Export a pack's lines to proofread another kind of game.")
    return [line for line in _Script(story).lines() if line.text.strip()]


class _Script:
    def __init__(self, story: Story) -> None:
        self._content = read_campaign(story.campaign, "The story")
        self._strings = self._content[STRINGS]
        self._dialect = Vocabulary(self._content).dialect
        editor = read_editor_state(story.editor, "The story") if story.with_comments and story.editor else {}
        self._line_notes = Content(editor)[LINE_NOTES]
        notes = (story.editor or {}).get("nodes", {})
        self._headings = {
            key: f"{number}. {notes.get(key, {}).get('title') or humanized(key)}"
            for number, key in enumerate(reading_order(self._content), 1)
        }

    def lines(self) -> Iterator[ScriptLine]:
        content, strings = self._content, self._strings
        words = sum(map(word_count, strings.values()))
        yield ScriptLine("title", campaign_title(content))
        yield ScriptLine("logic", f"{counted(len(self._headings), 'scene')}, {counted(words, 'word')}")
        yield ScriptLine("prose", strings[content.one(STORY).description_key])
        yield from self._comments(0, content.one(STORY).description_key)
        for key, heading in self._headings.items():
            yield ScriptLine("heading", heading)
            yield from self._scene(content[NODES][key])
        yield ScriptLine("heading", "Phrases" if content[PHRASES] else "")
        for name, phrase in sorted(content[PHRASES].items()):
            yield ScriptLine("prose", f"{{{name}}}: {strings[phrase.text_key]}")
            yield from self._comments(0, phrase.text_key)
        yield ScriptLine("heading", "Achievements" if content.one(STORY).achievements else "")
        for achievement in content.one(STORY).achievements:
            yield ScriptLine(
                "prose", f"{strings[achievement.name_key]}: {strings[achievement.description_key]}"
            )
            yield from self._comments(0, achievement.name_key, achievement.description_key)
        labelled = [
            (name, variable)
            for name, variable in sorted(content[VARIABLES].items())
            if variable.label_key or variable.value_keys
        ]
        yield ScriptLine("heading", "Stats" if labelled else "")
        for name, variable in labelled:
            values = ", ".join(strings[key] for key in (variable.value_keys or {}).values())
            label = strings[variable.label_key] if variable.label_key else humanized(name)
            yield ScriptLine("prose", label + (values and f": {values}"))
        named = [
            (name, variable.formula)
            for name, variable in sorted(content[VARIABLES].items())
            if variable.formula
        ]
        yield ScriptLine("heading", "Named values" if named else "")
        for name, formula in named:
            yield ScriptLine("logic", self._clause(f"{name} =", formula))

    def _scene(self, node: Node) -> Iterator[ScriptLine]:
        yield _logic(
            0,
            "The game may start a conversation here" * bool(node.entry),
            f"Called with {', '.join(node.parameters)}" if node.parameters else "",
            f"On entering: {self._effects(node.on_enter)}" if node.on_enter else "",
        )
        yield ScriptLine("prose", self._strings[node.text_key])
        yield from self._comments(0, node.text_key)
        for passage in node.passages or ():
            yield self._speech(passage.speaker, passage.text_key, 0)
            yield from self._comments(0, passage.text_key)
            yield _logic(0, self._clause("Only if", passage.when))
        yield from self._steps(node.steps, 0)
        for way in ways(node):
            target = self._headings[way.goto]
            if isinstance(way, Choice):
                yield from self._choice(
                    way, 0, f"Call {target}, then come back" if way.call else f"Go to {target}"
                )
            else:
                yield _logic(0, self._when_taken(way, node), self._effects(way.effects), f"Go to {target}")
        if isinstance(node, ChoiceNode):
            yield from (
                _logic(0, f"Also offers the choices of {self._headings[key]}") for key in node.offers or ()
            )
        if isinstance(node, ReturnNode):
            yield _logic(0, _RETURN)
        if isinstance(node, EndingNode):
            yield _logic(0, _OUTCOMES.get(node.outcome or "", "The end."))

    def _steps(self, steps: tuple[Step, ...] | None, depth: int) -> Iterator[ScriptLine]:
        for step in steps or ():
            yield from self._step(step, depth)

    def _step(self, step: Step, depth: int) -> Iterator[ScriptLine]:
        match step:
            case LineStep():
                yield self._speech(step.speaker, step.text_key, depth)
                yield from self._comments(depth, step.text_key)
                tags = (
                    f"#{use.tag}" if use.value is None else f"#{use.tag}:{use.value}"
                    for use in step.tags or ()
                )
                runs_on = "Runs on from the line before" * bool(step.runs_on)
                yield _logic(depth, self._clause("Only if", step.when), runs_on, " ".join(tags))
            case EffectsStep():
                yield _logic(depth, self._effects(step.effects))
            case IfStep():
                for index, arm in enumerate(step.arms):
                    yield _logic(depth, self._clause("Or else, if" if index else "If", arm.when))
                    yield from self._steps(arm.steps, depth + 1)
                yield _logic(depth, "Otherwise" * bool(step.otherwise))
                yield from self._steps(step.otherwise, depth + 1)
            case ChoicesStep():
                for choice in step.choices:
                    yield from self._choice(choice, depth, "Comes back to these choices" * bool(choice.stay))
                    yield from self._steps(choice.steps, depth + 1)
            case PoolStep():
                yield from self._pool(step, depth)
            case AskStep():
                yield ScriptLine("prose", self._strings[step.text_key], depth)
                yield from self._comments(depth, step.text_key)
                yield _logic(depth, f"The player types {step.var}")
            case CommandStep():
                args = ", ".join(print_condition(arg, self._dialect) for arg in step.args or ())
                yield _logic(depth, f"Command {step.command}({args})")
            case CallStep():
                yield _logic(depth, self._effects(step.effects), f"Call {self._headings[step.goto]}")
            case GoStep():
                yield _logic(depth, f"Go to {self._headings[step.goto]}")
            case ReturnStep():
                yield _logic(depth, _RETURN)
            case _:
                assert_never(step)

    def _pool(self, pool: PoolStep, depth: int) -> Iterator[ScriptLine]:
        yield _logic(depth, "One of these, by chance", "Not the same twice in a row" * bool(pool.no_repeat))
        for number, entry in enumerate(pool.entries, 1):
            yield _logic(
                depth,
                f"Entry {number}",
                self._clause("Only if", entry.when),
                f"Priority {entry.priority}" if entry.priority else "",
                f"Weight {entry.weight}" if entry.weight else "",
                "Only once" * bool(entry.once),
            )
            yield from self._steps(entry.steps, depth + 1)
        yield _logic(depth, "If none can be picked" * bool(pool.otherwise))
        yield from self._steps(pool.otherwise, depth + 1)

    def _speech(self, speaker: str | None, text_key: str, depth: int) -> ScriptLine:
        name = f"{character_name(self._content, speaker)}: " if speaker else ""
        return ScriptLine("prose", name + self._strings[text_key], depth)

    def _choice(self, choice: ChoiceBase, depth: int, then: str) -> Iterator[ScriptLine]:
        yield ScriptLine("choice", self._strings[choice.label_key], depth)
        yield from self._comments(depth, choice.label_key)
        yield _logic(
            depth,
            self._clause("Shown if", choice.show_when),
            self._clause("Needs", choice.requirements),
            "Only once" * bool(choice.once),
            "Last resort" * bool(choice.fallback),
            self._effects(choice.effects),
            then,
        )
        if choice.requirement_fail_key:
            yield ScriptLine("choice", f"While locked: {self._strings[choice.requirement_fail_key]}", depth)
            yield from self._comments(depth, choice.requirement_fail_key)

    def _comments(self, depth: int, *keys: str) -> Iterator[ScriptLine]:
        for note in filter(None, map(self._line_notes.get, keys)):
            for comment in note.comments or ():
                if not comment.resolved:
                    yield ScriptLine("comment", comment.text, depth)

    def _when_taken(self, way: Transition | Case | Otherwise | AutoNode, node: Node) -> str:
        match way:
            case Transition():
                return f"{way.weight} in {sum(getattr(other, 'weight', 0) for other in ways(node))}"
            case Case():
                return self._clause("If", way.when)
            case Otherwise():
                return "Otherwise"
            case AutoNode():
                return ""
            case _:
                assert_never(way)

    def _effects(self, effects: tuple[Effect, ...] | None) -> str:
        return print_effects(effects or (), self._dialect)

    def _clause(self, lead_in: str, term: Term | None) -> str:
        return f"{lead_in} {print_condition(term, self._dialect)}" if term else ""


def _logic(depth: int, *parts: str) -> ScriptLine:
    return ScriptLine("logic", " · ".join(filter(None, parts)), depth)
