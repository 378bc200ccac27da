"""Importing and playing Twine stories in tests."""

import html
import json

from storyproof import advance, new_game, player_view
from storyproof.formats import Source
from storyproof.text.emphasis import without_emphasis
from storyproof_plugins.twine.reading import import_story
from tests.support.stories import campaign_of


def imported(text, name="story.twee", story=None):
    return import_story(Source(text.encode() if isinstance(text, str) else text, name, story))


def twee(story_format, start, **passages):
    data = json.dumps({"format": story_format, "start": "Start"})
    named = {"StoryData": data, "Start": start, **passages}
    return "".join(f":: {name}\n{text}\n\n" for name, text in named.items())


def published(title, start="2", **passages):
    inner = "".join(
        f'<tw-passagedata pid="{pid}" name="{name}" tags="a b" position="{pid}00,50">'
        f"{html.escape(text)}</tw-passagedata>"
        for pid, (name, text) in enumerate(passages.items(), 1)
    )
    code = '<style role="stylesheet"></style><script role="script">if (a<b) alert("</p>")</script>'
    return f'<tw-storydata name="{title}" startnode="{start}" format="Harlowe">{code}{inner}</tw-storydata>\n'


class Player:
    """Making one checks Tier 1."""

    def __init__(self, story, seed="1"):
        self.made = imported(story) if isinstance(story, str) else story
        self.campaign = campaign_of(self.made.story.campaign)
        self.restart(seed)

    def restart(self, seed):
        self.state = new_game(self.campaign, str(seed))
        return self

    @property
    def view(self):
        return player_view(self.state)

    @property
    def text(self):
        return page_text(self.view)

    @property
    def words(self):
        return " ".join(without_emphasis(self.text).split())

    @property
    def labels(self):
        return [each.label for each in self.view.choices if each.enabled]

    @property
    def content(self):
        return self.made.story.campaign["campaign"]["content"]

    @property
    def notes(self):
        return [
            each for note in self.made.story.editor["nodes"].values() for each in note.get("unconverted", ())
        ]

    @property
    def report(self):
        return "\n".join(f"{each.where}: {each.message}" for each in self.made.losses)

    def click(self, *labels):
        for label in labels:
            assert label in self.labels, self.labels
            step = advance(self.state, next(each.id for each in self.view.choices if each.label == label))
            assert step.rejection is None
            self.state = step.state
        return self


def page_text(view):
    return "\n\n".join(filter(None, (each.text for each in (*view.passed, view.scene))))
