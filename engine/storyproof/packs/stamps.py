"""Short fingerprints of translations, by which an import tells who has changed a line.

An exported line carries a stamp of what it was. A pack keeps a receipt for each line that it imports.
"""

import re
import unicodedata
from collections.abc import Iterable
from hashlib import blake2s
from typing import NamedTuple

from storyproof.model.content import Content
from storyproof.model.patch import WorkingCopy
from storyproof.packs.schema import history_of

_STATE_LETTERS = {"draft": "d", "translated": "t", "reviewed": "r", "stale": "s", None: "n"}
_STATES = {letter: state for state, letter in _STATE_LETTERS.items()}
_STAMP = "[0-9a-f]{8}[dtrsn][0-9a-f]{6}"
_RECEIPT = f"([0-9a-f]{{6}}|)([+=])({_STAMP})"
HISTORY = re.compile(f"{_RECEIPT}( {_RECEIPT})*")
_MOST_RECEIPTS = 8


def normalized(text: str) -> str:
    """Without the differences that nobody sees, and that programs make unasked."""
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n"))


def fingerprint(text: str, digits: int) -> str:
    return blake2s(normalized(text).encode(errors="replace"), digest_size=digits // 2).hexdigest()


class Stamp(NamedTuple):
    # Fingerprints of the translation and its note, and its state as a file has it.
    text: str
    state: str | None
    note: str

    @classmethod
    def of(cls, text: str, state: str | None = None, note: str = "") -> "Stamp":
        return cls(fingerprint(text, 8), state, fingerprint(note, 6))

    @classmethod
    def parse(cls, code: str) -> "Stamp":
        return cls(code[:8], _STATES[code[8]], code[9:])

    def __str__(self) -> str:
        return f"{self.text}{_STATE_LETTERS[self.state]}{self.note}"


BLANK = Stamp.of("")


def write_stamp(pack_id: str, key: str, stamp: Stamp) -> str:
    """It starts with a letter, so that no spreadsheet takes it for a number."""
    return f"s{stamp}{fingerprint(f'{pack_id} {key} {stamp}', 4)}"


def read_stamp(pack_id: str, key: str, code: str | None) -> Stamp | None:
    """None for one that is damaged, or is of another pack or line, as after a partial sort of a sheet."""
    if not code or not re.fullmatch(_STAMP, code[1:-4]):
        return None
    stamp = Stamp.parse(code[1:-4])
    return stamp if write_stamp(pack_id, key, stamp) == code else None


class Receipt(NamedTuple):
    # Stands for a translator's file through all its rounds. Empty for words that the pack has dropped.
    sheet: str
    stamp: Stamp
    # The words were that file's own, and not the pack's already.
    is_new: bool = False


def receipts(content: Content, pack_id: str, key: str) -> list[Receipt]:
    """Gives the receipts, oldest first."""
    found = re.findall(_RECEIPT, content[history_of(pack_id)].get(key, ""))
    return [Receipt(sheet, Stamp.parse(stamp), sign == "+") for sheet, sign, stamp in found]


def add_receipts(work: WorkingCopy, pack_id: str, key: str, added: Iterable[Receipt]) -> None:
    kept = receipts(work, pack_id, key)
    for receipt in added:
        if kept and kept[-1].stamp.text == receipt.stamp.text:
            if not receipt.sheet:
                continue
            if kept[-1].sheet == receipt.sheet:
                receipt = receipt._replace(is_new=kept.pop().is_new or receipt.is_new)
        kept.append(receipt)
    codes = (f"{sheet}{'+' if is_new else '='}{stamp}" for sheet, stamp, is_new in kept[-_MOST_RECEIPTS:])
    work.put(history_of(pack_id), key, " ".join(codes) or None)
