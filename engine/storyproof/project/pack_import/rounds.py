"""Whether a file is a later round of one that the pack has imported before.

A translator keeps working in the same sheet, whose stamps still say what the first export held. Another
translator's copy has the same stamps. Only the sheet itself also holds the work of its earlier rounds.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from storyproof.packs.stamps import BLANK, Receipt, Stamp, fingerprint

# So few lines can all be corrected in one round. More may be another translator's version of them.
_FEW = 5


class Trace(NamedTuple):
    """What is known of one line's past."""

    # As the file has it now, and as the file says that it went out.
    theirs: Stamp
    exported: Stamp | None
    receipts: Sequence[Receipt]


class Rounds(NamedTuple):
    # What to call this file in its receipts.
    sheet: str
    # The sheets that it is a later round of.
    continued: frozenset[str]


def find_rounds(path: str, traces: Sequence[Trace]) -> Rounds:
    exported = sorted(str(trace.exported) for trace in traces if trace.exported)
    own = fingerprint(" ".join([path, *exported]), 6)
    tallies: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for trace in traces:
        for sheet, receipt in {receipt.sheet: receipt for receipt in trace.receipts if receipt.sheet}.items():
            tallies[sheet][_evidence(trace, receipt)] += 1
    continued = [sheet for sheet, tally in tallies.items() if _is_continued(tally, sheet == own)]
    return Rounds(
        max(continued, key=lambda sheet: tallies[sheet]["repeats"], default=own), frozenset(continued)
    )


def _is_continued(tally: Counter[str], is_same_file: bool) -> bool:
    if tally["lacks"]:
        return False
    if tally["differs"] <= _FEW:
        return is_same_file or tally["repeats"] > 0
    return tally["repeats"] >= tally["differs"]


def _evidence(trace: Trace, receipt: Receipt) -> str:
    """How a row stands to the words that an earlier sheet brought for it."""
    if not receipt.is_new:
        return "none"
    if trace.theirs.text in (BLANK.text, trace.exported and trace.exported.text):
        return "lacks"
    if trace.theirs.text == receipt.stamp.text:
        return "repeats"
    # An older copy has the words that the sheet replaced.
    return "lacks" if any(older.stamp.text == trace.theirs.text for older in trace.receipts) else "differs"
