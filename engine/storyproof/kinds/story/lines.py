"""A story's texts in the order of reading, each with what a translator needs to know of it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from storyproof.base.wording import humanized, quoted
from storyproof.kinds.story.checks.placeholders import placeholder_findings
from storyproof.kinds.story.schema import (
    CAST,
    NODES,
    PHRASES,
    STORY,
    VARIABLES,
    AskStep,
    CallStep,
    Choice,
    ChoiceNode,
    IfStep,
    InnerChoice,
    LineStep,
    Node,
    Passage,
    PoolStep,
    Variable,
    step_links,
    ways,
)
from storyproof.kinds.story.vocabulary import Vocabulary
from storyproof.model.content import STRINGS, Content, Place
from storyproof.model.editor_state import node_title
from storyproof.model.envelope import ENVELOPE
from storyproof.model.findings import Finding
from storyproof.model.records import Path
from storyproof.model.text_keys import TEXT_FIELDS, text_keys
from storyproof.text.braces import translation_findings
from storyproof.text.emphasis import without_emphasis
from storyproof.text.lines import LineContext, Printable, SourceLine, Texts
from storyproof.text.placeholders import sketch

_MOST_LEADS = 3
_SCENES = {VARIABLES.name: "Variables", CAST.name: "Cast", PHRASES.name: "Phrases"}
_ROLES = {
    "title_key": "Title",
    "description_key": "Description",
    "name_key": "Name",
    "text_key": "Text",
    "label_key": "Choice",
    "requirement_fail_key": "Why it is locked",
}


class _Link(NamedTuple):
    target: str
    # The choice that a player takes to follow it, if there is one.
    label_key: str = ""
    # Play comes back from the target, or the node only borrows the target's choices.
    comes_back: bool = False


class StoryTexts(Texts):
    has_alternatives = True

    def __init__(self, content: Content) -> None:
        self._content, self._nodes = content, content[NODES]
        self.printable = {
            name: _described(variable)
            for name, variable in sorted(content[VARIABLES].items())
            if variable.visible or variable.printable
        }

    @cached_property
    def variables(self) -> Mapping[str, Printable]:
        return {name: _described(variable) for name, variable in sorted(self._content[VARIABLES].items())}

    @cached_property
    def phrases(self) -> Mapping[str, str]:
        return {name: phrase.text_key for name, phrase in sorted(self._content[PHRASES].items())}

    def lines(self) -> Iterator[SourceLine]:
        content = self._content
        story = [
            SourceLine(key, STORY.place("", *path), path[0] == "achievements")
            for path, key in text_keys(content.one(STORY))
        ]
        yield from (
            SourceLine(key, ENVELOPE.place("", *path)) for path, key in text_keys(content.one(ENVELOPE))
        )
        yield from (line for line in story if not line.has_placeholders)
        for table in (CAST.name, VARIABLES.name):
            for name, record in sorted(content.tables.get(table, {}).items()):
                yield from (SourceLine(key, Place(table, name, path)) for path, key in text_keys(record))
        for name, key in self.phrases.items():
            yield SourceLine(key, PHRASES.place(name, "text_key"), True)
        for node_id in reading_order(content):
            for path, key in TEXT_FIELDS.located(self._nodes[node_id]):
                yield SourceLine(key, Place(NODES.name, node_id, path), True)
        yield from (line for line in story if line.has_placeholders)

    def scene(self, place: Place) -> str:
        if place.table == NODES.name:
            return node_title(self._content, place.key)
        return "Achievements" if place.path[0] == "achievements" else _SCENES.get(place.table, "The story")

    def context(self, place: Place, strings: Mapping[str, str]) -> LineContext:
        owner = self._content.at(place.parent)
        is_said = isinstance(owner, Passage | LineStep)
        character = self._content[CAST].get(owner.speaker) if is_said else None
        speaker = strings.get(character.name_key) if character else None
        return LineContext(self.scene(place), self._role(place, owner), speaker)

    def _role(self, place: Place, owner: object) -> str:
        if place.table == PHRASES.name:
            return f"What {{{place.key}}} says in other lines"
        if place.table == VARIABLES.name:
            name, value = humanized(place.key), place.path[-1]
            if place.path == ("label_key",):
                return name
            is_set = self._content[VARIABLES][place.key].type == "set"
            return f"{value}, as listed in {name}" if is_set else f"{name} when {value}"
        if isinstance(owner, Passage):
            return "Passage, sometimes shown" if owner.when else "Passage"
        if isinstance(owner, AskStep):
            return "Question, with a typed answer"
        if isinstance(owner, LineStep):
            around = set(map(type, _holders(self._content.at(Place(place.table, place.key)), place.path)))
            remarks = {
                "picked by chance": PoolStep in around,
                "sometimes shown": PoolStep not in around and (owner.when or IfStep in around),
                "runs on from the line before": owner.runs_on,
            }
            return ", ".join(["Line", *(remark for remark, applies in remarks.items() if applies)])
        return _ROLES.get(str(place.path[-1]), "")

    def leads_to(self, place: Place, strings: Mapping[str, str]) -> tuple[str, ...]:
        def lead(source: str, label_key: str) -> str:
            words = without_emphasis(sketch(strings.get(label_key, "")))
            return node_title(self._content, source) + (words and f" › {quoted(words)}")

        if place.table != NODES.name:
            return ()
        if label_key := _choice_before(self._nodes[place.key], place.path[:-1]):
            return (lead(place.key, label_key),)
        sources = self._links_into.get(place.key, [])
        leads = tuple(dict.fromkeys(lead(*source) for source in sources[:_MOST_LEADS]))
        more = (f"{len(sources) - _MOST_LEADS:,} more",) if len(sources) > _MOST_LEADS else ()
        return leads + more

    @cached_property
    def _links_into(self) -> dict[str, list[tuple[str, str]]]:
        into: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for key in sorted(self._nodes):
            for link in _links(self._nodes[key]):
                into[link.target] += [(key, link.label_key)] if link.target != key else []
        return into

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self._content)

    def errors(self, text: str, place: Place) -> Iterable[Finding]:
        source = self._content[STRINGS].get(self._content.at(place), "")
        unreadable = translation_findings(text, source, place, self.printable)
        return unreadable or placeholder_findings(text, place, self._vocabulary, set())


def _described(variable: Variable) -> Printable:
    values = ("true", "false") if variable.type == "bool" else variable.values or ()
    return Printable(
        variable.initial,
        {value: (variable.value_keys or {}).get(value) for value in values},
        variable.min,
        variable.max,
        variable.label_key or "",
        has_forms=variable.type not in ("text", "set"),
    )


def _holders(node: Node, path: Path) -> Iterator[object]:
    """All that lies round the end of the path, outermost first."""
    part: Any = node
    for step in path:
        yield part
        part = part[step] if isinstance(step, int) else getattr(part, step)


def _choice_before(node: Node, path: Path) -> str:
    """The label of the innermost choice among whose steps the path ends."""
    labels = [part.label_key for part in _holders(node, path) if type(part) is InnerChoice]
    return labels[-1] if labels else ""


def _links(node: Node) -> list[_Link]:
    links = [
        _Link(step.goto, _choice_before(node, path), type(step) is CallStep)
        for path, step in (step_links(node) if node.steps else ())
    ]
    for way in ways(node):
        links.append(
            _Link(way.goto, way.label_key, bool(way.call)) if type(way) is Choice else _Link(way.goto)
        )
    if type(node) is ChoiceNode and node.offers:
        links += [_Link(offered, comes_back=True) for offered in node.offers]
    return links


def reading_order(content: Content) -> list[str]:
    """Each branch is read up to where it rejoins before the next, and a called scene after its first call."""
    nodes, seen, order = content[NODES], set[str](), list[str]()
    called: dict[str, list[str]] = {}

    def onward_from(root: str) -> list[str]:
        """Lists the nodes in postorder, without following calls."""
        finished, stack = [], [(root, False)]
        while stack:
            key, is_done = stack.pop()
            if is_done:
                finished.append(key)
            elif key in nodes and key not in seen:
                seen.add(key)
                stack.append((key, True))
                for link in _links(nodes[key]):
                    if link.comes_back:
                        called.setdefault(key, []).append(link.target)
                    else:
                        stack.append((link.target, False))
        return finished

    # The next to read is last. A root stands for all that follows from it.
    waiting = [(root, True) for root in (*sorted(nodes, reverse=True), content.one(STORY).start_node_id)]
    while waiting:
        key, is_root = waiting.pop()
        if not is_root:
            order.append(key)
            waiting += [(target, True) for target in reversed(called.get(key, ()))]
        elif key not in seen:
            waiting += [(found, False) for found in onward_from(key)]
    return order
