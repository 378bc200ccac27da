"""A guard against a fault in PySide 6.12 on Python 3.11.

If a method that Qt calls raises an error that Python has not yet made an object of, such as the `IndexError`
of `[][0]`, PySide crashes the process. Catching the error and raising it again makes the object, so that
it reaches the studio's own handler, which offers to save.
"""

import sys
from collections.abc import Callable
from functools import partial, wraps
from types import FunctionType
from typing import Any

import PySide6
from PySide6.QtCore import QObject
from PySide6.QtGui import QIconEngine, QUndoCommand


def has_fault(python: tuple[object, ...], pyside: tuple[object, ...]) -> bool:
    """From Python 3.12 on, an exception is an object as soon as it is raised."""
    return python == (3, 11) and pyside == (6, 12)


def guard_overrides() -> None:
    """Guards every class that the studio defines from now on, if these versions have the fault."""
    if not has_fault(sys.version_info[:2], PySide6.__version_info__[:2]):
        return
    for base in (QObject, QUndoCommand, QIconEngine):
        setattr(base, "__init_subclass__", classmethod(partial(_guard_class, base)))  # noqa: B010


def _guard_class(base: Any, cls: type, **options: Any) -> None:
    super(base, cls).__init_subclass__(**options)
    if cls.__module__.startswith("storyproof_studio."):
        of_qt = next(base for base in cls.__mro__ if base.__module__.startswith("PySide6."))
        for name, method in list(vars(cls).items()):
            if isinstance(method, FunctionType) and not name.startswith("_") and hasattr(of_qt, name):
                setattr(cls, name, _guarded(method))


def _guarded(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def guarded(*arguments: Any, **options: Any) -> Any:
        try:
            return method(*arguments, **options)
        except Exception:
            raise

    return guarded
