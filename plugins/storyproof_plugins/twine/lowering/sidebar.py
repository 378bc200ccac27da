"""The lines of SugarCube's side bar that read “Label: value” become the stats that a player sees."""

from storyproof_plugins.twine.expressions import Lit, Op, Var, printed
from storyproof_plugins.twine.lowering.memory import Pages
from storyproof_plugins.twine.lowering.variables import Variables
from storyproof_plugins.twine.statements import If, Mark, Print, Statement, Text, walk

_CAPTION = "StoryCaption"


def show_stats(pages: Pages, variables: Variables) -> None:
    others = (statement for name, body in pages.items() if name != _CAPTION for statement in walk(body))
    printed_in_story = {_shown(other)[0] for other in others if isinstance(other, Print)}
    label = ""
    for statement in pages.get(_CAPTION, ()):
        if isinstance(statement, Text):
            label = (label + statement.text).rpartition("\n")[2]
        elif not isinstance(statement, Mark):
            name, labels = _shown(statement)
            if name and label.strip().endswith(":") and (variable := variables.get(name)):
                variable.label = label.strip(" \t:•") or variable.label
                if variable.type == "enum" and name not in printed_in_story:
                    values = set(map(variable.stored, variable.values or ()))
                    variable.value_labels = {value: text for value, text in labels.items() if value in values}
            label = ""


def _shown(statement: Statement) -> tuple[str | None, dict[str, str]]:
    """The variable that it prints, or whose values it puts into words."""
    if isinstance(statement, Print) and isinstance(statement.value, Var):
        return statement.value.name, {}
    names, labels = set(), {}
    for arm in statement.arms if isinstance(statement, If) else ():
        match arm.test:
            case Op("==", (Var(name), Lit(value))) if all(
                isinstance(statement, Text) for statement in arm.body
            ):
                names.add(name)
                labels[printed(value)] = "".join(
                    text.text for text in arm.body if isinstance(text, Text)
                ).strip()
            case _:
                return None, {}
    return (names.pop(), labels) if len(names) == 1 else (None, {})
