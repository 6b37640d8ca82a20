"""A game's own hooks: the methods that `call_hook` calls."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from inspect import getattr_static, isfunction, unwrap
from types import FunctionType, MethodType
from typing import Any, Final, Never, Protocol, TypeVar
from weakref import WeakKeyDictionary

from .._errors import GameFrameworkError, show
from .._flags import check_flag
from .callables import check_runs_at_once
from .hooks import HOOK_PARAMETERS
from .signatures import accepts, signature_of
from .state import FsmState
from .subclasses import family_of
from .traits import Traits

F = TypeVar("F", bound=Callable[..., object])

_OPTIONS: Final = "_gameframework_hook_options"
_UNKNOWN: Final = object()
_NOT_METHODS: Final[Any] = type, MethodType, partial
_checked: Final = WeakKeyDictionary[Any, int]()  # the most arguments that each has been given


def hook(*_: Never, while_paused: bool = False, while_covered: bool = False) -> Callable[[F], F]:
    """Let `call_hook` call a method while its machine is paused or its state is covered.

    Give the options by name. A method that overrides this one inherits them.

    Args:
        while_paused: Also call it on a paused machine, for example to draw a paused world.
        while_covered: Also call it on a covered state, for example to draw the game under a menu.

    Raises:
        GameFrameworkError: `@hook` has no parentheses, or is put on a built-in hook such as
            `on_update`.
    """
    if _:
        raise GameFrameworkError(
            "@hook needs its options by name, as in @hook(while_paused=True). "
            "A method with no options needs no @hook."
        )
    options = (
        check_flag(while_paused, "while_paused", "@hook"),
        check_flag(while_covered, "while_covered", "@hook"),
    )

    def mark(method: F) -> F:
        _check_method(method, "@hook")
        setattr(method, _OPTIONS, options)
        return method

    return mark


def options_of(state_class: type, name: str) -> tuple[bool, bool] | None:
    """What `@hook` says of a method or of one that it overrides, if anything."""
    marks = [getattr(vars(cls).get(name), "__dict__", {}) for cls in state_class.__mro__]
    options = [each[_OPTIONS] for each in marks if _OPTIONS in each]
    return options[0] if options else None


class GameHook:
    """One of a game's hooks, as one state class has it."""

    __slots__ = ("function", "member", "name", "while_covered", "while_paused")

    def __init__(self, state_class: type, name: str) -> None:
        defined = getattr_static(state_class, name)
        check_runs_at_once(defined, f"{state_class.__name__}.{name}", "Write a plain method.")

        def look_up(state: object, /, *args: object, **kwargs: object) -> None:
            getattr(state, name)(*args, **kwargs)

        self.name = name
        self.member = getattr(state_class, name)
        self.function: Callable[..., object] = defined if type(defined) is FunctionType else look_up
        self.while_paused, self.while_covered = options_of(state_class, name) or (False, False)

    def function_if(self, is_paused: bool, is_covered: bool) -> Callable[..., object] | None:
        """What to call on a state in that position, or None if it is skipped."""
        is_skipped = (is_paused and not self.while_paused) or (
            is_covered and not self.while_covered
        )
        return None if is_skipped else self.function


def find_hook(traits: Traits, method: Any) -> GameHook | None:
    """The class's version of a method of one of its bases, or of a protocol that it fits."""
    if type(method) is not FunctionType:  # it may not do for a key
        return _search(traits.cls, method)
    known = traits.game_hooks
    if known is None:
        known = traits.game_hooks = WeakKeyDictionary[Any, Any]()
    found = known.get(method, _UNKNOWN)
    if found is _UNKNOWN or (found and getattr(traits.cls, found.name, None) is not found.member):
        found = known[method] = _search(traits.cls, method)
    return found


def _search(state_class: type, method: Any) -> GameHook | None:
    if name := _name_in(state_class, method):
        return GameHook(state_class, name)
    name = getattr(method, "__name__", "")
    if not callable(getattr(state_class, name, None)) or not _is_of_protocol(method):
        return None
    found = GameHook(state_class, name)
    if not hasattr(getattr(state_class, name), _OPTIONS) and hasattr(method, _OPTIONS):
        found.while_paused, found.while_covered = getattr(method, _OPTIONS)
    return found


def _name_in(cls: type, method: object) -> str | None:
    usual = getattr(method, "__name__", "")
    for base in cls.__mro__[:-1]:
        members = vars(base)
        if usual in members and _is_given_by(members[usual], base, method):
            return usual
        if base not in FsmState.__mro__:
            for name, value in members.copy().items():
                if value is method:
                    return name
    return None


def _is_given_by(member: object, cls: type, method: Any) -> bool:
    """Whether reading that member gives the method. A decorator may wrap it anew each time."""
    if member is method or type(member) is FunctionType or not hasattr(type(member), "__get__"):
        return member is method
    given: Any = getattr(cls, method.__name__, member)
    return unwrap(given) is unwrap(method)


def _is_of_protocol(method: Any) -> bool:
    protocols: list[type] = type.__subclasses__(Protocol)  # pyright: ignore
    name = getattr(method, "__name__", "")
    return any(_is_given_by(vars(each).get(name), each, method) for each in protocols)


def check_hook(method: Any, args: tuple[object, ...], who: object) -> None:
    """Raise unless `call_hook` could call it on some state."""
    if type(method) is FunctionType and len(args) <= _checked.get(method, -1):
        return
    _check_method(method, f"{who}: call_hook")
    if not isfunction(method):
        return
    scope = method.__qualname__.rpartition(".")[0]
    if (not scope or scope.endswith("<locals>")) and not _is_of_a_state(method):
        raise _not_a_method(method, f"{who}: call_hook")
    if not accepts(signature_of(method), 2 + len(args), or_more=True):
        raise GameFrameworkError(
            f"{who}: call_hook got {method.__qualname__}, which cannot take {2 + len(args)} "
            f"arguments: the state, its machine and the {len(args)} that you gave. Give a state's "
            f"method, `def {method.__name__}(self, fsm, ...)`, and pass only what follows fsm."
        )
    _checked[method] = len(args)


def _check_method(method: Any, what: str) -> None:
    if not callable(method) or isinstance(method, _NOT_METHODS):
        raise _not_a_method(method, what)
    if (name := getattr(method, "__name__", "")) in HOOK_PARAMETERS:
        raise GameFrameworkError(
            f"{what} got {name}, which the machine itself calls. Give a method of your own."
        )
    check_runs_at_once(method, f"{what}'s method", "Write a plain method.")


def _is_of_a_state(method: object) -> bool:
    return any(_name_in(cls, method) for cls in family_of(FsmState))


def _not_a_method(value: object, what: str) -> GameFrameworkError:
    return GameFrameworkError(
        f"{what} got {show(value)}. Give a method of a state's class, as in Scene.draw."
    )
