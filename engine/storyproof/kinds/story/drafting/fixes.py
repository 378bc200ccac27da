"""Mending a finding in a story."""

from collections.abc import Callable, Sequence
from typing import Any

from storyproof.base.errors import EditError
from storyproof.drafting.parts import Ask, Part, Slot
from storyproof.drafting.schemas import Schema, group, one_of, several, words
from storyproof.drafting.task import DraftTask, clipped, finding_brief
from storyproof.editing.texts import set_text, text_at
from storyproof.expressions.conditions import FIELD_READERS, AllOf
from storyproof.expressions.printing import print_condition
from storyproof.kinds.story.drafting.context import Surroundings
from storyproof.kinds.story.drafting.logic import (
    LOGIC,
    add_choice,
    choice_schema,
    choice_slots,
    logic_fields,
    spelt,
    typed_logic,
)
from storyproof.kinds.story.edits.nodes import change_kind
from storyproof.kinds.story.places import describe_place
from storyproof.kinds.story.schema import (
    NODES,
    STORY,
    Achievement,
    Adjust,
    Arm,
    Assign,
    AutoNode,
    Case,
    Choice,
    ChoiceNode,
    Compute,
    way_path,
    ways,
)
from storyproof.kinds.story.syntax import print_effects
from storyproof.kinds.story.vocabulary import Vocabulary
from storyproof.model.content import STRINGS, Content, Place
from storyproof.model.editor_state import node_title
from storyproof.model.patch import WorkingCopy
from storyproof.model.records import Record, walk

_MOST_NODES, _MOST_WAYS, _MOST_CHANGES = 3, 12, 2
_STEP_GATES = ("requirements", "show_when", "when")
_FIELDS = {
    "gates": "“gates” gives a way out, a line, a step or an achievement new “needs”; an empty list opens it",
    "effects": "“effects” gives a way out new effects",
    "links": "“links” makes a way out lead to another scene",
    "new_choices": "“new_choices” adds a choice to a scene",
    "texts": "“texts” rewrites a text",
}


class FixStory(DraftTask):
    title = "Fix a problem"

    def __init__(self, content: Content, ask: Ask) -> None:
        super().__init__(content, ask)
        assert ask.finding
        self._finding = finding = ask.finding
        nodes = content[NODES]
        places = [place for place in (finding.place, finding.cause) if place]
        named = _variables_in([content.at(Place(place.table, place.key, place.path[:2])) for place in places])
        setters = (
            key
            for key, node in nodes.items()
            if any(
                isinstance(record, Assign | Adjust | Compute) and record.var in named
                for _, record in walk(node)
            )
        )
        focus = [place.key for place in places if place.table == NODES.name and place.key in nodes]
        is_achievement = (
            isinstance(content.at(STORY.place("", *finding.place.path[:2])), Achievement)
            and finding.place.table == STORY.name
        )
        if not (focus or is_achievement) or content.one(STORY).start_node_id not in nodes:
            raise EditError(
                "A model can mend scenes and achievements. This problem is elsewhere; try its own fix."
            )
        feeders = (
            [content.one(STORY).start_node_id]
            if finding.code in ("unreachable_node", "no_reachable_ending") or not focus
            else []
        )
        setter = next(setters, "") if named else ""
        self._focus = [key for key in dict.fromkeys([*focus, setter, *feeders]) if key][:_MOST_NODES]
        self.node = self._focus[0]
        self._around = Surroundings(content, self._focus, ask.budget, sorted(named))
        endings = [key for key, node in sorted(nodes.items()) if node.kind == "ending"][:2]
        self._targets = {
            key: node_title(content, key) for key in (*self._around.targets, *self._focus, *endings)
        }
        self._ways = {
            f"{key}/{way.id if isinstance(way, Choice) else index}": NODES.place(
                key, *way_path(nodes[key], index)
            )
            for key in self._focus
            for index, way in enumerate(ways(nodes[key])[:_MOST_WAYS])
        }
        self._gates = {name: gate for name, place in self._ways.items() if (gate := _gate_of(content, place))}
        if finding.place.path[2:3] == ("show_when",):
            name = next((name for name, place in self._ways.items() if place.contains(finding.place)), "")
            self._gates |= {name: self._ways[name].at("show_when")} if name else {}
        if is_achievement:
            self._gates = {"achievement": STORY.place("", *finding.place.path[:2], "condition")} | self._gates
        elif finding.place.path[:1] == ("passages",):
            self._gates = {
                "passage": NODES.place(finding.place.key, *finding.place.path[:2], "when")
            } | self._gates
        elif gate := _step_gate(content, finding.place):
            self._gates = {"step": gate} | self._gates
        is_text = str((finding.place.path or [""])[-1]).endswith("_key") and finding.tier < 3
        self._texts = {"text": finding.place} if is_text else {}
        self._choosers = [key for key in self._focus if isinstance(nodes[key], ChoiceNode | AutoNode)]
        self.watched = [*map(NODES.place, self._focus), finding.place.entry]
        self.watched += [
            STRINGS.place(key) for key in (content.at(text) for text in self._texts.values()) if key
        ]

    def context(self) -> str:
        return f"{self._around.text()}\n\n{finding_brief(self.content, self._finding)}"

    def instructions(self) -> str:
        fields = "; ".join(_FIELDS[name] for name in self.schema()["properties"] if name in _FIELDS)
        return (
            "Mend the problem with the smallest change that keeps "
            "what the writer meant. Say in “plan” what you will do. "
            f"Then {fields}. Leave empty the lists that you do "
            f"not need. A way out is named SCENE/CHOICE. {LOGIC}"
        )

    def schema(self) -> Schema:
        variables, targets = self._around.variables, list(self._targets)
        logic, fields = logic_fields(variables), dict[str, Schema]()
        if self._texts:
            return group(
                plan=words(300), texts=several(group(at=one_of(self._texts), text=words(1500)), 1, 1)
            )
        if self._gates:
            fields["gates"] = group(
                at=one_of(self._gates), **{name: schema for name, schema in logic.items() if name == "needs"}
            )
        if self._ways and "effects" in logic:
            fields["effects"] = group(at=one_of(self._ways), effects=logic["effects"])
        if self._ways:
            fields["links"] = group(at=one_of(self._ways), goto=one_of(targets))
        if self._choosers:
            fields["new_choices"] = choice_schema(variables, targets, at=one_of(self._choosers))
        return group(
            plan=words(300), **{name: several(field, _MOST_CHANGES) for name, field in fields.items()}
        )

    def parts(self, answer: Any) -> list[Part]:
        content, parts = self.content, []
        readers: dict[str, tuple[dict[str, Place], Callable[[Any, Place], Slot]]] = {
            "gates": (
                self._gates,
                lambda change, at: Slot(
                    "Needs", spelt(change.get("needs"), " and "), "code", _gate_text(content, at)
                ),
            ),
            "effects": (
                self._ways,
                lambda change, at: Slot(
                    "Effects",
                    spelt(change["effects"], ", "),
                    "code",
                    print_effects(content.at(at).effects or (), self._around.dialect),
                ),
            ),
            "links": (
                self._ways,
                lambda change, at: Slot(
                    "Leads to", change["goto"], "pick", content.at(at).goto, options=self._targets
                ),
            ),
            "texts": (
                self._texts,
                lambda change, at: Slot("Text", change["text"].strip(), "prose", text_at(content, at)),
            ),
        }
        asked = self.schema()["properties"]
        for field, (places, read) in readers.items():
            for name, other in (
                {change["at"]: change for change in answer[field][:_MOST_CHANGES]}.items()
                if field in asked
                else ()
            ):
                if name not in places:
                    raise EditError(f"There is no “{clipped(name, 60)}” to change in {field}.")
                if (slot := read(other, places[name])).text != slot.before:
                    parts.append(
                        Part(f"{field} {name}", describe_place(content, places[name]), {"value": slot})
                    )
        for number, change in enumerate(
            answer["new_choices"][:_MOST_CHANGES] if "new_choices" in asked else ()
        ):
            if change["at"] not in self._choosers:
                raise EditError(f"No choice can be added to “{clipped(change['at'], 60)}”.")
            title = f"New choice in “{node_title(content, change['at'])}”"
            parts.append(Part(f"new_{number} {change['at']}", title, choice_slots(change, self._targets)))
        if not parts:
            raise EditError("The answer changes nothing.")
        return parts

    def build(self, work: WorkingCopy, parts: Sequence[Part]) -> None:
        for part in (part for part in parts if part.is_kept):
            field, _, name = part.id.partition(" ")
            if field == "gates":
                place, gate = self._gates[name], typed_logic(work, part["value"])
                is_required = isinstance(work.at(place.parent), Case | Achievement | Arm)
                work.set(place, gate or (AllOf(all=()) if is_required else None))
            elif field == "effects":
                work.set(self._ways[name].at("effects"), typed_logic(work, part["value"], is_effects=True))
            elif field == "links":
                work.set(self._ways[name].at("goto"), part["value"])
            elif field == "texts":
                work.apply(set_text(work, self._texts[name], part["value"]))
            else:
                work.apply(change_kind(work, name, "choice"))
                add_choice(work, name, part, part["goto"])


def _variables_in(holders: list[Any]) -> set[str]:
    parts = (part for record in holders if isinstance(record, Record) for _, part in walk(record))
    return {
        comparison.field[4:]
        for comparison in parts
        if isinstance(comparison, FIELD_READERS) and comparison.field.startswith("var.")
    }


def _gate_of(content: Content, way: Place) -> Place | None:
    record = content.at(way)
    if isinstance(record, Choice):
        return way.at("show_when" if record.show_when and not record.requirements else "requirements")
    return way.at("when") if isinstance(record, Case) else None


def _step_gate(content: Content, place: Place) -> Place | None:
    """The innermost condition that guards a place among a node's steps."""
    while place.path[:1] == ("steps",):
        fields = [field for field in _STEP_GATES if content.at(place.at(field))]
        if place.path[-1] in _STEP_GATES or fields:
            return place.at(*fields[:1])
        place = place.parent
    return None


def _gate_text(content: Content, place: Place) -> str:
    return print_condition(content.at(place), Vocabulary(content).dialect) if content.at(place) else ""
