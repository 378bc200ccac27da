"""Whether a campaign uses the story language, which a reader of "storyproof/1" would misread."""

from collections.abc import Callable, Iterable
from functools import cache

from storyproof.base.identity_cache import cached_by_identity
from storyproof.model.content import STRINGS, Content
from storyproof.model.records import Record, fields_of, record_classes
from storyproof.model.text_keys import entries
from storyproof.registry import kind_of
from storyproof.text.placeholders import template

# By the names of their classes. Every other new record can stand only inside one of these, or in a new field.
_RECORDS = frozenset(("Relation", "Compute", "ReturnNode", "Phrase", "Tag", "CommandType"))
_OF_NODES = "steps parameters entry"
_FIELDS = {
    "Story": "phrases tags commands settle_guard",
    "Variable": "printable set_by_game formula",
    "Choice": "call",
    "ChoiceNode": f"{_OF_NODES} offers",
    **dict.fromkeys(("AutoNode", "RandomNode", "BranchNode", "EndingNode"), _OF_NODES),
}


def uses_language(content: Content) -> bool:
    variables = content.tables.get("variables", {})
    hidden = {name for name, variable in variables.items() if not variable.visible}

    def is_new(text: str) -> bool:
        if ":" not in text and "select" not in text:
            return False
        parsed = template(text)
        return bool(parsed.alternatives) or any(
            placeholder.style == "select" and placeholder.name in hidden
            for placeholder in parsed.placeholders
        )

    return any(_is_new(record) for _, record in entries(content)) or bool(_templates(content, is_new))


def changed_templates(content: Content, change: Callable[[str], str | None]) -> dict[str, str]:
    """Gives the texts that take placeholders and that `change` alters, as it leaves them."""
    strings, keys = content[STRINGS], _templates(content, lambda text: change(text) not in (text, None))
    return {key: change(strings[key]) or "" for key in keys}


def _templates(content: Content, test: Callable[[str], bool]) -> set[str]:
    """Gives the keys of the texts that take placeholders and pass the test."""
    keys = {key for key, text in content[STRINGS].items() if "{" in text and test(text)}
    lines = kind_of(content).texts(content).lines() if keys else ()
    return {line.key for line in lines if line.has_placeholders and line.key in keys}


@cached_by_identity
def _is_new(record: Record) -> bool:
    return any_new_record((record,))


def any_new_record(records: Iterable[Record]) -> bool:
    for record in records:
        if (fields := _fields_to_check(type(record))) is None:
            return True
        values = record.__dict__
        if type(record).__name__ == "Variable" and values["type"] in ("set", "text"):
            return True
        for name, is_new in fields:
            # An older release reports a field that it does not know, even one that is false or empty.
            if (value := values[name]) is not None and (
                is_new or any_new_record(value if type(value) is tuple else (value,))
            ):
                return True
    return False


@cache
def _fields_to_check(cls: type[Record]) -> list[tuple[str, bool]] | None:
    """Lists the fields that hold records or are new, or gives None if the record itself is new."""
    if cls.__name__ in _RECORDS:
        return None
    new = _FIELDS.get(cls.__name__, "").split()
    return [
        (name, name in new)
        for name in fields_of(cls)
        if name in new or record_classes(cls.model_fields[name].annotation)
    ]
