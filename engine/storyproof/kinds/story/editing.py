"""What the editing of any project needs to know about a story."""

from collections.abc import Callable, Collection, Mapping
from functools import partial

from storyproof.base.progress import Progress
from storyproof.base.wording import counted
from storyproof.editing.kind import Editing, Join
from storyproof.editing.migrations import VALUE_SORT
from storyproof.kinds.story.edits.card_rows import row_links
from storyproof.kinds.story.edits.chapters import set_label
from storyproof.kinds.story.edits.fixes import FIXES
from storyproof.kinds.story.edits.language_fixes import LANGUAGE_FIXES
from storyproof.kinds.story.edits.nodes import added_nodes, can_hold_a_save, put_title
from storyproof.kinds.story.edits.positions import place_unplaced
from storyproof.kinds.story.edits.scene_merge import joined_scene, with_steps_apart
from storyproof.kinds.story.edits.starter import starter_story
from storyproof.kinds.story.schema import CAST, NODES, PHRASES, STORY, VARIABLES, EndingNode
from storyproof.model.content import Content, Place
from storyproof.model.editor_state import CHAPTERS, NOTES
from storyproof.model.patch import Patch, WorkingCopy

_AREAS = {
    NODES.name: "node",
    VARIABLES.name: "variable",
    CAST.name: "cast",
    STORY.name: "achievement",
    PHRASES.name: "phrase",
}


class StoryEditing(Editing):
    starters: Mapping[str, Callable[[str], Content]] = {"": starter_story}
    fixes = FIXES | LANGUAGE_FIXES

    def extent(self, content: Content) -> str:
        return counted(len(content[NODES]), "node")

    def joiner(self, table: str, usual: Join) -> Join:
        return partial(joined_scene, usual) if table == NODES.name else usual

    def ready_to_merge(self, base: Content, mine: Content, theirs: Content) -> Content:
        return with_steps_apart(base, mine, theirs)

    def saved_names(self, content: Content) -> dict[str, set[str]]:
        nodes = content[NODES]
        variables = {name: variable for name, variable in content[VARIABLES].items() if not variable.formula}
        return {
            "node": set(nodes),
            "ending": {node.ending_id for node in nodes.values() if isinstance(node, EndingNode)},
            "variable": set(variables),
            "achievement": {earned.id for story in content[STORY].values() for earned in story.achievements},
            **{
                VALUE_SORT + name: set(variable.values)
                for name, variable in variables.items()
                if variable.values
            },
        }

    def text_key_parts(self, place: Place, role: str, holder: str | None) -> tuple[str, str]:
        area, role = super().text_key_parts(place, role, holder)
        if place.table == NODES.name and len(place.path) > 1:
            role = f"{holder}_{role}" if holder else "line" if place.path[0] == "steps" else "passage"
        return _AREAS.get(place.table, area), role

    def put_words(self, work: WorkingCopy, place: Place, words: str) -> None:
        if place.table == NOTES.name and place.path == ("title",):
            put_title(work, place.key, words)
        elif place.table in (NOTES.name, CHAPTERS.name):
            work.apply(set_label(work, place, words))
        else:
            work.set(place, words)

    def node_ids(self, content: Content) -> Collection[str]:
        return content[NODES]

    def added_nodes(self, patch: Patch) -> list[str]:
        return added_nodes(patch)

    def passing_nodes(self, content: Content) -> set[str]:
        nodes = content[NODES]
        # A save that is made during a call names the node that was called.
        called = {target for node in nodes.values() for target, is_call in row_links(node) if is_call}
        return {key for key, node in nodes.items() if key not in called and not can_hold_a_save(node)}

    def lay_out(self, content: Content, progress: Progress) -> Patch:
        return place_unplaced(content, progress)


PART = StoryEditing()
