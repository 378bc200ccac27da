"""A world's notices and refusals, in the words of the string table."""

from storyproof.kinds.world.adventure.narration import sentence
from storyproof.kinds.world.kernel.params import Refused
from storyproof.kinds.world.kernel.state import Notice
from storyproof.kinds.world.messages import MESSAGES, NOTICES
from storyproof.kinds.world.places import name_of
from storyproof.kinds.world.schema import WORLD
from storyproof.model.content import STRINGS, Content
from storyproof.text.messages import message


def notice_text(content: Content, notice: Notice) -> str:
    if notice.details or notice.code not in NOTICES:
        return sentence(content, notice.code, notice.details)
    name = name_of(content, notice.table, notice.key) if notice.table else notice.key
    return message(content[STRINGS], notice.code, MESSAGES).replace("{name}", name)


def refusal_text(content: Content, refused: Refused) -> str:
    code, *own = refused.args
    return (own and content[STRINGS].get(own[0])) or message(content[STRINGS], code, MESSAGES)


def time_text(content: Content, tick: int) -> str:
    world = content.one(WORLD)
    start = 60 * world.day.start_hour if world.day else 8 * 60
    days, minutes = divmod(start * ("day" in world.modules) + tick // world.ticks_per_minute, 24 * 60)
    day = message(content[STRINGS], "time", MESSAGES).replace("{name}", str(days + 1))
    return f"{day}, {minutes // 60:02}:{minutes % 60:02}"
