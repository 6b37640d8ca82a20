"""A declared transition, and the checks that need nothing but its own arguments."""

from __future__ import annotations

import enum
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Final, Literal, TypeAlias, TypedDict, TypeVar, cast

import attrs

from .._errors import GameFrameworkError, is_subclass, show
from .._seconds import check_amount
from .hooks import check_runs_at_once, name_of
from .signatures import accepts, signature_of
from .state import FsmState

T = TypeVar("T")


class Marker(enum.Enum):
    ANY = enum.auto()
    DONE = enum.auto()
    NO_EVENT = enum.auto()

    def __repr__(self) -> str:
        return self.name


ANY: Final = Marker.ANY
"""As a transition's source: every state of that machine."""
DONE: Final = Marker.DONE
"""As a transition's `on`: every child machine of the source is in a final state."""
NO_EVENT: Final = Marker.NO_EVENT

if TYPE_CHECKING:
    from .._machine.fsm import Fsm

Source: TypeAlias = "type[FsmState[T]] | tuple[type[FsmState[T]], ...] | Literal[Marker.ANY]"
Target: TypeAlias = "type[FsmState[T]]"
Delay: TypeAlias = "float | Callable[[Fsm[T]], float] | None"
Polled: TypeAlias = Literal[Marker.DONE, Marker.NO_EVENT]


class Options(TypedDict, total=False):
    """The keywords of `add_transition` that are the same in every form of it."""

    priority: int
    pass_event: bool


@attrs.frozen(eq=False)
class Transition:
    source: type | Literal[Marker.ANY]
    target: type
    on: object = NO_EVENT
    when: Callable[..., object] | None = None
    after: float | Callable[[Any], object] | None = None
    priority: int = 0
    pass_event: bool = False

    @property
    def is_polled(self) -> bool:
        return self.on is NO_EVENT or self.on is DONE

    @property
    def condition(self) -> str:
        """What it waits for, as a diagram's label would say."""
        parts: list[str] = []
        if self.on is not NO_EVENT:
            parts.append(f"on {self.on.__name__ if isinstance(self.on, type) else _word(self.on)}")
        if self.after is not None:
            after = self.after
            parts.append(
                f"after {_function_name(after)}" if callable(after) else f"after {after:g} s"
            )
        if self.when is not None:
            parts.append(f"when {_function_name(self.when)}")
        return ", ".join(parts) or "always"

    def __str__(self) -> str:
        return f"the transition {_word(self.source)} -> {_word(self.target)}"


def _word(value: object) -> str:
    if is_subclass(value, FsmState):
        return name_of(cast("type", value))
    return value.name if isinstance(value, enum.Enum) else show(value)


def _function_name(function: object) -> str:
    return getattr(function, "__name__", type(function).__name__)


def check_state_argument(state: object, who: object) -> type:
    if is_subclass(state, FsmState):
        return cast("type", state)
    name = type(state).__name__
    mend = f"Write {name}, not {name}()." if is_subclass(type(state), FsmState) else ""
    raise GameFrameworkError(
        f"{who}: got {show(state)} where a state class is needed. "
        + (mend or "Pass a subclass of FsmState.")
    )


def sources_in(source: object) -> tuple[object, ...]:
    return cast("tuple[object, ...]", source) if isinstance(source, tuple) else (source,)


def declare(
    who: object, source: object, target: object, keywords: Mapping[str, Any]
) -> list[Transition]:
    """Check the arguments of `add_transition`, and return one transition for each source."""
    sources = sources_in(source)
    if not sources or (ANY in sources and len(sources) > 1):
        raise GameFrameworkError(
            f"{who}: a transition's source is a state, a tuple of states, or ANY by itself."
        )
    known = list(attrs.fields_dict(Transition))[2:]
    if unknown := [name for name in keywords if name not in known]:
        raise GameFrameworkError(
            f"{who}: add_transition has no option {unknown[0]}. Use {', '.join(known)}."
        )
    checked_target = check_state_argument(target, who)
    declared = [
        Transition(
            ANY if each is ANY else check_state_argument(each, who), checked_target, **keywords
        )
        for each in sources
    ]
    where = f"{who}, {declared[0]}"
    after = _check_after(declared[0].after, where)
    if problem := _problem_with(declared[0]):
        raise GameFrameworkError(f"{where}: {problem}")
    if declared[0].when is not None:
        parameters = ("fsm",) if declared[0].is_polled else ("fsm", "event")
        check_function(declared[0].when, parameters, f"{where}: the guard (when=)")
    return [attrs.evolve(each, after=after) for each in declared]


def _check_after(after: Any, where: str) -> Any:
    if callable(after):
        check_function(after, ("fsm",), f"{where}: after")
        return after
    return None if after is None else check_amount(after, "after", where)


def check_function(function: object, parameters: tuple[str, ...], what: str) -> None:
    """Raise unless `function` is a plain function that takes these parameters."""
    example = f"lambda {', '.join(parameters)}".strip()
    mend = f"Give a plain function, as in `{example}: ...`."
    if not callable(function):
        raise GameFrameworkError(f"{what} is {show(function)}, not a function. {mend}")
    check_runs_at_once(function, what, mend)
    if not accepts(signature_of(function), len(parameters)):
        raise GameFrameworkError(f"{what} has the wrong number of parameters. {mend}")


def _problem_with(transition: Transition) -> str | None:
    on: Any = transition.on
    if not isinstance(cast("object", transition.priority), int):
        return f"priority is {show(transition.priority)}. Give a whole number."
    if on is ANY:
        return "ANY is a source, not an event. For every event, write on=object."
    if type(on) in (tuple, list, set) and any(isinstance(each, type) for each in on):
        return "on= takes one event class. Add a transition for each, or name a common base class."
    if callable(on) and hasattr(on, "__code__"):
        return "on= is a function, but it takes an event's class or value. A guard goes in when=."
    if transition.pass_event and transition.is_polled:
        return "pass_event=True needs an event to pass. Add on=, or drop pass_event."
    return None
