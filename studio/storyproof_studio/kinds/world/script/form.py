"""The fields of the picked step, and those of the script itself."""

from collections.abc import Callable
from functools import partial
from typing import Any, get_args

from storyproof.base.wording import humanized
from storyproof.editing.fields import set_field
from storyproof.kinds.world.adventure.schema import TOPICS
from storyproof.kinds.world.places import name_of
from storyproof.kinds.world.playtest.scripts.verbs import GROUPS, VERBS
from storyproof.kinds.world.playtest.scripts.wording import object_name, without_subject
from storyproof.kinds.world.schema import BLUEPRINTS, PLACEMENTS, ZONES
from storyproof.model.content import Content, Place
from storyproof.model.field_metadata import described_fields
from storyproof.model.patch import Patch
from storyproof.runtime.tester_script import Direction, ScriptStep
from storyproof_studio.forms.binding import Anchor, Edit, Field, Group
from storyproof_studio.forms.pick_fields import Option, PickField
from storyproof_studio.forms.schema import field_for, options_for

_NAMES = 96
_NOBODY = ("", "")
_USUAL: dict[str, Any] = {"x": 0, "y": 0, "ticks": 10, "price": 5}


def subjects(content: Content, verb: str) -> list[Option]:
    """Each is the field that names it, with its id."""
    sort, usual = VERBS[verb].subject, without_subject(content, verb)
    able = {
        key: blueprint for key, blueprint in sorted(content[BLUEPRINTS].items()) if sort and sort(blueprint)
    }
    others = {
        key: blueprint for key, blueprint in able.items() if not (blueprint.actor and blueprint.actor.player)
    }
    placed = [key for key, placement in sorted(content[PLACEMENTS].items()) if placement.blueprint in others]
    # Those that can come during a game have no object to name them by.
    coming = [
        key for key, blueprint in others.items() if blueprint.guest or blueprint.staff or blueprint.building
    ]
    return [
        *([(_NOBODY, usual)] if usual else []),
        *((("who", key), object_name(content, key)) for key in placed),
        *((("any", key), f"Any {name_of(content, BLUEPRINTS.name, key)}") for key in coming),
    ]


def choices(content: Content, step: ScriptStep, name: str) -> list[Option]:
    if name == "direction":
        return [(arg, humanized(arg)) for arg in get_args(Direction)]
    tests: dict[str, Callable[[str], object]] = {
        "thing": lambda key: VERBS[step.do].thing(content[BLUEPRINTS][key]),
        "topic": lambda key: content[TOPICS][key].speaker == step.thing,
        "zone": lambda key: step.do not in GROUPS["Farming"] or content[ZONES][key].field,
    }
    return [
        option
        for option in options_for(content, described_fields(ScriptStep)[name])
        if name not in tests or tests[name](option[0])
    ]


def new_step(content: Content, verb: Any, like: ScriptStep | None) -> ScriptStep:
    """Makes a step that can be run. It has the same subject as `like`, if that is possible."""
    step, form = ScriptStep(do=verb, times=2 if verb == "repeat" else None), VERBS[verb]
    for name in form.required:
        if name == "direction":
            step = step.edited(direction="right" if verb == "turn" else "north")
        elif name in _USUAL or described_fields(ScriptStep)[name].refers:
            first = _USUAL[name] if name in _USUAL else next(iter(choices(content, step, name)), [None])[0]
            step = step.edited(**{name: first})
    offered = [subject for subject, _ in subjects(content, verb)] if form.subject else []
    wanted = _subject(like) if like and verb != "wait" else _NOBODY
    return _given(step, wanted if wanted in offered else next(iter(offered), _NOBODY))


def _subject(step: ScriptStep) -> tuple[str, str]:
    return ("who", step.who) if step.who else ("any", step.any) if step.any else _NOBODY


def _given(step: ScriptStep, subject: tuple[str, str]) -> ScriptStep:
    named = {subject[0]: subject[1]} if subject[0] else {}
    return step.edited(**{"who": None, "any": None, "number": None, **named})


def _set_subject(content: Content, place: Place, subject: tuple[str, str]) -> Patch:
    return set_field(content, place, _given(content.at(place), subject))


class _Subject(Anchor):
    @property
    def value(self) -> Any:
        return _subject(self.content.at(self.place))


class _Pick(PickField):
    """A record that no longer exists is still shown by its name."""

    def __init__(
        self, anchor: Anchor, title: str, options: Callable[[], list[Option]], edit: Edit = set_field
    ) -> None:
        def with_own() -> list[Option]:
            listed, value = options(), anchor.value
            words = humanized((value[1] if isinstance(value, tuple) else value) or "Pick one…")
            return listed if any(value == subject for subject, _ in listed) else [*listed, (value, words)]

        super().__init__(anchor, title, with_own, edit)


class StepForm(Group):
    def __init__(self, anchor: Anchor) -> None:
        super().__init__(anchor, spacing=4)
        who = _Subject(anchor.document, lambda: anchor.place)
        self._by_name: dict[str, Field] = {
            "who": _Pick(who, "Who", lambda: subjects(anchor.content, anchor.value.do), _set_subject)
        }
        for name, about in described_fields(ScriptStep).items():
            if name not in ("who", "any"):
                is_picked = about.refers or name == "direction"
                self._by_name[name] = (
                    _Pick(anchor.at(name), about.title, partial(self._options, name))
                    if is_picked
                    else field_for(anchor.at(name), ScriptStep, name)
                )
        self._lines = {
            name: self.add_labelled("" if name == "once" else about.title, field, _NAMES, about.tip)
            for name, field in self._by_name.items()
            for about in [described_fields(ScriptStep)[name]]
        }

    def _options(self, name: str) -> list[Option]:
        step = self.anchor.value
        nothing = "None: harvest" if name == "crop" else "None"
        return [
            *[(None, nothing)] * (name not in VERBS[step.do].required),
            *choices(self.anchor.content, step, name),
        ]

    def refresh(self, origin: object = None) -> None:
        step: ScriptStep = self.anchor.value
        form = VERBS[step.do]
        shown = {*form.names, *["who"] * bool(form.subject), *["number"] * bool(step.any)}
        for name, line in self._lines.items():
            # One that a file has given it by mistake is shown too, so that it can be cleared.
            line.setVisible(is_shown := name in shown or getattr(step, name) is not None)
            if is_shown:
                self._by_name[name].refresh(origin)
