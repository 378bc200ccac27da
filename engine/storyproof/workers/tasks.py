"""The tasks that every kind has. A kind's own are in its `tasks.py`."""

from dataclasses import dataclass, field
from functools import partial

from storyproof.model.content import Content
from storyproof.model.findings import Finding
from storyproof.model.patch import replaced_entries
from storyproof.packs.findings import PackChecker, PackReport
from storyproof.packs.phrases import without_notes_on_what_packs_use
from storyproof.packs.schema import without_packs
from storyproof.play.suite import Suite, recorded, run_playtests
from storyproof.runtime.playthrough import Playthrough
from storyproof.validation.report import Report, RouteResult
from storyproof.workers import spelling
from storyproof.workers.task import TaskContext, task
from storyproof.workers.testing import testing_of

_MOST_OF_A_SORT = 50


@dataclass
class _LastCheck:
    content: Content = field(default_factory=lambda: Content({}))
    findings: list[Finding] = field(default_factory=list)


@task
def check_all(context: TaskContext, most: int | None = _MOST_OF_A_SORT) -> tuple[list[Finding], PackReport]:
    """An edit to a pack alone leaves the campaign's own findings as they were."""
    last, own = context.kept(_LastCheck), without_packs(context.content)
    if any(replaced_entries(last.content, own)):
        last.findings, last.content = testing_of(own).check(context, own), own
    findings = without_notes_on_what_packs_use(context.content, last.findings)
    return findings, context.kept(PackChecker).report(context.content, last.findings, most)


@task
def tier_3(context: TaskContext, budget: float, again: bool = False) -> Report:
    return testing_of(context.content).tier_3(context, budget, again)


@task
def find_line(context: TaskContext, key: str, budget: float) -> RouteResult:
    return testing_of(context.content).find_line(context, key, budget)


@task
def record_playtest(context: TaskContext, playthrough: Playthrough) -> Playthrough:
    pulse = partial(context.progress, "Recording the playtest", 0)
    pulse()
    return recorded(context.campaign(), playthrough, pulse)


@task
def replay_playtests(context: TaskContext) -> Suite:
    return run_playtests(context.content, context.campaign(), context.progress)


@task
def find_misspelt(_: TaskContext, locale: str, words: list[str]) -> set[str] | None:
    return spelling.misspelt(locale, words)


@task
def suggest_spellings(_: TaskContext, locale: str, word: str) -> list[str]:
    return spelling.suggestions(locale, word)
