"""Starting a new simulation."""

from PySide6.QtWidgets import QWidget

from storyproof.model.content import Content
from storyproof_studio.files.project_prompts import ask_title
from storyproof_studio.kind_protocol import Starter


def _create(parent: QWidget) -> Content | None:
    from storyproof.kinds.simulation.edits.starter import starter_simulation

    return (
        starter_simulation(title) if (title := ask_title(parent, "simulation", "Start designing")) else None
    )


STARTER = Starter(
    noun="simulation",
    menu_title="New si&mulation…",
    icon="calendar-plus",
    purpose="A life, planned a week at a time.",
    sample_icon="calendar-week",
    create=_create,
)
