"""Imports a Twee file or a published story as a campaign."""

import re
from dataclasses import replace

from storyproof.base.gc_pause import paused_collector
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
    with paused_collector():
        lowering = Lowering(tale, source.name, source.progress)
        imported = lowering.imported()
    if not is_page and not text.endswith("\n"):
        _refuse_if_cut_off(
            source.name, text, tale.passages[-1].name in lowering.parsed.unclosed, imported.stubs
        )
    story = replace(imported.story, encoding=decoded.encoding, is_encoding_guessed=decoded.is_guessed)
    return replace(imported, story=story)


def _refuse_if_cut_off(name: str, text: str, is_unclosed: bool, stubs: int) -> None:
    """Twee has no end marker, so truncation shows only in unclosed markup and missing passages."""
    where, last_line = f"{name}, line {text.count(chr(10)) + 1}", text.rpartition("\n")[2]
    if is_unclosed:
        raise FileError(f"{where}: the file is cut off, with a macro of its last passage still open.")
    if stubs > 1 and len(last_line.split()) > 3 and re.match(r"[\w ,]", last_line[-1]):
        raise FileError(
            f"{where}: the file looks cut off, as it stops mid-sentence and lacks {stubs} passages that "
            "links lead to. If it is whole, add a line break at its end."
        )
