"""Where a story's commands appear."""

from storyproof.model.editor_state import STAGE_TITLES
from storyproof_studio.kind_protocol import MenuLayout
from storyproof_studio.kinds.story.node_styles import NON_ENDING_KINDS

_CLIPBOARD = ("cut_nodes", "copy_nodes", "paste_nodes")
_NODE_DRAFTS = ("draft_expand", "draft_choices", "draft_dialogue", "draft_rewrite")

MENUS = MenuLayout(
    views=("graph", "script", "data", "strings"),
    tools=("back", "forward", None, "add_node", "arrange", None, "play", "play_here"),
    exports=("export_page", "export_script", "import_draft"),
    edit=(
        *(*_CLIPBOARD, None),
        *("add_node", "rename", "duplicate", "delete", "make_start", None),
        *("select_all", "find", "replace_all", "arrange"),
    ),
    view=(
        *("prose", None),
        *("problems", "go_to", "back", "forward", None),
        *("zoom_in", "zoom_out", "zoom_reset", "fit"),
    ),
    own={
        "&Write": (
            *("script_or_details", "follow_link", "fold_lines", "add_comment", "comments", None),
            *("next_unwritten", None, "needs", "show_if", "effects", None),
            *("add_step", "step_menu", *(f"move_step_{way}" for way in ("up", "down", "in", "out"))),
            *("insert_variation", None),
            *("make_ending", *(f"make_{kind}" for kind in NON_ENDING_KINDS), None, "fix_here"),
        ),
        "&Organise": (
            *("new_chapter", "to_chapter", "fold", "fold_all", "unfold_all", "remove_chapter", None),
            *(f"mark_{stage}" for stage in STAGE_TITLES),
            *(None, "insert_node", "split_node", None),
            *("arrange_some", "align_row", "align_column", "space_row", "space_column", "snap", None),
            *("focus_paths", "unavoidable", None, "export_picture"),
        ),
    },
    play=(
        *("play", "play_again", "play_here", "play_when", "step_back", "step_on", "stop", None),
        *("debug", "breakpoint", None),
        *("save_run", "test", "cover", "autoplay", None),
        *("copy_report", "paste_report"),
    ),
    draft=(*_NODE_DRAFTS, "draft_premise"),
)
CARD_MENU = (
    *("play_here", "play_when", "breakpoint", None),
    *(*_NODE_DRAFTS, None),
    *("new_chapter", "to_chapter", "fold", "focus_paths", "insert_node", "make_start", None),
    *(*_CLIPBOARD, "rename", "duplicate", "delete"),
)
CANVAS_MENU = ("add_node", "paste_nodes", None, "select_all", "arrange", "fit")
