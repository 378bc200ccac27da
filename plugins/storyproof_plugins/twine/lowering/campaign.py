"""A Twine story as a campaign, with a report of what was not carried over."""

import re
from dataclasses import dataclass

from storyproof.base.limits import MAX_NODES
from storyproof.base.progress import Progress, telling
from storyproof.base.wording import did_you_mean, nearest
from storyproof.formats import FileError, Loss, Story
from storyproof_plugins.twine.lowering import memory
from storyproof_plugins.twine.lowering.contents import parse_tale, starting_passage
from storyproof_plugins.twine.lowering.files import CampaignFile, editor_json
from storyproof_plugins.twine.lowering.graph import Graph
from storyproof_plugins.twine.lowering.guard import add_pauses
from storyproof_plugins.twine.lowering.leads import track_leads
from storyproof_plugins.twine.lowering.lists import as_flags
from storyproof_plugins.twine.lowering.logic import Logic
from storyproof_plugins.twine.lowering.ordering import Ordering
from storyproof_plugins.twine.lowering.pages import Pages
from storyproof_plugins.twine.lowering.report import ImportReport, Share
from storyproof_plugins.twine.lowering.resolving import Resolver
from storyproof_plugins.twine.lowering.sidebar import show_stats
from storyproof_plugins.twine.lowering.standins import add_junction, add_stub
from storyproof_plugins.twine.lowering.variables import Variables
from storyproof_plugins.twine.lowering.weaving import Weaver
from storyproof_plugins.twine.parsing.scanner import LINK, SCRIPT
from storyproof_plugins.twine.statements import Link, Remark, Set, Snippet, walk
from storyproof_plugins.twine.story_file import StoryFile

_MOST_STATEMENTS = 3_000_000
_MOST_HINTS = 500
_UNCLOSED_LINK = re.compile(r"\[\[[^\[\]\n]{1,2000}+\]?$", re.MULTILINE)
_SCRIPT_TAG = re.compile(r"<<?script\b.*?(?:</script>>?|\Z)", re.DOTALL | re.IGNORECASE)


@dataclass(frozen=True)
class Imported:
    story: Story
    losses: list[Loss]
    story_format: str
    passages: int
    links: Share
    logic: Share
    stubs: int


class Lowering:
    def __init__(self, tale: StoryFile, file: str, progress: Progress) -> None:
        self._tale, self._file, self._progress = tale, file, progress
        self._report, self._graph = ImportReport(), Graph()
        self.parsed = parse_tale(tale, file, self._report, progress)
        self._passages = self.parsed.passages
        self._start = starting_passage(tale, self.parsed, self._report)
        self._stubs: set[str] = set()
        self._pages = Pages(self.parsed, self._start)

    def imported(self) -> Imported:
        report, graph, parsed = self._report, self._graph, self.parsed
        pages, variables = self._prepared()
        show_stats(pages, variables)
        self._weave(pages, variables)
        self._progress("Making the story", 0.9)
        first = graph.entry(self._pages.first).id
        add_pauses(graph, first, variables, report)
        scripts = self._note_scripts()
        story = Story(
            CampaignFile(graph, self._passages).json(self._tale.title, first, variables.all()),
            editor_json(graph, self._passages, report),
        )
        links, logic = (report.share([*parsed.snippets, *scripts], kind) for kind in ("link", "logic"))
        losses = report.losses(self._passages)
        return Imported(story, losses, parsed.story_format, len(pages), links, logic, len(self._stubs))

    def _prepared(self) -> tuple[memory.Pages, Variables]:
        pages, size = {}, 0
        for name in telling(self._passages, self._progress, "Putting the pages together", 0.3, 0.4):
            self._graph.entry(name)
            pages[name] = self._pages.page(name)
            size += sum(1 for _ in walk(pages[name]))
            self._require_room(size)
        self._progress("Finding the variables", 0.4)
        as_flags(pages, [passage.text for passage in self._tale.passages if "script" in passage.tags])
        starting = memory.starting_values(
            pages, list(dict.fromkeys([*self.parsed.playing("startup"), self._start]))
        )
        memory.spell_out_limits(pages, starting)
        track_leads(pages, starting)
        memory.count_printed_visits(pages, self._pages.find)
        memory.count_turns(pages, set(self.parsed.playing("scene")))
        memory.WayBack(pages, self._start, self._pages.find).track()
        memory.forget_temporaries(pages)
        memory.track_what_is_set(pages, starting, self.parsed.story_format == "Harlowe")
        return pages, Variables(pages, starting)

    def _require_room(self, statements: int = 0) -> None:
        if statements > _MOST_STATEMENTS:
            raise FileError(f"{self._file}: with all that its passages include, this story is too large.")
        if len(self._graph.nodes) > MAX_NODES:
            raise FileError(f"{self._file}: this story would be past the limit of {MAX_NODES:,} nodes.")

    def _weave(self, pages: memory.Pages, variables: Variables) -> None:
        report, pieces = self._report, self._pages.only_included()
        resolver = Resolver(variables, Logic(variables, self._visits_field), report, self._pages.find)
        scenes = {page: None for page in pages if self.parsed.role(page) == "scene" and page not in pieces}
        offered: set[Snippet] = set()
        scripts = {}
        for name, body in telling(pages.items(), self._progress, "Converting the passages", 0.5, 0.9):
            report.passage, weaver = name, Weaver(self._graph, report, name)
            weaver.weave(Ordering(variables, resolver.page(body)), name in scenes and not resolver.leaving)
            offered |= weaver.offered
            self._add_stubs(weaver)
            self._account_for(name)
            self._require_room()
            tag = _SCRIPT_TAG.search(self._passages[name].text)
            if name in scenes and (script := resolver.leaving or (tag and tag[0])):
                scripts[name] = script
        texts = (
            passage.text
            for passage in self._tale.passages
            if "script" in passage.tags or _SCRIPT_TAG.search(passage.text)
        )
        if self._start not in scripts and any(text.strip() for text in texts):
            # A title page that the story's own code leads on from.
            scripts[self._start] = "The story's JavaScript"
        add_junction(self._graph, list(scenes), self._start, scripts, report)
        for report.passage, body in self.parsed.bodies.items():
            for link in (
                link for link in walk(body) if isinstance(link, Link) and link.snippet not in offered
            ):
                report.lose_link(link.snippet)

    def _visits_field(self, passage: str) -> str | None:
        name = self._pages.find(passage)
        return name and f"visited.{self._graph.entry(name).id}"

    def _add_stubs(self, weaver: Weaver) -> None:
        for target in (target for target in weaver.targets if target not in self._passages):
            is_early = len(self._stubs) < _MOST_HINTS
            hint = did_you_mean(nearest(target, self._passages)) if is_early else ""
            self._report.say(
                f"It leads to “{target}”, which is not in the story, so a stub stands in for it.{hint}"
            )
            add_stub(self._graph, target)
            self._stubs.add(target)

    def _account_for(self, name: str) -> None:
        report, statements = self._report, list(walk(self.parsed.bodies[name]))
        remarks = [statement for statement in statements if isinstance(statement, Remark)]
        for remark in remarks:
            report.say(remark.message, remark.source)
        if self.parsed.role(name) == "sidebar":
            report.say("There is no side bar here, so nothing leads to this passage")
            for other in (statement for statement in statements if isinstance(statement, Set | Link)):
                report.unconverted(other.snippet, "The side bar's links and changes are not part of the game")
        # Such as those in comments, and in text that is shown as it is.
        sources = [
            *(snippet.text for snippet in self.parsed.snippets_of[name]),
            *(remark.source for remark in remarks),
        ]
        known = set(re.findall(LINK, "\n".join(sources)))
        for link in re.findall(LINK, self._passages[name].text):
            if link not in known:
                report.say("This is not a link in Twine, or not one that is converted", link)
        for opened in _UNCLOSED_LINK.findall(self._passages[name].text):
            if not any(opened in source for source in sources):
                report.say("This link is never closed, so it is shown as it is", opened)

    def _note_scripts(self) -> list[Snippet]:
        self._report.passage = self._pages.first
        codes = (passage.text.strip() for passage in self._tale.passages if "script" in passage.tags)
        scripts = [Snippet(code) for code in codes if code]
        for snippet in scripts:
            self._report.unconverted(snippet, f"The story's {SCRIPT}")
        return scripts
