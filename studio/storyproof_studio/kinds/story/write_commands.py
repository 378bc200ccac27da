"""The Write menu: keyboard commands for everything that a scene needs."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtWidgets import QApplication, QMenu

from storyproof.base.wording import counted
from storyproof.editing.fields import set_field
from storyproof.kinds.story.edits.step_places import (
    beside,
    end_of,
    gap_outside,
    gaps_inside_neighbours,
    is_step,
    step_around,
)
from storyproof.kinds.story.edits.unwritten import next_unwritten, unwritten_nodes
from storyproof.kinds.story.schema import NODES, ChoiceNode, EndingNode, InnerChoice, LineStep, way_path, ways
from storyproof.model.content import Place
from storyproof_studio.forms.binding import Field
from storyproof_studio.kinds.story.inspector import step_actions
from storyproof_studio.kinds.story.inspector.node_form import change_kind_with_notice
from storyproof_studio.kinds.story.inspector.step_menus import MOVE_KEYS, offer_parts, offer_steps, pop_up
from storyproof_studio.kinds.story.inspector.step_row import StepRow
from storyproof_studio.kinds.story.inspector.story_text import StoryTextField, offer_insertions
from storyproof_studio.kinds.story.node_styles import NODE_STYLES, NON_ENDING_KINDS, OUTCOME_TITLES
from storyproof_studio.kinds.story.script import line_actions
from storyproof_studio.kinds.story.script.editor import ScriptEditor
from storyproof_studio.kinds.story.workspace import StoryWorkspace
from storyproof_studio.shell.command import Command, Needs

F = TypeVar("F", bound=Field)

_NOT_IN_A_STEP = "Put the cursor in a step first. Ctrl+K adds one."
# What the commands for forms do in a script.
_IN_A_SCRIPT: dict[str, Callable[[ScriptEditor], object]] = {
    "needs": partial(line_actions.open_option, name="needs"),
    "show_if": partial(line_actions.open_option, name="if"),
    "effects": partial(line_actions.open_option, name="~"),
    "add_step": line_actions.add_step,
    "step_menu": line_actions.open_line_menu,
    "insert_variation": line_actions.insert_variation,
    **{f"move_step_{way}": partial(line_actions.move, way=way) for way in MOVE_KEYS},
}
_NEXT_OUTCOME = {"neutral": "win", "win": "loss", "loss": "neutral"}


def scene_commands(workspace: StoryWorkspace) -> list[Command]:
    def command(
        name: str,
        title: str,
        run: Callable[[StoryWorkspace], object],
        *keys: str,
        needs: Needs = workspace.has_scene,
    ) -> Command:
        def run_here() -> None:
            if name in _IN_A_SCRIPT and (pane := workspace.enter_script_pane()):
                _IN_A_SCRIPT[name](pane.editor)
            else:
                run(workspace)

        return Command(name, title, run_here, keys, needs=needs)

    def has_scene_or_data() -> bool:
        return workspace.has_scene() or workspace.view == "data"

    return [
        command(
            "next_unwritten",
            "&Next unwritten scene",
            _write_next,
            "Ctrl+Return",
            "Ctrl+Enter",
            needs=workspace.is_outside_strings,
        ),
        command("needs", "What the choice n&eeds", partial(_gate, field="requirements"), "Ctrl+R"),
        command("show_if", "&Show the choice if", partial(_gate, field="show_when"), "Ctrl+Shift+R"),
        command("effects", "E&ffects of the choice", _effects, "Ctrl+Shift+F"),
        command("add_step", "&Add a step…", _add_step, "Ctrl+K"),
        command("step_menu", "&More for this step…", _open_step_menu, "Ctrl+M"),
        *(
            command(f"move_step_{way}", f"Move the step {way}", partial(_move_step, way=way), keys)
            for way, keys in MOVE_KEYS.items()
        ),
        command(
            "insert_variation",
            "Insert a &variation or conditional words…",
            _insert_variation,
            "Ctrl+Shift+A",
            needs=has_scene_or_data,
        ),
        command("make_ending", "Make it an en&ding, a win or a loss", _end, "Ctrl+E"),
        *(
            command(
                f"make_{kind}",
                f"Change its kind: {NODE_STYLES[kind].title.lower()}",
                partial(_become, kind=kind),
            )
            for kind in NON_ENDING_KINDS
        ),
        command("fix_here", "Fi&x the problem here", _fix_here, "Ctrl+.", needs=has_scene_or_data),
    ]


def _write_next(workspace: StoryWorkspace) -> None:
    document = workspace.document
    if (node_id := next_unwritten(document.content, workspace.selection.only)) is None:
        document.notified.emit("Every scene has its text.")
    else:
        workspace.selection.reveal(NODES.place(node_id, "text_key"))
        document.notified.emit(f"{counted(len(unwritten_nodes(document.content)), 'scene')} left to write.")


def _focused(cls: type[F]) -> F | None:
    """The innermost field of this class that holds the keyboard focus."""
    widget = QApplication.focusWidget()
    while widget is not None and not isinstance(widget, cls):
        widget = widget.parentWidget()
    return widget


def _current_place(workspace: StoryWorkspace) -> Place:
    """The place of the focused field if it belongs to the selected node, or else the node's place."""
    node, field = NODES.place(workspace.selection.only or ""), _focused(Field)
    return field.anchor.place if field is not None and node.contains(field.anchor.place) else node


def _fix_here(workspace: StoryWorkspace) -> None:
    if (pane := workspace.script_pane) and pane.editor.hasFocus():
        if not pane.notices.take_near_name():
            workspace.problems.fix_at(pane.editor.place)
        return
    field = _focused(Field)
    is_in_data = field is not None and workspace.view == "data" and workspace.data.isAncestorOf(field)
    workspace.problems.fix_at(field.anchor.place if field and is_in_data else _current_place(workspace))


def _add_step(workspace: StoryWorkspace) -> None:
    """It goes after the step that has the cursor, in place of an empty line, or else at the end."""
    document, here, row = workspace.document, _current_place(workspace), _focused(StepRow)
    step = step_around(here)
    if row is not None:
        gap = row.next_gap
    elif step is not None:
        gap = here.parent.at("steps", 0) if here.path[-1] == "label_key" else beside(step, 1)
    else:
        gap = end_of(document.content, here.entry.at("steps"))
    blank = step if step and step_actions.is_blank_line(document.content, step) else None

    def fill(menu: QMenu) -> None:
        offer_steps(menu, document, gap, blank)
        offer_parts(menu, document, gap, blank)

    if not here.path:
        workspace.selection.reveal(here.at("text_key"))
    pop_up(QApplication.focusWidget() or workspace.inspector, fill)


def _open_step_menu(workspace: StoryWorkspace) -> None:
    if workspace.view == "prose" and step_around(here := _current_place(workspace)):
        # The focus mode has no menus, so the step is shown in the inspector.
        workspace.show_view("graph")
        workspace.selection.reveal(here)
    if row := _focused(StepRow):
        row.open_menu()
    else:
        workspace.document.notified.emit(_NOT_IN_A_STEP)


def _move_step(workspace: StoryWorkspace, way: str) -> None:
    document, here, row = workspace.document, _current_place(workspace), _focused(StepRow)
    if (place := row.item if row else step_around(here)) is None:
        document.notified.emit(_NOT_IN_A_STEP)
        return
    if way in ("up", "down"):
        gap = step_actions.gap_towards(document.content, place, -1 if way == "up" else 1)
    elif not is_step(place):
        gap = None
    elif way == "in":
        gap = next(iter(gaps_inside_neighbours(document.content, place)), None)
    else:
        gap = gap_outside(place)
    step_actions.move_to(document, place, gap, here)


def _insert_variation(workspace: StoryWorkspace) -> None:
    if field := _focused(StoryTextField):
        pop_up(field.box, partial(offer_insertions, field.box))
    else:
        workspace.document.notified.emit("Put the cursor in a text or a line first.")


def _inner_choice(workspace: StoryWorkspace) -> Place | None:
    """The innermost choice among the steps that holds the cursor."""
    place = _current_place(workspace)
    while place.path and not isinstance(workspace.document.content.at(place), InnerChoice):
        place = place.parent
    return place if place.path else None


def _current_way(workspace: StoryWorkspace) -> Place | None:
    """The exit that has the keyboard focus, or else the last exit, which was just typed."""
    here = _current_place(workspace)
    node = workspace.document.content[NODES][here.key]
    places = [here.entry.at(*way_path(node, index)) for index in range(len(ways(node)))]
    return next((place for place in places if place.contains(here)), places[-1] if places else None)


def _gate(workspace: StoryWorkspace, field: str) -> None:
    way, step = _current_way(workspace), step_around(_current_place(workspace))
    if field == "show_when" and step and isinstance(workspace.document.content.at(step), LineStep):
        workspace.selection.reveal(step.at("when"))
    elif choice := _inner_choice(workspace):
        workspace.selection.reveal(choice.at(field))
    elif way is not None and isinstance(workspace.document.content[NODES][way.key], ChoiceNode):
        workspace.selection.reveal(way.at(field))
    else:
        workspace.document.notified.emit(
            "This node has no choice. Type [[Open the door->cellar]] to add one."
        )


def _effects(workspace: StoryWorkspace) -> None:
    way = _inner_choice(workspace) or _current_way(workspace)
    workspace.selection.reveal(
        _current_place(workspace).entry.at("on_enter") if way is None else way.at("effects")
    )


def _become(workspace: StoryWorkspace, kind: str) -> None:
    document = workspace.document
    document.edit("Change kind", partial(change_kind_with_notice, document), workspace.selection.only, kind)


def _end(workspace: StoryWorkspace) -> None:
    document, node_id = workspace.document, workspace.selection.only or ""
    node = document.content[NODES][node_id]
    if isinstance(node, EndingNode):
        outcome = _NEXT_OUTCOME.get(node.outcome or "neutral", "win")
        document.edit("Change outcome", set_field, NODES.place(node_id, "outcome"), outcome)
        document.notified.emit(f"This ending is {OUTCOME_TITLES[outcome].lower()}.")
    else:
        # A message about lost links, if there is one, replaces this message.
        document.notified.emit("This is an ending. Do it again for a win, and again for a loss.")
        _become(workspace, "ending")
