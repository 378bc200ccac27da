"""Going to a node by typing its name."""

from PySide6.QtWidgets import QWidget

from storyproof.kinds.story.places import text_preview
from storyproof.kinds.story.schema import NODES
from storyproof.model.editor_state import node_title
from storyproof_studio.kinds.story.document import StoryDocument
from storyproof_studio.kinds.story.node_styles import NODE_STYLES
from storyproof_studio.widgets.picker import Pick, Picker, best_matches


def go_to_node(parent: QWidget, document: StoryDocument) -> None:
    content, nodes = document.content, document.content[NODES]
    lately = [key for key in document.navigation.latest_first() if key in nodes]
    titles = {key: node_title(content, key) for key in (*lately, *sorted(nodes))}

    def matching(typed: str) -> list[Pick]:
        return [
            Pick(
                key,
                titles[key],
                text_preview(content, nodes[key].text_key),
                NODE_STYLES[nodes[key].kind].icon,
            )
            for key in best_matches(typed, titles)
        ]

    def go(key: str) -> None:
        # A change on disk may have taken it away meanwhile.
        if key in document.content[NODES]:
            document.selection.reveal(NODES.place(key, "text_key"))

    Picker(parent, "Go to node", "Type a node's name", matching, go)
