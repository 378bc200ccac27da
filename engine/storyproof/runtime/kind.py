"""What a kind of game gives the core. A kind is engine code; a campaign is data."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar, runtime_checkable

from storyproof.base.progress import Progress
from storyproof.base.rng import Dice
from storyproof.expressions.term_types import Words
from storyproof.expressions.value_types import Held
from storyproof.model.content import Content
from storyproof.model.envelope import Migration
from storyproof.model.findings import Finding
from storyproof.model.records import Record
from storyproof.model.table_json import Tables
from storyproof.runtime.rejections import Rejection
from storyproof.runtime.view import View
from storyproof.text.lines import Texts

S = TypeVar("S")
# The ids of the host game's actions. They take the params `name` and `value`, and `node`.
HOST_SET, HOST_ENTER = "@set", "@enter"


@dataclass(frozen=True)
class Action:
    id: str
    params: Mapping[str, Any] = field(default_factory=dict)

    @property
    def is_hosts(self) -> bool:
        """Whether it is one that only the game around a story may take, and no player."""
        return bool(self.params) and self.id in (HOST_SET, HOST_ENTER)

    @property
    def is_host_set(self) -> bool:
        return self.is_hosts and self.id == HOST_SET


class Rules(Protocol[S]):
    """One campaign, ready to play. Every method is pure, and a state is never changed in place."""

    # Whether its chance depends on how many actions there have been.
    counts_actions: bool

    def start(self, dice: Dice, at: str | None = None) -> S | Rejection:
        """Only a tester's tools say where. A place that does not exist raises `ContentError`."""

    def with_value(self, state: S, name: str, value: Held) -> S:
        """For a tester's tools. A value that does not fit raises `ContentError`."""

    def advance(self, state: S, action: Action, dice: Dice) -> S | Rejection: ...

    def has_ended(self, state: S) -> bool: ...

    def view(self, state: S, seed: str) -> View:
        """The seed is the game's, for words that are shuffled."""

    def snapshot(self, state: S) -> dict[str, Any]:
        """The whole state as JSON."""

    def restore(self, snapshot: Any) -> S:
        """The state of that snapshot, which goes on exactly as it would have. Its view may lack `passed`.

        One that is damaged or does not fit raises `ContentError`, naming nothing that a player may not see.
        """

    def migrate(self, snapshot: Any, migration: Migration, dice: Dice) -> S:
        """The nearest state to a snapshot that was made under other records of this campaign.

        If there is none, `ContentError` says why, again naming nothing hidden.
        """

    def summary(self, state: S) -> dict[str, Any]:
        """What a replay records of the last state, as JSON."""

    def position(self, state: S) -> dict[str, Any]:
        """What a replay records after each step, as JSON."""


@runtime_checkable
class HasLongScenes(Protocol):
    """Rules in which a scene may be more than a snapshot can tell."""

    def lacks_scene(self, state: Any) -> bool:
        """Whether this state was restored, and its view has only a part of the scene."""


class Kind(Protocol):
    id: str
    # The engine's words to a player, by key.
    messages: dict[str, str]
    # Groups of those messages' codes, each with where players meet them. It is said to translators.
    message_roles: Sequence[tuple[Container[str], str]]
    # The files that explain its findings, by their path in its folder.
    catalogues: Sequence[str]
    # The records that a pack may replace, by what the campaign's file calls their group.
    replaceable: Mapping[str, tuple[type[Record], ...]]

    def messages_in(self, content: Content) -> dict[str, str]:
        """Those of the kind's messages that this campaign's players might read."""
        return self.messages

    def currency_problem(self, example: str) -> str | None:
        """What is wrong with a pack's example of how money is written."""
        return None

    def records(self, content: Content, group: str) -> Mapping[str, Record]: ...

    def with_records(self, content: Content, group: str, records: Mapping[str, Record]) -> Content:
        """With these as the whole of a group."""

    def texts(self, content: Content) -> Texts: ...

    def words(self, content: Content) -> Words: ...

    def located(self, content: Content, finding: Finding) -> Finding:
        """With its place told for people and for scripts."""

    def read(self, raw: Any, where: str, progress: Progress) -> Tables:
        """The tables of a file's `content`. Raises `FileError`, starting with `where`, only if it must."""

    def write(self, content: Content) -> Any: ...

    def check(self, content: Content, tier: int) -> list[Finding]: ...

    def rules(self, content: Content) -> Rules[Any]:
        """Only for content with no Tier 1 errors."""
