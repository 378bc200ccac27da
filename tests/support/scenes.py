"""Stories with steps, written with only what matters to each. Logic is given as a writer types it."""

import copy
from dataclasses import replace
from itertools import count

from storyproof.expressions.parsing import parse_condition, parse_term
from storyproof.expressions.value_types import ValueType
from storyproof.kinds.story.syntax import DIALECT, parse_effects
from storyproof.model.record_json import write_record
from tests.support.stories import story

RETURN = {"kind": "return"}


def line(text, speaker=None, when=None, tags=(), **more):
    uses = [dict(zip(("tag", "value"), tag.split(":"), strict=False)) for tag in tags]
    return {"kind": "line", "text": text, "speaker": speaker, "when": when, "tags": uses or None, **more}


def change(effects):
    return {"kind": "effects", "effects": effects}


def if_(*arms, otherwise=None):
    """Each arm is a condition and then its steps."""
    return {
        "kind": "if",
        "arms": [{"when": when, "steps": steps} for when, *steps in arms],
        "otherwise": otherwise,
    }


def pick(name, *steps, needs=None, show=None, effects=None, **more):
    return {
        "id": name,
        "label": name,
        "steps": steps or None,
        "requirements": needs,
        "showWhen": show,
        "effects": effects,
        **more,
    }


def choices(name, *picks):
    return {"kind": "choices", "id": name, "choices": picks}


def way(name, goto, effects=None, needs=None, show=None, **more):
    """One of a node's own choices."""
    return pick(name, needs=needs, show=show, effects=effects, goto=goto, **more)


def call(name, goto, arguments=None):
    return {"kind": "call", "id": name, "goto": goto, "effects": arguments}


def jump(goto):
    return {"kind": "go", "goto": goto}


def ask(name, var, text="Well?"):
    return {"kind": "ask", "id": name, "var": var, "text": text}


def command(name, *args):
    return {"kind": "command", "command": name, "args": args or None}


def entry(name, *steps, when=None, **more):
    return {"id": name, "steps": steps, "when": when, **more}


def pool(name, *entries, **more):
    return {"kind": "pool", "id": name, "entries": entries, **more}


def menu(*ways, steps=None, text="", **more):
    return {"kind": "choice", "choices": ways, "steps": steps, "text": text, **more}


def passing(goto, *steps, text="", **more):
    return {"kind": "auto", "goto": goto, "steps": steps or None, "text": text, **more}


def routine(*steps, text="", **more):
    return {"kind": "return", "steps": steps or None, "text": text, **more}


def ending(name="end", *steps, text="", **more):
    return {"kind": "ending", "endingId": name, "steps": steps or None, "text": text, **more}


def set_of(*members, initial=(), **more):
    return {"type": "set", "initial": initial, "values": members, **more}


def text(initial="", **more):
    return {"type": "text", "initial": initial, **more}


def formula(term, type="int", **more):
    return {"type": type, "initial": {"int": 0, "bool": False}[type], "formula": term, **more}


def tale(nodes, variables=None, achievements=(), phrases=None, cast=(), locale=None, **groups):
    """A campaign's JSON. A text's key is its node's id and a number, and `groups` go into the content."""
    variables, strings = variables or {}, {}
    types = {f"var.{name}": ValueType(raw["type"], raw.get("values", ())) for name, raw in variables.items()}
    dialect = replace(DIALECT, type_of=types.get)

    def written(raw, keys):
        if isinstance(raw, list | tuple):
            return [written(item, keys) for item in raw]
        if not isinstance(raw, dict):
            return raw
        found = {}
        for name, value in raw.items():
            is_typed = isinstance(value, str)
            if name in ("text", "label", "reason"):
                field = {"reason": "requirementFailKey"}.get(name, f"{name}Key")
                found[field] = key = next(keys)
                strings[key] = value
            elif is_typed and name in ("when", "requirements", "showWhen", "condition"):
                found[name] = write_record(parse_condition(value, dialect)[0])
            elif is_typed and name in ("effects", "onEnter"):
                found[name] = [write_record(effect) for effect, _ in parse_effects(value, dialect)]
            elif is_typed and name == "formula":
                found[name] = write_record(parse_term(value, dialect)[0])
            elif value and name == "args":
                found[name] = [write_record(parse_term(arg, dialect)[0]) for arg in value]
            elif value is not None:
                found[name] = written(value, keys)
        return found

    def group(raws):
        return {name: written(raw, (f"{name}.{number}" for number in count())) for name, raw in raws.items()}

    people = {name: {"nameKey": f"cast.{name}"} for name in cast}
    strings |= {f"cast.{name}": name.title() for name in cast}
    groups |= (
        {"phrases": group({name: {"text": words} for name, words in phrases.items()})} if phrases else {}
    )
    rules = [written({"id": name, "condition": condition}, None) for name, condition in achievements]
    raw = story(group(nodes), group(variables), rules, strings, people, locale)
    raw["campaign"]["content"] |= copy.deepcopy(groups)
    return raw | {"formatVersion": "storyproof/2"}
