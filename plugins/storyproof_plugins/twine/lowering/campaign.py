"""A Twine story as a campaign, with a report of what was not carried over."""

import re
from dataclasses import dataclass, replace

from storyproof.core.limits import MAX_NODES
from storyproof.core.wording import did_you_mean, nearest, quoted
from storyproof.formats import FileError, Loss, Story
from storyproof_plugins.twine.expressions import Lit, Var
from storyproof_plugins.twine.form import Body, Goto, Include, Link, Print, Remark, Set, Snippet, walk
from storyproof_plugins.twine.lowering import memory
from storyproof_plugins.twine.lowering.files import CampaignFile, editor_json
from storyproof_plugins.twine.lowering.graph import Graph
from storyproof_plugins.twine.lowering.guard import add_pauses
from storyproof_plugins.twine.lowering.logic import Logic
from storyproof_plugins.twine.lowering.ordering import Ordering
from storyproof_plugins.twine.lowering.pages import Pages
from storyproof_plugins.twine.lowering.prose import paragraphs
from storyproof_plugins.twine.lowering.report import Report, Share
from storyproof_plugins.twine.lowering.resolving import Resolver
from storyproof_plugins.twine.lowering.sidebar import show_stats
from storyproof_plugins.twine.lowering.steps import Words
from storyproof_plugins.twine.lowering.variables import Variables
from storyproof_plugins.twine.lowering.weaving import Weaver
from storyproof_plugins.twine.parsing.scanner import LINK, SCRIPT, STYLING
from storyproof_plugins.twine.parsing.story import Parsed, guessed_format, known_format, parse_story
from storyproof_plugins.twine.tale import Passage, Tale

_MOST_STATEMENTS = 3_000_000


@dataclass(frozen=True)
class Imported:
    story: Story
    losses: list[Loss]
    story_format: str
    passages: int
    links: Share
    logic: Share


class Lowering:
    def __init__(self, tale: Tale, file: str) -> None:
        self._tale, self._file = tale, file
        self._report, self._graph = Report(), Graph()
        for self._report.passage, oddity in tale.oddities:
            self._report.say(oddity)
        self._passages = self._scenes()
        self._report.passage = ""
        if not self._passages:
            raise FileError(f"{file}: {quoted(tale.title)} has no passages to play.")
        if (story_format := known_format(tale.story_format)) is None:
            story_format = guessed_format(self._passages)
            named = (
                f"The story format {quoted(tale.story_format)} is not known"
                if tale.story_format
                else "No story format is named"
            )
            self._report.say(f"{named}, so it was read as {story_format}")
        self.parsed: Parsed = parse_story(self._passages, story_format)
        self._start = self._starting_passage()
        self._pages = Pages(self.parsed, self._start)

    def _scenes(self) -> dict[str, Passage]:
        passages: dict[str, Passage] = {}
        for passage in self._tale.passages:
            self._report.passage = name = passage.name
            if "stylesheet" in passage.tags and passage.text.strip():
                self._report.say(STYLING)
            if {"script", "stylesheet"} & set(passage.tags):
                continue
            if name in passages:
                name = f"{name} (copy {len(passages)})"
                self._report.say(
                    f"Two passages have this name. Links lead to the first, and the second is {quoted(name)}"
                )
            passages[name] = replace(passage, name=name)
        return passages

    def _starting_passage(self) -> str:
        trimmed = {name.strip(): name for name in self._passages}
        if (
            named := self._tale.start
            if self._tale.start in self._passages
            else trimmed.get((self._tale.start or "Start").strip())
        ):
            return named
        scenes = [each for each in self._passages if self.parsed.role(each) == "scene"] or list(
            self._passages
        )
        start = next((each for each in scenes if each.strip().lower() == "start"), scenes[0])
        self._report.say(f"No passage is marked as the start, so the story starts at {quoted(start)}")
        return start

    def imported(self) -> Imported:
        report, graph, parsed = self._report, self._graph, self.parsed
        pages, variables = self._prepared()
        for name in self._passages:
            graph.entry(name)
        resolver = Resolver(variables, Logic(variables, self._visits_field), report, self._pages.find)
        shown = {
            part.value.name
            for name, body in pages.items()
            if parsed.role(name) != "sidebar"
            for part in walk(body)
            if isinstance(part, Print) and isinstance(part.value, Var)
        }
        show_stats(pages.get("StoryCaption", []), variables, shown)
        offered: set[Snippet] = set()
        included = self._only_included()
        for report.passage, body in pages.items():
            name, weaver = report.passage, Weaver(graph, report, report.passage)
            steps = resolver.page(body)
            may_end = parsed.role(name) == "scene" and name not in included and not resolver.may_leave
            weaver.weave(Ordering(variables, steps), may_end)
            offered |= weaver.offered
            self._account_for(name, weaver)
            if len(graph.nodes) > MAX_NODES:
                raise FileError(
                    f"{self._file}: this story would have more than the limit of {MAX_NODES:,} nodes."
                )
        for report.passage, body in parsed.bodies.items():
            for link in (
                each for each in walk(body) if isinstance(each, Link) and each.snippet not in offered
            ):
                report.lose_link(link.snippet)
        first = graph.entry(self._pages.first).id
        add_pauses(graph, first, variables, report)
        scripts = self._note_scripts()
        story = Story(
            CampaignFile(graph, self._passages).json(self._tale.title, first, variables.all()),
            editor_json(graph, self._passages, report),
        )
        links, logic = (report.share([*parsed.snippets, *scripts], kind) for kind in ("link", "logic"))
        return Imported(
            story, report.losses(self._passages), parsed.story_format, len(self._passages), links, logic
        )

    def _prepared(self) -> tuple[memory.Pages, Variables]:
        pages, size = {}, 0
        for name in self._passages:
            pages[name] = self._pages.page(name)
            if (size := size + sum(1 for _ in walk(pages[name]))) > _MOST_STATEMENTS:
                raise FileError(f"{self._file}: with all that its passages include, this story is too large.")
        starting = memory.starting_values(pages, [*self.parsed.playing("startup"), self._start])
        memory.count_turns(pages, [each for each in pages if self.parsed.role(each) == "scene"])
        memory.WayBack(pages, self._start, self._pages.find).track()
        memory.forget_temporaries(pages)
        memory.track_what_is_set(pages, starting, self.parsed.story_format == "Harlowe")
        return pages, Variables(pages, starting)

    def _only_included(self) -> set[str]:
        """A piece of other passages is no ending."""
        everything = [each for body in self._pages_and_widgets() for each in walk(body)]
        named = [
            (type(each), self._pages.find(str(each.target.value)))
            for each in everything
            if isinstance(each, Goto | Include) and isinstance(each.target, Lit)
        ]
        return (
            {name for kind, name in named if kind is Include and name}
            - {name for kind, name in named if kind is Goto}
            - {self._start}
            - self._pages.gone_on_to
        )

    def _pages_and_widgets(self) -> list[Body]:
        return [*self.parsed.bodies.values(), *self.parsed.widgets.values()]

    def _visits_field(self, passage: str) -> str | None:
        name = self._pages.find(passage)
        return name and f"visited.{self._graph.entry(name).id}"

    def _account_for(self, name: str, weaver: Weaver) -> None:
        report, body = self._report, self.parsed.bodies[name]
        for target in (each for each in weaver.targets if each not in self._passages):
            hint = (
                did_you_mean(nearest(target, self._passages))
                if len(self._graph.entries) < len(self._passages) + 500
                else ""
            )
            report.say(
                f"It leads to “{target}”, which is not in the story, so a stub stands in for that.{hint}"
            )
            stub = self._graph.entry(target)
            stub.kind, stub.prose = "ending", paragraphs([Words(f"“{target}” has not been written yet.")])
        if self.parsed.role(name) == "sidebar":
            report.say("There is no side bar here, so nothing leads to this passage")
            for each in (each for each in walk(body) if isinstance(each, Set | Link)):
                report.unconverted(each.snippet, "The side bar's links and changes are not part of the game")
        # Such as those in comments, scripts and text that is shown as it is.
        known = "\n".join(each.text for each in self.parsed.snippets_of[name])
        known += "\n".join(each.source for each in walk(body) if isinstance(each, Remark))
        for link in re.findall(LINK, self._passages[name].text):
            if link not in known:
                report.say("This is not a link in Twine, or not one that is converted", link)

    def _note_scripts(self) -> list[Snippet]:
        self._report.passage = self._pages.first
        scripts = [
            Snippet(each.text.strip())
            for each in self._tale.passages
            if "script" in each.tags and each.text.strip()
        ]
        for each in scripts:
            self._report.unconverted(each, f"The story's {SCRIPT}")
        return scripts
