"""The commands of the script editor."""

from collections.abc import Callable

from storyproof_studio.kinds.story.script import line_actions
from storyproof_studio.kinds.story.script.comment_list import show_comments
from storyproof_studio.kinds.story.script.editor import ScriptEditor
from storyproof_studio.kinds.story.workspace import StoryWorkspace
from storyproof_studio.shell.command import Command


def script_commands(workspace: StoryWorkspace) -> list[Command]:
    def on_line(name: str, title: str, run: Callable[[ScriptEditor], object], *keys: str) -> Command:
        def run_in_script() -> None:
            if pane := workspace.enter_script_pane():
                run(pane.editor)
            else:
                workspace.document.notified.emit(
                    "Put the cursor on a line of a script first. F3 shows the script."
                )

        return Command(name, title, run_in_script, keys, needs=workspace.has_scene)

    return [
        Command("script", "S&cript", workspace.enter_script, ("Ctrl+5",), "script-text-outline"),
        Command(
            "script_or_details",
            "Script or detai&ls",
            workspace.toggle_details,
            ("F3",),
            needs=workspace.has_scene,
        ),
        on_line(
            "follow_link", "&Go to where the line leads", line_actions.follow_link, "Alt+Return", "Alt+Enter"
        ),
        on_line("fold_lines", "F&old or unfold the lines", line_actions.toggle_fold, "Ctrl+;"),
        on_line("add_comment", "Add a &comment", line_actions.add_comment, "Ctrl+/"),
        Command(
            "comments",
            "List &the comments…",
            lambda: show_comments(workspace.editors, workspace.document),
            needs=workspace.is_outside_strings,
        ),
    ]
