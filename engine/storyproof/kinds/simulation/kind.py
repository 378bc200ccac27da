from collections.abc import Mapping
from typing import Any

from storyproof.base.progress import Progress
from storyproof.expressions.term_types import Words
from storyproof.kinds.simulation.checks.tiers import check_simulation
from storyproof.kinds.simulation.messages import MESSAGES, REASONS, REFUSALS, VERBS
from storyproof.kinds.simulation.money import currency_problem
from storyproof.kinds.simulation.places import SimulationTexts, located
from storyproof.kinds.simulation.schema import SETTINGS, TABLES, Settings
from storyproof.kinds.simulation.storage import read_simulation, write_simulation
from storyproof.kinds.simulation.vocabulary import Vocabulary
from storyproof.model.content import Content
from storyproof.model.findings import Finding
from storyproof.model.records import Record
from storyproof.model.table_json import Tables
from storyproof.runtime.kind import Kind, Rules
from storyproof.text.messages import REFUSAL_ROLE

# What a pack's file calls the one record of the rules.
_GAME = "game"


class SimulationKind(Kind):
    id = "simulation"
    messages = MESSAGES
    message_roles = (
        (("currency",), "How money is written: this same sum, in your way, as in 1 234,56 € or ¥123,456"),
        (REFUSALS, REFUSAL_ROLE),
        (REASONS, "Heads a line of the week's report"),
        (VERBS, "Something to put in the week's plan"),
    )
    catalogues = ("checks/catalogue.toml",)
    replaceable: Mapping[str, tuple[type[Record], ...]] = {
        SETTINGS.name: (Settings,),
        **{name: (table.record,) for name, table in TABLES.items()},
    }

    def currency_problem(self, example: str) -> str | None:
        return currency_problem(example)

    def records(self, content: Content, group: str) -> Mapping[str, Record]:
        found = content.tables.get(group, {})
        return {key or _GAME: record for key, record in found.items()} if group == SETTINGS.name else found

    def with_records(self, content: Content, group: str, records: Mapping[str, Record]) -> Content:
        if group == SETTINGS.name:
            renamed = {"" if key == _GAME else key: record for key, record in records.items()}
            records = {"": content.one(SETTINGS), **renamed}
        return Content({**content.tables, group: records})

    def texts(self, content: Content) -> SimulationTexts:
        return SimulationTexts(content)

    def words(self, content: Content) -> Words:
        return Vocabulary(content)

    def located(self, content: Content, finding: Finding) -> Finding:
        return located(content, finding)

    def read(self, raw: Any, where: str, progress: Progress) -> Tables:
        return read_simulation(raw, where)

    def write(self, content: Content) -> Any:
        return write_simulation(content)

    def check(self, content: Content, tier: int) -> list[Finding]:
        return check_simulation(content, tier)

    def rules(self, content: Content) -> Rules[Any]:
        from storyproof.kinds.simulation.rules import SimulationRules

        return SimulationRules(content)


PART = SimulationKind()
