"""What a player reads."""

from storyproof.expressions.evaluation import evaluate
from storyproof.expressions.tree import TRUE
from storyproof.model.content import STRINGS, Content
from storyproof.model.envelope import STRING_LOCALES, campaign_locale
from storyproof.narrative.interpreter import availability
from storyproof.narrative.program import ChoicePoint, Choose, End, Program
from storyproof.narrative.state import StoryState
from storyproof.runtime.view import Award, Ending, Offer, Paragraph, Scene, Stat, View
from storyproof.text.messages import message
from storyproof.text.placeholders import plain_value, render


class Narrator:
    def __init__(self, program: Program, content: Content) -> None:
        """Only the content's texts are read."""
        self._program = program
        self._strings = content[STRINGS]
        self._locale = campaign_locale(content)
        self._locales = content[STRING_LOCALES]
        self._achievements = {rule.id: rule for rule in program.achievements}
        self._stat_labels = {
            name: self._strings[variable.label_key]
            for name, variable in sorted(program.variables.items())
            if variable.label_key is not None
        }

    def view(self, state: StoryState) -> View:
        exit = self._program.blocks[state.node].exit
        passed = (move.before for move in state.moves if not isinstance(move.exit, Choose))
        earned = (self._achievements[name] for name in state.achievements)
        return View(
            passed=tuple(scene for scene in map(self._scene, passed) if scene.paragraphs),
            scene=self._scene(state),
            choices=self._offers(exit, state) if isinstance(exit, Choose) else (),
            stats=tuple(
                Stat(name, label, state.variables[name], self._value_text(name, state))
                for name, label in self._stat_labels.items()
            ),
            achievements=tuple(
                Award(rule.id, self._text(rule.name_key, state), self._text(rule.description_key, state))
                for rule in earned
            ),
            ending=Ending(exit.ending, exit.outcome) if isinstance(exit, End) else None,
        )

    def reason(self, choice: ChoicePoint, state: StoryState) -> str:
        written = "" if choice.reason_key is None else self._text(choice.reason_key, state)
        return written or message(self._strings, "requirement_unmet")

    def _scene(self, state: StoryState) -> Scene:
        paragraphs = []
        for line in self._program.blocks[state.node].lines:
            if (line.test is TRUE or evaluate(line.test, state.read)) and (
                text := self._text(line.text_key, state)
            ):
                speaker = (
                    None if line.speaker is None else self._strings[self._program.speakers[line.speaker]]
                )
                paragraphs.append(Paragraph(text, speaker))
        return Scene(tuple(paragraphs))

    def _offers(self, exit: Choose, state: StoryState) -> tuple[Offer, ...]:
        return tuple(
            Offer(
                choice.id,
                self._text(choice.label_key, state),
                None if status == "open" else self.reason(choice, state),
            )
            for choice in exit.choices
            if (status := availability(choice, state)) != "hidden"
        )

    def _text(self, key: str, state: StoryState) -> str:
        locale = self._locales.get(key, self._locale)
        return render(self._strings[key], state.variables, lambda name: self._value_text(name, state), locale)

    def _value_text(self, name: str, state: StoryState) -> str:
        text = plain_value(state.variables[name])
        label_key = self._program.variables[name].value_keys.get(text)
        return text if label_key is None else self._strings[label_key] or text
