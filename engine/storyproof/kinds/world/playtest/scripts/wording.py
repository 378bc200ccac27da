"""A step as a sentence, and what keeps it from being run."""

import re
from collections.abc import Iterator

from storyproof.base.wording import counted, quoted
from storyproof.expressions.conditions import Condition, Count, Exists, fields_in
from storyproof.expressions.printing import print_condition
from storyproof.kinds.world.places import describe_place, name_of
from storyproof.kinds.world.playtest.scripts.verbs import VERBS, is_offered
from storyproof.kinds.world.schema import BLUEPRINTS, NOUNS, PLACEMENTS, WORLD, Blueprint
from storyproof.kinds.world.vocabulary import DIALECT, READINGS, Vocabulary
from storyproof.model.content import Content, Place
from storyproof.model.field_metadata import described_fields
from storyproof.model.records import walk
from storyproof.runtime.tester_script import Script, ScriptStep, Trail, steps_in
from storyproof.validation.field_checks import about_findings
from storyproof.validation.table_checks import condition_problem

_UNITS = {"tiles": "tile", "ticks": "tick", "times": "time"}


def object_name(content: Content, key: str) -> str:
    """The name includes where the object starts, if there are others like it."""
    placed = content[PLACEMENTS].get(key)
    alike = (
        sum(placement.blueprint == placed.blueprint for placement in content[PLACEMENTS].values())
        if placed
        else 0
    )
    return (
        describe_place(content, PLACEMENTS.place(key))
        if alike > 1
        else name_of(content, PLACEMENTS.name, key)
    )


def field_text(content: Content, field: str) -> str:
    """`growing_in.north` as growing in “North Field”."""
    name, _, key = field.partition(".")
    if not (key and name in READINGS):
        return field.replace("_", " ")
    words = quoted(name_of(content, READINGS[name].table, key))
    return words if name == "var" else f"{name.replace('_', ' ')} {words}"


def _condition_text(content: Content, condition: Condition) -> str:
    fields = {DIALECT.spell(field): field for field in fields_in(condition)}
    return re.sub(
        r"[\w.]+",
        lambda word: field_text(content, fields[word[0]]) if word[0] in fields else word[0],
        print_condition(condition, DIALECT),
    )


def step_text(content: Content, step: ScriptStep) -> str:
    def value(name: str) -> str:
        given, refers = getattr(step, name), described_fields(ScriptStep)[name].refers
        if given is None:
            return "for ever" if name == "times" else "…"
        if name == "condition":
            return _condition_text(content, given)
        if refers:
            return name_of(content, refers[0], given) + f" #{step.which}" * bool(
                name == "thing" and step.which
            )
        return counted(given, _UNITS[name]) if name in _UNITS else str(given)

    words = re.sub(
        r"\[(.*\{(\w+)\})\]", lambda part: part[1] * bool(getattr(step, part[2])), VERBS[step.do].words
    )
    words = re.sub(r"\{(\w+)\}", lambda field: value(field[1]), words)
    if step.do == "until" and not step.steps:
        words = f"Wait u{words[1:]}"
    words += " (order only)" * bool(step.once)
    if step.who:
        return f"{object_name(content, step.who)}: {words}"
    if step.any:
        return (
            f"{name_of(content, BLUEPRINTS.name, step.any)}{f' #{step.number}' * bool(step.number)}: {words}"
        )
    return words


def without_subject(content: Content, verb: str) -> str | None:
    """Whom a step is for when it names nobody. None if it must name someone."""
    if verb in ("wait", "sow", "harvest"):
        return "Nobody" if verb == "wait" else "The nearest free vehicle"
    is_for_actors = verb not in ("lower", "halt", "demolish", "set_price", "open", "close", "assign", "fire")
    return "The player" if is_for_actors and "adventure" in content.one(WORLD).modules else None


def subject_of(content: Content, step: ScriptStep) -> Blueprint | None:
    placed = content[PLACEMENTS].get(step.who or "")
    return content[BLUEPRINTS].get(placed.blueprint if placed else step.any or "")


def problems_in(content: Content, script: Script) -> dict[Trail, str]:
    vocabulary = Vocabulary(content)
    found = ((trail, next(_problems(content, step, vocabulary), None)) for trail, step in steps_in(script))
    own = next((finding.message for finding in about_findings(content, script, Place(""), NOUNS)), None)
    return {trail: problem for trail, problem in (((), own), *found) if problem}


def _problems(content: Content, step: ScriptStep, vocabulary: Vocabulary) -> Iterator[str]:
    form, titles = VERBS[step.do], described_fields(ScriptStep)
    if not is_offered(step.do, content.one(WORLD).modules):
        yield f"The rules of this world have no {quoted(form.title)}."
    taken = (*form.names, *(("who", "any", "number") if form.subject else ()))
    for name in titles:
        if getattr(step, name) is not None and name not in taken:
            yield f"{quoted(form.title)} takes no {quoted(name)}."
    yield from (finding.message for finding in about_findings(content, step, Place(""), NOUNS))
    if form.subject:
        if (subject := subject_of(content, step)) and not form.subject(subject):
            yield f"{quoted(form.title)} is not something that this one can do."
        if not subject and not without_subject(content, step.do):
            yield "Pick whom it is for."
    yield from (
        f"Fill in {quoted(titles[name].title)}." for name in form.required if getattr(step, name) is None
    )
    for _, part in walk(step.condition) if step.condition else ():
        if isinstance(part, Exists | Count):
            yield "A world has no collections to search."
        if part.raw_text:
            yield f"{quoted(part.raw_text)} cannot be read."
        elif problem := condition_problem(part, vocabulary):
            yield problem.message
