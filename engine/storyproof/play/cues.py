"""Words for the parts of a view that are not prose: commands, tags, and what a question takes."""

from storyproof.base.limits import MAX_INT
from storyproof.expressions.tokens import spell_string, spell_value
from storyproof.runtime.view import Command, Paragraph, Prompt


def cues_of(paragraph: Paragraph) -> str:
    """As in `give("rope", 2) #shake`."""
    return " ".join((*map(_spelt, paragraph.commands), *(f"#{tag}" for tag in paragraph.tags)))


def _spelt(command: Command) -> str:
    args = (spell_string(arg) if isinstance(arg, str) else spell_value(arg) for arg in command.args)
    return f"{command.name}({', '.join(args)})"


def answer_hint(prompt: Prompt) -> str:
    if prompt.type == "text":
        return f"Type an answer of up to {prompt.max} characters."
    low, high = prompt.min > -MAX_INT, prompt.max < MAX_INT
    return f"Type a whole number{f' from {prompt.min}' * low}{f' up to {prompt.max}' * high}."
