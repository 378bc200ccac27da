"""The smallest playable story, which a new project starts as."""

from storyproof.kinds.story.edits.nodes import delete_nodes
from storyproof.kinds.story.edits.positions import place_unplaced
from storyproof.kinds.story.kind import StoryKind
from storyproof.kinds.story.schema import NEW_SETTLE_GUARD, NODES
from storyproof.model.content import Content
from storyproof.validation.campaign_json import read_campaign, starter_envelope


def starter_story(title: str) -> Content:
    choice = {"id": "continue", "labelKey": "choice.start.continue", "goto": "the_end"}
    nodes = {
        "start": {"id": "start", "kind": "choice", "textKey": "node.start.text", "choices": [choice]},
        "the_end": {"id": "the_end", "kind": "ending", "textKey": "node.the_end.text", "endingId": "the_end"},
    }
    story = {
        "descriptionKey": "campaign.description",
        "startNodeId": "start",
        "variables": {},
        "nodes": nodes,
        "achievements": [],
        "settleGuard": NEW_SETTLE_GUARD,
    }
    strings = {
        "node.start.text": "Your story starts here.",
        "choice.start.continue": "Continue",
        "node.the_end.text": "And here it ends, for now.",
    }
    content = read_campaign(starter_envelope(title, StoryKind.id, story, strings), title)
    return place_unplaced(content).apply(content)


def empty_story(title: str) -> Content:
    """A story with no nodes, for an import to fill."""
    starter = starter_story(title)
    return delete_nodes(starter, list(starter[NODES])).apply(starter)
