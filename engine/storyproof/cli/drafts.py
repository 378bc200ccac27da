"""Commands that ask a model, and list what one wrote."""

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from storyproof.base.errors import StoryproofError
from storyproof.base.progress import Progress, silently
from storyproof.base.wording import counted, listed, quoted
from storyproof.cli.console import (
    FAILED,
    PATH,
    UNUSABLE,
    json_option,
    opened,
    print_json,
    progress_bar,
    say,
    warn,
)
from storyproof.cli.output import save_with_version
from storyproof.cli.stories import node_called
from storyproof.drafting.parts import Ask
from storyproof.editing import draft_marks
from storyproof.editing.kind import editing_of
from storyproof.model.findings import Finding, finding_json
from storyproof.packs.schema import pack_at
from storyproof.project.folder import Project, changed_on_disk
from storyproof.workers.client import Stopped, Worker
from storyproof.workers.project_check import check_project
from storyproof.workers.proving import DEFAULT_BUDGET

if TYPE_CHECKING:
    from storyproof.drafting.client import Client
    from storyproof.drafting.drafter import Proposal

_TASKS = ("expand", "choices", "dialogue", "rewrite", "premise", "translate", "fix", "record")
_NO_MODEL = (
    "No model is set up. Give --base-url and --model, such as http://localhost:11434/v1 for Ollama; "
    "for OpenAI give only --model, with a key in OPENAI_API_KEY."
)


@click.command()
@click.argument("path", type=PATH)
@click.argument("task", type=click.Choice(_TASKS), metavar="TASK")
@click.option("--node", metavar="ID", help="The scene to draft at, or whose problem to fix.")
@click.option("--pack", metavar="ID", help="The pack to translate, or whose problem to fix.")
@click.option("--prompt", default="", metavar="TEXT", help="What you want, in your own words.")
@click.option(
    "--rejoin", metavar="ID", help="Where a branch comes back. The default is the node's first target."
)
@click.option("--count", type=click.IntRange(1), help="How many scenes, choices or lines.")
@click.option("--code", help="For fix: the code of the finding. The default is the first finding.")
@click.option("--sort", default="", help="For record: building, guest, incident, job, event…")
@click.option("--base-url", envvar="STORYPROOF_BASE_URL", metavar="U", help="The model server's address.")
@click.option("--model", envvar="STORYPROOF_MODEL", metavar="M")
@click.option(
    "--timeout",
    type=click.FloatRange(0.1, 86400),
    default=180,
    metavar="SECONDS",
    help="How long the server may be silent.",
)
@click.option("--show", is_flag=True, help="Print what would be sent, and send nothing.")
@click.option("--apply", "applies", is_flag=True, help="Save it in the project, if it adds no problem.")
@click.option("--force", is_flag=True, help="Apply it even if it adds warnings or cuts off an ending.")
@json_option
def draft(path: Path, task: str, show: bool, applies: bool, force: bool, as_json: bool, **given: Any) -> int:
    """Have a model propose an edit, and the validator judge it.

    TASK is expand, choices, dialogue, rewrite, premise, translate, fix or record.
    """
    from storyproof.drafting.descriptions import request_text
    from storyproof.drafting.drafter import Drafter
    from storyproof.drafting.tasks import task_for
    from storyproof.drafting.verdict import Judge

    with progress_bar() as progress, closing(Worker()) as worker:
        project = opened(path, progress)
        work = task_for(project.content, _ask(project, task, given, progress))
        if show:
            say(request_text(work))
            return 0
        model = _client(given["base_url"], given["model"], given["timeout"])
        with _interruptible() as is_interrupted:
            drafter = Drafter(Judge(worker), is_interrupted, progress)
            proposal = drafter.draft(model, work)
        if applies and changed_on_disk(project, proposal.patch.apply(project.content)):
            project = opened(path, progress)
            again = Drafter(drafter.judge).review(work, project.content, proposal.parts)
            proposal = replace(proposal, content=again.content, patch=again.patch, verdict=again.verdict)
        verdict = proposal.verdict
        is_applied = applies and verdict.is_acceptable and (force or verdict.is_clean)
        if is_applied:
            save_with_version(project, proposal.patch.apply(project.content), progress)
    (_print if as_json else _say)(proposal, project, is_applied)
    if applies and verdict.is_acceptable and not is_applied:
        warn("It was not applied. Add --force to take it as it is.")
    if proposal.interruption:
        warn(
            f"{proposal.interruption} It got as far as {counted(len(proposal.parts), 'line')}; "
            "ask again for the rest."
        )
        return UNUSABLE
    return 0 if is_applied or (verdict.is_acceptable and not applies) else FAILED


@contextlib.contextmanager
def _interruptible() -> Iterator[Callable[[], bool]]:
    """Ctrl+C stops the model, and keeps the batches that are finished."""
    asked = threading.Event()
    before = signal.signal(signal.SIGINT, lambda *_: asked.set())
    try:
        yield asked.is_set
    except Stopped:
        raise click.Abort from None
    finally:
        signal.signal(signal.SIGINT, before)


def _ask(project: Project, task: str, given: dict[str, Any], progress: Progress) -> Ask:
    node, count = node_called(project.content, given["node"]), given["count"]
    has_nodes = editing_of(project.content).node_ids(project.content)
    if node is None and task in ("expand", "choices", "dialogue", "rewrite") and has_nodes:
        raise StoryproofError(
            f"Say which scene to {task if task in ('expand', 'rewrite') else 'draft at'}, with --node."
        )
    return Ask(
        task=task,
        prompt=given["prompt"],
        node=node,
        rejoin=node_called(project.content, given["rejoin"]),
        count=count or 3,
        most_lines=count,
        pack=given["pack"],
        record=given["sort"],
        finding=_finding(project, node, given["code"], given["pack"], progress) if task == "fix" else None,
    )


def _finding(
    project: Project, node: str | None, code: str | None, pack: str | None, progress: Progress
) -> Finding:
    for finding in check_project(project.content, 3, DEFAULT_BUDGET, progress, [pack] if pack else [])[0]:
        if (
            node in (None, finding.node)
            and code in (None, finding.code)
            and pack == finding.pack
            and finding.code != "undecided"
        ):
            return finding
    raise StoryproofError("There is no such problem to fix. `storyproof check` lists them.")


def _client(base_url: str | None, model: str | None, timeout: float) -> "Client":
    from storyproof.drafting.client import Client
    from storyproof.drafting.keys import Keys
    from storyproof.drafting.providers import PRESETS, Provider

    if not (base_url or model):
        raise StoryproofError(_NO_MODEL)
    base_url = base_url or PRESETS["openai"].base_url
    preset = next(
        (name for name, preset in PRESETS.items() if preset.base_url == base_url.rstrip("/")), "other"
    )
    provider, key = Provider(base_url, model or "", preset, timeout), Keys().get(base_url)
    if not model:
        if len(models := Client(provider, key).models(lambda: False)) != 1:
            raise StoryproofError(
                f"Say which model with --model. The server has {listed(models, 'and') or 'none'}."
            )
        provider = replace(provider, model=models[0])
    return Client(provider, key)


def _print(proposal: "Proposal", project: Project, is_applied: bool) -> None:
    verdict = proposal.verdict
    print_json(
        {
            "ok": verdict.is_acceptable,
            "applied": is_applied,
            "parts": [
                {"id": part.id, "title": part.title, "values": {name: part[name] for name in part.slots}}
                for part in proposal.parts
            ],
            "nodes": editing_of(project.content).added_nodes(proposal.patch),
            "findings": [finding_json(finding, project.campaign_file.name) for finding in verdict.added],
            "unreadable": verdict.unreadable,
            "endingsCutOff": verdict.cut_off,
            "fixed": verdict.is_gone,
            "repairs": proposal.repairs,
            "tokens": proposal.tokens._asdict(),
        }
    )


def _say(proposal: "Proposal", project: Project, is_applied: bool) -> None:
    from storyproof.drafting.descriptions import added_texts, cost_text, verdict_text

    for part in proposal.parts:
        say(part.title)
        for slot in (slot for slot in part.slots.values() if slot.text or slot.before):
            before = slot.worded(slot.before or "") or "nothing"
            was = f" (was: {before})" if slot.before not in (None, slot.text) else ""
            name = quoted(slot.source) if slot.source else slot.label
            say(f"    {name}: {slot.worded(slot.text) or 'nothing'}{was}")
    for finding, text in added_texts(proposal):
        say(f"{finding.severity} {text} [{finding.code}]")
    say(f"{verdict_text(proposal.verdict, proposal.task.ask.finding is not None)} {cost_text(proposal)}")
    say(f"Saved in {project.path}." if is_applied else "Nothing was changed.")


@click.command()
@click.argument("path", type=PATH)
@click.option("--approve", is_flag=True, help="Take the marks off them all.")
@json_option
def drafted(path: Path, approve: bool, as_json: bool) -> None:
    """List the lines that a model wrote, and that no person has edited or approved."""
    project = opened(path, silently)
    places = draft_marks.drafted_lines(project.content)
    texts = (project.content.at(place) for place in places)
    lines = [
        {"key": place.key, "pack": pack_at(place), "text": getattr(text, "text", text)}
        for place, text in zip(places, texts, strict=True)
    ]
    if approve:
        save_with_version(project, draft_marks.approve(project.content, places).apply(project.content))
    if as_json:
        print_json(lines)
        return
    for line in lines:
        say(f"{line['key']}{f' ({pack})' if (pack := line['pack']) else ''}: {quoted(line['text'])}")
    say(f"{counted(len(lines), 'AI-drafted line')}{', now approved' * approve}.")


COMMANDS = (draft, drafted)
