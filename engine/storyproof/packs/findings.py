"""What the validator says of packs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from storyproof.base.wording import counted, quoted
from storyproof.model.content import Content, Place
from storyproof.model.editor_state import LINE_NOTES
from storyproof.model.envelope import campaign_locale
from storyproof.model.findings import SEVERITIES, Finding, Fix, Severity, note
from storyproof.model.patch import Patch
from storyproof.packs.line_checks import LineChecks, Problem
from storyproof.packs.phrases import own_phrases, without_notes_on_what_packs_use
from storyproof.packs.schema import (
    PACKS,
    UNREADABLE_PACKS,
    entries_of,
    originals_of,
    record_groups,
    records_of,
)
from storyproof.packs.stack import StackError, apply_packs, stack_of, with_records
from storyproof.packs.string_table import StringTable
from storyproof.registry import kind_of
from storyproof.validation.validator import check_content, errors_in

_STATUS_FINDINGS: dict[str, tuple[str, Severity, str]] = {
    "missing": ("translation_missing", "warning", "{} missing, so players read the source."),
    "draft": ("translation_draft", "warning", "{} only a draft, so players read what it falls back to."),
    "stale": ("translation_stale", "warning", "{} stale: the source has changed since."),
    "obsolete": ("translation_obsolete", "note", "{} obsolete: kept, though its line was deleted."),
}


@dataclass(frozen=True)
class PackReport:
    findings: list[Finding] = field(default_factory=list)
    # By pack and key, the checks that a line fails.
    failing: dict[str, dict[str, tuple[str, ...]]] = field(default_factory=dict)
    # For each pack that cannot be played, the first reason.
    obstacles: dict[str, Finding] = field(default_factory=dict)


def structure_findings(content: Content) -> list[Finding]:
    found = [
        Finding(
            1, "error", "pack_unreadable", problem, UNREADABLE_PACKS.place(key), where=f"Pack {key}", pack=key
        )
        for key, problem in sorted(content[UNREADABLE_PACKS].items())
    ]
    errors = {}
    for pack_id in sorted(content[PACKS]):
        try:
            stack_of(content, [pack_id])
        except StackError as error:
            errors[error.pack_id] = _stack_finding(content, error)
    return [*found, *errors.values()]


def _stack_finding(content: Content, error: StackError) -> Finding:
    place, name = PACKS.place(error.pack_id, "depends_on"), content[PACKS][error.pack_id].name
    return Finding(
        1, "error", error.code, str(error), place, where=name, field="dependsOn", pack=error.pack_id
    )


def check_with_packs(
    content: Content, pack_ids: Sequence[str], tier: int
) -> tuple[Content | None, list[Finding]]:
    """Also gives what those packs make of the content, unless it cannot be played."""
    findings = structure_findings(content)
    try:
        applied = apply_packs(content, pack_ids)
    except StackError:
        return None, findings
    stack = stack_of(content, [pack_id for pack_id in pack_ids if pack_id in content[PACKS]])
    reskinned, checker = with_records(content, stack), PackChecker()
    own = [
        _blamed(content, stack, finding)
        for finding in without_notes_on_what_packs_use(content, check_content(reskinned, tier))
        if finding.code != "unused_string" or reskinned is content
    ]
    for pack_id in stack:
        own += [
            finding
            for finding in checker.of_lines(content, pack_id)[0]
            if finding.tier <= tier and (finding.code != "translation_missing" or pack_id in pack_ids)
        ]
    if stack and not errors_in(own):
        # A pack may hide a variable that another's line prints.
        own += check_content(applied, tier=1)
    findings = sorted([*findings, *own], key=lambda finding: SEVERITIES.index(finding.severity))
    return None if errors_in(own) else applied, findings


def _blamed(content: Content, stack: Sequence[str], finding: Finding) -> Finding:
    """A finding about a record that a pack replaces is about that pack's file."""
    place = finding.place
    for pack_id in reversed(stack):
        if place.key in content[records_of(pack_id, place.table)]:
            return replace(
                finding, pack=pack_id, field=finding.field.replace("campaign.content", "records", 1)
            )
    return finding


class PackChecker:
    """Given one version of a project after another, it checks again only the lines that changed."""

    def __init__(self) -> None:
        self._table: StringTable | None = None
        self._known: dict[str, dict[str, tuple[object, list[Problem]]]] = {}
        self._basis: object = None

    def table(self, content: Content) -> StringTable:
        table = self._table
        if table is None or table.follow(content, Patch.between(table.content, content)) is None:
            table = self._table = StringTable(content)
        return table

    def report(self, content: Content, known: Sequence[Finding], most: int | None = None) -> PackReport:
        """`known` are the campaign's own findings. Past `most` of a sort, the rest are one finding."""
        report = PackReport(structure_findings(content))
        if not content[PACKS]:
            return report
        own = {(finding.code, finding.place, finding.message) for finding in known}
        for pack_id, pack in sorted(content[PACKS].items()):
            lines, report.failing[pack_id] = self.of_lines(content, pack_id, most)
            report.findings.extend(lines)
            stack = self.table(content).stacks[pack_id]
            if any(record_groups(content, below) for below in stack) and not errors_in(lines):
                report.findings.extend(
                    replace(
                        finding,
                        where=f"{pack.name} › {finding.where}",
                        fixes=(),
                        pack=pack_id,
                        place=PACKS.place(pack_id),
                    )
                    for finding in without_notes_on_what_packs_use(
                        content, check_content(_played_or_reskinned(content, stack))
                    )
                    if (finding.code, finding.place, finding.message) not in own
                    and finding.code != "unused_string"
                )
        errors = {
            finding.pack: finding for finding in reversed(report.findings) if finding.severity == "error"
        }
        for pack_id in content[PACKS]:
            try:
                report.obstacles.update(
                    (pack_id, errors[below]) for below in stack_of(content, [pack_id]) if below in errors
                )
            except StackError as error:
                report.obstacles[pack_id] = _stack_finding(content, error)
        return report

    def of_lines(
        self, content: Content, pack_id: str, most: int | None = None
    ) -> tuple[list[Finding], dict[str, tuple[str, ...]]]:
        table = self.table(content)
        by_code: defaultdict[tuple[str, Severity], list[tuple[int, str]]] = defaultdict(list)
        failing = {}
        for row, problems in self._problems(table, pack_id):
            entry = table.entry(pack_id, row)
            assert entry
            problems = [
                problem for problem in problems if problem.is_error or problem.code not in entry.dismissed
            ]
            if problems:
                failing[table.lines[row].key] = tuple(problem.check for problem in problems)
            # A draft is not played, and is not yet said to be right.
            for problem in problems if entry.state != "draft" else ():
                by_code[problem.code, "error" if problem.stops_pack else "warning"].append(
                    (row, problem.message)
                )
        findings = []
        for (code, severity), rows in by_code.items():
            shown, rest = rows[:most], rows[len(rows[:most]) :]
            shown += (
                [(rest[0][0], f"{rest[0][1]} Likewise {counted(len(rest) - 1, 'more line')}.")]
                if rest
                else []
            )
            findings += [
                _line_finding(table, pack_id, row, severity, code, message) for row, message in shown
            ]
        return [*findings, *_status_findings(table, pack_id), *_outdated_records(table, pack_id)], failing

    def _problems(self, table: StringTable, pack_id: str) -> Iterator[tuple[int, list[Problem]]]:
        content, checks = table.content, LineChecks(table, pack_id)
        names = [
            (texts.printable, texts.variables, table.phrases_in(other))
            for other, texts in table.texts_in.items()
        ]
        basis = content[PACKS], content[LINE_NOTES], campaign_locale(content), names, table.phrases_in(None)
        if basis != self._basis:
            self._basis, self._known = basis, {}
        known, entries = self._known.setdefault(pack_id, {}), content[entries_of(pack_id)]
        has_own_tests = any("{if" in text for text in own_phrases(content, table.stacks[pack_id]).values())
        for row, line in enumerate(table.lines):
            if entry := entries.get(line.key):
                source = table.sources[row]
                # A condition may name any node or achievement, so it is checked again when records change.
                has_test = "{if" in entry.text or (has_own_tests and "{" in entry.text)
                inputs = entry.text, source, line.has_placeholders, has_test and table.texts_in[pack_id]
                found = known.get(line.key)
                # An error may turn on more than the basis has, such as a variable's flaws.
                if found is None or found[0] != inputs or (found[1] and found[1][0].is_error):
                    found = known[line.key] = inputs, checks.alone(row)
                problems = (
                    found[1] + list(checks.among_others(row))
                    if len(table.rows_by_source[source]) > 1
                    else found[1]
                )
                if problems:
                    yield row, problems


def _played_or_reskinned(content: Content, stack: list[str]) -> Content:
    try:
        return apply_packs(content, stack[-1:])
    except StackError:
        return with_records(content, stack)


def _outdated_records(table: StringTable, pack_id: str) -> Iterator[Finding]:
    content, kind = table.content, kind_of(table.content)
    for group in record_groups(content, pack_id):
        below, originals = (
            kind.records(with_records(content, table.stacks[pack_id][:-1]), group),
            originals_of(pack_id, group),
        )
        for key, was in sorted(content[originals].items()):
            if key in content[records_of(pack_id, group)] and below.get(key) != was:
                name = kind.located(content, note("", Place(group, key), "")).where
                message = "This was changed after the pack replaced it, so the pack lacks the change."
                keep = Fix("Keep the pack's version", "set_original", below.get(key))
                where = f"{content[PACKS][pack_id].name} › {name}"
                yield Finding(
                    2,
                    "warning",
                    "record_stale",
                    message,
                    originals.place(key),
                    (keep,),
                    where=where,
                    field=f"records.{group}.{key}",
                    pack=pack_id,
                )


def _status_findings(table: StringTable, pack_id: str) -> Iterator[Finding]:
    statuses = table.statuses[pack_id]
    for status, (code, severity, sentence) in _STATUS_FINDINGS.items():
        if count := statuses.count(status):  # type: ignore[arg-type]
            row = statuses.index(status)  # type: ignore[arg-type]
            entry = table.entry(pack_id, row)
            words = quoted(table.sources[row] or (entry.text if entry else ""), 40)
            subject = f"{words} is" if count == 1 else f"{count:,} lines, the first {words}, are each"
            yield _line_finding(table, pack_id, row, severity, code, sentence.format(subject))


def _line_finding(
    table: StringTable, pack_id: str, row: int, severity: Severity, code: str, message: str
) -> Finding:
    key, place, _ = table.lines[row]
    return Finding(
        1 if severity == "error" else 2,
        severity,
        code,
        message,
        Place(entries_of(pack_id).name, key),
        where=f"{table.content[PACKS][pack_id].name} › {table.scene(row)}",
        node=place.key if place and place.table == "nodes" else None,
        field=f"strings.{key}",
        pack=pack_id,
    )
