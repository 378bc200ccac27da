class StoryproofError(Exception):
    """Something a person can put right. The message is one plain sentence for them."""


class FileError(StoryproofError):
    """A file or folder cannot be read or written. The message names it, the place and the cause."""


class ContentError(StoryproofError):
    """The campaign was read but cannot be played."""


class EditError(StoryproofError):
    """An edit was refused, and nothing changed."""


class SaveError(StoryproofError):
    """A game or a save cannot be played here, and is left as it was. The message says what can be done."""
