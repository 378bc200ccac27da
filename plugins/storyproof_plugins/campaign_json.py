"""The campaign file itself. It carries the whole game, so nothing is lost either way."""

from storyproof.formats import Format, Loss, Source, Story, dump_json, parse_json


def read(source: Source) -> tuple[Story, list[Loss]]:
    return Story(parse_json(source.data, source.name)), []


def write(story: Story) -> tuple[bytes, list[Loss]]:
    return dump_json(story.campaign), []


FORMAT = Format(name="campaign", title="Campaign JSON", extensions=(".json",), read=read, write=write)
