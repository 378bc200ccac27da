"""What a Twee file cannot hold."""

from storyproof.base.wording import counted, humanized
from storyproof.formats import Loss, Story

_IDS = "Ids, text keys and the version are left out, so playtests, packs and saves will not fit a new import."


def losses(story: Story, passage_names: dict[str, str]) -> list[Loss]:
    content, catalog = story.campaign["campaign"]["content"], story.campaign["catalog"]
    notes = {key: (story.editor or {}).get("nodes", {}).get(key, {}) for key in passage_names}
    rolls = sum(node["kind"] == "random" for node in content["nodes"].values())
    unconverted = sum("unconverted" in note for note in notes.values())
    marked = sum(bool(note.keys() - {"title", "tags", "unconverted"}) for note in notes.values())
    renamed = sum(name != notes[key].get("title", humanized(key)) for key, name in passage_names.items())
    counts = (
        (len(content["achievements"]), "achievement", "Each is a variable, shown in the side bar."),
        (
            len(content.get("cast") or ()),
            "speaker",
            "A speaker's name is written before each of their lines.",
        ),
        (rolls, "random node", "The odds are kept, but Twine rolls its own dice."),
        (unconverted, "node", "Logic that an import left unconverted is not written."),
        (marked, "node", "Notes, chapters and marks are left out."),
        (renamed, "node", "The title is changed, to be a passage name of its own that a link can hold."),
    )
    found = [Loss(counted(count, noun), sentence) for count, noun, sentence in counts if count]
    about = (catalog.get(field) for field in ("description", "duration", "contentNotice", "sources"))
    if any(about) or story.campaign["strings"][content["descriptionKey"]]:
        found.append(Loss("the story", "Its description, duration, content notice and sources are left out."))
    return [*found, Loss("the story", _IDS)]
