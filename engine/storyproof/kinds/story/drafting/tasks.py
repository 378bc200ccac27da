"""What a model can draft in a story."""

from storyproof.drafting.task import DraftTask
from storyproof.drafting.translation import Translate
from storyproof.kinds.story.drafting.fixes import FixStory
from storyproof.kinds.story.drafting.node_drafts import Choices, Dialogue, Expand, Rewrite
from storyproof.kinds.story.drafting.premise import Premise

PART: dict[str, type[DraftTask]] = {
    "expand": Expand,
    "choices": Choices,
    "dialogue": Dialogue,
    "rewrite": Rewrite,
    "premise": Premise,
    "translate": Translate,
    "fix": FixStory,
}
