"""A Twine file of either sort, as a campaign."""

import re

from storyproof.core.collector import paused_collector
from storyproof.core.wording import quoted
from storyproof.formats import FileError, Source
from storyproof_plugins.decoding import decode
from storyproof_plugins.twine.lowering.campaign import Imported, Lowering
from storyproof_plugins.twine.published import pick, read_published
from storyproof_plugins.twine.twee import read_twee

MOST_BYTES = 50_000_000


def import_story(source: Source) -> Imported:
    if len(source.data) > MOST_BYTES:
        raise FileError(f"{source.name}: a Twine file may be at most {MOST_BYTES // 1_000_000} MB.")
    decoded = decode(source)
    text = re.sub(r"\r\n?", "\n", decoded.text)
    opening = text.lstrip()[:2]
    is_named_as_page = source.name.lower().endswith((".html", ".htm"))
    is_page = opening != "::" and (is_named_as_page or (opening[:1] == "<" and "<tw-storydata" in text))
    if is_page:
        tale = read_published(text, source.name, source.story)
    else:
        tale = read_twee(text, source.name)
        pick({tale.title: tale}, source.name, source.story)
    if decoded.is_guessed:
        tale.oddities.append(
            ("", f"The file is not UTF-8, and was read as {decoded.encoding}. Check its accents")
        )
    with paused_collector():
        lowering = Lowering(tale, source.name)
        last = tale.passages[-1].name
        if not is_page and not text.endswith("\n") and last in lowering.parsed.unclosed:
            raise FileError(
                f"{source.name}, line {text.count(chr(10)) + 1}: the file is cut off, "
                f"with a macro of {quoted(last)} still open."
            )
        return lowering.imported()
