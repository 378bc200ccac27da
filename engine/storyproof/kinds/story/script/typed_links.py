"""A `[[label->target]]` that was typed in a script's prose becomes a choice."""

from storyproof.kinds.story.edits.links import TypedLink, found_or_created, typed_links, without_brackets
from storyproof.kinds.story.script.names import ScriptNames
from storyproof.kinds.story.script.notation import (
    CHOICE,
    COMMENT,
    RUNS_ON,
    TARGET,
    WORDS,
    Statement,
    read_line,
    write_statement,
)
from storyproof.kinds.story.script.rows import NO_MARK, Row, after_inner, heading_of
from storyproof.model.patch import WorkingCopy

# No player would reach a choice that stood after one of these.
_CLOSING = ("@return", "@end", "@chance", "@when", "@otherwise")


def make_choices(work: WorkingCopy, rows: list[Row], row: Row, before: str) -> None:
    """Also adds the nodes that are new. Links that the line had `before`, or has in exact words, stay."""
    statement, parts = read_line(row.text, ScriptNames(work).is_speaker)
    _, start, end = next(part for part in parts if part.name == WORDS)
    words = row.text[start:end]
    links = [link for link in typed_links(words) if words[link.start : link.end] not in before]
    if not links or statement.sign not in ("", RUNS_ON) or words != statement.words:
        return
    index = rows.index(row)
    source = rows[heading_of(rows, index)].node_id
    targets = [found_or_created(work, source, link.target) for link in links]
    names, at = ScriptNames(work), _make_room(rows, index)
    rest = without_brackets(words, links)
    # A link is there only when its line is.
    shown_if = {"if": statement.options["if"]} if "if" in statement.options else {}
    rows[at:at] = [
        _choice(row.depth, link, shown_if | {TARGET: names.of_node(target)})
        for link, target in zip(links, targets, strict=True)
    ]
    if rest.strip() or statement.cue or statement.tags:
        rest = rest if rest.strip() else " ".join(link.label for link in links)
        row.text = row.finished_text = row.text[:start] + rest + row.text[end:]
    else:
        del rows[index]


def _choice(depth: int, link: TypedLink, options: dict[str, str]) -> Row:
    text = write_statement(Statement(CHOICE, link.label, options=options), lambda _: False)
    return Row(depth, text, finished_text=text, is_new=False)


def _make_room(rows: list[Row], index: int) -> int:
    """Gives the place after the lines at this one's indent. A jump among them becomes a choice too."""
    depth, at = rows[index].depth, index + 1
    for below, row in enumerate(rows[at:], at):
        is_step = not row.is_blank and row.sign != COMMENT
        if row.node_id or (row.depth < depth and row.sign != COMMENT):
            break
        if is_step and row.depth == depth and row.sign in _CLOSING:
            break
        if is_step and row.depth == depth and row.sign == "@go":
            onward = Statement(CHOICE, "Continue", options={**row.statement.options, TARGET: row.target})
            row.text = row.finished_text = write_statement(onward, lambda _: False)
            row.mark = NO_MARK
            return after_inner(rows, below)
        at = below + 1
    return at
