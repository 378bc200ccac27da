from typing import Any

from storyproof.core.content import Content
from storyproof.core.findings import Finding
from storyproof.core.progress import Progress
from storyproof.core.tablejson import Tables
from storyproof.kinds.story.checks import check_story
from storyproof.kinds.story.rules import StoryRules
from storyproof.kinds.story.storage import read_story, uses_extensions, write_story


class StoryKind:
    id = "story-graph"

    def read(self, raw: Any, where: str, progress: Progress) -> Tables:
        return read_story(raw, where, progress)

    def write(self, content: Content) -> Any:
        return write_story(content)

    def fits_base_format(self, content: Content) -> bool:
        return not uses_extensions(content)

    def check(self, content: Content, tier: int) -> list[Finding]:
        return check_story(content, tier)

    def rules(self, content: Content) -> StoryRules:
        return StoryRules(content)
