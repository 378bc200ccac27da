"""Whether a rewording of one of the narrator's lines can be played."""

import re
from collections.abc import Iterator

from storyproof.base.wording import did_you_mean, listed, nearest, quoted
from storyproof.kinds.world.adventure.words import LINES, NUMBERS
from storyproof.model.content import Place
from storyproof.model.findings import Finding, error
from storyproof.text.messages import keyed
from storyproof.text.placeholders import PLURAL_CATEGORIES, template

# By key, the placeholders that a line may use.
NAMES = {
    key: sorted({placeholder.name for placeholder in template(text).placeholders})
    for key, text in keyed(LINES).items()
}
KEYS = NAMES.keys()


def line_findings(text: str, place: Place) -> Iterator[Finding]:
    parsed, names = template(text), NAMES[place.key]
    if parsed.problem:
        yield error("invalid_shape", place, str(parsed.problem))
        return
    for placeholder in parsed.placeholders:
        style, selectors = (
            "plural" if placeholder.name in NUMBERS else "select",
            [case.selector for case in placeholder.cases],
        )
        if placeholder.name not in names:
            known = f" It has {listed((f'{{{name}}}' for name in names), 'and') or 'none'}."
            hint = did_you_mean(nearest(placeholder.name, names)) or known
            yield error(
                "unknown_placeholder", place, f"The line {place.key} has no {{{placeholder.name}}}.{hint}"
            )
        elif placeholder.style and placeholder.style != style:
            yield error(
                "invalid_condition",
                place,
                f"{quoted(placeholder.name)} needs {style}, not {placeholder.style}.",
            )
        elif placeholder.style and "other" not in selectors:
            message = f"The {style} of {quoted(placeholder.name)} needs a last form: other {{…}}."
            yield error("invalid_shape", place, message)
        elif placeholder.style == "plural":
            for odd in (one for one in selectors if one not in PLURAL_CATEGORIES):
                if not re.fullmatch(r"=(0|[1-9][0-9]*)", odd):
                    message = f"A plural has no form {quoted(odd)}. It has {listed(PLURAL_CATEGORIES)}."
                    yield error("invalid_condition", place, message)
