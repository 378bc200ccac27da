"""Adds, removes and moves the steps of a scene, and their parts."""

from storyproof.base.errors import EditError
from storyproof.base.limits import MAX_STEP_DEPTH
from storyproof.editing.fields import remove
from storyproof.editing.texts import add_text, drop_unused_texts, give_own_text
from storyproof.expressions.conditions import AllOf
from storyproof.kinds.story.edits.step_fields import set_command
from storyproof.kinds.story.edits.step_places import PART_FIELDS, after_removal, nesting
from storyproof.kinds.story.schema import (
    COMMANDS,
    NODES,
    Arm,
    AskStep,
    CallStep,
    ChoicesStep,
    CommandStep,
    EffectsStep,
    GoStep,
    IfStep,
    InnerChoice,
    LineStep,
    PoolEntry,
    PoolStep,
    ReturnStep,
    Step,
)
from storyproof.model.content import Content, Place
from storyproof.model.patch import Patch, WorkingCopy
from storyproof.model.records import Record, walk
from storyproof.model.text_keys import text_keys

_TOO_DEEP = f"Steps can nest at most {MAX_STEP_DEPTH} levels deep. Put these in another node, and call it."


def add_step(content: Content, gap: Place, kind: str) -> Patch:
    """A node's first step follows its passages, which become lines, so that the node has one list."""
    work, place = WorkingCopy(content), added_at(content, gap)
    if not content[NODES][gap.key].steps:
        work.apply(passages_to_steps(content, gap.key))
    _insert(work, place, _new_step(work, gap.key, kind))
    if kind in PART_FIELDS:
        for index in range(1 if kind == "if" else 2):
            work.apply(add_part(work, place.at(PART_FIELDS[kind], index)))
    elif kind == "command" and len(content[COMMANDS]) == 1:
        work.apply(set_command(work, place.at("command"), *content[COMMANDS]))
    _refuse_deep(work, place, holds_steps=kind in PART_FIELDS)
    return work.patch()


def added_at(content: Content, gap: Place) -> Place:
    """Where `add_step` puts a step."""
    node = content[NODES][gap.key]
    return gap if node.steps else NODES.place(gap.key, "steps", len(node.passages or ()))


def add_part(content: Content, gap: Place) -> Patch:
    """Adds an arm, an inner choice or a pool's entry, whichever the list holds."""
    work, node_id = WorkingCopy(content), gap.key
    part: Record
    if gap.path[-2] == "arms":
        part = Arm(when=AllOf(all=()), steps=())
    elif gap.path[-2] == "choices":
        choice_id = _fresh_id(work, node_id, "option")
        part = InnerChoice(id=choice_id, label_key=add_text(work, "choice", node_id, choice_id, ""))
    else:
        part = PoolEntry(id=_fresh_id(work, node_id, "entry"), steps=())
    _insert(work, gap, part)
    return work.patch()


def remove_item(content: Content, place: Place) -> Patch:
    """Removes a step, a part or the steps of an "otherwise", with the texts that only they used."""
    work, removed = WorkingCopy(content), content.at(place)
    if isinstance(removed, tuple):
        work.set(place, None)
        drop_unused_texts(work, (key for step in removed for _, key in text_keys(step)))
    else:
        work.apply(remove(content, place))
        _drop_if_empty(work, place.parent)
    return work.patch()


def move_item(content: Content, place: Place, gap: Place) -> Patch:
    """Moves a step or a part, which keeps its id. It lands at `after_removal(gap, place)`."""
    if place.contains(gap.parent):
        raise EditError("A step cannot be moved into itself.")
    work, landing = WorkingCopy(content), after_removal(gap, place)
    work.set(place, None)
    _drop_if_empty(work, place.parent)
    _insert(work, landing, content.at(place))
    if nesting(work, landing) > nesting(content, place):
        _refuse_deep(work, landing)
    return work.patch()


def passages_to_steps(content: Content, node_id: str) -> Patch:
    """The passages become the first lines. They keep their text keys, so their translations follow."""
    work, node = WorkingCopy(content), content[NODES][node_id]
    if not node.passages:
        return Patch()
    steps = (step for scene in content[NODES].values() for step in scene.steps or ())
    line_ids = {key for step in steps for _, key in text_keys(step)}
    for index, passage in enumerate(node.passages):
        # A line's key is its id, so two lines cannot share a text as two passages can.
        if passage.text_key in line_ids:
            work.apply(give_own_text(work, NODES.place(node_id, "passages", index, "text_key")))
        line_ids.add(passage.text_key)
    lines = [LineStep(kind="line", **passage.__dict__) for passage in work[NODES][node_id].passages or ()]
    work.put(NODES, node_id, node.edited(passages=None, steps=(*lines, *(node.steps or ()))))
    return work.patch()


def _new_step(work: WorkingCopy, node_id: str, kind: str) -> Step:
    match kind:
        case "line":
            return LineStep(kind="line", text_key=add_text(work, "node", node_id, "line", ""))
        case "effects":
            return EffectsStep(kind="effects", effects=())
        case "if":
            return IfStep(kind="if", arms=())
        case "choices":
            return ChoicesStep(kind="choices", id=_fresh_id(work, node_id, "choices"), choices=())
        case "call":
            return CallStep(kind="call", id=_fresh_id(work, node_id, "call"), goto="")
        case "go":
            return GoStep(kind="go", goto="")
        case "return":
            return ReturnStep(kind="return")
        case "ask":
            step_id = _fresh_id(work, node_id, "question")
            return AskStep(
                kind="ask", id=step_id, text_key=add_text(work, "node", node_id, step_id, ""), var=""
            )
        case "command":
            return CommandStep(kind="command", command="")
        case "pool":
            return PoolStep(kind="pool", id=_fresh_id(work, node_id, "pool"), entries=())
    raise EditError(f"There is no kind of step called “{kind}”.")


def _fresh_id(content: Content, node_id: str, stem: str) -> str:
    """It counts on from the highest, because saves and playtests may still name an id that was removed."""
    ids = (getattr(part, "id", "").rpartition("_") for _, part in walk(content[NODES][node_id]))
    numbers = [int(end) for start, _, end in ids if start == stem and end.isdecimal() and len(end) < 10]
    return f"{stem}_{max(numbers, default=0) + 1}"


def _insert(work: WorkingCopy, gap: Place, item: Record) -> None:
    items, index = work.at(gap.parent) or (), int(gap.path[-1])
    work.set(gap.parent, (*items[:index], item, *items[index:]))


def _drop_if_empty(work: WorkingCopy, items: Place) -> None:
    """A node that has lost its last step is written as one that never had any."""
    is_optional = len(items.path) == 1 or isinstance(work.at(items.parent), InnerChoice)
    if is_optional and not work.at(items):
        work.set(items, None)


def _refuse_deep(content: Content, place: Place, holds_steps: bool = False) -> None:
    if nesting(content, place) + holds_steps > MAX_STEP_DEPTH:
        raise EditError(_TOO_DEEP)
