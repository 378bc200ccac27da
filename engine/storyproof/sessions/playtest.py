"""A tester's run through a story, which outlives edits to it."""

from dataclasses import dataclass, replace

from storyproof.authoring.compile import campaign_from_checked
from storyproof.authoring.story.fields import set_field
from storyproof.core.content import Content
from storyproof.core.game import GameState, advance, new_game
from storyproof.core.reasons import Rejection
from storyproof.kinds.story.schema import NODES, STORY


@dataclass(frozen=True)
class Run:
    seed: str
    # None for the story's own start.
    start_node: str | None
    # The start, then the state after each action that could be taken.
    states: tuple[GameState, ...]
    # Each action with the node it was taken at. Those that an edit has blocked stay, in case it is undone.
    actions: tuple[tuple[str, str], ...] = ()
    # Why the first blocked action was refused.
    blocked: Rejection | None = None

    @property
    def state(self) -> GameState:
        return self.states[-1]

    @property
    def steps(self) -> int:
        return len(self.states) - 1

    def take(self, action: str) -> "Run":
        step = advance(self.state, action)
        actions = (*self.actions[: self.steps], (self.state.inner.node, action))
        states = self.states if step.rejection else (*self.states, step.state)
        return replace(self, states=states, actions=actions, blocked=step.rejection)

    def step_back(self) -> "Run":
        steps = max(self.steps - 1, 0)
        return replace(self, states=self.states[: steps + 1], actions=self.actions[:steps], blocked=None)

    def renamed(self, old: str, new: str) -> "Run":
        actions = tuple((new if node == old else node, action) for node, action in self.actions)
        return replace(self, start_node=new if self.start_node == old else self.start_node, actions=actions)

    def replayed_on(self, content: Content) -> "Run":
        """The same choices on other content, as far as they can still be made."""
        start_node = self.start_node if self.start_node in content[NODES] else None
        states, blocked = [start_run(content, self.seed, start_node).state], None
        for node, action in self.actions:
            if states[-1].inner.node != node:
                blocked = Rejection("unknown_action", "The story now goes another way.")
                break
            step = advance(states[-1], action)
            if blocked := step.rejection:
                break
            states.append(step.state)
        return replace(self, states=tuple(states), blocked=blocked)

    def ways_taken(self) -> list[tuple[str, int]]:
        """Each node that was left, with the index of the way out."""
        return [(move.before.node, move.way) for state in self.states for move in state.inner.moves]


def start_run(content: Content, seed: str, start_node: str | None = None) -> Run:
    """The content must pass Tier 1. At another node than the start, variables have their starting values."""
    if start_node is not None:
        content = set_field(content, STORY.place("", "start_node_id"), start_node).apply(content)
    return Run(seed, start_node, (new_game(campaign_from_checked(content), seed),))
