"""The edits that the fixes of a story's findings name."""

import re
from typing import Any

from storyproof.base.identifiers import unique
from storyproof.base.wording import humanized
from storyproof.editing import fields
from storyproof.editing.fixes import adopt_stray, drop_flaw, free_item_id, set_or_remove
from storyproof.editing.kind import FixEdit
from storyproof.kinds.story.edits import declarations, links, nodes, renames, trap_marks
from storyproof.kinds.story.edits.positions import spot_after
from storyproof.kinds.story.schema import CAST, COMMANDS, NODES, PHRASES, STORY, TAGS, VARIABLES
from storyproof.model.content import STRAYS, Content, Place
from storyproof.model.editor_state import POSITIONS
from storyproof.model.patch import Patch, WorkingCopy
from storyproof.model.records import Flaw
from storyproof.text.names import word_slug

_RENAMES = {
    NODES.name: renames.rename_node,
    VARIABLES.name: renames.rename_variable,
    CAST.name: renames.rename_character,
    PHRASES.name: renames.rename_phrase,
    TAGS.name: renames.rename_tag,
    COMMANDS.name: renames.rename_command,
}


def _set(content: Content, place: Place, value: Any) -> Patch:
    if value is None and place.table == NODES.name and not place.path:
        return nodes.delete_nodes(content, [place.key])
    return set_or_remove(content, place, value)


def _create_target(content: Content, place: Place, _: None) -> Patch:
    work = WorkingCopy(content)
    wanted = content.at(place) or None
    if wanted and (wanted.istitle() or not re.fullmatch(r"[\w-]+", wanted)):
        # A script names a node by its title.
        work.set(
            place, node_id := links.create_after(work, place.key, wanted, spot_after(content, place.key))
        )
        links.adopt_links(work, node_id)
        return work.patch()
    title = humanized(wanted) if wanted else nodes.UNTITLED
    work.set(place, nodes.create_node(work, title, spot_after(content, place.key), wanted))
    return work.patch()


def _show_variable(content: Content, _: Place, name: str) -> Patch:
    declared = Patch() if name in content[VARIABLES] else declarations.declare_variable(content, name)
    return declared.then(declarations.set_visible(declared.apply(content), name, True))


def _add_speaker(content: Content, place: Place, _: None) -> Patch:
    work = WorkingCopy(content)
    added = declarations.add_character(content, humanized(content.at(place)), content.at(place))
    work.apply(added)
    work.set(place, added.within(CAST)[0].key)
    return work.patch()


def _mend_name(content: Content, place: Place, _: None) -> Patch:
    if place.path[-1:] == ("ending_id",):
        return renames.rename_ending(content, place.key, word_slug(content.at(place), "ending"))
    if place.path and place.table == STORY.name:
        return renames.rename_achievement(content, int(place.path[1]), free_item_id(content, place))
    if place.path:
        return fields.set_field(content, place, free_item_id(content, place))
    name = unique(word_slug(place.key, "unnamed"), content.tables[place.table])
    return _RENAMES[place.table](content, place.key, name)


def _drop_flaw(content: Content, place: Place, flaw: Flaw) -> Patch:
    work = WorkingCopy(content)
    work.apply(drop_flaw(content, place, flaw))
    if place.table == NODES.name and place.path == ("id",):
        work.set(place, place.key)
    return work.patch()


def _adopt_stray(content: Content, place: Place, _: None) -> Patch:
    work = WorkingCopy(content)
    work.apply(adopted := adopt_stray(content, place, None))
    for node_id in nodes.added_nodes(adopted):
        work.set(NODES.place(node_id, "id"), node_id)
        work.put(POSITIONS, node_id, spot_after(content, content[STRAYS][place.key].flaw.name))
    return work.patch()


FIXES: dict[str, FixEdit] = {
    "set": _set,
    "create_target": _create_target,
    "make_ending": lambda content, place, _: nodes.change_kind(content, place.key, "ending"),
    "mark_loop": lambda content, place, _: nodes.mark_loop(content, place.key, True),
    "mark_traps": lambda content, _, traps: trap_marks.mark_traps(content, traps, True),
    "unmark_traps": lambda content, _, traps: trap_marks.mark_traps(content, traps, False),
    "declare_variable": lambda content, _, name: declarations.declare_variable(content, name),
    "show_variable": _show_variable,
    "add_label": lambda content, place, _: declarations.set_visible(content, place.key, True),
    "add_value": lambda content, _, value: declarations.add_value(content, *value),
    "add_speaker": _add_speaker,
    "mend_name": _mend_name,
    "drop_flaw": _drop_flaw,
    "adopt_stray": _adopt_stray,
}
