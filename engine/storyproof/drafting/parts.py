"""What is asked for, and a draft as parts that a person can read, edit and leave out."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from storyproof.model.content import Place
from storyproof.model.findings import Finding


@dataclass(frozen=True, kw_only=True)
class Ask:
    task: str
    prompt: str = ""
    node: str | None = None
    # For a branch: where it comes back to the story, and how many scenes or choices are wanted.
    rejoin: str | None = None
    count: int = 3
    # For a rewrite: where the text's key stands, and the stretch of it that is selected.
    place: Place | None = None
    span: tuple[int, int] | None = None
    pack: str | None = None
    # For a translation: at most so many lines.
    most_lines: int | None = None
    finding: Finding | None = None
    # For a record of another kind: its sort, such as "building".
    record: str = ""
    # How many letters of context may be sent.
    budget: int = 6000


@dataclass(frozen=True)
class Slot:
    """One value, as a writer would type it."""

    label: str
    text: str
    sort: Literal["line", "prose", "code", "pick"] = "line"
    # What stands there now, or what it is a translation of.
    before: str | None = None
    source: str | None = None
    # For a pick: the words for each value. For code that lists ids: the words for each id.
    options: Mapping[str, str] = field(default_factory=dict)
    is_edited: bool = False
    unit: str = ""
    # For a name: the id by which the other parts refer to what it names.
    known_as: str = ""

    def worded(self, text: str) -> str:
        """Its text, or its former text, as a person reads it."""
        if self.sort == "code" and self.options:
            items = (part.partition(":") for part in text.split(",") if part.strip())
            text = ", ".join(
                f"{self.options.get(key.strip(), key.strip())} {amount.strip()}".strip()
                for key, _, amount in items
            )
        else:
            text = self.options.get(text, text)
        return text and f"{text}{' ' * self.unit[:1].isalpha()}{self.unit}"


@dataclass(frozen=True)
class Part:
    id: str
    title: str
    slots: Mapping[str, Slot]
    is_kept: bool = True
    # The rest makes no sense without it.
    is_needed: bool = False

    def __getitem__(self, name: str) -> str:
        return self.slots[name].text

    def with_text(self, name: str, text: str) -> "Part":
        return replace(self, slots={**self.slots, name: replace(self.slots[name], text=text, is_edited=True)})
