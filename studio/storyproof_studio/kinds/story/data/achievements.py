from storyproof.kinds.story.edits.declarations import NEW_ACHIEVEMENT, add_achievement, adopt_achievement_name
from storyproof.kinds.story.edits.renames import rename_achievement
from storyproof.kinds.story.places import achievement_name
from storyproof.kinds.story.schema import STORY
from storyproof.model.content import Content
from storyproof_studio.forms.binding import Anchor, Field, Group
from storyproof_studio.forms.logic import ConditionField
from storyproof_studio.forms.pick_fields import TickField
from storyproof_studio.forms.text_fields import NameField, TextField
from storyproof_studio.records.page import NAMES, Collection
from storyproof_studio.records.record_list import RecordItem
from storyproof_studio.widgets import theme


def _form(anchor: Anchor) -> Field:
    form = Group(anchor, spacing=theme.PAD)
    name = TextField(anchor.at("name_key"), "Achievement name")
    name.box.finished.connect(
        lambda: (
            anchor.value
            and anchor.document.edit("Name achievement", adopt_achievement_name, anchor.place.path[1])
        )
    )
    form.add_labelled("Name", name, NAMES)
    form.add_labelled("Description", TextField(anchor.at("description_key"), "Description", lines=2), NAMES)
    when = ConditionField(anchor.at("condition"), "Condition", required=True)
    form.add_labelled(
        "Unlocks when", when, NAMES, "Checked after each choice. “ending != none” means any ending."
    )
    handle = NameField(
        anchor.at("id"),
        "Achievement id",
        lambda content, place, new: rename_achievement(content, int(place.path[1]), new),
    )
    handle.box.setFont(theme.code_font())
    form.add_labelled("Known as", handle, NAMES, "The name that conditions use, as in: achieved.first_steps")
    form.add_labelled(
        "", TickField(anchor.at("hidden"), "Keep it secret until it is unlocked", off=False), NAMES
    )
    return form


def _list_achievements(content: Content) -> list[RecordItem]:
    return [
        RecordItem(
            STORY.place("", "achievements", index), achievement_name(content, achievement), "trophy-outline"
        )
        for index, achievement in enumerate(content.one(STORY).achievements)
    ]


COLLECTION = Collection(
    "Achievements",
    "achievement",
    "trophy-outline",
    "An achievement rewards a player for something they did or found.",
    _list_achievements,
    lambda content: add_achievement(content, NEW_ACHIEVEMENT),
    _form,
    example="visited.cellar and coins >= 10",
)
