"""Answers for a model to give, and what a strict schema may be."""

import json

from tests.support.stories import END, go, scene, story

_WORDS = ["Go on", "The *old* bridge", "Мост", "turn", "end", "  ", "{oops", "A\nB", "12", "not", "“x”, y: z"]


def tiny():
    texts = {"start": "You stand at a gate.", "start.go": "Go in", "end": "You are home."}
    return story({"start": scene(go("go", "end")), "end": END}, strings=texts)


def drafted_scene(title, text, onward, *others):
    return {"title": title, "text": text, "onward": {"label": onward}, "others": list(others)}


# For `tiny`, two scenes long.
BRANCH = {
    "entry": {"label": "Try the garden"},
    "new_scene_a": drafted_scene("Garden", "Nettles lean over the path.", "Push through"),
    "new_scene_b": drafted_scene("Shed", "A key hangs on a nail.", "Take it home"),
}


def choices(*made):
    """Each is a label and a target, and may have `needs` and `effects`."""
    return {"choices": [{"needs": [], "effects": [], **each} for each in made]}


def step(variable, sign, value):
    return {"variable": variable, "sign": sign, "value": value}


def schema_sent(body):
    return body["response_format"]["json_schema"]["schema"]


def random_answer(schema, rng, root=None):
    root = root or schema
    if "$ref" in schema:
        return random_answer(root["$defs"][schema["$ref"].rpartition("/")[2]], rng, root)
    if "anyOf" in schema:
        return random_answer(rng.choice(schema["anyOf"]), rng, root)
    if "enum" in schema:
        return rng.choice(schema["enum"])
    match schema["type"]:
        case "object":
            return {name: random_answer(each, rng, root) for name, each in schema["properties"].items()}
        case "array":
            count = rng.randint(schema["minItems"], schema["maxItems"])
            return [random_answer(schema["items"], rng, root) for _ in range(count)]
        case "integer":
            low, high = schema["minimum"], schema["maximum"]
            return rng.choice([low, high, rng.randint(low, high), max(low, min(high, 3))])
        case "string":
            return rng.choice(_WORDS).ljust(schema["minLength"], ".")[: schema.get("maxLength")]
    return {"boolean": rng.random() < 0.5, "null": None}[schema["type"]]


def assert_strict(schema):
    """The rules of OpenAI's structured outputs."""

    def options(piece, level):
        assert level <= 10 and not {"oneOf", "allOf"} & piece.keys()
        assert piece.get("enum", [""]) and piece.get("anyOf", [""])
        assert {"type", "anyOf", "$ref"} & piece.keys()
        assert piece.get("minimum", 0) <= piece.get("maximum", piece.get("minimum", 0))
        if piece.get("type") == "object":
            assert piece["required"] == list(piece["properties"]) and piece["additionalProperties"] is False
        inside = [*piece.get("properties", {}).values(), *piece.get("anyOf", ())]
        inside += [piece["items"]] if "items" in piece else []
        return len(piece.get("enum", ())) + sum(options(each, level + 1) for each in inside)

    assert schema["type"] == "object"
    # No reference stands deeper than the sixth level.
    shared = sum(options(each, 6) for each in schema.get("$defs", {}).values())
    assert options(schema, 1) + shared <= 1000 and len(json.dumps(schema)) < 120_000


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def finish(writer):
    """Waits for the model and the judging, and gives the verdict on show."""
    drafting = writer.document.drafting
    writer.qtbot.waitUntil(lambda: not (drafting.is_asking or drafting.is_busy), timeout=170_000)
    writer.settle()
    return writer.workspace.drafts.review.verdict.text()
