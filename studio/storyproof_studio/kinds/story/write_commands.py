"""The Write menu: keyboard commands for everything that a scene needs."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QApplication

from storyproof.base.wording import counted
from storyproof.editing.fields import set_field
from storyproof.kinds.story.edits.unwritten import next_unwritten, unwritten_nodes
from storyproof.kinds.story.schema import NODES, ChoiceNode, EndingNode, way_path, ways
from storyproof.model.content import Place
from storyproof_studio.forms.binding import Field
from storyproof_studio.kinds.story.inspector.node_form import change_kind_with_notice
from storyproof_studio.kinds.story.node_styles import NODE_STYLES, NON_ENDING_KINDS, OUTCOME_TITLES
from storyproof_studio.kinds.story.workspace import StoryWorkspace
from storyproof_studio.shell.command import Command, Needs

_NEXT_OUTCOME = {"neutral": "win", "win": "loss", "loss": "neutral"}


def scene_commands(workspace: StoryWorkspace) -> list[Command]:
    def command(
        name: str,
        title: str,
        run: Callable[[StoryWorkspace], object],
        *keys: str,
        needs: Needs = workspace.has_scene,
    ) -> Command:
        return Command(name, title, lambda: run(workspace), keys, needs=needs)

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
        command("make_ending", "Make it an en&ding, a win or a loss", _end, "Ctrl+E"),
        *(
            command(
                f"make_{kind}",
                f"Change its kind: {NODE_STYLES[kind].title.lower()}",
                partial(_become, kind=kind),
            )
            for kind in NON_ENDING_KINDS
        ),
        command(
            "fix_here", "Fi&x the problem here", lambda it: it.problems.fix_at(_current_place(it)), "Ctrl+."
        ),
    ]


def _write_next(workspace: StoryWorkspace) -> None:
    document = workspace.document
    if (node_id := next_unwritten(document.content, workspace.selection.only)) is None:
        document.notified.emit("Every scene has its text.")
    else:
        workspace.selection.reveal(NODES.place(node_id, "text_key"))
        document.notified.emit(f"{counted(len(unwritten_nodes(document.content)), 'scene')} left to write.")


def _current_place(workspace: StoryWorkspace) -> Place:
    """The place of the focused field if it belongs to the selected node, or else the node's place."""
    node, widget = NODES.place(workspace.selection.only or ""), QApplication.focusWidget()
    while widget is not None and not isinstance(widget, Field):
        widget = widget.parentWidget()
    return widget.anchor.place if widget is not None and node.contains(widget.anchor.place) else node


def _current_way(workspace: StoryWorkspace) -> Place | None:
    """The exit that has the keyboard focus, or else the last exit, which was just typed."""
    here = _current_place(workspace)
    node = workspace.document.content[NODES][here.key]
    places = [here.entry.at(*way_path(node, index)) for index in range(len(ways(node)))]
    return next((place for place in places if place.contains(here)), places[-1] if places else None)


def _gate(workspace: StoryWorkspace, field: str) -> None:
    way = _current_way(workspace)
    if way is not None and isinstance(workspace.document.content[NODES][way.key], ChoiceNode):
        workspace.selection.reveal(way.at(field))
    else:
        workspace.document.notified.emit(
            "This node has no choice. Type [[Open the door->cellar]] to add one."
        )


def _effects(workspace: StoryWorkspace) -> None:
    way = _current_way(workspace)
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
