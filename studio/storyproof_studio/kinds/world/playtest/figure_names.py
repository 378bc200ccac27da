"""What a run's figures are called."""

from storyproof.kinds.world.messages import MESSAGES
from storyproof.kinds.world.places import name_of
from storyproof.kinds.world.schema import RESOURCES, WORLD
from storyproof.model.content import STRINGS, Content
from storyproof.text.messages import message


def figure_title(content: Content, name: str) -> str:
    if name == "money" and (economy := content.one(WORLD).economy):
        return name_of(content, RESOURCES.name, economy.currency)
    if name in ("guests", "satisfaction"):
        return message(content[STRINGS], name, MESSAGES)
    return {"visitors": "Visitors in all"}.get(name, name.capitalize())
