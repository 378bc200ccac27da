"""The story that a new project starts as: the least that can be played."""

from storyproof.authoring.campaignjson import BASE_FORMAT, read_campaign
from storyproof.authoring.story.placing import place_unplaced
from storyproof.core.content import Content
from storyproof.core.names import kebab
from storyproof.kinds.story.kind import StoryKind


def starter_story(title: str) -> Content:
    choice = {"id": "continue", "labelKey": "choice.start.continue", "goto": "the_end"}
    nodes = {
        "start": {"id": "start", "kind": "choice", "textKey": "node.start.text", "choices": [choice]},
        "the_end": {"id": "the_end", "kind": "ending", "textKey": "node.the_end.text", "endingId": "the_end"},
    }
    raw = {
        "formatVersion": BASE_FORMAT,
        "catalog": {
            "title": title,
            "description": "",
            "duration": "",
            "contentNotice": "",
            "featured": False,
        },
        "campaign": {
            "id": kebab(title),
            "kindId": StoryKind.id,
            "version": "1.0.0",
            "titleKey": "campaign.title",
            "content": {
                "descriptionKey": "campaign.description",
                "startNodeId": "start",
                "variables": {},
                "nodes": nodes,
                "achievements": [],
            },
        },
        "strings": {
            "campaign.title": title,
            "campaign.description": "",
            "node.start.text": "Your story starts here.",
            "choice.start.continue": "Continue",
            "node.the_end.text": "And here it ends, for now.",
        },
    }
    content = read_campaign(raw, title)
    return place_unplaced(content).apply(content)
