"""The form of a world's record, which also lists its uses."""

from storyproof.base.wording import listed
from storyproof.kinds.world.places import describe_place
from storyproof_studio.forms.binding import Anchor
from storyproof_studio.forms.record_form import NamedRecordForm
from storyproof_studio.widgets.controls import label


class WorldRecordForm(NamedRecordForm):
    def __init__(self, table: str, anchor: Anchor) -> None:
        super().__init__(table, anchor)
        self._uses = label(role="muted")
        self.box.addWidget(self._uses)

    def refresh(self, origin: object = None) -> None:
        super().refresh(origin)
        if origin is None:
            content = self.anchor.content
            users = [
                describe_place(content, place)
                for place in self._operations.users_of(content, self.anchor.place)
            ]
            self._uses.setText(f"Used by {listed(users, 'and', most=5)}." if users else "")
