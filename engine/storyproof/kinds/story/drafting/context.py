"""What a model is told of a story: the scene, the way there, its neighbours, and no more than the budget."""

from collections.abc import Iterable, Sequence

from storyproof.drafting.task import clipped
from storyproof.expressions.conditions import FIELD_READERS
from storyproof.expressions.printing import print_condition
from storyproof.expressions.tokens import spell_value
from storyproof.kinds.story.edits.unwritten import lines_of
from storyproof.kinds.story.places import character_name
from storyproof.kinds.story.schema import (
    CAST,
    EFFECT_CLASSES,
    NODES,
    STORY,
    VARIABLES,
    AskStep,
    CallStep,
    Case,
    Choice,
    EndingNode,
    GoStep,
    InnerChoice,
    LineStep,
    Node,
    Passage,
    Way,
    step_links,
    ways,
)
from storyproof.kinds.story.syntax import print_effects
from storyproof.kinds.story.vocabulary import Vocabulary
from storyproof.model.content import STRINGS, Content
from storyproof.model.editor_state import node_title
from storyproof.model.field_metadata import references
from storyproof.model.records import Record, walk

_MOST_ON_THE_WAY, _MOST_TARGETS, _MOST_VARIABLES, _MOST_CAST, _MOST_WAYS = 6, 14, 16, 12, 12


_Link = Way | CallStep | GoStep


def _links(node: Node) -> list[_Link]:
    return [*(step for _, step in step_links(node)), *ways(node)]


def links_to(content: Content, node_id: str) -> list[tuple[str, _Link]]:
    """The fewest links from the start, each with the node that it leaves."""
    nodes, start = content[NODES], content.one(STORY).start_node_id
    came: dict[str, tuple[str, _Link] | None] = {start: None}
    for key in (queue := [start] if start in nodes else []):
        if key == node_id:
            break
        for way in _links(nodes[key]):
            if way.goto in nodes and way.goto not in came:
                came[way.goto] = key, way
                queue.append(way.goto)
    route = []
    while step := came.get(node_id):
        route.append(step)
        node_id = step[0]
    return route[::-1]


class Surroundings:
    """The first of `focus` is the scene that the draft is about."""

    def __init__(
        self, content: Content, focus: Sequence[str], budget: int, variables: Iterable[str] = ()
    ) -> None:
        self._content, self._focus, self._budget = content, list(dict.fromkeys(focus)), budget
        nodes, self.dialect = content[NODES], Vocabulary(content).dialect
        self._route = links_to(content, focus[0])[-_MOST_ON_THE_WAY:]
        ahead = [way.goto for key in self._focus for way in _links(nodes[key]) if way.goto in nodes]
        further = [
            way.goto for key in ahead[:_MOST_TARGETS] for way in _links(nodes[key]) if way.goto in nodes
        ]
        behind = [key for key, _ in reversed(self._route)]
        self.targets = list(dict.fromkeys([*ahead, *further, *behind, *self._focus]))[:_MOST_TARGETS]
        parts = [part for key in (*self._focus, *behind, *self.targets) for _, part in walk(nodes[key])]
        effects = (part for part in parts if type(part) in EFFECT_CLASSES)
        named = [name for effect in effects for _, name, about in references(effect) if about.writes]
        named += [
            comparison.field[4:]
            for comparison in parts
            if isinstance(comparison, FIELD_READERS) and comparison.field.startswith("var.")
        ]
        declared = content[VARIABLES]
        ranked = dict.fromkeys(
            [*variables, *named, *sorted(declared, key=lambda name: (not declared[name].visible, name))]
        )
        self.variables = {
            name: declared[name] for name in ranked if name in declared and not declared[name].flaws
        }
        self.variables = dict(list(self.variables.items())[:_MOST_VARIABLES])
        speakers = [getattr(record, "speaker", None) for record in parts]
        self.cast = [
            key for key in dict.fromkeys([*speakers, *sorted(content[CAST])]) if key and key in content[CAST]
        ][:_MOST_CAST]

    def titles(self) -> dict[str, str]:
        return {key: node_title(self._content, key) for key in self.targets}

    def text(self) -> str:
        content, budget = self._content, self._budget
        near = [key for key in self.targets if key not in self._focus]
        route = [f"- {self._glance(key, budget // 30)} Then: {self._way(way)}" for key, way in self._route]
        sections = (
            _fitted("The variables:", [self._variable(name) for name in self.variables], budget // 6),
            _fitted(
                "The cast:",
                [f"- {key}: {clipped(character_name(content, key), 60)}" for key in self.cast],
                budget // 14,
            ),
            _fitted("How a player gets here:", route, budget // 5, keep_last=True),
            _fitted("Scenes nearby:", [f"- {self._glance(key, budget // 50)}" for key in near], budget // 5),
            *(self._scene(key, budget // 3 // len(self._focus)) for key in self._focus),
        )
        return "\n\n".join(filter(None, sections))

    def _words(self, key: str | None, most: int) -> str:
        return clipped(self._content[STRINGS].get(key or "", ""), most)

    def _glance(self, key: str, most: int) -> str:
        node = self._content[NODES][key]
        keys = (node.text_key, *(line.text_key for line in lines_of(node)))
        words = self._words(next(filter(self._content[STRINGS].get, keys), None), most)
        return f"{key}{' (an ending)' * isinstance(node, EndingNode)}: {words}"

    def _variable(self, name: str) -> str:
        variable = self.variables[name]
        if variable.formula:
            return clipped(f"- {name}: always {print_condition(variable.formula, self.dialect)}", 200)
        limits = "".join(
            f", at {word} {value}"
            for word, value in (("least", variable.min), ("most", variable.max))
            if value is not None
        )
        return clipped(
            f"- {name}: {variable.value_type}{limits}; starts as {spell_value(variable.initial)}", 200
        )

    def _way(self, way: _Link) -> str:
        gates = (
            (way.show_when, way.requirements)
            if isinstance(way, Choice)
            else (way.when,)
            if isinstance(way, Case)
            else ()
        )
        notes = [f"needs {print_condition(condition, self.dialect)}" for condition in gates if condition]
        effects = None if isinstance(way, GoStep) else way.effects
        notes += [f"does {print_effects(effects, self.dialect)}"] if effects else []
        notes += ["comes back"] if isinstance(way, CallStep) or (isinstance(way, Choice) and way.call) else []
        label = f"“{self._words(way.label_key, 100)}”" if isinstance(way, Choice) else "it goes on"
        return clipped(f"{label} to {way.goto}" + (f" ({'; '.join(notes)})" if notes else ""), 300)

    def _line(self, part: Record) -> str:
        """What a passage or a step says, or nothing for any other part of a scene."""
        if isinstance(part, Passage | LineStep):
            return f"{part.speaker or 'Narrator'}: {self._words(part.text_key, 200)}"
        if isinstance(part, InnerChoice):
            return f"If the player chooses “{self._words(part.label_key, 100)}”:"
        if isinstance(part, AskStep):
            return f"The player is asked: {self._words(part.text_key, 200)}"
        return self._way(part) if isinstance(part, CallStep | GoStep) else ""

    def _scene(self, key: str, budget: int) -> str:
        node = self._content[NODES][key]
        said = [line for _, part in walk(node) if (line := self._line(part))]
        out = [
            f"- {f'{way.id}: ' if isinstance(way, Choice) else ''}{self._way(way)}"
            for way in ways(node)[:_MOST_WAYS]
        ]
        text = _fitted(f"The scene {key}:", [self._words(node.text_key, budget // 2 - 1), *said], budget // 2)
        return "\n".join(filter(None, (text, _fitted("Its ways out:", out, budget // 2))))


def _fitted(title: str, lines: list[str], budget: int, keep_last: bool = False) -> str:
    kept: list[str] = []
    for line in reversed(lines) if keep_last else lines:
        if (budget := budget - len(line) - 1) < 0:
            break
        kept.append(line)
    return "\n".join([title, *(reversed(kept) if keep_last else kept)]) if kept else ""
