"""The translator's commands."""

from collections.abc import Callable

from storyproof.base.wording import quoted
from storyproof.packs.stack import apply_packs
from storyproof.text.placeholders import sketch
from storyproof.workers import proving
from storyproof_studio.files.project_files import Files
from storyproof_studio.shell.command import Command
from storyproof_studio.shell.reskin_window import reskin
from storyproof_studio.shell.workspace import Workspace
from storyproof_studio.strings import exchange, pack_dialogs, word_dialogs
from storyproof_studio.strings.editor import StringsEditor


def translating_commands(files: Files, workspace: Workspace) -> list[Command]:
    def for_pack(name: str, title: str, run: Callable[[StringsEditor], object], *keys: str) -> Command:
        return Command(name, title, lambda: run(workspace.strings), keys, needs=workspace.has_pack)

    def for_line(name: str, title: str, run: Callable[[StringsEditor], object], *keys: str) -> Command:
        return Command(name, title, lambda: run(workspace.strings), keys, needs=workspace.has_line)

    def new_pack() -> None:
        workspace.show_view("strings")
        if pack_dialogs.new_pack(workspace.editors, workspace.document):
            workspace.strings.line.target.take_focus()

    return [
        Command("new_pack", "&New pack…", new_pack),
        for_pack(
            "pack_settings",
            "Pack s&ettings…",
            lambda it: pack_dialogs.pack_settings(it, it.view_state.document, it.view_state.pack_id),
        ),
        for_pack(
            "reskin",
            "Change its recor&ds…",
            lambda it: reskin(it, it.view_state.document, it.view_state.pack_id),
        ),
        for_pack("next_pack", "Ne&xt pack", StringsEditor.next_pack, "Ctrl+]"),
        for_pack("glossary", "Gl&ossary…", lambda it: word_dialogs.edit_glossary(it, it.view_state)),
        for_pack("phrases", "Its own p&hrases…", lambda it: word_dialogs.edit_phrases(it, it.view_state)),
        for_pack("replace", "Find and repl&ace…", _replace, "Ctrl+H"),
        for_pack(
            "import_strings",
            "&Import translations…",
            lambda it: exchange.choose_import(it, it.view_state, files.folder),
        ),
        for_pack(
            "export_strings",
            "Export the &lines…",
            lambda it: exchange.export_pack(it, it.view_state, files.folder),
        ),
        for_line(
            "save_line",
            "&Save and next",
            lambda it: it.mark("Mark as translated", None),
            "Ctrl+Return",
            "Ctrl+Enter",
        ),
        for_line(
            "review_line",
            "&Reviewed, and next",
            lambda it: it.mark("Mark as reviewed", "reviewed"),
            "Ctrl+Shift+Return",
            "Ctrl+Shift+Enter",
        ),
        for_line("still_correct", "Still &correct", lambda it: it.mark("Still correct", None), "F4"),
        for_line(
            "draft_line",
            "&Back to draft",
            lambda it: it.mark("Mark as a draft", "draft", go_on=False),
            "Ctrl+Shift+U",
        ),
        for_line("clear_line", "Clear t&he translation", StringsEditor.clear_lines, "Ctrl+Shift+Del"),
        for_line("next_line", "Nex&t line", lambda it: it.step(1), "Alt+Down"),
        for_line("previous_line", "Pre&vious line", lambda it: it.step(-1), "Alt+Up"),
        for_line("copy_source", "Cop&y the source", StringsEditor.copy_source, "Ctrl+Shift+C"),
        for_line("placeholder", "Insert a &placeholder", lambda it: it.line.insert_placeholder(), "Ctrl+P"),
        for_line("forms", "Plural and select &forms…", lambda it: it.line.offer_forms(), "Ctrl+J"),
        for_line("dismiss", "Dis&miss the first check", StringsEditor.dismiss_check, "Ctrl+Shift+K"),
        for_line("show_in_game", "Show in &game", _show_in_game, "Ctrl+G"),
    ]


def _replace(editor: StringsEditor) -> None:
    word_dialogs.find_and_replace(editor, editor.view_state)
    # In the filter's box, Undo would take back what was typed there instead.
    editor.line.target.take_focus()


def _show_in_game(editor: StringsEditor) -> None:
    view_state, document = editor.view_state, editor.view_state.document
    content, pack_id, key = view_state.content, view_state.pack_id, view_state.key
    found = document.work(
        editor,
        "Finding a way to the line",
        lambda worker, progress: proving.line_route(worker, apply_packs(content, [pack_id]), key, progress),
    )
    if found is None:
        return
    if found.route:
        is_draft = view_state.entry.text and view_state.entry.state == "draft"
        draft = " A draft is played once Save and next confirms it." if is_draft else ""
        line = quoted(sketch(view_state.source or view_state.entry.text), 40)
        document.playtest.show_line(found.route, line, draft, pack_id)
    else:
        document.kind.show_unreached_line(editor, document, found, pack_id)


MENU = (
    *(
        "save_line",
        "review_line",
        "still_correct",
        "draft_line",
        "clear_line",
        "next_line",
        "previous_line",
        None,
    ),
    *("copy_source", "placeholder", "forms", "dismiss", "show_in_game", None),
    *("replace", "glossary", "phrases", "import_strings", "export_strings", None),
    *("new_pack", "pack_settings", "reskin", "next_pack"),
)
