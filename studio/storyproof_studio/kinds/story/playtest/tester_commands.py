"""The tester's commands that ask a question or wait for a worker."""

from dataclasses import replace

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from storyproof.base.errors import StoryproofError
from storyproof.base.wording import counted, quoted
from storyproof.expressions.conditions import Condition
from storyproof.kinds.story.places import describe_place
from storyproof.kinds.story.playtest.bug_report import fingerprint, read_bug_report, write_bug_report
from storyproof.kinds.story.playtest.conditions import spelt
from storyproof.kinds.story.playtest.run import run_of
from storyproof.kinds.story.schema import NODES
from storyproof.kinds.story.tasks import place_route
from storyproof.model.content import Place
from storyproof.model.editor_state import node_title
from storyproof.model.envelope import ENVELOPE
from storyproof.packs.stack import apply_packs
from storyproof.workers import proving
from storyproof_studio.kinds.story.condition_prompt import ask_condition
from storyproof_studio.kinds.story.document import StoryDocument
from storyproof_studio.playtests.save_dialog import save_as_playtest
from storyproof_studio.widgets.dialogs import Dialog, sentence, tell

# A tester is waiting, and any real route will do.
_SECONDS_FOR_SHORTEST = 1
_BY_HAND = "Start there with a hand-set state"


def play_from_selected(parent: QWidget, document: StoryDocument, condition: Condition | None = None) -> None:
    assert document.selection.only is not None
    play_from_place(parent, document, NODES.place(document.selection.only), condition)


def play_from_place(
    parent: QWidget, document: StoryDocument, place: Place, condition: Condition | None = None
) -> None:
    document.commit_requested.emit()
    content, packs, node_id = document.content, document.playtest.packs, place.key
    title = describe_place(content, place) if place.path else quoted(node_title(content, node_id))
    found = document.work(
        parent,
        f"Finding a way to {title}",
        lambda worker, progress: place_route(
            worker,
            apply_packs(content, packs),
            place,
            condition,
            proving.DEFAULT_BUDGET,
            _SECONDS_FOR_SHORTEST,
            progress,
        ),
    )
    if found is None:
        return
    if found.route:
        how = f" with {spelt(content, condition)}" if condition else ""
        luck = ", with its dice forced" if found.route.rolls else ""
        remark = f"A real route to {title}{how}: {counted(len(found.route.actions), 'choice')}{luck}."
        played_on = apply_packs(content, packs)
        stop_id = run_of(played_on, found.route).state.inner.node
        if stop_id != node_id and not place.path:
            stop = quoted(node_title(played_on, stop_id))
            remark += f" A player has no choice at {title}, so the story goes straight on to {stop}."
        document.playtest.load(found.route, remark)
        return
    where = "at its node" if place.path else "there"
    offer = (
        f"You can start {where} anyway, with every variable at its starting value, "
        "and set them in the debugger."
    )
    heading = "There is no such route" if found.is_proved else "No route was found"
    if (
        Dialog(parent, heading, sentence(f"{found.reason}\n\n{offer}"), answers=("Cancel", _BY_HAND)).ask()
        == _BY_HAND
    ):
        document.playtest.start(node_id)


def play_from_selected_when(parent: QWidget, document: StoryDocument) -> None:
    title = quoted(node_title(document.content, document.selection.only or ""))
    if condition := ask_condition(parent, document.content, f"Play from {title}, with…", "Find a route"):
        play_from_selected(parent, document, condition)


def toggle_breakpoints(document: StoryDocument) -> None:
    breakpoints, selected = document.playtest.breakpoints, document.selection.nodes
    nodes = breakpoints.nodes - selected if selected <= breakpoints.nodes else breakpoints.nodes | selected
    document.playtest.set_breakpoints(replace(breakpoints, nodes=nodes))


def save_run(parent: QWidget, document: StoryDocument) -> bool:
    run, content = document.playtest.live_run, document.playtest.content
    assert run
    usual = f"To {node_title(content, run.state.inner.node)}"
    return save_as_playtest(parent, document, usual, content, run.as_playthrough(content))


def copy_bug_report(document: StoryDocument) -> None:
    assert document.playtest.live_run
    QGuiApplication.clipboard().setText(
        write_bug_report(document.playtest.content, document.playtest.live_run)
    )
    document.notified.emit(
        "Copied. Whoever has this story can land in the same state with Play ▸ Paste a bug report."
    )


def paste_bug_report(parent: QWidget, document: StoryDocument) -> None:
    content, remark = document.content, "From a bug report."
    try:
        report = read_bug_report(QGuiApplication.clipboard().text())
        if report.campaign_id not in (None, content.one(ENVELOPE).campaign.id):
            raise StoryproofError(f"This report is about another story, {quoted(str(report.campaign_id))}.")
        if report.fingerprint and document.checker.can_play:
            played_on = apply_packs(content, report.playthrough.packs)
            is_same = fingerprint(run_of(played_on, report.playthrough)) == report.fingerprint
            remark += (
                " The state is the same as theirs."
                if is_same
                else " The story has changed since, and so has the state."
            )
    except StoryproofError as error:
        tell(parent, "The bug report cannot be used", str(error))
        return
    document.playtest.load(report.playthrough, remark)
