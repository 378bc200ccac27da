"""What a player reads."""

from storyproof.expressions.conditions import holds
from storyproof.kinds.story.achievements import Achievements
from storyproof.kinds.story.gates import is_enabled, shown_choices
from storyproof.kinds.story.schema import CAST, NODES, VARIABLES, Choice, EndingNode, PassThrough
from storyproof.kinds.story.state import StoryState
from storyproof.model.content import STRINGS, Content
from storyproof.model.envelope import STRING_LOCALES, campaign_locale
from storyproof.runtime.view import Award, Ending, Offer, Paragraph, Scene, Stat, View
from storyproof.text.messages import message
from storyproof.text.placeholders import plain_value, render


class Narrator:
    def __init__(self, content: Content, achievements: Achievements) -> None:
        self._nodes = content[NODES]
        self._strings = content[STRINGS]
        self._variables = content[VARIABLES]
        self._cast = content[CAST]
        self._locale = campaign_locale(content)
        self._locales = content[STRING_LOCALES]
        self._achievements = achievements
        self._stat_labels = {
            name: self._strings[variable.label_key]
            for name, variable in sorted(self._variables.items())
            if variable.visible and variable.label_key is not None
        }

    def view(self, state: StoryState) -> View:
        node = self._nodes[state.node]
        passed = (
            move.before for move in state.moves if isinstance(self._nodes[move.before.node], PassThrough)
        )
        earned = (self._achievements.by_id[each] for each in state.achievements)
        return View(
            passed=tuple(scene for scene in map(self.scene, passed) if scene.paragraphs),
            scene=self.scene(state),
            choices=tuple(self._offer(choice, state) for choice in shown_choices(node, state)),
            stats=tuple(
                Stat(name, label, state.variables[name], self._value_text(name, state))
                for name, label in self._stat_labels.items()
            ),
            achievements=tuple(
                Award(each.id, self._text(each.name_key, state), self._text(each.description_key, state))
                for each in earned
            ),
            ending=Ending(node.ending_id, node.outcome or "neutral")
            if isinstance(node, EndingNode)
            else None,
        )

    def scene(self, state: StoryState) -> Scene:
        node = self._nodes[state.node]
        paragraphs = [Paragraph(self._text(node.text_key, state))]
        for passage in node.passages or ():
            if passage.when is None or holds(passage.when, state):
                character = None if passage.speaker is None else self._cast[passage.speaker]
                speaker = self._strings[character.name_key] if character else None
                paragraphs.append(Paragraph(self._text(passage.text_key, state), speaker))
        return Scene(tuple(paragraph for paragraph in paragraphs if paragraph.text))

    def reason(self, choice: Choice, state: StoryState) -> str:
        written = (
            "" if choice.requirement_fail_key is None else self._text(choice.requirement_fail_key, state)
        )
        return written or message(self._strings, "requirement_unmet")

    def _offer(self, choice: Choice, state: StoryState) -> Offer:
        reason = None if is_enabled(choice, state) else self.reason(choice, state)
        return Offer(choice.id, self._text(choice.label_key, state), reason)

    def _text(self, key: str, state: StoryState) -> str:
        locale = self._locales.get(key, self._locale)
        return render(self._strings[key], state.variables, lambda name: self._value_text(name, state), locale)

    def _value_text(self, name: str, state: StoryState) -> str:
        text = plain_value(state.variables[name])
        label_key = (self._variables[name].value_keys or {}).get(text)
        return text if label_key is None else self._strings[label_key] or text
