"""Findings for the questions that could not be settled."""

from collections import defaultdict
from collections.abc import Iterator

from storyproof.base.wording import counted, humanized, quoted
from storyproof.kinds.story.places import achievement_name, describe_place
from storyproof.kinds.story.proving.probes import Division
from storyproof.kinds.story.proving.wording import Wording, proved
from storyproof.kinds.story.schema import NODES, STORY
from storyproof.model.findings import Finding
from storyproof.narrative.program import INSIDE, node_of
from storyproof.prover.model import Question
from storyproof.prover.stations import ENTRIES

_MOST_SPELT_OUT = 4


class OpenWording(Wording):
    def findings(self) -> Iterator[Finding]:
        verdicts = self._verdicts
        # A question comes with an ending's name where it stands for that ending.
        by_reason: defaultdict[str, list[tuple[str | None, Question]]] = defaultdict(list)
        for ending, question in (
            *((None, question) for question in verdicts.undecided),
            *verdicts.open_endings.items(),
        ):
            by_reason[verdicts.reason(question)].append((ending, question))
        for reason, questions in by_reason.items():
            keys = dict.fromkeys(
                node_of(question.subject)
                for _, question in questions
                if question.kind not in ("achievement", "trip") and question.subject != ENTRIES
            )
            place, count = (
                NODES.place(next(iter(keys), self._model.start.point)),
                counted(len(questions), "question"),
            )
            if len(questions) <= _MOST_SPELT_OUT:
                asked = " ".join(self._as_asked(question, ending) for ending, question in questions)
                yield proved("undecided", place, f"{count} could not be settled. {asked} {reason}")
            else:
                about = f", about {self._titles(keys)}," if 0 < len(keys) <= 200 else ""
                yield proved("undecided", place, f"{count}{about} could not be settled. {reason}")

    def _as_asked(self, question: Question, ending: str | None) -> str:
        kind, subject, part = question
        if ending is not None:
            return f"Can a player get the ending {quoted(humanized(ending))}?"
        if kind == "trip":
            return "Can the settle guard trip?"
        if kind == "achievement":
            badge = next(
                achievement
                for achievement in self._content.one(STORY).achievements
                if achievement.id == subject
            )
            return f"Can a player earn {quoted(achievement_name(self._content, badge))}?"
        if kind == "way":
            place = self._verdicts.place_of(self._model.points[subject].edges[part])
            return f"Can {describe_place(self._content, place)} be taken?"
        if kind == "line":
            place = NODES.place(node_of(subject), *self._verdicts.line_of(question).path)
            return f"Is {describe_place(self._content, place)} ever shown?"
        title = (
            describe_place(self._content, self._place(subject))
            if INSIDE in subject
            else self._titles([subject])
        )
        if kind == "probe":
            is_division = isinstance(self._model.stations[subject].probes[part].label, Division)
            return (
                f"Can {title} divide by zero?"
                if is_division
                else f"Is each part of the text at {title} read?"
            )
        if kind == "stuck":
            return f"Can the dice leave a player stuck at {title}?"
        return (
            f"Can a player reach {title}?"
            if kind == "enter"
            else f"Is there a {kind.replace('_', ' ')} at {title}?"
        )
