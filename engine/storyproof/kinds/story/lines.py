"""A story's texts in the order of reading, each with what a translator needs to know of it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from storyproof.base.wording import humanized, quoted
from storyproof.kinds.story.checks.placeholders import placeholder_findings
from storyproof.kinds.story.schema import CAST, NODES, STORY, VARIABLES, Choice, Way, ways
from storyproof.kinds.story.vocabulary import Vocabulary
from storyproof.model.content import STRINGS, Content, Place
from storyproof.model.editor_state import node_title
from storyproof.model.envelope import ENVELOPE
from storyproof.model.findings import Finding
from storyproof.model.text_keys import TEXT_FIELDS, text_keys
from storyproof.text.braces import translation_findings
from storyproof.text.emphasis import without_emphasis
from storyproof.text.lines import LineContext, Printable, SourceLine
from storyproof.text.placeholders import sketch

_MOST_LEADS = 3
_SCENES = {VARIABLES.name: "Variables", CAST.name: "Cast"}
_ROLES = {
    "title_key": "Title",
    "description_key": "Description",
    "name_key": "Name",
    "text_key": "Text",
    "label_key": "Choice",
    "requirement_fail_key": "Why it is locked",
}


class StoryTexts:
    def __init__(self, content: Content) -> None:
        self._content, self._nodes = content, content[NODES]
        self.printable: Mapping[str, Printable] = {
            name: Printable(
                variable.initial,
                {
                    value: (variable.value_keys or {}).get(value)
                    for value in (("true", "false") if variable.type == "bool" else variable.values or ())
                },
                variable.min,
                variable.max,
                variable.label_key or "",
            )
            for name, variable in sorted(content[VARIABLES].items())
            if variable.visible
        }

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
        for node_id in reading_order(content):
            for path, key in TEXT_FIELDS.located(self._nodes[node_id]):
                yield SourceLine(key, Place(NODES.name, node_id, path), True)
        yield from (line for line in story if line.has_placeholders)

    def scene(self, place: Place) -> str:
        if place.table == NODES.name:
            return node_title(self._content, place.key)
        return "Achievements" if place.path[0] == "achievements" else _SCENES.get(place.table, "The story")

    def context(self, place: Place, strings: Mapping[str, str]) -> LineContext:
        content, speaker = self._content, None
        role = _ROLES.get(str(place.path[-1]), "")
        if place.table == VARIABLES.name:
            value = "" if place.path == ("label_key",) else f" when {place.path[-1]}"
            role = f"{humanized(place.key)}{value}"
        elif place.path[0] == "passages":
            passage = content.at(place.parent)
            role = "Passage, sometimes shown" if passage.when else "Passage"
            character = content[CAST].get(passage.speaker)
            speaker = strings.get(character.name_key) if character else None
        return LineContext(self.scene(place), role, speaker)

    def leads_to(self, place: Place, strings: Mapping[str, str]) -> tuple[str, ...]:
        def lead(source: str, way: Way) -> str:
            words = (
                without_emphasis(sketch(strings.get(way.label_key, ""))) if isinstance(way, Choice) else ""
            )
            return node_title(self._content, source) + (words and f" › {quoted(words)}")

        sources = self._ways_into.get(place.key, []) if place.table == NODES.name else []
        leads = tuple(dict.fromkeys(lead(*source) for source in sources[:_MOST_LEADS]))
        more = (f"{len(sources) - _MOST_LEADS:,} more",) if len(sources) > _MOST_LEADS else ()
        return leads + more

    @cached_property
    def _ways_into(self) -> dict[str, list[tuple[str, Way]]]:
        into: dict[str, list[tuple[str, Way]]] = defaultdict(list)
        for key in sorted(self._nodes):
            for way in ways(self._nodes[key]):
                into[way.goto] += [(key, way)] if way.goto != key else []
        return into

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self._content)

    def errors(self, text: str, place: Place) -> Iterable[Finding]:
        source = self._content[STRINGS].get(self._content.at(place), "")
        unreadable = translation_findings(text, source, place, self.printable)
        return unreadable or placeholder_findings(text, place, self._vocabulary, set())


def reading_order(content: Content) -> list[str]:
    """Lists the nodes in reverse postorder, so each branch is read up to where it rejoins before the next."""
    nodes, seen, order = content[NODES], set[str](), list[str]()
    for root in (content.one(STORY).start_node_id, *sorted(nodes)):
        finished, stack = [], [(root, False)]
        while stack:
            key, is_done = stack.pop()
            if is_done:
                finished.append(key)
            elif key in nodes and key not in seen:
                seen.add(key)
                stack.append((key, True))
                stack += [(way.goto, False) for way in ways(nodes[key])]
        order += reversed(finished)
    return order
