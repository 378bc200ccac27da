"""What a player reads."""

from collections.abc import Iterator
from dataclasses import replace

from storyproof.base.limits import MAX_ANSWER_LENGTH
from storyproof.expressions.evaluation import evaluate
from storyproof.expressions.tree import TRUE, Ref
from storyproof.model.content import STRINGS, Content
from storyproof.narrative.interpreter import availability
from storyproof.narrative.line_text import LineText, Values
from storyproof.narrative.program import INSIDE, SEEN, VISITED, ChoicePoint, Choose, End, Input, Program, Say
from storyproof.narrative.state import StoryState
from storyproof.runtime.view import Award, Command, Ending, Offer, Paragraph, Prompt, Scene, Stat, View
from storyproof.text.messages import message


class Narrator:
    def __init__(self, program: Program, content: Content) -> None:
        """Only the content's texts are read."""
        self._program, self._strings, self._text = program, content[STRINGS], LineText(program, content)
        self._achievements = {rule.id: rule for rule in program.achievements}
        self._stat_labels = {
            name: self._strings[variable.label_key]
            for name, variable in sorted(program.variables.items())
            if variable.label_key is not None
        }

    def view(self, state: StoryState, seed: str) -> View:
        exit, values = self._program.blocks[state.block].exit, Values(self._program, state)
        *passed, scene = self._scenes(state, seed)
        earned = (self._achievements[name] for name in state.achievements)
        view = View(
            passed=tuple(Scene(tuple(paragraphs)) for paragraphs in passed if paragraphs),
            scene=Scene(tuple(scene)),
            choices=self._offers(exit, state, seed) if isinstance(exit, Choose) else (),
            stats=tuple(
                Stat(name, label, value, self._text.value_text(name, value))
                for name, label in self._stat_labels.items()
                if (value := values[name]) != ()
            ),
            achievements=tuple(
                Award(
                    rule.id,
                    *(self._text.of(key, state, seed) for key in (rule.name_key, rule.description_key)),
                )
                for rule in earned
            ),
            ending=Ending(exit.ending, exit.outcome) if isinstance(exit, End) else None,
            prompt=self._prompt(exit, state, seed) if isinstance(exit, Input) else None,
        )
        return view.without_commands() if state.earlier_moves else view

    def reason(self, exit: Choose, choice: ChoicePoint, state: StoryState, seed: str) -> str:
        key, counter = choice.reason_key, exit.counter or Ref(VISITED, state.node)
        written = "" if key is None else self._text.of(key, state, seed, counter)
        return written or message(self._strings, "requirement_unmet")

    def _scenes(self, state: StoryState, seed: str) -> list[list[Paragraph]]:
        """The paragraphs of the last step. A new scene starts wherever the story comes to another node."""
        blocks, scenes, node = self._program.blocks, list[list[Paragraph]](), None
        moves = state.moves or state.earlier_moves
        passed = [move.before for move in moves if not isinstance(move.exit, Choose | Input)]
        for moment in (*passed, state):
            block = blocks[moment.block]
            if moment.node != node or INSIDE not in moment.block:
                scenes.append([])
            node = moment.node
            for line in block.lines if moves else block.recap + block.lines:
                if moment.is_resumed and line.counter and moment.read(line.counter):
                    # A saved game goes on from here, and this line's commands were carried out before.
                    line = line._replace(commands=())
                if line.test is TRUE or evaluate(line.test, moment.read):
                    _append(scenes, self._paragraph(line, moment, seed), line.runs_on)
        return scenes

    def _paragraph(self, line: Say, state: StoryState, seed: str) -> Paragraph:
        key, counter = line.text_key, line.counter or Ref(VISITED, state.node)
        return Paragraph(
            "" if key is None else self._text.of(key, state, seed, counter),
            None if line.speaker is None else self._strings[self._program.speakers[line.speaker]],
            key or "",
            line.tags,
            tuple(_commands(line, state)) if line.commands else (),
        )

    def _offers(self, exit: Choose, state: StoryState, seed: str) -> tuple[Offer, ...]:
        counter = exit.counter or Ref(VISITED, state.node)
        return tuple(
            Offer(
                choice.id,
                self._text.of(choice.label_key, state, seed, counter),
                None if status == "open" else self.reason(exit, choice, state, seed),
            )
            for choice in exit.choices
            if (status := availability(choice, state)) != "hidden"
        )

    def _prompt(self, exit: Input, state: StoryState, seed: str) -> Prompt:
        variable = self._program.variables[exit.ref.name]
        text = self._text.of(exit.prompt_key, state, seed, Ref(SEEN, exit.prompt_key))
        if isinstance(variable.initial, str):
            return Prompt(exit.id, text, "text", 1, MAX_ANSWER_LENGTH)
        return Prompt(exit.id, text, "number", *variable.bounds)


def _commands(line: Say, state: StoryState) -> Iterator[Command]:
    for name, args, _ in line.commands:
        yield Command(name, tuple(evaluate(arg, state.read) for arg in args))


def _append(scenes: list[list[Paragraph]], paragraph: Paragraph, runs_on: bool) -> None:
    if not (paragraph.text or paragraph.tags or paragraph.commands):
        return
    before = next((scene for scene in reversed(scenes) if scene), None) if runs_on else None
    if before is None:
        scenes[-1].append(paragraph)
        return
    last = before.pop()
    tags, commands = last.tags + paragraph.tags, last.commands + paragraph.commands
    # The joined paragraph belongs to the later scene, so that the scene of a choice is not left empty.
    scenes[-1].append(replace(last, text=last.text + paragraph.text, tags=tags, commands=commands))
