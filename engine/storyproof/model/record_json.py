"""Records from JSON values and back. Reading never fails and never drops anything: see `Flaw`."""

from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import ValidationError

from storyproof.base.json_text import is_object, json_object, split_repeats
from storyproof.base.limits import MAX_DEPTH, MAX_STEP_DEPTH
from storyproof.base.wording import listed
from storyproof.model.records import FROM_FILE, Flaw, R, Record, fields_of, record_classes

_DEEPEST = 3 * MAX_DEPTH + 4 * MAX_STEP_DEPTH
_PLAIN = frozenset((str, int, bool))
_DESCRIPTIONS: dict[Any, str] = {
    str: "text",
    int: "a whole number",
    bool: "true or false",
    tuple: "a list",
    dict: "a group of fields, each named once",
}


def read_record(classes: tuple[type[R], ...], raw: Any) -> R:
    """`raw` as whichever of the classes it most resembles."""
    if not is_object(raw):
        return _blank_record(classes[0]).edited(flaws=(Flaw("unreadable", "", raw, "a group of fields"),))
    members, repeats = (raw, []) if type(raw) is dict else split_repeats(raw)
    cls = classes[0] if len(classes) == 1 else _most_like(classes, members)
    if not repeats:
        try:
            return cls.model_validate(members, by_name=False, context=FROM_FILE)
        except ValidationError:
            _refuse_depth(members, _DEEPEST)
    return _salvage(cls, members, [Flaw("repeated", name, value) for name, value in repeats], classes)


def _refuse_depth(value: Any, room: int) -> None:
    """Salvaging validates again at each level, which would take minutes on a file made to nest."""
    if not room:
        raise RecursionError
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        _refuse_depth(item, room - 1)


def write_record(record: Record) -> Any:
    values, written = record.__dict__, {}
    for name, alias in fields_of(type(record)).items():
        if (value := values[name]) is not None:
            written[alias] = value if type(value) in _PLAIN else _write(value)
    if not values["flaws"]:
        return written
    hidden = []
    for flaw in record.flaws:
        if flaw.kind == "unreadable":
            return flaw.value
        if flaw.kind == "repeated":
            hidden.append((flaw.name, flaw.value))
        elif flaw.kind == "missing":
            del written[flaw.name]
        else:
            written[flaw.name] = flaw.value
    return json_object([*hidden, *written.items()])


def _write(value: Any) -> Any:
    if type(value) is tuple:
        return list(map(_write, value))
    return write_record(value) if isinstance(value, Record) else value


@cache
def _signature(cls: type[Record]) -> tuple[frozenset[str], dict[str, tuple[str, ...]]]:
    """Its JSON names, and the words allowed in the fields that allow only some."""
    annotations = {alias: cls.model_fields[name].annotation for name, alias in fields_of(cls).items()}
    shapes = {alias: _options(annotation)[0] for alias, annotation in annotations.items()}
    tags = {alias: get_args(shape) for alias, shape in shapes.items() if get_origin(shape) is Literal}
    return frozenset(annotations), tags


@cache
def _by_kind(classes: tuple[type[R], ...]) -> dict[str, type[R]]:
    return {word: candidate for candidate in classes for word in _signature(candidate)[1].get("kind", ())}


def _most_like(classes: tuple[type[R], ...], members: dict[str, Any]) -> type[R]:
    if type(kind := members.get("kind")) is str and kind in (known := _by_kind(classes)):
        return known[kind]
    return max(classes, key=lambda candidate: _resemblance(candidate, members))


def _resemblance(cls: type[Record], members: dict[str, Any]) -> tuple[int, int]:
    names, tags = _signature(cls)
    tagged = any(members.get(name) in words for name, words in tags.items())
    return tagged, len(names & members.keys())


def _salvage(cls: type[R], members: dict[str, Any], flaws: list[Flaw], siblings: tuple[type[R], ...]) -> R:
    fields = {alias: cls.model_fields[name] for name, alias in fields_of(cls).items()}
    values = {name: value for name, value in members.items() if name in fields and value is not None}
    flaws += [Flaw("unknown", name, value) for name, value in members.items() if name not in fields]
    failed = _failed_fields(cls, values)
    for name, field in fields.items():
        if name not in failed:
            if name in members and members[name] is None:
                flaws.append(Flaw("null", name))
        elif (nested := _read_nested(field.annotation, values.pop(name, None))) is not None:
            values[name] = nested
        else:
            words = tuple(
                dict.fromkeys(word for sibling in siblings for word in _signature(sibling)[1].get(name, ()))
            )
            expected = listed(words, most=12) or _describe(field.annotation)
            kind: Literal["mistyped", "missing"] = "mistyped" if name in members else "missing"
            flaws.append(Flaw(kind, name, members.get(name), expected, words))
            if field.is_required():
                values[name] = _blank(field.annotation)
    return cls.model_validate({**values, "flaws": tuple(flaws)})


def _failed_fields(cls: type[Record], values: dict[str, Any]) -> set[int | str]:
    try:
        cls.model_validate(values, by_name=False, context=FROM_FILE)
    except ValidationError as error:
        return {problem["loc"][0] for problem in error.errors(include_url=False, include_input=False)}
    return set()


def _read_nested(annotation: Any, raw: Any) -> Record | tuple[Record, ...] | None:
    classes = record_classes(annotation)
    if not classes:
        return None
    if get_origin(_options(annotation)[0]) is tuple:
        return tuple(read_record(classes, item) for item in raw) if isinstance(raw, list) else None
    # Typed words stay a value of the field, so that they go wherever a condition would.
    is_typed_condition = isinstance(raw, str) and raw.strip() and any(cls.keeps_typing for cls in classes)
    return read_record(classes, raw) if is_object(raw) or is_typed_condition else None


def _options(annotation: Any) -> list[Any]:
    origin = get_origin(annotation)
    if origin is Annotated:
        return _options(get_args(annotation)[0])
    if origin in (Union, UnionType):
        return [option for part in get_args(annotation) if part is not NoneType for option in _options(part)]
    return [annotation]


def _describe(annotation: Any) -> str:
    words: list[str] = []
    for option in _options(annotation):
        if get_origin(option) is tuple and get_args(option)[0] is str:
            words.append("a list of texts")
        else:
            words.append(_DESCRIPTIONS.get(get_origin(option) or option, "a group of fields"))
    return listed(dict.fromkeys(words))


def _blank(annotation: Any) -> Any:
    option = _options(annotation)[0]
    if get_origin(option) is Literal:
        return get_args(option)[0]
    shape = get_origin(option) or option
    return _blank_record(shape) if issubclass(shape, Record) else shape()


def _blank_record(cls: type[R]) -> R:
    fields = {name: cls.model_fields[name] for name in fields_of(cls)}
    return cls(**{name: _blank(field.annotation) for name, field in fields.items() if field.is_required()})
