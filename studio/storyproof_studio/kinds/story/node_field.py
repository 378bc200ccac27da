"""A field that names a node."""

from storyproof.base.wording import did_you_mean, nearest, quoted
from storyproof.kinds.story.edits.links import link_by_name
from storyproof.kinds.story.edits.nodes import added_nodes
from storyproof.kinds.story.schema import NODES
from storyproof.model.content import Content, Place
from storyproof.model.editor_state import node_title
from storyproof.model.patch import Patch
from storyproof_studio.forms.binding import Anchor, Edit
from storyproof_studio.forms.text_fields import NameField
from storyproof_studio.widgets.controls import icon_button, top_row

_MOST_COMPLETIONS = 100


def titles_like(content: Content, typed: str) -> list[str]:
    wanted = typed.strip().casefold()
    titles = [title for key in content[NODES] if wanted in (title := node_title(content, key)).casefold()]
    return sorted(titles, key=lambda title: (not title.casefold().startswith(wanted), title))[
        :_MOST_COMPLETIONS
    ]


def new_node_notice(content: Content, added: list[str]) -> str:
    """A message that a typed name created a node, in case an existing node was meant."""
    if not added:
        return ""
    others = [node_title(content, key) for key in content[NODES].keys() - set(added)]
    title = node_title(content, added[0])
    near = nearest(title, others) or min((other for other in others if other.startswith(title)), default=None)
    return f"{quoted(title)} is a new node.{did_you_mean(near)}"


class TargetField(NameField):
    """Typing a name that no node has creates that node."""

    def __init__(self, anchor: Anchor, name: str = "Target", edit: Edit = link_by_name) -> None:
        def completions(typed: str) -> tuple[int, list[str]]:
            return 0, titles_like(anchor.content, typed)

        super().__init__(anchor, name, edit, _target_title, "A node's name, old or new", completions)
        self._go = icon_button("arrow-right", "Go to that node", self._follow)
        self.column.removeWidget(self.box)
        self.column.insertLayout(0, top_row(self.box, self._go))

    def patch_for(self, text: str) -> Patch:
        patch = super().patch_for(text)
        if added := added_nodes(patch):
            self.anchor.document.notified.emit(new_node_notice(patch.apply(self.anchor.content), added))
        return patch

    def stored_problem(self) -> tuple[str, tuple[int, int] | None]:
        exists = self.anchor.value in self.anchor.content[NODES]
        self._go.setEnabled(exists)
        return (
            "" if exists else "There is no such node." if self.anchor.value else "This leads nowhere yet.",
            None,
        )

    def _follow(self) -> None:
        self.anchor.document.commit_requested.emit()
        if self.anchor.value in self.anchor.content[NODES]:
            self.anchor.document.selection.reveal(NODES.place(self.anchor.value, "text_key"))


def _target_title(content: Content, place: Place) -> str:
    target = content.at(place) or ""
    return node_title(content, target) if target in content[NODES] else target
