"""A typed line as a move."""

import re
import shlex
from collections.abc import Sequence
from typing import Any

from storyproof.base.errors import StoryproofError
from storyproof.base.wording import counted
from storyproof.runtime.action_forms import Form
from storyproof.runtime.kind import Action
from storyproof.runtime.view import Offer
from storyproof.text.emphasis import without_emphasis


def number_in(typed: str) -> int | None:
    return int(match[1]) if (match := re.fullmatch(r"(\d{1,9})[.)]?", typed)) else None


def offer_named(typed: str, offers: Sequence[Offer]) -> Offer | None:
    """Finds an offer by its id, or by its label in upper or lower case."""
    by_label = (offer for offer in offers if _bare(without_emphasis(offer.label)) == _bare(typed))
    return next((offer for offer in offers if offer.id == typed), None) or next(by_label, None)


def offer_abridged(typed: str, offers: Sequence[Offer]) -> Offer | None:
    """“take spear” for “Take the eel spear”, if it fits no other."""
    wanted = _bare(typed).split()
    labels = ((offer, _bare(without_emphasis(offer.label)).split()) for offer in offers)
    fitting = [offer for offer, label in labels if label[:1] == wanted[:1] and set(wanted) <= set(label)]
    return fitting[0] if len(fitting) == 1 and len(wanted) > 1 else None


def action_in(typed: str, forms: Sequence[Form]) -> Action:
    """`build kiosk 3 4`, or `build x=3 y=4 blueprint=kiosk`."""
    try:
        name, *given = shlex.split(typed) or [""]
    except ValueError:
        return Action(typed)
    name = name.lower() if any(form.id == name.lower() for form in forms) else name
    named = dict(word.split("=", 1) for word in given if "=" in word)
    bare = [word for word in given if "=" not in word]
    fitting = [form for form in forms if form.id == name]
    if not fitting:
        return Action(typed) if bare else Action(name, {key: _value(item) for key, item in named.items()})
    readings = []
    for form in fitting:
        vacant = [param.name for param in form.params if param.name not in named]
        if len(bare) <= len(vacant):
            readings.append(_reading(form, named | dict(zip(vacant, bare, strict=False))))
    if not readings:
        raise StoryproofError(
            f"{name} takes {counted(len(fitting[0].params), 'value')}; “actions” lists them."
        )
    return Action(name, max(readings, key=lambda pair: pair[0])[1])


def _reading(form: Form, given: dict[str, str]) -> tuple[int, dict[str, Any]]:
    """How many of the values are among the form's options, and the params."""
    options = {
        (param.name, str(option.value)): option.value for param in form.params for option in param.options
    }
    params = {key: options.get((key, text), _value(text)) for key, text in given.items()}
    return sum(pair in options for pair in given.items()), params


def _value(text: str) -> Any:
    return int(text) if re.fullmatch(r"-?\d{1,18}", text) else {"true": True, "false": False}.get(text, text)


def _bare(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".")
