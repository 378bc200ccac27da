"""Asking, judging and asking for repairs, until there is a proposal for the writer."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from storyproof.base.errors import EditError
from storyproof.base.wording import humanized, quoted
from storyproof.drafting.messages import Message, Model, ModelError, Tokens
from storyproof.drafting.parts import Part
from storyproof.drafting.schemas import shape_of
from storyproof.drafting.task import DraftTask, clipped
from storyproof.drafting.verdict import Judge, Verdict
from storyproof.model.content import STRINGS, Content
from storyproof.model.patch import Patch
from storyproof.model.records import same
from storyproof.workers.client import Stopped

MOST_REPAIRS = 2
_MOST_COMPLAINTS = 8


class TargetChanged(EditError):
    pass


@dataclass(frozen=True)
class Proposal:
    task: DraftTask
    parts: tuple[Part, ...]
    # What the patch was made from, and judged against.
    content: Content
    patch: Patch
    verdict: Verdict
    tokens: Tokens = field(default_factory=Tokens)
    repairs: int = 0
    # Whether the model's first answer passed Tier 1.
    passed_at_first: bool = True
    # Why the later batches were not drafted, if they were not.
    interruption: str | None = None
    # Why a repair that was asked for never came, if one did not.
    repair_failure: str | None = None


@dataclass(frozen=True)
class Drafter:
    judge: Judge
    should_stop: Callable[[], bool] = lambda: False
    # What is being done, how far it has come, and each piece of an answer as it streams in.
    progress: Callable[[str, float], None] = lambda *_: None
    hear: Callable[[str], None] = lambda _: None

    def draft(self, model: Model, task: DraftTask) -> Proposal:
        """Raises `ModelError` or `Stopped`, unless some batches are finished: those are the proposal."""
        batches, done, interruption = task.batches(), list[Proposal](), None
        for number, batch in enumerate(batches):
            try:
                done.append(
                    self._best(
                        model,
                        batch,
                        f", batch {number + 1:,} of {len(batches):,}" * (len(batches) > 1),
                        number / len(batches),
                    )
                )
            except (ModelError, Stopped) as error:
                if not done:
                    raise
                interruption = str(error) or "You stopped it."
                break
        whole = done[0]
        if len(batches) > 1:
            whole = replace(self, should_stop=lambda: False).review(
                task, task.content, [part for proposal in done for part in proposal.parts]
            )
        return replace(
            whole,
            task=task,
            tokens=Tokens(*map(sum, zip(*(proposal.tokens for proposal in done), strict=True))),
            repairs=sum(proposal.repairs for proposal in done),
            passed_at_first=all(proposal.passed_at_first for proposal in done),
            interruption=interruption,
            repair_failure=next(
                (proposal.repair_failure for proposal in done if proposal.repair_failure), None
            ),
        )

    def review(self, task: DraftTask, content: Content, parts: Sequence[Part]) -> Proposal:
        """The parts as they are now, on the project as it is now. Raises `TargetChanged`."""
        if not all(same(content.at(place), task.content.at(place)) for place in task.watched_for(parts)):
            raise TargetChanged("What this draft was made for has changed since. Undo that, or ask again.")
        try:
            patch = task.patch(content, parts)
        except EditError as error:
            return Proposal(task, tuple(parts), content, Patch(), Verdict(unreadable=str(error)))
        return Proposal(
            task,
            tuple(parts),
            content,
            patch,
            self.judge.judge(content, patch, task.ask.finding, self.should_stop),
        )

    def _best(self, model: Model, task: DraftTask, which: str, share: float) -> Proposal:
        first = request = task.request()
        tries, tokens, complaint = list[Proposal | None](), Tokens(), ""
        failure = None
        while len(tries) <= MOST_REPAIRS:
            self.progress(f"{f'Asking for repair {len(tries)}' if tries else 'Drafting'}{which}", share)
            try:
                answer = model.answer(request, self.hear, self.should_stop)
            except ModelError as error:
                if not any(tries):
                    raise
                failure = str(error)
                break
            tokens = tokens.plus(answer.tokens)
            self.progress(f"Checking{which}", share)
            try:
                proposal = self.review(task, task.content, task.parts(_read(answer.text, first.schema)))
                if not (proposal.patch or proposal.verdict.unreadable):
                    raise EditError("The answer changes nothing.")
            except EditError as error:
                proposal, complaint = None, str(error)
            tries.append(proposal)
            if not (complaint := _complaint(proposal) if proposal else complaint):
                break
            again = Message(
                "user",
                f"That was checked, and has problems:\n{complaint}\nGive the whole answer again, mended.",
            )
            request = replace(first, messages=(*first.messages, Message("assistant", answer.text), again))
        if not any(tries):
            raise ModelError(
                "unusable", f"The model did not give what was asked for, in three tries. {complaint}"
            )
        best = min(filter(None, tries), key=lambda proposal: proposal.verdict.badness)
        return replace(
            best,
            tokens=tokens,
            repairs=len(tries) - 1,
            repair_failure=failure,
            passed_at_first=bool(tries[0] and tries[0].verdict.is_acceptable),
        )


def _read(text: str, schema: Any) -> Any:
    from jsonschema import Draft202012Validator

    # A server that ignores the schema may let the model think aloud, or fence its answer.
    text = re.sub(r"^.*</think>", "", text, flags=re.DOTALL)
    try:
        answer = json.loads(
            text[text.find("{") : text.rfind("}") + 1],
            strict=False,
            parse_float=lambda number: round(float(number)),
        )
        json.dumps(answer, ensure_ascii=False).encode()
    except (ValueError, RecursionError, OverflowError):
        raise EditError("The answer is not JSON.") from None
    for error in Draft202012Validator(shape_of(schema)).iter_errors(answer):
        raise EditError(f"At {clipped(error.json_path, 80)}: {clipped(error.message, 160)}.")
    return answer


def _complaint(proposal: Proposal) -> str:
    verdict, rewritten = proposal.verdict, {change.key for change in proposal.patch.within(STRINGS)}
    # That the translations of a line no longer match it is for a translator to mend.
    mendable = [
        finding
        for finding in verdict.added
        if finding.severity == "error" or not (finding.pack and finding.place.key in rewritten)
    ]
    lines = [verdict.unreadable] if verdict.unreadable else []
    lines += [f"{finding.where}: {finding.message}" for finding in mendable[:_MOST_COMPLAINTS]]
    lines += [
        f"No player could get the ending {quoted(humanized(lost))} any more." for lost in verdict.cut_off[:3]
    ]
    lines += ["The problem that was to be mended is still there."] * (verdict.is_gone is False)
    return "\n".join(f"- {clipped(line, 400)}" for line in lines)
