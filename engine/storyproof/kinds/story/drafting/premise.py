"""A first small story from a premise."""

from collections.abc import Sequence
from typing import Any

from storyproof.base.errors import EditError
from storyproof.drafting.parts import Ask, Part, Slot
from storyproof.drafting.schemas import Schema, group, words
from storyproof.drafting.task import DraftTask
from storyproof.editing.texts import set_text, set_title
from storyproof.kinds.story.drafting import scenes
from storyproof.kinds.story.drafting.logic import LOGIC, add_choice, choice_schema, choice_slots
from storyproof.kinds.story.edits.declarations import set_visible
from storyproof.kinds.story.edits.nodes import delete_nodes
from storyproof.kinds.story.edits.positions import arrange
from storyproof.kinds.story.edits.renames import rename_variable
from storyproof.kinds.story.edits.starter import starter_story
from storyproof.kinds.story.schema import NODES, STORY, VARIABLES, Variable
from storyproof.model.content import STRINGS, Content
from storyproof.model.patch import WorkingCopy
from storyproof.model.text_keys import text_keys
from storyproof.text.names import word_slug
from storyproof.text.placeholders import rename_placeholder

_STAT = "stat"
_VARIABLES = {_STAT: Variable(type="int", initial=2, min=0, max=10)}
_SCENES, _ENDINGS = ["scene_a", "scene_b", "scene_c", "scene_d"], ["ending_a", "ending_b"]


def is_untouched(content: Content) -> bool:
    starter = starter_story("")
    keys = [key for node in starter[NODES].values() for _, key in text_keys(node)]
    is_same = all(content[STRINGS].get(key) == starter[STRINGS][key] for key in keys)
    return is_same and content[NODES] == starter[NODES] and not content[VARIABLES]


def _variable_for(label: str) -> str:
    name = word_slug(label, _STAT)
    return _STAT if name in ("turn", "ending") else name


def _renamed(answer: Any, name: str) -> Any:
    """The schema has to name the variable before the model has."""
    if isinstance(answer, dict):
        return {
            key: name if (key, item) == ("variable", _STAT) else _renamed(item, name)
            for key, item in answer.items()
        }
    if isinstance(answer, list):
        return [_renamed(item, name) for item in answer]
    return rename_placeholder(answer, _STAT, name) if isinstance(answer, str) else answer


class Premise(DraftTask):
    title = "Start from a premise"
    most_tokens = 3600

    def __init__(self, content: Content, ask: Ask) -> None:
        super().__init__(content, ask)
        if not is_untouched(content):
            raise EditError("A premise starts a story, and this one has begun. Make a new story first.")
        if not ask.prompt.strip():
            raise EditError("Say what the story is about.")
        self.watched = [
            *map(NODES.place, content[NODES]),
            *map(STRINGS.place, content[STRINGS]),
            VARIABLES.place(_STAT),
        ]

    def instructions(self) -> str:
        return (
            "Write a short branching story from the writer's premise. "
            "Give its “title”, a “description” of one sentence, and "
            f"“stat_name”, one word for a number that matters in "
            f"it. That variable is called {_STAT}; it starts at 2, "
            f"and goes from 0 to 10. Its scenes are {', '.join(_SCENES)}, "
            f"in that order, and the last leads to {_ENDINGS[0]}. "
            f"“other_way” is a second choice in the last scene, "
            f"which leads to {_ENDINGS[1]}.\n{scenes.FIELDS} {LOGIC}"
        )

    def schema(self) -> Schema:
        chain = {
            key: scenes.scene_schema(_VARIABLES, [*_SCENES[index + 1 :], *_ENDINGS])
            for index, key in enumerate(_SCENES)
        }
        endings = {key: scenes.scene_schema(_VARIABLES, []) for key in _ENDINGS}
        return group(
            title=words(60),
            description=words(240),
            stat_name=words(20),
            **chain,
            other_way=choice_schema(_VARIABLES, None),
            **endings,
        )

    def parts(self, answer: Any) -> list[Part]:
        variable = _variable_for(answer["stat_name"])
        answer = _renamed(answer, variable)
        targets = {key: answer[key]["title"] for key in (*_SCENES, *_ENDINGS)}
        about = {
            "title": Slot("Title", answer["title"].strip()),
            "description": Slot("Description", answer["description"].strip()),
            "stat_name": Slot("Its number", answer["stat_name"].strip(), known_as=variable),
        }
        onward = [*_SCENES[1:], _ENDINGS[0], None, None]
        return [
            Part("about", "The story", about, is_needed=True),
            *(
                scenes.scene_part(key, answer[key], after, targets)
                for key, after in zip(targets, onward, strict=True)
            ),
            Part(
                "other_way",
                "Another choice in the last scene",
                choice_slots(answer["other_way"], targets, _ENDINGS[1]),
            ),
        ]

    def build(self, work: WorkingCopy, parts: Sequence[Part]) -> None:
        about, *chain, other_way = parts
        work.apply(delete_nodes(work, list(work[NODES])))
        work.apply(set_title(work, about["title"]))
        work.apply(set_text(work, STORY.place("", "description_key"), about["description"]))
        variable = about.slots["stat_name"].known_as
        work.put(VARIABLES, variable, _VARIABLES[_STAT])
        work.apply(set_visible(work, variable, True))
        work.apply(set_text(work, VARIABLES.place(variable, "label_key"), about["stat_name"]))
        became = scenes.add_scenes(work, chain, "")
        work.set(STORY.place("", "start_node_id"), became[_SCENES[0]])
        if other_way.is_kept and (kept := [part.id for part in chain if part.is_kept and part.id in _SCENES]):
            add_choice(work, became[kept[-1]], other_way, became.get(other_way["goto"], other_way["goto"]))
        work.apply(rename_variable(Content(work.tables), variable, _variable_for(about["stat_name"])))
        work.apply(arrange(work))
