"""The story that a new project starts as: the least that can be played."""

from storyproof.authoring.campaignjson import read_campaign, starter_envelope
from storyproof.authoring.story.placing import place_unplaced
from storyproof.core.content import Content
from storyproof.kinds.story.kind import StoryKind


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
    }
    strings = {
        "node.start.text": "Your story starts here.",
        "choice.start.continue": "Continue",
        "node.the_end.text": "And here it ends, for now.",
    }
    content = read_campaign(starter_envelope(title, StoryKind.id, story, strings), title)
    return place_unplaced(content).apply(content)
