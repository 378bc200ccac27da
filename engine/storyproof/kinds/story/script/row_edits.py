"""What keys do to the lines of a script. Each edit changes the list in place, and gives the cursor's spot.

No edit removes a heading or joins one to another line, so typing never destroys a node.
"""

from collections.abc import Sequence

from storyproof.kinds.story.script.notation import (
    CHOICE,
    COMMENT,
    OPTIONS,
    TARGET,
    ScriptLine,
    possible_speaker,
    read_line,
    write_statement,
)
from storyproof.kinds.story.script.rows import (
    NO_MARK,
    Row,
    Spot,
    after_comments,
    after_inner,
    end_of,
    heading_of,
)


def enter(rows: list[Row], spot: Spot) -> Spot:
    index, row = spot.row, rows[spot.row]
    head, tail = row.text[: spot.column], row.text[spot.column :]
    row.is_folded = False
    if row.is_blank and row.depth:
        row.depth -= 1
        return spot
    if index and not head.strip() and not row.is_blank:
        rows.insert(index, Row(row.depth))
        return Spot(index + 1, spot.column)
    if row.node_id or not tail.strip():
        _align_else(rows, index)
        return open_below(rows, index)
    if head.strip() == f"{possible_speaker(row.text)}:":
        # Its translations are of the words, so they go with those and not with the name.
        row.text = tail.lstrip()
        rows.insert(index, Row(row.depth, head.rstrip()))
        return Spot(index + 1, 0)
    row.text = head.rstrip()
    rest, joined, row.joined = Row(row.inner_depth, tail.lstrip()), row.joined, None
    if joined and joined.text.strip() == tail.strip():
        rest.mark, rest.finished_text, rest.is_new = joined.mark, rest.text, False
    rows.insert(below := after_comments(rows, index), rest)
    return Spot(below, 0)


def open_below(rows: list[Row], index: int, text: str = "") -> Spot:
    """The new line goes under the comments, which belong to the line above them."""
    owner = next(row for row in reversed(rows[: index + 1]) if row.node_id or row.sign != COMMENT)
    below = after_comments(rows, index)
    if owner.node_id and below < len(rows) and rows[below].is_blank:
        del rows[below]
    rows.insert(below, Row(owner.depth if text.startswith(COMMENT) else owner.inner_depth, text))
    return end_of(rows, below)


def start_line(rows: list[Row], index: int, text: str) -> Spot:
    """In place of an empty line, or else under this one."""
    if not rows[index].is_blank:
        return open_below(rows, index, text)
    rows[index].text = text
    return end_of(rows, index)


def _align_else(rows: Sequence[Row], index: int) -> None:
    """An `@else` that was typed among the steps of its if moves out to stand under it."""
    row, depth = rows[index], rows[index].depth + 1
    if row.sign not in ("@else", "@else if") or not row.is_new:
        return
    for other in reversed(rows[heading_of(rows, index) : index]):
        if not other.is_blank and other.sign != COMMENT and other.depth < depth:
            depth = other.depth
            if other.sign in ("@if", "@else if", "@pool"):
                row.depth = depth
                return


def backspace(rows: list[Row], index: int) -> Spot:
    """At the start of a line."""
    if index and rows[index].depth > rows[index - 1].depth and not rows[index].is_blank:
        rows[index].depth -= 1
        return Spot(index, 0)
    return join(rows, index) or Spot(index, 0)


def join(rows: list[Row], index: int) -> Spot | None:
    """Joins a line to the one above, if they can be joined."""
    if not 0 < index < len(rows):
        return None
    above, row = rows[index - 1], rows[index]
    if row.is_blank:
        del rows[index]
        return end_of(rows, index - 1)
    if above.is_blank:
        del rows[index - 1]
        return Spot(index - 1, 0)
    if above.node_id or row.node_id:
        return None
    if above.text.strip() == f"{possible_speaker(f'{above.text} {row.text}')}:":
        # A name alone has no words to translate, so the mark is that of the line below.
        name = f"{above.text.rstrip()} "
        row.depth, row.text = above.depth, name + row.text
        del rows[index - 1]
        return Spot(index - 1, len(name))
    above.joined = None if row.is_new else ScriptLine(row.depth, row.text, row.mark)
    return delete(rows, end_of(rows, index - 1), Spot(index, 0))


def delete(rows: list[Row], start: Spot, end: Spot) -> Spot:
    first, last = rows[start.row], rows[end.row]
    head, tail = first.text[: start.column], last.text[end.column :]
    span = slice(start.row, end.row + 1)
    if first is last or not any(row.node_id for row in rows[span]):
        kept = last if not head.strip() and (tail or not end.column) else first
        kept.text, rows[span] = head + tail, [kept]
        return start
    headings = [row for row in rows[span] if row.node_id]
    rest = [last] if not last.node_id and (tail or not end.column) else []
    if rest:
        last.text = tail
    if first.node_id:
        gap = [Row()] if len(headings) > 1 or not rest else []
        rows[span] = [first, *gap, *headings[1:], *rest]
        return Spot(start.row + 1, 0)
    first.text, rows[span] = head, [first, *headings, *rest]
    return start


def copy(rows: Sequence[Row], start: Spot, end: Spot) -> list[ScriptLine]:
    return [ScriptLine(row.depth, text) for row, text in _selected(rows, start, end)]


def cut(rows: list[Row], start: Spot, end: Spot) -> tuple[Spot, list[ScriptLine]]:
    """Also gives what was removed. Each whole line takes its mark with it."""
    selected = _selected(rows, start, end)
    lines = []
    for row, text in selected:
        if row.node_id and len(selected) > 1:
            continue
        is_whole = bool(text.strip()) and text.strip() == row.text.strip() and not row.node_id
        lines.append(ScriptLine(row.depth, text, row.mark if is_whole else NO_MARK))
        if is_whole:
            heading = rows[heading_of(rows, rows.index(row))]
            if heading.mark.key == row.mark.key:
                heading.mark = heading.mark._replace(key="")
            row.mark, row.is_new = NO_MARK, True
    return delete(rows, start, end), lines


def _selected(rows: Sequence[Row], start: Spot, end: Spot) -> list[tuple[Row, str]]:
    return [
        (row, row.text[start.column if index == start.row else 0 : end.column if index == end.row else None])
        for index, row in enumerate(rows[start.row : end.row + 1], start.row)
    ]


def paste(rows: list[Row], spot: Spot, lines: Sequence[ScriptLine]) -> Spot:
    if not lines:
        return spot
    if rows[spot.row].node_id and len(lines) > 1:
        spot = open_below(rows, spot.row)
    row = rows[spot.row]
    head, tail = row.text[: spot.column], row.text[spot.column :]
    least = min((line.depth for line in lines if line.text.strip()), default=0)
    pasted = [
        Row(row.depth + max(line.depth - least, 0), line.text, line.mark, is_new=line.mark == NO_MARK)
        for line in lines
    ]
    pasted[0].text, column = head + pasted[0].text, len(lines[-1].text) + len(head) * (len(lines) == 1)
    pasted[-1].text += tail
    # The line that was there keeps its mark, wherever its first words have gone.
    own = 0 if head.strip() or row.node_id else -1 if tail.strip() else 0 if pasted[0].is_new else None
    if own is not None:
        row.text, pasted[own] = pasted[own].text, row
    rows[spot.row : spot.row + 1] = pasted
    for index, new in enumerate(pasted, spot.row):
        if new is not row:
            new.depth = min(new.depth, _deepest(rows, index))
    return Spot(spot.row + len(pasted) - 1, column)


def _deepest(rows: Sequence[Row], index: int) -> int:
    above = (rows[at] for at in range(index - 1, -1, -1))
    return next((row.inner_depth for row in above if not row.is_blank and row.sign != COMMENT), 0)


def indent(rows: list[Row], first: int, last: int, by: int) -> None:
    """Only a line that holds steps can have any indented under it."""
    if by < 0 or rows[first].depth < _deepest(rows, first):
        for row in rows[first : last + 1]:
            row.depth = 0 if row.node_id else max(row.depth + by, 0)


def move(rows: list[Row], spot: Spot, by: int) -> Spot:
    """Swaps a line, and all that belongs to it, with its neighbour above (-1) or below (1)."""
    row = rows[spot.row]
    above = range(spot.row - 1, -1, -1)
    earlier = (at for at in above if rows[at].depth <= row.depth and rows[at].sign != COMMENT)
    upper, lower = (next(earlier, 0), spot.row) if by < 0 else (spot.row, after_inner(rows, spot.row))
    if lower == len(rows) or rows[upper].node_id or rows[lower].node_id:
        return spot
    if rows[upper].depth == rows[lower].depth:
        end = after_inner(rows, lower)
        rows[upper:end] = rows[lower:end] + rows[upper:lower]
    return Spot(rows.index(row), spot.column)


def open_option(rows: list[Row], index: int, name: str) -> Spot | None:
    """Goes to an option such as `[needs ]`, on this line if it can have one, or on the nearest choice."""
    heading = heading_of(rows, index)
    near = (*range(index, heading, -1), *range(after_inner(rows, heading) - 1, index, -1))
    is_own = name in OPTIONS.get(rows[index].sign, ()) and not rows[index].is_blank
    found = index if is_own else next((at for at in near if rows[at].sign == CHOICE), None)
    if found is None:
        return None
    row = rows[found]
    parts = {part.name: part for part in read_line(row.text, lambda _: False)[1]}
    if part := parts.get(name):
        return Spot(found, part.end - row.text[: part.end].endswith("]"))
    at = parts[TARGET].start if TARGET in parts else len(row.text)
    head = f"{row.text[:at].rstrip()} [{name} "
    row.text = f"{head}] {row.text[at:]}".rstrip()
    return Spot(found, len(head))


def toggle_resolved(row: Row) -> None:
    statement = row.statement
    options = {} if statement.options else {"resolved": ""}
    row.text = write_statement(statement._replace(options=options), lambda _: False)
