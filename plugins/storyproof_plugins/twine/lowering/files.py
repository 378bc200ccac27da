"""The woven story as the JSON of `campaign.json` and `editor.json`."""

from collections import Counter
from typing import Any

from storyproof.base.identifiers import kebab, key_part, slug
from storyproof.kinds.story.schema import NEW_SETTLE_GUARD
from storyproof.text.placeholders import escape_alternatives
from storyproof_plugins.twine.lowering.conditions import ALWAYS, Condition, condition_json
from storyproof_plugins.twine.lowering.graph import Graph, Node, Way
from storyproof_plugins.twine.lowering.placing import positions
from storyproof_plugins.twine.lowering.report import ImportReport
from storyproof_plugins.twine.lowering.steps import Effect
from storyproof_plugins.twine.lowering.variables import Variable
from storyproof_plugins.twine.names import Names
from storyproof_plugins.twine.story_file import ENDING_TAG, Passage

Json = dict[str, Any]


def _present(**fields: Any) -> Json:
    return {name: value for name, value in fields.items() if value is not None and value != []}


def _when(condition: Condition) -> Json | None:
    return None if condition == ALWAYS else condition_json(condition)


def _effects(effects: list[Effect]) -> list[Json]:
    return [
        {
            "op": "increment" if effect.value > 0 else "decrement",
            "var": effect.variable.name,
            "by": abs(effect.value),
        }
        if effect.adds
        else {"op": "set", "var": effect.variable.name, "value": effect.value}
        for effect in effects
    ]


class CampaignFile:
    def __init__(self, graph: Graph, passages: dict[str, Passage]) -> None:
        self._graph, self._passages = graph, passages
        self._keys = Names()
        self._strings: dict[str, str] = {}

    def json(self, title: str, start: str, variables: list[Variable]) -> Json:
        used = {field for node in self._graph.nodes.values() for field in node.fields()}
        variables = [
            variable
            for variable in variables
            if variable.field in used or variable.label or variable.is_the_authors
        ]
        content = {
            "descriptionKey": self._key("campaign.description", ""),
            "startNodeId": start,
            "variables": {variable.name: self._variable(variable) for variable in variables},
            "nodes": {node.id: self._node(node) for node in self._graph.nodes.values()},
            "achievements": [],
            "settleGuard": NEW_SETTLE_GUARD,
        }
        header = {"id": kebab(title), "kindId": "story-graph", "version": "1.0.0"}
        return {
            "formatVersion": "storyproof/2",
            "catalog": {
                "title": title,
                "description": "",
                "duration": "",
                "contentNotice": "",
                "featured": False,
            },
            "campaign": header | {"titleKey": self._key("campaign.title", title), "content": content},
            "strings": self._strings,
        }

    def _key(self, wanted: str, text: str) -> str:
        self._strings[key := self._keys.new(wanted)] = text
        return key

    def _line(self, wanted: str, text: str) -> str:
        """The key of a text that takes placeholders. What looks like a variation is only words in Twine."""
        return self._key(wanted, escape_alternatives(text))

    def _variable(self, variable: Variable) -> Json:
        key, labels = f"variable.{key_part(variable.name)}", variable.value_labels or {}
        values = list(dict.fromkeys(map(variable.stored, variable.values or ())))
        return _present(
            type=variable.type,
            initial=variable.stored(variable.initial),
            values=values if variable.type == "enum" else None,
            min=variable.bounds[0],
            max=variable.bounds[1],
            visible=True if variable.label else None,
            labelKey=variable.label and self._key(f"{key}.label", variable.label),
            valueKeys={value: self._key(f"{key}.{key_part(value)}", text) for value, text in labels.items()}
            or None,
        )

    def _node(self, node: Node) -> Json:
        key, prose = f"node.{key_part(node.id)}", list(node.prose)
        text = prose.pop(0)[1] if prose and prose[0][0] == ALWAYS else ""
        made = _present(
            id=node.id,
            kind=node.kind,
            textKey=self._line(f"{key}.text", text),
            passages=[
                _present(textKey=self._line(f"{key}.passage", paragraph), when=_when(when))
                for when, paragraph in prose
            ],
            onEnter=_effects(node.effects),
        )
        moves = [_present(goto=way.goto, effects=_effects(way.effects)) for way in node.ways]
        paired = list(zip(node.ways, moves, strict=True))
        match node.kind:
            case "auto":
                return made | moves[0]
            case "random":
                return made | {"transitions": [move | {"weight": way.weight} for way, move in paired]}
            case "branch":
                cases = [move | {"when": condition_json(way.when)} for way, move in paired[:-1]]
                return made | {"cases": cases, "otherwise": moves[-1]}
            case "choice":
                ids = Names()
                return made | {"choices": [move | self._choice(way, key, ids) for way, move in paired]}
        tags = self._passages[node.passage].tags if node.passage in self._passages else ()
        named = (tag.removeprefix(ENDING_TAG) for tag in tags if tag.startswith(ENDING_TAG))
        ending = next(
            (variable for variable in named if variable and variable.isprintable()),
            self._graph.entries[node.passage].id,
        )
        return made | _present(
            endingId=ending, outcome=next((tag for tag in tags if tag in ("win", "loss")), None)
        )

    def _choice(self, way: Way, key: str, ids: Names) -> Json:
        key = f"{key}.{key_part(choice_id := ids.new(slug(way.label, 'choice')))}"
        return _present(
            id=choice_id,
            labelKey=self._line(f"{key}.label", way.label),
            showWhen=_when(way.when),
            requirements=_when(way.needs),
            requirementFailKey=self._line(f"{key}.reason", way.reason) if way.reason else None,
            once=way.once or None,
        )


def editor_json(graph: Graph, passages: dict[str, Passage], report: ImportReport) -> Json:
    notes, parts = {}, Counter[str]()
    for node in graph.nodes.values():
        parts[node.passage] += 1
        title, passage = " ".join(node.passage.split()), passages.get(node.passage)
        if graph.entries[node.passage] is node:
            unconverted = list(report.notes.get(node.passage, ()))
            notes[node.id] = _present(
                title=title, tags=list(passage.tags if passage else ()), unconverted=unconverted
            )
        else:
            notes[node.id] = {"title": f"{title} ({parts[node.passage]})"}
    return {"formatVersion": 1, "nodes": notes, "positions": positions(graph, passages)}
