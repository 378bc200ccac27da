from collections.abc import Mapping
from typing import Any

from storyproof.base.progress import Progress
from storyproof.kinds.story.checks import check_story
from storyproof.kinds.story.compiler.story import compile_story
from storyproof.kinds.story.lines import StoryTexts
from storyproof.kinds.story.places import located
from storyproof.kinds.story.schema import (
    NODES,
    OPTIONAL_TABLES,
    STORY,
    VARIABLES,
    Achievement,
    Node,
    Variable,
)
from storyproof.kinds.story.storage import read_story, write_story
from storyproof.kinds.story.vocabulary import Vocabulary
from storyproof.model.content import Content
from storyproof.model.findings import Finding
from storyproof.model.records import Record, record_classes
from storyproof.model.table_json import Tables
from storyproof.narrative.rules import StoryRules
from storyproof.runtime.kind import Kind
from storyproof.text.messages import DEFAULTS, REFUSAL_ROLE, REJECTIONS

_ACHIEVEMENTS = "achievements"


class StoryKind(Kind):
    id = "story-graph"
    messages = DEFAULTS
    message_roles = ((REJECTIONS, REFUSAL_ROLE),)
    catalogues = ("checks/catalogue.toml",)
    replaceable: Mapping[str, tuple[type[Record], ...]] = {
        VARIABLES.name: (Variable,),
        **{table.name: (cls,) for table, cls in OPTIONAL_TABLES.items()},
        NODES.name: record_classes(Node),
        _ACHIEVEMENTS: (Achievement,),
    }

    def records(self, content: Content, group: str) -> Mapping[str, Record]:
        if group == _ACHIEVEMENTS:
            return {achievement.id: achievement for achievement in content.one(STORY).achievements}
        return content.tables.get(group, {})

    def with_records(self, content: Content, group: str, records: Mapping[str, Record]) -> Content:
        if group == _ACHIEVEMENTS:
            group, records = STORY.name, {"": content.one(STORY).edited(achievements=tuple(records.values()))}
        return Content({**content.tables, group: records})

    def texts(self, content: Content) -> StoryTexts:
        return StoryTexts(content)

    def words(self, content: Content) -> Vocabulary:
        return Vocabulary(content)

    def located(self, content: Content, finding: Finding) -> Finding:
        return located(content, finding)

    def read(self, raw: Any, where: str, progress: Progress) -> Tables:
        return read_story(raw, where, progress)

    def write(self, content: Content) -> Any:
        return write_story(content)

    def check(self, content: Content, tier: int) -> list[Finding]:
        return check_story(content, tier)

    def rules(self, content: Content) -> StoryRules:
        return StoryRules(compile_story(content), content)


PART = StoryKind()
