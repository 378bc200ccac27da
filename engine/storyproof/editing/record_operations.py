"""The edits of a kind whose content is all tables of records. It gives them in its `edits/records.py`."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, cast

from storyproof.model.content import Content, Place
from storyproof.model.field_metadata import TableInfo
from storyproof.model.patch import Patch
from storyproof.registry import kind_id_of, load_part


class RecordOperations(NamedTuple):
    tables: Mapping[str, TableInfo]
    name_of: Callable[[Content, str, str], str]
    free_id: Callable[[Content, str, str], str]
    add_record: Callable[..., Patch]
    duplicate_record: Callable[[Content, Place], Patch]
    rename_record: Callable[[Content, Place, str], Patch]
    delete_record: Callable[[Content, Place], Patch]
    users_of: Callable[[Content, Place], list[Place]]


def operations_of(content: Content) -> RecordOperations:
    """Only for a kind that is all tables of records."""
    return cast(RecordOperations, load_part(kind_id_of(content), "edits.records"))
