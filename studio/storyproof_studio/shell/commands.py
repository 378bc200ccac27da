"""What the menus, the toolbar and the keys can do with a project, as data."""

from PySide6.QtGui import QKeySequence

from storyproof_studio.files.project_files import Files
from storyproof_studio.files.release_dialog import release
from storyproof_studio.kind_protocol import MenuItems, MenuLayout
from storyproof_studio.shell import draft_commands, pack_commands
from storyproof_studio.shell.command import Command
from storyproof_studio.shell.find_replace import replace_in_project
from storyproof_studio.shell.startup import opening_items
from storyproof_studio.shell.workspace import Workspace

_Key = QKeySequence.StandardKey


def project_commands(files: Files, workspace: Workspace) -> list[Command]:
    def replay_all() -> None:
        workspace.show_panel("Saved playtests")
        workspace.playtests.replay_all()

    history = workspace.document.history
    return [
        Command("save", "&Save", files.save, (_Key.Save,), "content-save-outline", is_icon_only=True),
        Command("save_as", "Save &as…", files.save_as, ("Ctrl+Shift+S",)),
        Command("versions", "Earlier &versions…", files.browse_versions, icon="history"),
        Command("export", "&Export…", files.export, ("Ctrl+Shift+E",), "export"),
        Command(
            "release",
            "Re&lease version…",
            lambda: release(workspace.editors, workspace.document),
            icon="tag-outline",
        ),
        Command("close", "&Close project", files.close, ("Ctrl+W",)),
        Command(
            "undo",
            "&Undo",
            lambda: workspace.document.undo(),
            (_Key.Undo,),
            "undo",
            history.canUndo,
            is_icon_only=True,
        ),
        Command(
            "redo",
            "&Redo",
            lambda: workspace.document.redo(),
            (_Key.Redo, "Ctrl+Y"),
            "redo",
            history.canRedo,
            is_icon_only=True,
        ),
        Command("find", "&Find", workspace.find, (_Key.Find,), "magnify"),
        Command(
            "replace_all",
            "Find and r&eplace…",
            lambda: replace_in_project(workspace.editors, workspace.document),
            ("Ctrl+H",),
            "find-replace",
            workspace.is_outside_strings,
        ),
        Command("data", "&Data", workspace.enter_data, ("Ctrl+2",), "table"),
        Command("strings", "S&trings", lambda: workspace.show_view("strings"), ("Ctrl+3",), "translate"),
        Command(
            "problems",
            "Go to the pro&blems",
            workspace.go_to_problems,
            ("Ctrl+4",),
            needs=workspace.is_outside_strings,
        ),
        *pack_commands.translating_commands(files, workspace),
        *draft_commands.drafting_commands(workspace),
        Command("test", "&Replay all playtests", replay_all, ("Ctrl+T",)),
        *workspace.document.kind.commands(workspace, files),
    ]


def project_menus(kind: MenuLayout) -> dict[str, MenuItems]:
    return {
        "&File": (
            *opening_items(),
            *("save", "save_as", "export", *kind.exports, "release", None),
            *("versions", "recover", None, "close"),
        ),
        "&Edit": ("undo", "redo", None, *kind.edit),
        "&View": (*kind.views, *kind.view, None),
        **kind.own,
        "&Play": kind.play,
        "&Translate": pack_commands.MENU,
        "&Draft": (*kind.draft, "draft_translate", None, "drafts", "model"),
    }


def project_toolbar(kind: MenuLayout) -> MenuItems:
    return *kind.views, None, "save", "undo", "redo", None, *kind.tools
