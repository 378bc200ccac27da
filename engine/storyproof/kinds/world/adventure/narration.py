"""The narrator's lines, in the words of the string table."""

from collections import Counter
from collections.abc import Iterable

from storyproof.kinds.world.adventure.words import LINES
from storyproof.kinds.world.places import name_of
from storyproof.model.content import STRINGS, Content
from storyproof.model.envelope import STRING_LOCALES, campaign_locale
from storyproof.model.records import Scalar
from storyproof.text.messages import PREFIX
from storyproof.text.placeholders import render

# The codes of the notices that hold a writer's own text, and one with a speaker.
TEXT, SPEECH = "text", "speech"


def phrase_of(content: Content, table: str, key: str) -> str:
    """Gives what the thing is called inside a sentence."""
    if table == STRINGS.name:
        return content[STRINGS].get(key, "")
    phrase_key = getattr(content.tables.get(table, {}).get(key), "phrase_key", None)
    return content[STRINGS].get(phrase_key or "") or name_of(content, table, key)


def spoken(content: Content, code: str, details: Iterable[tuple[str, str, str]] = (), **ready: str) -> str:
    """A name that is given several times prints as a list. A select goes by the id of what is named."""
    values: dict[str, Scalar] = dict(ready)
    labels: dict[str, list[str]] = {name: [text] for name, text in ready.items()}
    for (name, table, key), count in Counter(details).items():
        values[name], label = (key, phrase_of(content, table, key)) if table else (int(key), key)
        if count > 1:
            label = spoken(content, "shown.several", [("amount", "", str(count))], thing=label)
        labels.setdefault(name, []).append(label)
    if own := "".join(labels.get("text", ())):
        return own
    text = content[STRINGS].get(PREFIX + code)
    locale = content[STRING_LOCALES].get(PREFIX + code, campaign_locale(content)) if text else "en"
    return render(text or LINES.get(code, ""), values, lambda name: listed(content, labels[name]), locale)


def listed(content: Content, words: list[str]) -> str:
    if len(words) < 2:
        return "".join(words)
    head = words[0]
    for word in words[1:-1]:
        head = spoken(content, "shown.list", first=head, second=word)
    return spoken(content, "shown.pair", first=head, second=words[-1])


def sentence(content: Content, code: str, details: Iterable[tuple[str, str, str]] = ()) -> str:
    """A sentence that starts with a placeholder gets a capital letter."""
    text = spoken(content, code, details)
    starts_with_name = (content[STRINGS].get(PREFIX + code) or LINES.get(code, "")).startswith("{")
    return text[:1].upper() + text[1:] if starts_with_name else text
