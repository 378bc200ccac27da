"""The kinds of game. None imports another."""

from storyproof.core.content import Content
from storyproof.core.envelope import ENVELOPE
from storyproof.core.kind import Kind
from storyproof.kinds.story.kind import StoryKind

KINDS: dict[str, Kind] = {StoryKind.id: StoryKind()}


def kind_of(content: Content) -> Kind:
    return KINDS[content.one(ENVELOPE).campaign.kind_id]
