"""What a node mentions. These give what a walk over its records would, in a fifth of the time."""

from storyproof.expressions.conditions import Comparison, Condition
from storyproof.kinds.story.schema import BranchNode, ChoiceNode, Node, ways
from storyproof.model.records import walk
from storyproof.model.text_keys import own_text_keys, text_keys


def conditions_in(node: Node) -> list[Condition]:
    found = [each.when for each in node.passages if each.when is not None] if node.passages else []
    if type(node) is BranchNode:
        found += [case.when for case in node.cases]
    elif type(node) is ChoiceNode:
        for choice in node.choices:
            if choice.show_when is not None:
                found.append(choice.show_when)
            if choice.requirements is not None:
                found.append(choice.requirements)
    return found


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
    for effect in node.on_enter or ():
        found.append(effect.var)
    for way in ways(node):
        for effect in way.effects or ():
            found.append(effect.var)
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
