"""Drafts at one node: a branch, choices, dialogue and a rewrite."""

from collections.abc import Sequence
from typing import Any

from storyproof.base.errors import EditError
from storyproof.base.identifiers import unique
from storyproof.base.wording import quoted
from storyproof.drafting.parts import Ask, Part, Slot
from storyproof.drafting.schemas import Schema, group, one_of, several, words
from storyproof.drafting.task import DraftTask
from storyproof.editing.fields import append
from storyproof.editing.texts import add_text, set_text, text_at
from storyproof.kinds.story.drafting import scenes
from storyproof.kinds.story.drafting.context import Surroundings
from storyproof.kinds.story.drafting.logic import LOGIC, add_choice, choice_schema, choice_slots
from storyproof.kinds.story.edits.declarations import set_speaker
from storyproof.kinds.story.edits.nodes import change_kind
from storyproof.kinds.story.edits.positions import clear_below
from storyproof.kinds.story.places import character_name
from storyproof.kinds.story.schema import NODES, AutoNode, ChoiceNode, Passage, ways
from storyproof.model.content import STRINGS, Content
from storyproof.model.editor_state import node_title
from storyproof.model.patch import WorkingCopy

MOST_AT_ONCE = 8
_LONGEST_REWRITE = 8000


class AtNode(DraftTask):
    def __init__(self, content: Content, ask: Ask) -> None:
        super().__init__(content, ask)
        if ask.node is None or ask.node not in content[NODES]:
            raise EditError("Select the scene that the draft is for.")
        self.node: str = ask.node
        self.around = Surroundings(content, [self.node], ask.budget)
        self.count = min(max(ask.count, 1), MOST_AT_ONCE)
        self.watched = [NODES.place(self.node), STRINGS.place(content[NODES][self.node].text_key)]

    def context(self) -> str:
        return self.around.text()

    def _require_choices(self) -> None:
        if not isinstance(self.content[NODES][self.node], ChoiceNode | AutoNode):
            raise EditError(
                f"{quoted(node_title(self.content, self.node))} takes "
                f"no choices. Pick a scene where the player chooses."
            )

    def _logic(self) -> str:
        return LOGIC if self.around.variables else ""


class Expand(AtNode):
    title = "Expand into a branch"

    def __init__(self, content: Content, ask: Ask) -> None:
        super().__init__(content, ask)
        self._require_choices()
        onward = (way.goto for way in ways(content[NODES][self.node]) if way.goto in content[NODES])
        self.rejoin = ask.rejoin or next((option for option in onward if option != self.node), None)
        if self.rejoin and self.rejoin not in content[NODES]:
            raise EditError(f"There is no scene {quoted(self.rejoin)} to rejoin.")
        self.ids = [unique(f"new_scene_{letter}", content[NODES]) for letter in "abcdefgh"[: self.count]]
        self._chain = [*self.ids, *([self.rejoin] if self.rejoin else [])]
        self.most_tokens = 300 + 650 * self.count

    def instructions(self) -> str:
        end = f"The last leads back to the scene {self.rejoin}" if self.rejoin else "The last is an ending"
        words = (
            self.content[STRINGS].get(self.content[NODES][self.rejoin].text_key, "")[:300]
            if self.rejoin
            else ""
        )
        return (
            f"Write a new branch that starts from the scene {self.node}. "
            f"“entry” is the new choice there that leads into it. "
            f"Its scenes are {', '.join(self.ids)}, in that "
            f"order. {end}{words and f', which begins: {words}'}\n"
            f"{scenes.FIELDS} {self._logic()}"
        )

    def schema(self) -> Schema:
        variables = self.around.variables
        chain = {
            key: scenes.scene_schema(variables, self._chain[index + 1 :])
            for index, key in enumerate(self.ids)
        }
        return group(entry=choice_schema(variables, None), **chain)

    def parts(self, answer: Any) -> list[Part]:
        targets = self.around.titles() | (
            {self.rejoin: node_title(self.content, self.rejoin)} if self.rejoin else {}
        )
        targets = {key: answer[key]["title"] for key in self.ids} | targets
        entry = Part(
            "entry",
            f"New choice in {quoted(node_title(self.content, self.node))}",
            choice_slots(answer["entry"], targets, self.ids[0]),
            is_needed=True,
        )
        onward = [*self._chain[1:], None]
        return [
            entry,
            *(
                scenes.scene_part(key, answer[key], after, targets)
                for key, after in zip(self.ids, onward, strict=False)
            ),
        ]

    def build(self, work: WorkingCopy, parts: Sequence[Part]) -> None:
        entry, *chain = parts
        work.apply(change_kind(work, self.node, "choice"))
        became = scenes.add_scenes(work, chain, self.node)
        add_choice(work, self.node, entry, became.get(entry["goto"], entry["goto"]))
        clear_below(work, self.node)


class Choices(AtNode):
    title = "Suggest choices"

    def __init__(self, content: Content, ask: Ask) -> None:
        super().__init__(content, ask)
        self._require_choices()

    def instructions(self) -> str:
        return (
            f"Suggest up to {self.count} more “choices” for the scene "
            f"{self.node}, unlike those it has. Each has a “label” "
            f"that the player clicks, and a “goto”, the scene that it leads to. {self._logic()}"
        )

    def schema(self) -> Schema:
        return group(
            choices=several(choice_schema(self.around.variables, self.around.targets), self.count, 1)
        )

    def parts(self, answer: Any) -> list[Part]:
        choices = enumerate(answer["choices"][: self.count])
        return [
            Part(f"choice_{number}", "New choice", choice_slots(choice, self.around.titles()))
            for number, choice in choices
        ]

    def build(self, work: WorkingCopy, parts: Sequence[Part]) -> None:
        work.apply(change_kind(work, self.node, "choice"))
        for part in (part for part in parts if part.is_kept):
            add_choice(work, self.node, part, part["goto"])
        clear_below(work, self.node)


class Dialogue(AtNode):
    title = "A character and dialogue"

    def __init__(self, content: Content, ask: Ask) -> None:
        super().__init__(content, ask)
        self._new, self._narrator = (unique(role, self.around.cast) for role in ("newcomer", "narrator"))

    def instructions(self) -> str:
        return (
            f"Invent a character for the scene {self.node}. Give "
            f"their “name”; “greeting”, the first thing that they say; "
            f"and the “lines” that follow, each with its “speaker” "
            f"and its “text”. The new character is {self._new}."
        )

    def schema(self) -> Schema:
        line = group(speaker=one_of([self._new, self._narrator, *self.around.cast]), text=words(300))
        return group(name=words(40), greeting=words(300), lines=several(line, self.count + 2, 1))

    def parts(self, answer: Any) -> list[Part]:
        name = answer["name"].strip()
        speakers = {self._new: name, self._narrator: "The narrator"} | {
            key: character_name(self.content, key) for key in self.around.cast
        }
        lines = [{"speaker": self._new, "text": answer["greeting"]}, *answer["lines"][: self.count + 2]]
        return [
            Part("name", "New character", {"name": Slot("Name", name)}, is_needed=True),
            *(
                Part(
                    f"line_{number}",
                    "New line",
                    {
                        "speaker": Slot("Speaker", line["speaker"], "pick", options=speakers),
                        "text": Slot("Text", line["text"].strip(), "prose"),
                    },
                )
                for number, line in enumerate(lines)
            ),
        ]

    def build(self, work: WorkingCopy, parts: Sequence[Part]) -> None:
        place = NODES.place(self.node, "passages")
        for part in (part for part in parts[1:] if part.is_kept):
            speaker = None if part["speaker"] in (self._new, self._narrator) else part["speaker"]
            append(
                work,
                place,
                Passage(text_key=add_text(work, "node", self.node, "passage", part["text"]), speaker=speaker),
            )
            if part["speaker"] == self._new:
                work.apply(
                    set_speaker(
                        work, place.at(len(work.at(place)) - 1, "speaker"), " ".join(parts[0]["name"].split())
                    )
                )


class Rewrite(AtNode):
    title = "Rewrite in another tone"

    def __init__(self, content: Content, ask: Ask) -> None:
        super().__init__(content, ask)
        self._place = ask.place or NODES.place(self.node, "text_key")
        whole = text_at(content, self._place)
        start, end = ask.span or (0, len(whole))
        selected = whole[start:end]
        # The spaces at its edges belong to the sentences round it.
        start, end = start + len(selected) - len(selected.lstrip()), start + len(selected.rstrip())
        self._before, self._old, self._after = whole[:start], whole[start:end], whole[end:]
        if not self._old:
            raise EditError("There is no text here to rewrite.")
        if len(self._old) > _LONGEST_REWRITE:
            raise EditError(
                f"Select a part of this text: at most {_LONGEST_REWRITE:,} letters are rewritten at once."
            )
        self.watched = [self._place, STRINGS.place(content.at(self._place))]
        self.most_tokens = 400 + 2 * len(self._old)

    def instructions(self) -> str:
        return (
            "Rewrite the following, and give it as “text”. Keep "
            "its meaning, and keep anything in {braces} as it is.\n" + self._old
        )

    def schema(self) -> Schema:
        return group(text=words(2 * len(self._old) + 120))

    def parts(self, answer: Any) -> list[Part]:
        return [
            Part(
                "text",
                "Rewritten",
                {"text": Slot("Text", answer["text"].strip(), "prose", self._old)},
                is_needed=True,
            )
        ]

    def build(self, work: WorkingCopy, parts: Sequence[Part]) -> None:
        work.apply(set_text(work, self._place, self._before + parts[0]["text"] + self._after))
