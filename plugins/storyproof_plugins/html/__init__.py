"""A story as one web page, which plays offline."""

from storyproof.formats import FileError, Format, Loss, Story
from storyproof_plugins.html.book import book_of
from storyproof_plugins.html.document import document, identify


def write(story: Story) -> tuple[bytes, list[Loss]]:
    if story.campaign["campaign"]["kindId"] != "story-graph":
        raise FileError("Only a story can be exported as a web page, and this is another kind of game.")
    return document(book_of(story.editions)), []


FORMAT = Format(
    name="html",
    title="Web page",
    extensions=(".html", ".htm"),
    write=write,
    writes_editions=True,
    identifies_output=identify,
    kinds=("story-graph",),
)
