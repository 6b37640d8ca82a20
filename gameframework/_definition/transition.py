"""A declared transition, and the checks that need nothing but its own arguments."""

from __future__ import annotations

import enum
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Final, Literal, TypeAlias, TypedDict, TypeVar, cast

import attrs

from .._errors import GameFrameworkError, is_subclass, show
from .._seconds import check_amount
from .callables import check_function, name_of_function
from .event_patterns import classes_in, problem_with_pattern
from .hooks import name_of
from .state import FsmState

T = TypeVar("T")


class Marker(enum.Enum):
    ANY = enum.auto()
    DONE = enum.auto()
    POP = enum.auto()
    NO_EVENT = enum.auto()

    def __repr__(self) -> str:
        return self.name


ANY: Final = Marker.ANY
"""As a transition's source: every state of that machine."""
DONE: Final = Marker.DONE
"""As a transition's `on`: the source's script has returned, or its children are all final."""
POP: Final = Marker.POP
"""As a transition's target: pop the source, and resume the state under it."""
NO_EVENT: Final = Marker.NO_EVENT

if TYPE_CHECKING:
    from .._machine.fsm import Fsm

Source: TypeAlias = "type[FsmState[T]] | tuple[type[FsmState[T]], ...] | Literal[Marker.ANY]"
Target: TypeAlias = "type[FsmState[T]] | Literal[Marker.POP]"
Delay: TypeAlias = "float | Callable[[Fsm[T]], float] | None"
Polled: TypeAlias = Literal[Marker.DONE, Marker.NO_EVENT]


class Options(TypedDict, total=False):
    """The keywords of `add_transition` that are the same in every form of it."""

    priority: int
    pass_event: bool
    force: bool
    defer: bool
    push: bool
    replace: bool


class Mode(enum.Enum):
    """What a change does with the stack."""

    CHANGE = enum.auto()
    PUSH = enum.auto()
    REPLACE = enum.auto()


@attrs.frozen(eq=False)
class Transition:
    source: type | Literal[Marker.ANY]
    target: type | Literal[Marker.POP]
    on: object = NO_EVENT
    when: Callable[..., object] | None = None
    after: float | Callable[[Any], object] | None = None
    priority: int = 0
    pass_event: bool = False
    force: bool = False
    defer: bool = False
    push: bool = False
    replace: bool = False

    @property
    def mode(self) -> Mode:
        """A pop counts as a replacement: only the top leaves."""
        if self.replace or self.target is POP:
            return Mode.REPLACE
        return Mode.PUSH if self.push else Mode.CHANGE

    @property
    def is_polled(self) -> bool:
        return self.on is NO_EVENT or self.on is DONE

    @property
    def condition(self) -> str:
        """What it waits for, with its functions by name."""
        return self.describe_condition(name_of_function)

    def describe_condition(self, describe: Callable[[object], str]) -> str:
        parts: list[str] = []
        if self.on is not NO_EVENT:
            names = [each.__name__ for each in classes_in(self.on) or ()]
            parts.append(f"on {' | '.join(names) or _word(self.on)}")
        if self.after is not None:
            after = self.after
            parts.append(f"after {describe(after)}" if callable(after) else f"after {after:g} s")
        if self.when is not None:
            parts.append(f"when {describe(self.when)}")
        return ", ".join(parts) or "always"

    def __str__(self) -> str:
        return f"the transition {_word(self.source)} -> {_word(self.target)}"


def _word(value: object) -> str:
    if is_subclass(value, FsmState):
        return name_of(cast("type", value))
    return value.name if isinstance(value, enum.Enum) else show(value)


def check_state_argument(state: object, who: object) -> type:
    if is_subclass(state, FsmState):
        return cast("type", state)
    name = type(state).__name__
    if is_subclass(type(state), FsmState):
        got, mend = f"an instance of {name}", f"Write {name}, not {name}()."
    elif isinstance(state, Marker):
        got, mend = state.name, "ANY is only a source, POP only a target, and DONE only an on=."
    elif isinstance(state, str):
        got, mend = repr(state), "Pass the class itself, without quotes."
    else:
        got, mend = show(state), "Pass a subclass of FsmState."
    raise GameFrameworkError(f"{who}: got {got} where a state class is needed. {mend}")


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
    checked_target = POP if target is POP else check_state_argument(target, who)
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
        guard = (
            "a guard (when=) with no event (on=)" if declared[0].is_polled else "the guard (when=)"
        )
        check_function(declared[0].when, parameters, f"{where}: {guard}")
    return [attrs.evolve(each, after=after) for each in declared]


def _check_after(after: Any, where: str) -> Any:
    if callable(after):
        check_function(after, ("fsm",), f"{where}: after")
        return after
    return None if after is None else check_amount(after, "after", where)


def _problem_with(transition: Transition) -> str | None:
    on: Any = transition.on
    if not isinstance(cast("object", transition.priority), int):
        return f"priority is {show(transition.priority)}. Give a whole number."
    if on is ANY:
        return "ANY is a source, not an event. For every event, write on=object."
    if problem := problem_with_pattern(on, "on=", "A guard goes in when=."):
        return problem
    if transition.pass_event and transition.is_polled:
        return "pass_event=True needs an event to pass. Add on=, or drop pass_event."
    if transition.push and transition.replace:
        return "push=True and replace=True contradict each other. Keep one."
    if transition.defer and transition.force:
        return "force=True is never refused, so there is nothing for defer=True to keep. Keep one."
    if transition.defer and transition.is_polled:
        return "defer=True keeps an event, and a polled transition is retried anyway. Add on=."
    for option in "push", "replace", "pass_event", "defer":
        if transition.target is POP and getattr(transition, option):
            return f"POP enters no state, so {option}=True does not apply. Drop it."
    return None
