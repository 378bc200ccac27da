"""A solver's answers in the story's own terms: the complete lists, before any grouping.

One thing that was written may be many to the prover: a shared choice is one in each room that offers it.
"""

from collections import defaultdict
from collections.abc import Hashable
from typing import Any

from storyproof.kinds.story.compiler.story import place_of
from storyproof.kinds.story.proving.probes import Division, TextOption
from storyproof.kinds.story.schema import NODES
from storyproof.model.content import Content, Place
from storyproof.narrative.program import INSIDE, End, Program, Say, node_of
from storyproof.prover.model import Edge, Question
from storyproof.prover.solver import Solver
from storyproof.prover.stations import ENTRIES, block_of

_KEYS = {
    "enter": "unreachableNodes",
    "achievement": "unattainableAchievements",
    "dead_end": "deadEndNodes",
    "soft_lock": "softLockNodes",
    "stuck": "softLockNodes",
    "trip": "settleGuard",
}


class Verdicts:
    def __init__(self, content: Content, program: Program, solver: Solver) -> None:
        self._content, self._solver, self._model = content, solver, solver.model
        self._blocks = blocks = dict(program.blocks.items())
        yes, never = solver.yes, solver.never
        # These three are sets of stations. A block's first station has the block's key.
        self.entered = {question.subject for question in yes if question.kind == "enter"}
        self.unlinked = blocks.keys() - self._model.points.keys()
        self.unreached = self.unlinked | {question.subject for question in never if question.kind == "enter"}
        self.dead_ways = self._dead_ways()
        self.dead_lines = sorted(
            question for question in never if question.kind == "line" and question.subject in self.entered
        )
        self.dead_options, self.divisions = self._probed()
        self.endings: dict[str, list[str]] = {}
        self.wins: list[str] = []
        for key, exit in sorted(
            (key, block.exit) for key, block in blocks.items() if isinstance(block.exit, End)
        ):
            self.endings.setdefault(exit.ending, []).append(key)
            self.wins += [key] if exit.outcome == "win" else []
        self.lost_endings = sorted(
            name for name, keys in self.endings.items() if self.unreached.issuperset(keys)
        )
        self.lost_achievements = sorted(
            question.subject for question in never if question.kind == "achievement"
        )
        self.dead_ends = sorted(question.subject for question in yes if question.kind == "dead_end")
        self.locks = sorted(
            {*self.dead_ends, *(question.subject for question in yes if question.kind == "soft_lock")}
        )
        # Where the same dice refuse every choice, and nothing else traps a player.
        self.stuck = sorted(solver.fatal_draws.keys() - set(self.locks))
        # A choice that is never offered is dead only if its node is reached, so it waits for that verdict.
        waiting = (
            question for question in never if question.kind == "way" and question.subject not in self.entered
        )
        self.undecided = [
            question
            for question in (*solver.open_questions(), *sorted(waiting))
            if question.kind == "achievement" or question.subject not in self.unreached
            # Nothing is ever reported of a way that nobody wrote, such as the way past a line.
            if question.kind != "way" or self._model.points[question.subject].edges[question.part].arc.path
        ]
        # Each ending that is undecided, with the question about one of its nodes that it waits for.
        self.open_endings = {
            name: Question("enter", next(key for key in keys if key not in self.unreached))
            for name, keys in self.endings.items()
            if name not in self.lost_endings and self.entered.isdisjoint(keys)
        }

    def place_of(self, edge: Edge) -> Place:
        """Where the way was written. An edge that is the engine's own has the place of its block."""
        if edge.source == ENTRIES:
            return NODES.place(edge.target)
        block = block_of(edge.source)
        inside = self._blocks[block].path if INSIDE in block else ()
        return place_of(self._content, block, edge.arc.path or inside)

    def line_of(self, question: Question) -> Say:
        return self._blocks[block_of(question.subject)].lines[question.part]

    def _dead_ways(self) -> dict[Place, list[Edge]]:
        """Each written way that is never taken, with its edges at the stations that are reached."""
        never, points = self._solver.never, self._model.points
        edges = (points[key].edges[way] for kind, key, way in never if kind == "way" and key in self.entered)
        dead: defaultdict[Place, list[Edge]] = defaultdict(list)
        for edge in sorted(edges, key=lambda edge: (self._model.order.place[edge.source], edge.way)):
            if edge.arc.path:
                dead[self.place_of(edge)].append(edge)
        owners = {place.key for place in dead}
        for key, point in points.items() if dead else ():
            # A way's other edges are in its own node, or in nodes that offer its choices.
            is_near = node_of(key) in owners or any(edge.arc.path[:1] == ("offers",) for edge in point.edges)
            for edge in point.edges if is_near and key not in self.unreached else ():
                is_written = edge.arc.path and (edge.arc.is_asked or edge.arc.role == "choice")
                if is_written and Question("way", key, edge.way) not in never:
                    dead.pop(self.place_of(edge), None)
        return dict(dead)

    def _probed(self) -> tuple[dict[TextOption, Question], dict[Place, Question]]:
        """The outermost options that nobody reads in texts that are read, and the divisions by zero."""
        solver, divisions = self._solver, dict[Place, Question]()
        asked: defaultdict[Hashable, list[Question]] = defaultdict(list)
        for key, station in self._model.stations.items():
            for index, (_, label) in enumerate(station.probes):
                question = Question("probe", key, index)
                if not isinstance(label, Division):
                    asked[label].append(question)
                elif question in solver.yes:
                    divisions.setdefault(place_of(self._content, block_of(key), label.path), question)
        dead = {
            label: questions[0]
            for label, questions in asked.items()
            if isinstance(label, TextOption)
            and solver.never.issuperset(questions)
            and any(question in solver.yes for question in asked.get(label.within, ()))
        }
        return dead, divisions

    def reason(self, question: Question) -> str:
        is_waiting = question in self._solver.never
        return self._solver.obstacle(Question("enter", question.subject) if is_waiting else question)

    def proof(self) -> dict[str, list[Any]]:
        undecided = [
            {**self._subject(question), "reason": self.reason(question)} for question in self.undecided
        ]
        undecided += [
            {"question": "unattainableEndings", "id": name, "reason": self.reason(question)}
            for name, question in self.open_endings.items()
        ]
        choices = (place for place, edges in self.dead_ways.items() if edges[0].arc.role == "choice")
        only_if_any: dict[str, list[Any]] = {
            "unreadableLines": self._unreadable_lines(),
            "unreadableOptions": sorted(
                f"{key}/{number}/{option}" for key, number, option, _ in self.dead_options
            ),
        }
        always: dict[str, list[Any]] = {
            "unreachableNodes": self._unreachable_nodes(),
            "deadChoices": sorted(map(self._choice_id, choices)),
            "unattainableEndings": self.lost_endings,
            "unattainableAchievements": self.lost_achievements,
            "deadEndNodes": sorted(set(map(node_of, self.dead_ends))),
            "softLockNodes": sorted(set(map(node_of, [*self.locks, *self.stuck]))),
            "undecided": undecided,
        }
        return always | {name: found for name, found in only_if_any.items() if found}

    def _unreachable_nodes(self) -> list[str]:
        """A node whose choices are offered in another is of use, though no player enters it."""
        if not (nodes := {key for key in self.unreached if INSIDE not in key}):
            return []
        offering = (node for key, node in self._content[NODES].items() if key not in nodes)
        return sorted(nodes.difference(*(node.__dict__.get("offers") or () for node in offering)))

    def _unreadable_lines(self) -> list[str]:
        """The keys of the lines of steps."""
        if not any(INSIDE in key for key in self.unreached):
            return []
        lines = [
            (key, line.text_key)
            for key, block in self._blocks.items()
            for line in block.lines
            if line.counter
        ]
        alive = {text_key for key, text_key in lines if key not in self.unreached}
        return sorted({text_key for _, text_key in lines if text_key and text_key not in alive})

    def _choice_id(self, place: Place) -> str:
        return f"{place.key}/{self._content.at(place).id}"

    def _subject(self, question: Question) -> dict[str, str]:
        kind, subject, index = question
        if kind in _KEYS:
            return {"question": _KEYS[kind], "id": subject if kind == "achievement" else node_of(subject)}
        if kind == "line":
            return {"question": "passages", "id": f"{node_of(subject)}/{self.line_of(question).path[-1]}"}
        if kind == "probe":
            label = self._model.stations[subject].probes[index].label
            is_text = isinstance(label, TextOption)
            return {"question": "unreadableOptions" if is_text else "divisions", "id": node_of(subject)}
        edge = self._model.points[subject].edges[index]
        if edge.arc.role == "choice":
            return {"question": "deadChoices", "id": self._choice_id(self.place_of(edge))}
        return {"question": "cases", "id": f"{node_of(subject)}/{index}"}
