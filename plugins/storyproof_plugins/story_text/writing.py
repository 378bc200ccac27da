"""A project's files as a `.story` file."""

from collections import Counter
from collections.abc import Collection
from typing import Any

from storyproof.formats import Story, dump_json
from storyproof.kinds.story.lines import reading_order
from storyproof.kinds.story.schema import NODES
from storyproof.kinds.story.script.printing import ScriptPrinter
from storyproof.model.content import STRINGS, Content
from storyproof.model.text_keys import TEXT_FIELDS, entries, text_keys
from storyproof.project.editor_file import read_editor_state, write_editor_state
from storyproof.validation.campaign_json import read_campaign, write_campaign
from storyproof_plugins.story_text.layout import DATA, VERSION, folded
from storyproof_plugins.story_text.reading import story_content

_NAME = "The story"


def write_story(story: Story) -> bytes:
    """A node that would not be read back exactly, such as one that shares a text, is in the data too."""
    editor = read_editor_state(story.editor, _NAME) if story.editor else {}
    content = Content({**read_campaign(story.campaign, _NAME).tables, **editor})
    nodes, printer = content[NODES], ScriptPrinter(content)
    script = "\n".join(folded(line) for key in reading_order(content) for line in printer.lines(key)).lstrip()
    uses = Counter(key for _, record in entries(content) for _, key in text_keys(record))
    exact = {key for key, node in nodes.items() if any(uses[text] > 1 for text in TEXT_FIELDS.values(node))}
    back = story_content(f"{script}\n\n{_data(content, exact)}", _NAME)[NODES]
    exact |= {key for key, node in nodes.items() if back.get(key) != node}
    return f"{script}\n\n{_data(content, exact)}".encode(errors="backslashreplace")


def _data(content: Content, exact: Collection[str]) -> str:
    nodes = content[NODES]
    scripted = {text for key, node in nodes.items() if key not in exact for text in TEXT_FIELDS.values(node)}
    rest: dict[str, dict[str, Any]] = {
        NODES.name: {key: nodes[key] for key in exact},
        STRINGS.name: {key: text for key, text in content[STRINGS].items() if key not in scripted},
    }
    campaign = write_campaign(Content({**content.tables, **rest}))
    data = {"formatVersion": VERSION, "campaign": campaign, "editor": write_editor_state(content)}
    return f"{DATA}\n{dump_json(data).decode()}"
