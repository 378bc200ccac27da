"""What a world's conditions may ask about: the readings of the modules that it uses."""

from dataclasses import replace

from storyproof.base.wording import did_you_mean, nearest, quoted
from storyproof.expressions.conditions import Comparison
from storyproof.expressions.dialect import Dialect, every_name_is_a_number
from storyproof.expressions.evaluation import compare
from storyproof.expressions.value_types import Problem, ValueType, comparison_problem
from storyproof.kinds.world.modules import MODULES, modules_named
from storyproof.kinds.world.schema import NOUNS, WORLD
from storyproof.model.content import Content
from storyproof.model.findings import Fix, use_near
from storyproof.model.records import Path

READINGS = {field: reading for module in modules_named(MODULES) for field, reading in module.readings.items()}
DIALECT = Dialect(
    bare_fields=frozenset(field for field, reading in READINGS.items() if not reading.table),
    counters=tuple(
        f"{field}." for field, reading in READINGS.items() if reading.table and not reading.is_flag
    ),
    type_of=every_name_is_a_number,
)
_NAMED = {"use": "thing to use", "mind": "actor with a mind"}


def holds_at_nothing(comparison: Comparison) -> bool:
    """Whether it holds while its reading is 0, or false. It must pass Tier 1."""
    is_flag = READINGS[comparison.field.partition(".")[0]].is_flag
    return compare(False if is_flag else 0, comparison.operator, comparison.value)


class Vocabulary:
    def __init__(self, content: Content) -> None:
        self.dialect = replace(DIALECT, type_of=self.type_of)
        self._content = content
        modules = modules_named(content.one(WORLD).modules)
        self._readings = {field: reading for module in modules for field, reading in module.readings.items()}

    def fields(self) -> list[str]:
        plain = [field for field, reading in self._readings.items() if not reading.table]
        tables = (
            (field, self._content.tables.get(reading.table, {})) for field, reading in self._readings.items()
        )
        keyed = (f"{field}.{key}" for field, table in tables for key in sorted(table))
        return [*plain, *filter(self.type_of, keyed)]

    def type_of(self, field: str) -> ValueType | None:
        name, dot, key = field.partition(".")
        reading = self._readings.get(name)
        if reading is None or not (
            key in self._content.tables.get(reading.table, {}) if reading.table else not dot
        ):
            return None
        if reading.having and getattr(self._content.tables[reading.table][key], reading.having) is None:
            return None
        return ValueType("bool" if reading.is_flag else "int")

    def dice_refusal(self, path: Path) -> str:
        return "The conditions of a world cannot roll dice. To leave something to chance, use an incident."

    def can_change(self, field: str) -> bool:
        return False

    def comparison_problem(self, comparison: Comparison) -> Problem | None:
        field = comparison.field
        if value_type := self.type_of(field):
            return comparison_problem(comparison, DIALECT.spell(field), value_type)
        name, _, key = field.partition(".")
        for module in MODULES.values() if name not in self._readings else ():
            if any(name in other.readings for other in (module, *module.helpers)):
                message = f"{quoted(name)} belongs to the rules {quoted(module.title)}, which are not in use."
                return Problem(
                    "unknown_condition_field",
                    "field",
                    message,
                    (Fix("Use those rules", "use_module", module.name),),
                )
        spellings = {DIALECT.spell(field): field for field in self.fields()}
        near = nearest(DIALECT.spell(field), spellings)
        fix, table = (
            use_near(near, spellings.get(near or "")),
            name in self._readings and self._readings[name].table,
        )
        if table and key and name != "var":
            # By the id alone, or the word before the dot would make every id look alike.
            ids = {field[len(name) + 1 :]: field for field in self.fields() if field.startswith(f"{name}.")}
            near = ids.get(nearest(key, ids, least=60) or "")
            fix = use_near(near, near)
            having = self._readings[name].having
            noun = _NAMED.get(having, having) or NOUNS[table]
            message = f"There is no {noun} called {quoted(key)}.{did_you_mean(near)}"
            return Problem("dangling_reference", "field", message, (fix,))
        some = "has.ITEM, at.ZONE, said.TOPIC" if "has" in self._readings else "money, guests, day"
        hint = did_you_mean(near) or f" It can ask about {some} and more; Ctrl+Space lists them."
        return Problem(
            "unknown_condition_field",
            "field",
            f"A condition cannot ask about {quoted(DIALECT.spell(field))}.{hint}",
            (fix,),
        )
