"""What a card says."""

from collections.abc import Iterator
from dataclasses import dataclass

from storyproof.expressions.printing import print_condition
from storyproof.kinds.story.places import text_preview
from storyproof.kinds.story.schema import (
    NODES,
    STORY,
    Case,
    Choice,
    EndingNode,
    Node,
    RandomNode,
    Transition,
    Way,
    ways,
)
from storyproof.kinds.story.syntax import DIALECT, print_effects
from storyproof.model.content import Content
from storyproof.model.editor_state import NOTES, STAGE_TITLES, node_title
from storyproof_studio.kinds.story.chapters import STAGE_ICONS
from storyproof_studio.kinds.story.node_styles import OUTCOME_TITLES

_EFFECTS = "lightning-bolt"


@dataclass(frozen=True)
class Mark:
    icon: str
    meaning: str


@dataclass(frozen=True)
class Status:
    """The findings and the playtest marks that a card shows."""

    # The severity of the card's worst finding.
    severity: str | None = None
    is_unreached: bool = False
    dead_ways: frozenset[int] = frozenset()
    has_breakpoint: bool = False


@dataclass(frozen=True)
class Exit:
    words: str
    # Whether the words are the writer's own.
    is_written: bool
    marks: tuple[Mark, ...]
    is_broken: bool


@dataclass(frozen=True)
class CardText:
    title: str
    kind: str
    excerpt: str
    is_start: bool
    marks: tuple[Mark, ...]
    exits: tuple[Exit, ...]
    outcome: str


def face_of(content: Content, node_id: str) -> CardText:
    node = content[NODES][node_id]
    keys = (node.text_key, *(passage.text_key for passage in node.passages or ()))
    return CardText(
        title=node_title(content, node_id),
        kind=node.kind,
        excerpt=" ".join(filter(None, (text_preview(content, key) for key in keys[:4]))),
        is_start=content.one(STORY).start_node_id == node_id,
        marks=tuple(_marks(content, node_id)),
        exits=tuple(_exit(content, node, way) for way in ways(node)),
        outcome=OUTCOME_TITLES[node.outcome or "neutral"] if isinstance(node, EndingNode) else "",
    )


def _marks(content: Content, node_id: str) -> Iterator[Mark]:
    if effects := content[NODES][node_id].on_enter:
        yield Mark(_EFFECTS, f"On entering: {print_effects(effects)}")
    if note := content[NOTES].get(node_id):
        if note.tags:
            yield Mark("tag-outline", f"Tags: {', '.join(note.tags)}")
        if note.note:
            yield Mark("note-text-outline", f"Note: {note.note[:400]}")
        if note.status:
            yield Mark(STAGE_ICONS[note.status], f"Status: {STAGE_TITLES[note.status]}")


def _exit(content: Content, node: Node, way: Way) -> Exit:
    marks, written = [], ""
    if isinstance(way, Choice):
        words, written = "No words yet", text_preview(content, way.label_key)
        if way.show_when:
            marks.append(Mark("eye-outline", f"Shown if {print_condition(way.show_when, DIALECT)}"))
        if way.requirements:
            marks.append(Mark("lock-outline", f"Needs {print_condition(way.requirements, DIALECT)}"))
        if way.once:
            marks.append(Mark("numeric-1-circle-outline", "Can be taken only once"))
        if way.fallback:
            marks.append(Mark("lifebuoy", "Shown only when no other choice can be taken"))
    elif isinstance(way, Transition) and isinstance(node, RandomNode):
        words = f"{way.weight} in {sum(transition.weight for transition in node.transitions)}"
    elif isinstance(way, Case):
        words = f"If {print_condition(way.when, DIALECT)}"
    else:
        words = "Then" if way is node else "Otherwise"
    if way.effects:
        marks.append(Mark(_EFFECTS, f"Effects: {print_effects(way.effects)}"))
    return Exit(written or words, bool(written), tuple(marks), way.goto not in content[NODES])
