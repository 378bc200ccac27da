"""A task is a call of a function, to be made in a worker. Its arguments and its result are typed."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from inspect import unwrap
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, cast

from storyproof.model.content import Content
from storyproof.runtime.game import Campaign
from storyproof.validation.validator import playable_campaign

P = ParamSpec("P")
T = TypeVar("T")
Result = TypeVar("Result", covariant=True)

# What a task's errors call the campaign.
THE_GAME = "The game"
_PROGRESS_SECONDS = 0.05


class TaskContext:
    """What a task has in the worker: the content, a line to its caller, and what earlier tasks kept."""

    def __init__(
        self, news: Callable[..., None] = lambda *_: None, pulse: Callable[[], None] = lambda: None
    ) -> None:
        self.content = Content({})
        self.news = news
        # It raises once the caller has asked for the task to stop.
        self.pulse = pulse
        self._told_at = 0.0
        self._kept: dict[object, object] = {}

    def kept(self, make: Callable[P, T], *arguments: P.args, **options: P.kwargs) -> T:
        """State that lasts between tasks: what `make` returned the first time that it was asked for."""
        if make not in self._kept:
            self._kept[make] = make(*arguments, **options)
        return cast(T, self._kept[make])

    def progress(self, doing: str, share: float) -> None:
        self.pulse()
        if (now := time.monotonic()) > self._told_at + _PROGRESS_SECONDS:
            self._told_at = now
            self.news(doing, share)

    def campaign(self) -> Campaign:
        """Raises `ContentError` if the content fails Tier 1."""
        return playable_campaign(self.content, THE_GAME)


@dataclass(frozen=True)
class Task(Generic[Result]):
    # The decorated function, which is pickled by its name.
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    options: dict[str, Any]

    def run(self, context: TaskContext, content: Content) -> Result:
        context.content = content
        return cast(Result, unwrap(self.function)(context, *self.arguments, **self.options))


def task(function: Callable[Concatenate[TaskContext, P], T]) -> Callable[P, Task[T]]:
    """Calling the decorated function, without its context, makes a `Task` to give to `Worker.call`."""

    def make(*arguments: P.args, **options: P.kwargs) -> Task[T]:
        return Task(make, arguments, options)

    wraps(function)(make)
    return make
