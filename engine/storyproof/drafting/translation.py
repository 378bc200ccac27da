"""Translating or reskinning the lines of a pack that are missing or stale, a few at a time."""

import copy
from collections.abc import Sequence
from typing import Any

from storyproof.base.errors import EditError
from storyproof.base.wording import quoted
from storyproof.drafting.parts import Ask, Part, Slot
from storyproof.drafting.schemas import Schema, group, words
from storyproof.drafting.task import DraftTask, clipped
from storyproof.model.content import STRINGS, Content, Place
from storyproof.model.patch import WorkingCopy
from storyproof.packs.line_checks import LineChecks
from storyproof.packs.schema import PACKS, Entry, entries_of
from storyproof.packs.stack import require_pack
from storyproof.packs.string_table import StringTable
from storyproof.text.languages import language_name, plural_examples
from storyproof.text.placeholders import template

_LINES_A_BATCH, _MOST_EXAMPLES = 10, 4


class Translate(DraftTask):
    title = "Translate a pack"

    def __init__(self, content: Content, ask: Ask) -> None:
        super().__init__(content, ask)
        self._pack_id = pack_id = (ask.finding.pack if ask.finding else ask.pack) or ""
        if not pack_id:
            raise EditError("Say which pack to translate.")
        require_pack(content, pack_id)
        self._pack, self._table = content[PACKS][pack_id], (table := StringTable(content))
        statuses = table.statuses[pack_id]
        if ask.finding and ask.finding.code not in ("translation_missing", "translation_stale"):
            row = (
                table.row_of.get(ask.finding.place.key)
                if ask.finding.place.table == entries_of(pack_id).name
                else None
            )
            rows = [] if row is None else [row]
        else:
            rows = [row for row, status in enumerate(statuses) if status in ("missing", "stale")]
        self._rows = [row for row in rows if table.sources[row].strip()][: ask.most_lines]
        if not self._rows:
            raise EditError(
                "A model cannot mend this."
                if ask.finding
                else f"No line of {quoted(self._pack.name)} is missing or stale."
            )
        self._examples = [row for row, status in enumerate(statuses) if status in ("translated", "reviewed")]
        self.watched = [PACKS.place(pack_id, "locale")]

    def batches(self) -> Sequence[DraftTask]:
        batches: list[Translate] = []
        room = 0
        for row in self._rows:
            if room < (size := len(self._table.sources[row])) or len(batches[-1]._rows) == _LINES_A_BATCH:
                batches.append(copy.copy(self))
                batches[-1]._rows, batches[-1].most_tokens, room = [], 200, self.ask.budget // 4
            batches[-1]._rows.append(row)
            # Other scripts take more tokens, and other languages more forms.
            batches[-1].most_tokens += 60 + 3 * size
            room -= size
        return batches

    def watched_for(self, parts: Sequence[Part]) -> list[Place]:
        kept = [part.id for part in parts if part.is_kept]
        return [*self.watched, *map(STRINGS.place, kept), *map(entries_of(self._pack_id).place, kept)]

    def context(self) -> str:
        table, checks = self._table, LineChecks(self._table, self._pack_id)
        terms = {term.source: term for row in self._rows for term in checks.terms_in(table.sources[row])}
        glossary = [
            clipped(f"- {term.source} → {term.target}" + (f" ({term.note})" if term.note else ""), 160)
            for term in terms.values()
        ]
        nearest = sorted(self._examples, key=lambda row: abs(row - self._rows[0]))[:_MOST_EXAMPLES]
        examples = [
            f"- {clipped(table.sources[row], 160)} → "
            f"{clipped(table.text_in(self._pack_id, table.lines[row].key), 200)}"
            for row in nearest
        ]
        used = {found.name for row in self._rows for found in template(table.sources[row]).placeholders}
        phrases = [
            f"- {{{name}}} → {clipped(text, 160)}"
            for name, text in table.phrases_in(self._pack_id).items()
            if name in used
        ]
        sections = (
            ("Use these words for these terms:", glossary[:20]),
            ("What these placeholders say:", phrases[:10]),
            ("Lines that are already done:", examples),
        )
        return "\n\n".join("\n".join([title, *lines]) for title, lines in sections if lines)

    def instructions(self) -> str:
        pack, table, language = self._pack, self._table, language_name(self._pack.locale)
        verb = (
            f"Retell each line in {language}, in the setting and voice of “{pack.name}”"
            if pack.is_reskin
            else f"Translate each line into {language}"
        )
        forms = " ".join(f"{name} {{…}}" for name in dict.fromkeys([*plural_examples(pack.locale), "other"]))
        rules = [
            f"{verb}, and give it under the line's name. Keep "
            f"*emphasis*, and keep each {{placeholder}} as it is."
        ]
        if any("plural" in table.sources[row] or "select" in table.sources[row] for row in self._rows):
            rules.append(
                f"In a plural or a select, change only the words inside its "
                f"forms. A plural needs these forms: {{name, plural, {forms}}}."
            )
        if any(template(table.sources[row]).alternatives for row in self._rows):
            rules.append(
                "In {order: a|b}, {cycle: a|b}, {once: a|b}, {shuffle: a|b} and {if CONDITION: a|b}, copy "
                "all up to the colon exactly, and put each option between the | signs into the new words. "
                "Players read one option, so each must fit the sentence round it."
            )
        for name, row in self._names().items():
            entry, limit, about = (
                table.entry(self._pack_id, row),
                table.max_length(row),
                table.context(row, with_leads=False),
            )
            notes = [
                about.scene,
                about.speaker or about.role,
                *([f"at most {limit} letters"] if limit else []),
            ]
            notes += [f"it was “{clipped(entry.text, 400)}”"] if entry and entry.text else []
            notes += (
                [f"the problem: {self.ask.finding.message}"]
                if self.ask.finding and len(self._rows) == 1
                else []
            )
            rules.append(f"{name} ({'; '.join(notes)}):\n{table.sources[row]}")
        return "\n\n".join(rules)

    def _names(self) -> dict[str, int]:
        return {f"line_{number}": row for number, row in enumerate(self._rows, 1)}

    def schema(self) -> Schema:
        return group(
            **{name: words(3 * len(self._table.sources[row]) + 40, 1) for name, row in self._names().items()}
        )

    def parts(self, answer: Any) -> list[Part]:
        table, parts = self._table, []
        for name, row in self._names().items():
            entry = table.entry(self._pack_id, row)
            slot = Slot("Text", answer[name], "prose", (entry and entry.text) or None, table.sources[row])
            parts.append(Part(table.lines[row].key, table.scene(row), {"text": slot}))
        return parts

    def build(self, work: WorkingCopy, parts: Sequence[Part]) -> None:
        table = entries_of(self._pack_id)
        for part in (part for part in parts if part.is_kept and part["text"].strip()):
            slot, old = part.slots["text"], work[table].get(part.id)
            work.put(
                table,
                part.id,
                Entry(slot.text, slot.source or "", note=old.note if old else "", drafted=not slot.is_edited),
            )
