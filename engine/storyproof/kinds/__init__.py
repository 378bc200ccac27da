"""The kinds of game. None imports another."""

from storyproof.core.content import Content
from storyproof.core.envelope import ENVELOPE
from storyproof.core.kind import Kind
from storyproof.kinds.story.kind import StoryKind
from storyproof.kinds.world.kind import WorldKind

KINDS: dict[str, Kind] = {StoryKind.id: StoryKind(), WorldKind.id: WorldKind()}


def kind_of(content: Content) -> Kind:
    return KINDS[content.one(ENVELOPE).campaign.kind_id]


def is_world(content: Content) -> bool:
    return content.one(ENVELOPE).campaign.kind_id == WorldKind.id
