"""What a card says."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, takewhile

from storyproof.base.wording import listed
from storyproof.expressions.dialect import Dialect
from storyproof.expressions.printing import print_condition
from storyproof.kinds.story.edits.card_rows import CardRow, card_rows
from storyproof.kinds.story.edits.unwritten import lines_of
from storyproof.kinds.story.places import character_name, text_preview
from storyproof.kinds.story.schema import (
    NODES,
    STORY,
    Arm,
    AskStep,
    CallStep,
    Case,
    Choice,
    ChoiceBase,
    EndingNode,
    GoStep,
    LineStep,
    Node,
    PoolEntry,
    PoolStep,
    RandomNode,
    ReturnNode,
    ReturnStep,
    Transition,
    Way,
)
from storyproof.kinds.story.syntax import print_effects
from storyproof.kinds.story.vocabulary import Vocabulary
from storyproof.model.content import STRINGS, Content
from storyproof.model.editor_state import NOTES, STAGE_TITLES, node_title
from storyproof.model.records import Path, Record, value_at
from storyproof_studio.kinds.story.chapters import STAGE_ICONS
from storyproof_studio.kinds.story.node_styles import OUTCOME_TITLES
from storyproof_studio.kinds.story.speaker_colors import speaker_shade

_EFFECTS, _CALL = "lightning-bolt", "swap-horizontal"
_UNWRITTEN = "No words yet"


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
    # The paths of the inner choices and other branches of steps that can never be taken.
    dead_paths: frozenset[Path] = frozenset()

    def is_dead(self, row: CardRow) -> bool:
        return row.way in self.dead_ways or any(row.path[: len(path)] == path for path in self.dead_paths)


@dataclass(frozen=True)
class Exit:
    row: CardRow
    words: str
    # Whether the words are the writer's own.
    is_written: bool = False
    marks: tuple[Mark, ...] = ()
    is_broken: bool = False
    # The icon before the words of a row that is not one of the node's own ways out.
    lead: str = ""

    @property
    def depth(self) -> int:
        """How many inner choices and pools it lies inside."""
        return sum(field in ("choices", "entries") for field in self.row.path[:-2])


@dataclass(frozen=True)
class Speaker:
    id: str
    name: str
    shade: int


@dataclass(frozen=True)
class CardText:
    title: str
    kind: str
    excerpt: str
    is_start: bool
    marks: tuple[Mark, ...]
    exits: tuple[Exit, ...]
    outcome: str
    is_entry: bool
    # In the order in which they first speak.
    speakers: tuple[Speaker, ...]


def face_of(content: Content, node_id: str) -> CardText:
    node, dialect = content[NODES][node_id], Vocabulary(content).dialect
    return CardText(
        title=node_title(content, node_id),
        kind=node.kind,
        excerpt=_excerpt(content, node),
        is_start=content.one(STORY).start_node_id == node_id,
        marks=tuple(_marks(content, node_id, dialect)),
        exits=tuple(_row(content, node, row, dialect) for row in card_rows(node)),
        outcome=_outcome(node),
        is_entry=bool(node.entry),
        speakers=_speakers(content, node),
    )


def _speakers(content: Content, node: Node) -> tuple[Speaker, ...]:
    said = [passage.speaker for passage in node.passages or ()] + [line.speaker for line in lines_of(node)]
    return tuple(
        Speaker(key, " ".join(character_name(content, key)[:80].split()), speaker_shade(content, key))
        for key in dict.fromkeys(said)
        if key
    )


def _excerpt(content: Content, node: Node) -> str:
    def words(keys: Iterable[str]) -> str:
        return " ".join(filter(None, (text_preview(content, key) for key in islice(keys, 4))))

    own = words((node.text_key, *(passage.text_key for passage in node.passages or ())))
    if own or not node.steps:
        return own
    opening = takewhile(lambda step: type(step) is LineStep, node.steps)
    written = (line.text_key for line in lines_of(node) if content[STRINGS].get(line.text_key))
    return words(step.text_key for step in opening if type(step) is LineStep) or words(islice(written, 1))


def _outcome(node: Node) -> str:
    if isinstance(node, EndingNode):
        return OUTCOME_TITLES[node.outcome or "neutral"]
    return "Back to its caller" if isinstance(node, ReturnNode) else ""


def _marks(content: Content, node_id: str, dialect: Dialect) -> Iterator[Mark]:
    node = content[NODES][node_id]
    if node.on_enter:
        yield Mark(_EFFECTS, f"On entering: {print_effects(node.on_enter, dialect)}")
    if node.parameters:
        yield Mark("code-parentheses", f"Each call sets {listed(node.parameters, 'and')}")
    if note := content[NOTES].get(node_id):
        if note.tags:
            yield Mark("tag-outline", f"Tags: {', '.join(note.tags)}")
        if note.note:
            yield Mark("note-text-outline", f"Note: {note.note[:400]}")
        if note.status:
            yield Mark(STAGE_ICONS[note.status], f"Status: {STAGE_TITLES[note.status]}")


def _row(content: Content, node: Node, row: CardRow, dialect: Dialect) -> Exit:
    part = value_at(node, row.path)
    if row.left_out:
        return Exit(row, f"{row.left_out:,} more in this scene", lead="dots-horizontal")
    if isinstance(part, str):
        words = f"Also offers {_title(content, part)}"
        return Exit(row, words, is_broken=part not in content[NODES], lead="share-variant-outline")
    written = text_preview(content, part.label_key) if isinstance(part, ChoiceBase) else ""
    words, lead = (_way_words(node, part, dialect), "") if row.way is not None else _step_words(content, part)
    marks = (*_conditions_around(node, row.path, dialect), *_row_marks(part, dialect))
    is_broken = row.target is not None and row.target not in content[NODES]
    return Exit(row, written or words, bool(written), marks, is_broken, lead)


def _title(content: Content, node_id: str) -> str:
    return node_title(content, node_id) if node_id else "…"


def _way_words(node: Node, way: Way, dialect: Dialect) -> str:
    if isinstance(way, Transition) and isinstance(node, RandomNode):
        return f"{way.weight} in {sum(transition.weight for transition in node.transitions)}"
    if isinstance(way, Case):
        return f"If {print_condition(way.when, dialect)}"
    return _UNWRITTEN if isinstance(way, Choice) else "Then" if way is node else "Otherwise"


def _step_words(content: Content, part: Record) -> tuple[str, str]:
    """Gives the words and the icon of a row."""
    match part:
        case CallStep():
            return f"Call {_title(content, part.goto)}", _CALL
        case GoStep():
            return f"Go to {_title(content, part.goto)}", "arrow-right-thin"
        case AskStep():
            return f"Ask: {text_preview(content, part.text_key) or _UNWRITTEN}", "form-textbox"
        case PoolStep():
            return f"One of {len(part.entries)}, by chance", "cards-outline"
        case ReturnStep():
            return "Return", "keyboard-return"
    return _UNWRITTEN, "subdirectory-arrow-right"


def _conditions_around(node: Node, path: Path, dialect: Dialect) -> Iterator[Mark]:
    """Gives one mark for all the conditions under which a step is reached."""
    tests = []
    for depth in range(2, len(path)):
        holder = value_at(node, path[:depth])
        if isinstance(holder, Arm | PoolEntry) and holder.when:
            tests.append(f"Only if {print_condition(holder.when, dialect)}")
        elif path[depth] == "otherwise":
            tests.append("Only if nothing before it applies")
    if tests:
        yield Mark("source-branch", "\n".join(tests))


def _row_marks(part: Record, dialect: Dialect) -> Iterator[Mark]:
    if isinstance(part, ChoiceBase):
        if part.show_when:
            yield Mark("eye-outline", f"Shown if {print_condition(part.show_when, dialect)}")
        if part.requirements:
            yield Mark("lock-outline", f"Needs {print_condition(part.requirements, dialect)}")
        if part.once:
            yield Mark("numeric-1-circle-outline", "Can be taken only once")
        if part.fallback:
            yield Mark("lifebuoy", "Shown only when no other choice can be taken")
    if isinstance(part, Choice) and part.call:
        yield Mark(_CALL, "Comes back to these choices")
    if effects := getattr(part, "effects", None):
        noun = "Arguments" if isinstance(part, CallStep) else "Effects"
        yield Mark(_EFFECTS, f"{noun}: {print_effects(effects, dialect)}")
