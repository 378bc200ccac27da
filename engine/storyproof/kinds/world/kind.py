from collections.abc import Mapping
from typing import Any

from storyproof.base.progress import Progress
from storyproof.expressions.term_types import Words
from storyproof.kinds.world.messages import MESSAGES, NOTICES, REFUSALS, WAITS, messages_under
from storyproof.kinds.world.places import WorldTexts, located
from storyproof.kinds.world.schema import TABLES, WORLD
from storyproof.kinds.world.storage import read_world, write_world
from storyproof.model.content import Content
from storyproof.model.findings import Finding
from storyproof.model.records import Record
from storyproof.model.table_json import Tables
from storyproof.runtime.kind import Kind, Rules
from storyproof.text.messages import REFUSAL_ROLE


class WorldKind(Kind):
    """What needs numpy is imported when first used, so that a story's commands start without it."""

    id = "world-graph"
    messages = MESSAGES
    message_roles = ((REFUSALS, REFUSAL_ROLE), (NOTICES, "News"), (WAITS, "A move on offer"))
    catalogues = ("checks/catalogue.toml", "checks/adventure_catalogue.toml", "checks/farming_catalogue.toml")
    replaceable: Mapping[str, tuple[type[Record], ...]] = {
        name: (table.record,) for name, table in TABLES.items()
    }

    def messages_in(self, content: Content) -> dict[str, str]:
        return messages_under(content.one(WORLD).modules)

    def records(self, content: Content, group: str) -> Mapping[str, Record]:
        return content.tables.get(group, {})

    def with_records(self, content: Content, group: str, records: Mapping[str, Record]) -> Content:
        return Content({**content.tables, group: records})

    def texts(self, content: Content) -> WorldTexts:
        return WorldTexts(content)

    def located(self, content: Content, finding: Finding) -> Finding:
        return located(content, finding)

    def read(self, raw: Any, where: str, progress: Progress) -> Tables:
        return read_world(raw, where)

    def write(self, content: Content) -> Any:
        return write_world(content)

    def words(self, content: Content) -> Words:
        from storyproof.kinds.world.vocabulary import Vocabulary

        return Vocabulary(content)

    def check(self, content: Content, tier: int) -> list[Finding]:
        from storyproof.kinds.world.checks import check_world

        return check_world(content, tier)

    def rules(self, content: Content) -> Rules[Any]:
        from storyproof.kinds.world.rules import WorldRules

        return WorldRules(content)


PART = WorldKind()
