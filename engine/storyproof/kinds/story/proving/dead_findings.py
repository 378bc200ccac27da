"""Findings for what no player comes to: one for each cause, with what it cuts off."""

from collections import defaultdict
from collections.abc import Iterator

from storyproof.base.wording import counted, humanized, quoted
from storyproof.kinds.story.places import describe_place
from storyproof.kinds.story.proving.causes import Causes
from storyproof.kinds.story.proving.probes import TextOption
from storyproof.kinds.story.proving.verdicts import Verdicts
from storyproof.kinds.story.proving.wording import Wording, proved
from storyproof.kinds.story.schema import NODES, PHRASES, STORY, LineStep, PoolEntry
from storyproof.model.content import STRINGS, Content, Place
from storyproof.model.findings import Finding
from storyproof.model.text_keys import TEXT_FIELDS
from storyproof.narrative.program import INSIDE, node_of
from storyproof.prover.fixpoint import Clock
from storyproof.prover.model import Edge, Question
from storyproof.prover.solver import Solver
from storyproof.prover.stations import block_of
from storyproof.text.placeholders import sketch, template
from storyproof.validation.traps import with_mark


class DeadWording(Wording):
    def __init__(
        self, content: Content, solver: Solver, verdicts: Verdicts, causes: Causes, clock: Clock | None
    ) -> None:
        super().__init__(content, solver, verdicts)
        self._causes, self._clock = causes, clock
        # For each unreached station that reached ones link to: those links, and what it cuts off.
        self._closed: defaultdict[str, list[Edge]] = defaultdict(list)
        self._behind: dict[str, list[str]] = {}
        self._entrance_of: dict[str, str] = {}
        self._find_what_is_cut_off()

    def findings(self) -> Iterator[Finding]:
        """Causes come before what follows from them."""
        verdicts, order = self._verdicts, self._model.order.place
        found: list[tuple[int, Finding | None]] = []
        found += [(order[question.subject], self._dead_passage(question)) for question in verdicts.dead_lines]
        found += [
            (order[edges[0].source], self._dead_way(place, edges))
            for place, edges in verdicts.dead_ways.items()
        ]
        dead = [finding for _, finding in sorted(found, key=lambda pair: pair[0]) if finding]
        yield from (finding for finding in dead if not finding.cause)
        yield from self._shut_nodes()
        yield from self._calls_that_start_again()
        yield from (finding for finding in dead if finding.cause)
        yield from filter(None, (self._dead_option(*pair) for pair in verdicts.dead_options.items()))
        yield from self._endings()
        yield from self._achievements()

    def _setter(self, question: Question) -> Place | None:
        return next(iter(self._causes.setters(self._content, question)), None)

    def _find_what_is_cut_off(self) -> None:
        """What follows a call goes with the call, and not with the returns that other callers use."""
        model, entered = self._model, self._verdicts.entered
        unreached = self._verdicts.unreached - self._verdicts.unlinked
        calls = {
            station.resume: key
            for key, station in model.stations.items()
            if station.resume and key in entered
        }
        for key in sorted(unreached, key=lambda station: (model.order.loop_of[station], station)):
            edges = [
                edge for edge in model.edges_into(key) if edge.source in entered and edge.arc.role != "return"
            ]
            if edges := edges or (list(model.points[calls[key]].edges[:1]) if key in calls else []):
                self._closed[key] = edges
        for entrance in self._closed:
            behind = self._behind[entrance] = [entrance]
            self._entrance_of[entrance] = entrance
            for key in behind:
                targets = [edge.target for edge in model.points[key].edges if edge.arc.role != "return"]
                for target in (*targets, *filter(None, [key and model.stations[key].resume])):
                    if target in unreached and target not in self._entrance_of and target not in self._closed:
                        self._entrance_of[target] = entrance
                        behind.append(target)

    def _sole_gate(self, entrance: str) -> Place | None:
        """The one written way that leads there, if it is never taken."""
        edges = self._closed.get(entrance, ())
        places = {self._verdicts.place_of(edge) for edge in edges}
        is_shut = all(Question("way", edge.source, edge.way) in self._solver.never for edge in edges)
        return (
            place
            if len(places) == 1 and is_shut and (place := places.pop()) in self._verdicts.dead_ways
            else None
        )

    def _cut_off(self, *entrances: str) -> str:
        """Empty if that is neither a node nor a line."""
        behind = [key for entrance in dict.fromkeys(entrances) for key in self._behind[entrance] if key]
        if nodes := [key for key in behind if INSIDE not in key]:
            more = f" and {counted(len(nodes) - 1, 'more node')} behind it" if len(nodes) > 1 else ""
            return f"{self._titles(nodes[:1])}{more}"
        lines = sum(
            bool(line.text_key) for key in behind if key == block_of(key) for line in self._blocks[key].lines
        )
        return counted(lines, "line") if lines else ""

    def _dead_way(self, place: Place, edges: list[Edge]) -> Finding | None:
        edge, record = edges[0], self._content.at(place)
        question = Question("way", edge.source, edge.way)
        # A branch must have its last way even when the cases cover everything.
        if place.path == ("otherwise",) and edge.target not in self._closed:
            return None
        why, cause = self._causes.of_way(self._content, edge, place, self._clock), self._setter(question)
        if isinstance(record, LineStep):
            return proved(
                "passage_never_shown", place.at("when"), f"No player reads this line: {why}.", cause=cause
            )
        lost = self._cut_off(*(other.target for other in edges if self._sole_gate(other.target) == place))
        loss = f" That cuts off {lost}." if lost else ""
        if edge.arc.role == "choice":
            gate = "requirements" if record.requirements else "show_when" if record.show_when else "label_key"
            return proved(
                "choice_never_available",
                place.at(gate),
                f"No player can take this choice: {why}.{loss}",
                cause=cause,
            )
        lead = (
            "This entry is never picked" if isinstance(record, PoolEntry) else "The story never goes this way"
        )
        return proved("case_never_taken", place, f"{lead}: {why}.{loss}", cause=cause)

    def _dead_passage(self, question: Question) -> Finding:
        place = NODES.place(node_of(question.subject), *self._verdicts.line_of(question).path, "when")
        why = self._causes.of(self._content, question, [self._content.at(place)], self._clock)
        return proved(
            "passage_never_shown",
            place,
            f"No player reads this passage: {why}.",
            cause=self._setter(question),
        )

    def _dead_option(self, option: TextOption, question: Question) -> Finding | None:
        content, text = self._content, self._content[STRINGS][option.key]
        # A phrase may also be printed by an achievement, which has no probes.
        badges = [
            content[STRINGS][key]
            for rule in content.one(STORY).achievements
            for key in TEXT_FIELDS.values(rule)
        ]
        phrases = [name for name, phrase in content[PHRASES].items() if phrase.text_key == option.key]
        if phrases and any(
            part.name in content[PHRASES] for words in badges for part in template(words).placeholders
        ):
            return None
        node = content[NODES][node_of(question.subject)]
        owners = (NODES.place(key) for key in (node.id, *(node.__dict__.get("offers") or ())))
        places = (
            owner.at(*path)
            for owner in (*map(PHRASES.place, phrases), *owners)
            for path, key in TEXT_FIELDS.located(content.at(owner))
            if key == option.key
        )
        found = template(text).alternatives[option.number]
        words = quoted(sketch(text[slice(*found.options[option.option].body)]), 40)
        if found.test:
            why = f"{found.test} {'always' if option.option else 'never'} holds when it is shown"
        else:
            why = (
                f"this text is never shown {'twice' if option.option == 1 else f'{option.option + 1} times'}"
            )
        return proved("words_never_shown", next(places), f"No player reads the words {words}: {why}.")

    def _shut_nodes(self) -> Iterator[Finding]:
        for entrance, edges in self._closed.items():
            if self._sole_gate(entrance) or not entrance or not (lost := self._cut_off(entrance)):
                continue
            cause, trips = (
                self._verdicts.place_of(edges[0]),
                [self._solver.always_trips(edge) for edge in edges],
            )
            if self._model.stations[edges[0].source].resume == entrance:
                yield proved("never_reached", cause, f"This call never comes back. That cuts off {lost}.")
            elif INSIDE in entrance:
                message = f"No player gets past this step. That cuts off {lost}."
                yield proved("never_reached", cause, message)
            else:
                fault = (
                    "trips the settle guard"
                    if all(trips)
                    else "is shut or trips the settle guard"
                    if any(trips)
                    else "is shut"
                )
                sources = self._titles(edge.source for edge in edges)
                message = f"No player reaches {lost}: every way in, from {sources}, {fault}."
                yield proved("never_reached", NODES.place(entrance), message, cause=cause)

    def _calls_that_start_again(self) -> Iterator[Finding]:
        """What follows such a call is not in the model at all, and Tier 2 takes the call to come back."""
        unlinked = self._verdicts.unlinked
        for key, station in self._model.stations.items():
            if not (station.starts_again and key in self._verdicts.entered and station.resume in unlinked):
                continue
            assert station.resume
            behind = self._behind[station.resume] = [station.resume]
            for block in behind:
                targets = dict.fromkeys(link.target for link in self._blocks[block].exit.links)
                behind += [target for target in targets if target in unlinked and target not in behind]
            if lost := self._cut_off(station.resume):
                call = self._model.points[key].edges[0]
                yield proved(
                    "never_reached",
                    self._verdicts.place_of(call),
                    f"This call never comes back: {self._titles([call.target])} has been called already, "
                    f"so it starts again and then returns to its first caller. That cuts off {lost}.",
                )

    def _endings(self) -> Iterator[Finding]:
        verdicts = self._verdicts
        for name in verdicts.lost_endings:
            key = min(verdicts.endings[name], key=lambda node: node not in self._entrance_of)
            edges = self._closed.get(self._entrance_of.get(key, ""))
            cause = self._verdicts.place_of(edges[0]) if edges else None
            if edges and cause:
                fault = "trips the settle guard" if self._solver.always_trips(edges[0]) else "is shut"
                why = f"the way there {fault} at {describe_place(self._content, cause)}"
            elif self._model.start.point in verdicts.unreached:
                why = "the settle guard stops every game at its start"
            else:
                why = "no way leads to it"
            yield proved(
                "ending_unattainable",
                NODES.place(node_of(key)),
                f"No player gets the ending {quoted(humanized(name))}: {why}.",
                cause=cause,
            )
        if (
            wins := [key for keys in verdicts.endings.values() for key in keys if key in verdicts.wins]
        ) and verdicts.unreached.issuperset(wins):
            message = f"The story cannot be won: no player reaches {self._titles(wins)}."
            finding = proved("unwinnable", NODES.place(node_of(wins[0])), message)
            yield with_mark(self._content, finding, "unwinnable", list(map(node_of, wins)))

    def _achievements(self) -> Iterator[Finding]:
        for index, achievement in enumerate(self._content.one(STORY).achievements):
            if achievement.id in self._verdicts.lost_achievements:
                why = self._causes.of(
                    self._content,
                    Question("achievement", achievement.id),
                    [achievement.condition],
                    self._clock,
                )
                yield proved(
                    "achievement_unattainable",
                    STORY.place("", "achievements", index, "condition"),
                    f"No player earns this: {why}.",
                )
