"""The three-way merge of one row: what the line was, what the pack has now, and what the file has."""

from typing import Literal, NamedTuple

from storyproof.base.wording import differing, quoted
from storyproof.formats import Unit
from storyproof.packs.damage import is_spoilt_copy
from storyproof.packs.schema import STATES, Entry
from storyproof.packs.stamps import BLANK, Receipt, Stamp, normalized
from storyproof.project.pack_import.plan import Change, LineEdit, Outcome
from storyproof.project.pack_import.rounds import Rounds, Trace


class Verdict(NamedTuple):
    winner: Literal["file", "pack", "nobody", "same"]
    reason: str = ""


_SAME, _FILE = Verdict("same"), Verdict("file")
_UNSTAMPED = "The file does not show whether it or the pack was changed."


def exported_state(entry: Entry, source: str) -> Literal["draft", "translated", "reviewed", "stale"] | None:
    if not entry.text:
        return None
    # A stale line is played once it is imported, and a draft must not be.
    return entry.state if entry.source == source or entry.state == "draft" else "stale"


class RowMerge:
    def __init__(self, unit: Unit, key: str, source: str, old: Entry, trace: Trace, rounds: Rounds) -> None:
        self._unit, self._key, self._source, self._old = unit, key, source, old
        self._theirs, self._exported, self._receipts = trace
        self._sheet = rounds.sheet
        self._mine = Stamp.of(old.text, exported_state(old, source), old.note)
        earlier_rounds = [receipt.stamp for receipt in trace.receipts if receipt.sheet in rounds.continued]
        # What the file is known to have said before, the latest first.
        self._bases = [*earlier_rounds[-1:], *filter(None, [trace.exported])]
        # States and notes are worth no second question, whichever file brought them last.
        self._seen = [*self._bases, *(receipt.stamp for receipt in trace.receipts[-1:] if receipt.sheet)]
        is_other = unit.source and _plain(unit.source) != _plain(source)
        self._old_source = unit.source if is_other and not is_spoilt_copy(unit.source or "", source) else None

    def change(self, damage: str | None) -> Change:
        unit, old = self._unit, self._old
        note, note_verdict = self._note()
        noted = old._replace(note=note)
        if not unit.target.strip() and self._source.strip():
            return self._note_alone("blank", noted, note_verdict)
        is_same = self._theirs.text == self._mine.text
        verdict = self._state_verdict() if is_same else self._text_verdict()
        if verdict is _SAME:
            return self._note_alone("unchanged", noted, note_verdict)
        if note_verdict.winner == "nobody":
            note = f"{old.note}\n{note}"
            noted = old
        taken = self._their_entry(is_same)._replace(note=note)
        if verdict.winner == "pack":
            return self._change("kept", verdict.reason, taken, held=noted)
        if damage and not is_same:
            return self._change("damaged", damage, taken, held=old)
        made_from = ""
        if self._old_source:
            made_from = "It was made from {}, and the line now says {}.".format(
                *differing(self._old_source, self._source)
            )
            if self._mine.state in ("translated", "reviewed"):
                remark = f"The pack has a translation of the new source. {made_from}"
                return self._change("sourceChanged", remark, taken, held=noted)
        if verdict.winner == "nobody":
            return self._change("clash", f"{verdict.reason} {made_from}".strip(), taken, held=noted)
        if made_from:
            return self._change("sourceChanged", f"It counts as stale. {made_from}", taken)
        return self._change("changed" if old.text else "added", self._remark(is_same, verdict), taken)

    def _change(self, outcome: Outcome, remark: str, taken: Entry, held: Entry | None = None) -> Change:
        is_new = self._theirs.text not in (self._mine.text, BLANK.text)
        receipt = Receipt(self._sheet, self._theirs, is_new)
        line = LineEdit(self._key, self._old, taken, self._old if held is None else held, receipt)
        return Change(outcome, self._unit, remark, (line,), is_held=held is not None)

    def _note_alone(self, outcome: Outcome, noted: Entry, verdict: Verdict) -> Change:
        if verdict.winner == "nobody":
            return self._change("clash", verdict.reason, noted, held=self._old)
        if verdict.winner == "file":
            remark = f"Its note becomes {quoted(noted.note)}."
            return self._change("changed" if outcome == "unchanged" else outcome, remark, noted)
        # A stamp already says what a receipt would.
        is_known = outcome == "blank" or (self._exported and self._exported.text == self._theirs.text)
        return Change(outcome, self._unit) if is_known else self._change(outcome, "", self._old)

    def _remark(self, is_same: bool, verdict: Verdict) -> str:
        if is_same:
            return f"It goes from {self._mine.state} to {self._unit.state}."
        remarks = {
            verdict.reason: True,
            "The text that it replaces was reviewed.": self._old.state == "reviewed",
            "The file ends here with no line break. Check that it is whole.": self._unit.is_unterminated,
        }
        return " ".join(remark for remark, applies in remarks.items() if remark and applies)

    def _text_verdict(self) -> Verdict:
        theirs, mine, exported = self._theirs.text, self._mine, self._exported
        last = self._receipts[-1] if self._receipts else None
        was_last_seen = last is not None and last.stamp.text == theirs
        if any(base.text == theirs for base in self._bases) and not self._is_as(exported):
            if last and last.sheet == self._sheet and last.stamp.text == mine.text:
                return Verdict("nobody", "The file has gone back on the words that it brought before.")
            return Verdict("pack", "The file has not changed it, and the pack has.")
        if self._is_as(exported):
            if last and last.sheet and was_last_seen:
                return Verdict("nobody", "It was imported before, and the pack has gone back on it.")
            return _FILE
        if was_last_seen:
            return Verdict("pack", "The pack has had these words, or has turned them down.")
        if any(receipt.stamp.text == theirs for receipt in self._receipts):
            return Verdict("nobody", "These are earlier words, so the file may be an older copy.")
        if last and last.stamp in self._bases and self._is_as(last.stamp):
            return Verdict("file", "It corrects an earlier round of this file.")
        if any(base.text == mine.text for base in self._bases) and mine.state == "reviewed":
            return Verdict("nobody", "The file changes words that were reviewed since it went out.")
        if self._bases:
            return Verdict("nobody", "Both the file and the pack have changed it.")
        return Verdict("nobody", _UNSTAMPED) if self._old.text else _FILE

    def _is_as(self, base: Stamp | None) -> bool:
        """Whether the pack's line is still that one. To review a line is to vouch for its very words."""
        is_newly_reviewed = (
            self._mine.state == "reviewed" and base and base.state not in ("reviewed", "stale")
        )
        return base is not None and base.text == self._mine.text and not is_newly_reviewed

    def _state_verdict(self) -> Verdict:
        theirs, mine = self._theirs.state, self._mine.state
        base = next((stamp for stamp in self._seen if stamp.text == self._theirs.text), None)
        if theirs in (None, "stale", mine) or (base and base.state == theirs):
            return _SAME
        if self._old_source and theirs == self._old.state and not base:
            return _SAME
        # gettext's tools drop the flag of a review, so its absence undoes nothing.
        if (mine, theirs) == ("reviewed", "translated"):
            return Verdict("pack", "The pack has it as reviewed.")
        is_promoted = (mine, theirs) == ("translated", "reviewed")
        # Whoever saw the new source and confirmed the line has said that it is still correct.
        is_confirmed = mine == "stale" and self._unit.source and not self._old_source and theirs != "draft"
        if is_promoted or is_confirmed or (base and base.state in (mine, self._old.state)):
            return _FILE
        return Verdict("nobody", f"It is {theirs} in the file, and {mine} in the pack.")

    def _note(self) -> tuple[str, Verdict]:
        """The file's note unless the pack's wins. No note is ever erased."""
        theirs, mine = self._unit.note or "", self._old.note
        is_old = any(stamp.note == self._theirs.note for stamp in self._seen)
        if is_old or _plain(theirs) in ("", _plain(mine)) or is_spoilt_copy(theirs, mine):
            return mine, _SAME
        if not mine or any(base.note == self._mine.note for base in self._bases):
            return theirs, _FILE
        return theirs, Verdict(
            "nobody", f"Its note is {quoted(theirs)} in the file, and {quoted(mine)} in the pack."
        )

    def _their_entry(self, is_same: bool) -> Entry:
        unit, old = self._unit, self._old
        state = unit.state if unit.state in STATES else "translated"
        base = next(iter(self._bases), self._mine)
        is_left_alone = self._exported is not None and self._exported.text == self._theirs.text
        if state == base.state == "reviewed" and not is_same and not is_left_alone:
            # The file's state was only left as it was exported.
            state = "translated"
        source = self._old_source or self._source
        if unit.state == "stale" and unit.previous_source and (is_left_alone or not old.text):
            source = unit.previous_source
        is_kept = normalized(unit.target) == normalized(old.text)
        return Entry(old.text if is_kept else unit.target, source, state, old.note, old.dismissed)


def _plain(text: str) -> str:
    """Removes the differences that a spreadsheet or an editor may make unasked."""
    return " ".join(normalized(text).split())
