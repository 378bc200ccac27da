"""Starting a new world."""

from PySide6.QtWidgets import QRadioButton, QWidget

from storyproof.model.content import Content
from storyproof_studio.files.project_prompts import ask_title
from storyproof_studio.kind_protocol import Starter


def _create(parent: QWidget) -> Content | None:
    from storyproof.kinds.world.edits.adventure_starter import starter_adventure
    from storyproof.kinds.world.edits.starter import starter_world

    park = QRadioButton("A park to manage, with guests and staff")
    park.setChecked(True)
    adventure = QRadioButton("An adventure to walk about in, with a quest")
    if title := ask_title(parent, "world", "Start painting", park, adventure):
        return (starter_adventure if adventure.isChecked() else starter_world)(title)
    return None


STARTER = Starter(
    noun="world",
    menu_title="New &world…",
    icon="map-plus",
    purpose="A place painted on a map, and run.",
    sample_icon="map-outline",
    create=_create,
)
