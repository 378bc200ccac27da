"""Twine 2's HTML: a published story, or an archive of several."""

from html.parser import HTMLParser
from pathlib import PurePath

from storyproof.base.wording import did_you_mean, listed, nearest, quoted
from storyproof.formats import FileError, SeveralStories
from storyproof_plugins.twine.story_file import Passage, StoryFile, position_from

_CODE = {"script": ("Story JavaScript", "script"), "style": ("Story Stylesheet", "stylesheet")}


class _Reader(HTMLParser):
    """Unlike lxml, this parser never closes a tag by itself, so it can detect a truncated file."""

    def __init__(self) -> None:
        super().__init__()
        self.tales: list[StoryFile] = []
        self.open_tale: StoryFile | None = None
        self.is_twine_1 = self.is_broken = False
        self._start = ""
        self._element: tuple[str, dict[str, str]] | None = None
        self._text: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        fields = {key: value or "" for key, value in attrs}
        self.is_twine_1 |= "tiddler" in fields
        if tag == "tw-storydata":
            self.is_broken |= self.open_tale is not None
            self.open_tale = StoryFile(fields.get("name", "").strip(), fields.get("format", ""))
            self._start = fields.get("startnode", "")
        elif self._element:
            self.is_broken |= tag == "tw-passagedata"
            self._text.append(self.get_starttag_text() or "")
        elif self.open_tale and (tag == "tw-passagedata" or tag in _CODE):
            self._element, self._text = (tag, fields), []

    def handle_data(self, data: str) -> None:
        if self._element:
            self._text.append(data)

    def handle_endtag(self, tag: str) -> None:
        tale = self.open_tale
        if tale and self._element and tag == self._element[0]:
            fields, text, self._element = self._element[1], "".join(self._text), None
            if tag in _CODE:
                tale.passages.append(Passage(_CODE[tag][0], text, (_CODE[tag][1],)))
                return
            name, tags = fields.get("name") or "Untitled Passage", tuple(fields.get("tags", "").split())
            tale.passages.append(Passage(name, text, tags, position_from(fields.get("position"))))
            if self._start and fields.get("pid") == self._start:
                tale.start = name
        elif self._element:
            self._text.append(f"</{tag}>")
        elif tale and tag == "tw-storydata":
            self.tales.append(tale)
            self.open_tale = None


def read_published(text: str, name: str, wanted: str | None) -> StoryFile:
    reader = _Reader()
    try:
        reader.feed(text)
    except AssertionError:
        raise FileError(f"{name}, line {reader.getpos()[0]}: this is not HTML that can be read.") from None
    rest = reader.rawdata.lstrip()[:13]
    if reader.open_tale or reader.is_broken or (rest and "<tw-storydata".startswith(rest)):
        inside = f" in the middle of {quoted(reader.open_tale.title)}" if reader.open_tale else ""
        raise FileError(f"{name}, line {text.count(chr(10)) + 1}: the file is cut off{inside}.")
    if reader.is_twine_1 and not reader.tales:
        raise FileError(f"{name}: this was published by Twine 1. Export it as Twee, and import that.")
    if not reader.tales:
        raise FileError(f"{name}: there is no Twine story in this page, or it is cut off before the story.")
    tales: dict[str, StoryFile] = {}
    for tale in reader.tales:
        title = tale.title = tale.title or PurePath(name).stem
        tales[f"{title} ({len(tales) + 1})" if title in tales else title] = tale
    return pick(tales, name, wanted)


def pick(tales: dict[str, StoryFile], name: str, wanted: str | None) -> StoryFile:
    titles = listed((f"“{tale}”" for tale in tales), "and", most=200)
    if wanted is None:
        if len(tales) > 1:
            raise SeveralStories(f"{name} holds {len(tales)} stories: {titles}.", tuple(tales))
        return next(iter(tales.values()))
    alike = [tale for tale in tales if tale.casefold() == wanted.strip().casefold()]
    if not alike:
        hint = did_you_mean(nearest(wanted, tales))
        raise FileError(f"{name} has no story called {quoted(wanted)}, only {titles}.{hint}")
    return tales[wanted if wanted in alike else alike[0]]
