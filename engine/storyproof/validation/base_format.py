"""Whether a campaign fits SubZeroDev's format, version 2, which this project calls the base format.

The list says what that format has, so a record or a field that a kind gains later counts as an extension
without being listed anywhere.
"""

from collections.abc import Iterable
from functools import cache

from storyproof.base.identity_cache import cached_by_identity
from storyproof.model.content import STRINGS, Content
from storyproof.model.records import Record, fields_of, record_classes
from storyproof.model.text_keys import entries
from storyproof.text.placeholders import template

# The fields of each record, by the name of its class.
_BASE_FIELDS = {
    "Envelope": "format_version catalog campaign strings",
    "Catalog": "title description duration content_notice featured hidden sources",
    "Source": "label href",
    "Header": "id kind_id version title_key migration content",
    "Migration": "from_version node_map ending_map",
    "Story": "description_key start_node_id variables nodes achievements",
    "Variable": "type initial values min max visible label_key",
    "Achievement": "id name_key description_key condition hidden",
    "ChoiceNode": "id kind text_key choices",
    "AutoNode": "id kind text_key effects goto",
    "RandomNode": "id kind text_key transitions",
    "EndingNode": "id kind text_key ending_id outcome",
    "Choice": "id label_key show_when requirements requirement_fail_key effects goto",
    "Transition": "weight effects goto",
    "Assign": "op var value",
    "Adjust": "op var by",
    "Comparison": "field operator value",
    "AllOf": "all",
    "AnyOf": "any",
    "Not": "not_",
    "Exists": "exists",
    "Count": "count operator value",
    "Query": "collection where",
}


def fits_base_format(content: Content) -> bool:
    """Whether other players of that format would play the campaign as Storyproof does."""
    return all(_fits(record) for _, record in entries(content)) and not any(
        placeholder.style
        for text in content[STRINGS].values()
        if "{" in text
        for placeholder in template(text).placeholders
    )


@cached_by_identity
def _fits(record: Record) -> bool:
    return _all_fit((record,))


def _all_fit(records: Iterable[Record]) -> bool:
    for record in records:
        if (fields := _fields_to_check(type(record))) is None:
            return False
        values = record.__dict__
        for name, is_extension in fields:
            # An extension that is false or empty changes nothing in play.
            if (value := values[name]) and (
                is_extension or not _all_fit(value if type(value) is tuple else (value,))
            ):
                return False
    return True


@cache
def _fields_to_check(cls: type[Record]) -> list[tuple[str, bool]] | None:
    """Lists the fields that hold records or are extensions, or gives None if the record itself is one."""
    if cls.__name__ not in _BASE_FIELDS:
        return None
    base = _BASE_FIELDS[cls.__name__].split()
    return [
        (name, name not in base)
        for name in fields_of(cls)
        if name not in base or record_classes(cls.model_fields[name].annotation)
    ]
