"""Each node becomes a passage. One that is passed through includes the next, so its words stay in sight."""

import json
import re
import uuid
from itertools import accumulate
from typing import Any, assert_never

from storyproof.base.wording import humanized
from storyproof.expressions.conditions import Condition
from storyproof.formats import FileError, Loss, Story
from storyproof.kinds.story.schema import (
    CAST,
    NODES,
    STORY,
    VARIABLES,
    AutoNode,
    BranchNode,
    Choice,
    ChoiceNode,
    EffectsStep,
    EndingNode,
    IfStep,
    LineStep,
    Node,
    RandomNode,
    ReturnNode,
    Step,
    Way,
    ways,
)
from storyproof.text.messages import message
from storyproof.validation.campaign_json import read_campaign
from storyproof_plugins.twine.names import Names
from storyproof_plugins.twine.parsing.story import SPECIAL_NAMES, SPECIAL_TAGS
from storyproof_plugins.twine.story_file import ENDING_TAG, MAP_SCALE, Passage
from storyproof_plugins.twine.twee import write_passage
from storyproof_plugins.twine.writing.code import Code, chain, joined, literal, opposite
from storyproof_plugins.twine.writing.language_losses import language_losses
from storyproof_plugins.twine.writing.losses import losses
from storyproof_plugins.twine.writing.text import Texts, escaped

_WIDGETS = "Achievements"
# In brackets, SugarCube first tries a label as code, and `name` or `Math.PI` would pass.
_PLAIN_LABEL = re.compile(r"[^\W\d_a-z](?:[^\W_]|[ ,!?’]|\.(?!\w)|-(?=\w))*")


class _Writer:
    def __init__(self, campaign: Any, editor: Any) -> None:
        self._campaign, self._editor = campaign, editor
        content, in_file = read_campaign(campaign, "The story"), campaign["campaign"]["content"]
        # Passages and variables are written in the order of the file, which the tables do not keep.
        self._nodes = {key: content[NODES][key] for key in in_file["nodes"]}
        self._variables = {name: content[VARIABLES][name] for name in in_file["variables"]}
        self._strings, self._cast = campaign["strings"], content[CAST]
        self._start, self._achievements = content.one(STORY).start_node_id, content.one(STORY).achievements
        self._code = Code(self._variables)
        self.content = content
        self._texts = Texts(content, campaign["catalog"].get("locale") or "en", self._code)
        names = Names(*SPECIAL_NAMES, _WIDGETS, pattern="{} {}")
        self.names = {key: names.new(self._name(key)) for key in self._nodes}
        self._first_stops = self._stops_after(self._start) if self._achievements else set()

    def _note(self, key: str) -> Any:
        return self._editor.get("nodes", {}).get(key, {})

    def _name(self, key: str) -> str:
        """Without what would be read as part of a link."""
        title = re.sub(r"""[\[\]{}|<>$\\"`]|^[_']+""", " ", self._note(key).get("title") or humanized(key))
        return (
            " ".join("".join(character if character.isprintable() else " " for character in title).split())
            or "Passage"
        )

    def _stops_after(self, start: str) -> set[str]:
        seen, waiting = {start}, [start]
        while waiting:
            node = self._nodes[waiting.pop()]
            onward = set() if isinstance(node, ChoiceNode) else {way.goto for way in ways(node)} - seen
            seen, waiting = seen | onward, [*waiting, *onward]
        return seen

    def passages(self) -> list[Passage]:
        # Only what some condition reads is counted, and that is known once every node has been written.
        for _ in range(2):
            extras = [*self._caption(), *self._widgets()]
            scenes = [self._passage(key, node) for key, node in self._nodes.items()]
        header = self._campaign["campaign"]
        data = {
            "ifid": str(
                uuid.UUID(bytes=uuid.uuid5(uuid.NAMESPACE_URL, header["id"]).bytes, version=4)
            ).upper(),
            "format": "SugarCube",
            "format-version": "2.37.3",
            "start": self.names[self._start],
        }
        title = " ".join(self._strings[header["titleKey"]].split()).lstrip(":") or header["id"]
        start = "\n".join(
            f"<<set {name} to {literal(value)}>>" for name, value in self._code.starting.items()
        )
        return [
            Passage("StoryTitle", re.sub(r"<(?=[<\w/])|\[(?=\[)|\$(?=\w)", "\\g<0>\u2060", title)),
            Passage("StoryData", json.dumps(data, indent=2, ensure_ascii=False)),
            *([Passage("StoryInit", start)] if start else []),
            *extras,
            *scenes,
        ]

    def _caption(self) -> list[Passage]:
        shown = {name: variable for name, variable in sorted(self._variables.items()) if variable.visible}
        lines = [
            f"{self._texts.plain(variable.label_key or '')}: {self._texts.stat(name)}<br>"
            for name, variable in shown.items()
        ]
        for achievement in self._achievements:
            name, about = map(self._texts.markup, (achievement.name_key, achievement.description_key))
            words = f"<p><strong>{name}</strong><br>{about}</p>"
            lines.append(chain([(self._code.field(f"achieved.{achievement.id}"), words)]))
        return [Passage("StoryCaption", "\n".join(lines), ("nobr",))] if lines else []

    def _widgets(self) -> list[Passage]:
        lines = []
        for achievement in self._achievements:
            earned = self._code.field(f"achieved.{achievement.id}")
            lines.append(chain([(self._code.test(achievement.condition), f"<<set {earned} to true>>")]))
        text = "\n".join(['<<widget "achievements">>', *lines, "<</widget>>"])
        return [Passage(_WIDGETS, text, ("widget", "nobr"))] if lines else []

    def _count(self, field: str) -> str:
        return f"<<set {self._code.names[field]} += 1>>" if field in self._code.names else ""

    def _passage(self, key: str, node: Node) -> Passage:
        lines = [self._count(f"visited.{key}") + self._code.effects(node.on_enter)]
        tags = [re.sub(r"\s+", "-", tag) for tag in self._note(key).get("tags", ())]
        tags = [tag for tag in tags if tag not in SPECIAL_TAGS and not tag.startswith(ENDING_TAG)]
        if isinstance(node, EndingNode):
            tags += [
                ENDING_TAG + re.sub(r"\s+", "-", node.ending_id),
                *(outcome for outcome in ("win", "loss") if outcome == node.outcome),
            ]
            if "ending" in self._code.names:
                lines.append(f"<<set {self._code.names['ending']} to {literal(node.ending_id)}>>")
        checks = []
        if isinstance(node, ChoiceNode | EndingNode) and self._achievements:
            # A new game checks none.
            checks = [chain([(self._begun() if key in self._first_stops else "true", "<<achievements>>")])]
        words = [self._paragraph(node.text_key)]
        words += [self._paragraph(part.text_key, part.speaker, part.when) for part in node.passages or ()]
        # Steps may earn an achievement.
        lines += [*words, self._steps(node.steps), *checks] if node.steps else [*checks, *words]
        lines += self._onward(key, node)
        corner = self._editor.get("positions", {}).get(key)
        position = (corner["x"] / MAP_SCALE, corner["y"] / MAP_SCALE) if corner else None
        return Passage(
            self.names[key], "\n".join(filter(None, lines)), tuple(dict.fromkeys(["nobr", *tags])), position
        )

    def _paragraph(self, text_key: str, speaker: str | None = None, when: Condition | None = None) -> str:
        if not (words := self._texts.markup(text_key)):
            return ""
        if character := self._cast.get(speaker or ""):
            words = f"<strong>{self._texts.plain(character.name_key)}&#58;</strong> {words}"
        return chain([(self._code.test(when), f"<p>{words}</p>")])

    def _steps(self, steps: tuple[Step, ...] | None) -> str:
        return "\n".join(filter(None, map(self._step, steps or ())))

    def _step(self, step: Step) -> str:
        """`language_losses` reports each step that is not written here."""
        if isinstance(step, LineStep):
            return self._paragraph(step.text_key, step.speaker, step.when)
        if isinstance(step, EffectsStep):
            return self._code.effects(step.effects)
        if not isinstance(step, IfStep):
            return ""
        arms = [(self._code.test(arm.when), self._steps(arm.steps)) for arm in step.arms]
        arms += [("true", self._steps(step.otherwise))] if step.otherwise else []
        return chain(arms, "\n") if arms else ""

    def _begun(self) -> str:
        return self._code.declare("begun", "begun", False)

    def _onward(self, key: str, node: Node) -> list[str]:
        match node:
            case ChoiceNode():
                return [self._choice(key, node, choice) for choice in node.choices]
            case AutoNode():
                return [self._branches(node, [])]
            case BranchNode():
                return [self._branches(node, [self._code.test(case.when) for case in node.cases])]
            case RandomNode():
                *cuts, total = accumulate(way.weight for way in node.transitions)
                roll = f"<<set _roll to random(1, {total})>>" if cuts else ""
                return [roll + self._branches(node, [f"_roll lte {cut}" for cut in cuts])]
            case EndingNode() | ReturnNode():
                return []
            case _:
                assert_never(node)

    def _branches(self, node: Node, tests: list[str]) -> str:
        """The last way out has no test, and is taken when all the tests fail."""
        moves = [f"{self._move(way)}<<include {self._target(way)}>>" for way in ways(node)]
        return chain(list(zip([*tests, "true"], moves, strict=True)), "\n")

    def _move(self, way: Way) -> str:
        return self._code.effects(way.effects) + self._count("turn")

    def _target(self, way: Way) -> str:
        """In brackets, so that Twine's map draws the arrow."""
        return f"[[{self.names[way.goto]}]]"

    def _shown(self, key: str, choice: Choice) -> str:
        spent = opposite(self._spent(key, choice)) if choice.once else "true"
        return joined("and", [spent, self._code.test(choice.show_when)])

    def _spent(self, key: str, choice: Choice) -> str:
        return self._code.declare(json.dumps([key, choice.id]), f"chose_{key}_{choice.id}", False)

    def _choice(self, key: str, node: ChoiceNode, choice: Choice) -> str:
        shown, label = self._shown(key, choice), self._texts.markup(choice.label_key)
        if choice.fallback:
            others = (choice for choice in node.choices if not choice.fallback)
            open_ones = [
                joined("and", [self._shown(key, other), self._code.test(other.requirements)])
                for other in others
            ]
            shown = joined("and", [shown, opposite(joined("or", open_ones))])
        marks = [self._spent(key, choice)] if choice.once else []
        marks += [self._begun()] if key in self._first_stops else []
        body = self._move(choice) + "".join(f"<<set {mark} to true>>" for mark in marks)
        name = self.names[choice.goto]
        if _PLAIN_LABEL.fullmatch(label):
            link = f"<<link [[{label}|{name}]]>>{body}<</link>>" if body else f"[[{label}|{name}]]"
        else:
            link = f"<<link {json.dumps(label, ensure_ascii=False)} {literal(name)}>>{body}<</link>>"
        if choice.requirements is not None:
            why = choice.requirement_fail_key
            reason = (why and self._texts.markup(why)) or escaped(message(self._strings, "requirement_unmet"))
            locked = f"<button disabled>{label} <small>{reason}</small></button>"
            link = chain([(self._code.test(choice.requirements), link), ("true", locked)])
        return chain([(shown, f"<div>{link}</div>")])


def write_story(story: Story) -> tuple[bytes, list[Loss]]:
    if story.campaign["campaign"]["kindId"] != "story-graph":
        raise FileError("Only a story can be exported to Twine, and this is another kind of game.")
    writer = _Writer(story.campaign, story.editor or {})
    twee = "\n\n".join(map(write_passage, writer.passages())).encode("utf-8", "replace")
    return twee, [*language_losses(writer.content, writer.names), *losses(story, writer.names)]
