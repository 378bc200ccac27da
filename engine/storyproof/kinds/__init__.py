"""The kinds of game. None imports another."""

from storyproof.kinds.simulation.kind import SimulationKind
from storyproof.kinds.story.kind import StoryKind
from storyproof.kinds.world.kind import WorldKind
from storyproof.kinds.world.messages import messages_under
from storyproof.kinds.world.schema import WORLD
from storyproof.model.content import Content
from storyproof.model.envelope import ENVELOPE
from storyproof.runtime.kind import Kind

KINDS: dict[str, Kind] = {
    StoryKind.id: StoryKind(),
    WorldKind.id: WorldKind(),
    SimulationKind.id: SimulationKind(),
}
_NOUNS = {StoryKind.id: "story", WorldKind.id: "world", SimulationKind.id: "simulation"}


def kind_of(content: Content) -> Kind:
    return KINDS[content.one(ENVELOPE).campaign.kind_id]


def kind_noun(content: Content) -> str:
    return _NOUNS[kind_of(content).id]


def is_story(content: Content) -> bool:
    return kind_of(content).id == StoryKind.id


def is_simulation(content: Content) -> bool:
    return kind_of(content).id == SimulationKind.id


def is_world(content: Content) -> bool:
    return content.one(ENVELOPE).campaign.kind_id == WorldKind.id


def messages_in(content: Content) -> dict[str, str]:
    """Those of its kind's messages that this campaign's players might read."""
    return messages_under(content.one(WORLD).modules) if is_world(content) else kind_of(content).messages


def is_adventure(content: Content) -> bool:
    return is_world(content) and "adventure" in content.one(WORLD).modules
