"""What a node mentions. These give what a walk over its records would, in a fifth of the time."""

from storyproof.core.conditions import Comparison, Condition
from storyproof.core.records import walk
from storyproof.core.uses import own_text_keys, text_keys
from storyproof.kinds.story.schema import Case, Choice, ChoiceNode, Node, ways


def conditions_in(node: Node) -> list[Condition]:
    found = [each.when for each in node.passages or ()]
    for way in ways(node):
        if type(way) is Choice:
            found += (way.show_when, way.requirements)
        elif type(way) is Case:
            found.append(way.when)
    return [each for each in found if each is not None]


def fields_in(node: Node) -> list[str]:
    """Those that its conditions ask about."""
    found = []
    for condition in conditions_in(node):
        if type(condition) is Comparison:
            found.append(condition.field)
        else:
            found += [part.field for _, part in walk(condition) if type(part) is Comparison]
    return found


def variables_in(node: Node) -> list[str]:
    """Those that its conditions and effects name."""
    found = [field[4:] for field in fields_in(node) if field.startswith("var.")]
    for effects in (node.on_enter, *[way.effects for way in ways(node)]):
        if effects:
            found += [effect.var for effect in effects]
    return found


def texts_in(node: Node) -> list[str]:
    """Their keys."""
    if node.flaws:
        return [key for _, key in text_keys(node)]
    found = [node.text_key]
    for passage in node.passages or ():
        found += [key for _, key in own_text_keys(passage)] if passage.flaws else (passage.text_key,)
    for choice in node.choices if type(node) is ChoiceNode else ():
        if choice.flaws or choice.requirement_fail_key is not None:
            found += [key for _, key in own_text_keys(choice)]
        else:
            found.append(choice.label_key)
    return found
