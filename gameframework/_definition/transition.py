"""A declared transition, and the checks that need nothing but its own arguments."""

from __future__ import annotations

import enum
from collections.abc import Callable, Container, Mapping
from typing import TYPE_CHECKING, Any, Final, Generic, Literal, TypeAlias, TypedDict, TypeVar, cast

import attrs
from typing_extensions import TypeAliasType

from .._errors import GameFrameworkError, is_subclass, show
from .._flags import check_flag
from .._integers import check_priority
from .._seconds import check_amount
from .callables import check_function, is_always_true, label_of_function
from .event_patterns import EventPattern, classes_in, problem_with_pattern
from .hooks import name_of
from .state import FsmState
from .timer import Timer

T = TypeVar("T")
S = TypeVar("S")
S_co = TypeVar("S_co", covariant=True)


class Marker(enum.Enum):
    ANY = enum.auto()
    DONE = enum.auto()
    POP = enum.auto()
    NO_EVENT = enum.auto()

    def __repr__(self) -> str:
        return self.name

    def excluding(self, *states: type[S]) -> AnyExcept[S]:
        """As a transition's source: every state except these. Write `ANY.excluding(...)`.

        A base class that is not itself a state excludes all of its subclasses.

        Raises:
            GameFrameworkError: It is called on `DONE` or `POP`.
        """
        if self is not Marker.ANY:
            raise GameFrameworkError("Only ANY has excluding, as in ANY.excluding(Stunned, Dead).")
        return AnyExcept(states)


@attrs.frozen
class AnyExcept(Generic[S_co]):
    states: tuple[type, ...]

    def __repr__(self) -> str:
        return f"ANY.excluding({', '.join(map(_word, self.states))})"


def is_excluded(cls: type, excluded: tuple[type, ...], own: Container[type]) -> bool:
    """Whether `ANY.excluding` names the class, or a base of it that is not an `own` state."""
    return any(each is cls or (each not in own and each in cls.__mro__) for each in excluded)


ANY: Final = Marker.ANY
"""As a transition's source: every state of that machine."""
DONE: Final = Marker.DONE
"""As a transition's `on`: the source's script has returned, or its children are all final."""
POP: Final = Marker.POP
"""As a transition's target: pop the source, and resume the state under it."""
NO_EVENT: Final = Marker.NO_EVENT

if TYPE_CHECKING:
    from .._fsm import Fsm

Source: TypeAlias = (
    type[FsmState[T]] | tuple[type[FsmState[T]], ...] | Literal[Marker.ANY] | AnyExcept[FsmState[T]]
)
Target: TypeAlias = type[FsmState[T]] | Literal[Marker.POP]
Delay = TypeAliasType("Delay", "float | Callable[[Fsm[T]], float] | None", type_params=(T,))
Polled: TypeAlias = Literal[Marker.DONE, Marker.NO_EVENT]


class Options(TypedDict, total=False):
    """The keywords of `add_transition` that are the same in every form of it."""

    priority: int
    pass_event: bool
    force: bool
    defer: bool
    push: bool
    replace: bool
    cooldown: Timer | None
    immediate: bool


class Mode(enum.Enum):
    """What a change does with the stack."""

    CHANGE = enum.auto()
    PUSH = enum.auto()
    REPLACE = enum.auto()


# Reading a member from an enum is slow.
CHANGE: Final = Mode.CHANGE
PUSH: Final = Mode.PUSH
REPLACE: Final = Mode.REPLACE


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
    cooldown: Timer | None = None
    immediate: bool = False
    action: Callable[..., object] | None = None
    excluded: tuple[type, ...] = ()
    """The states given to `ANY.excluding`."""
    _condition: str | None = attrs.field(default=None, init=False, repr=False)
    _saved_condition: str | None = attrs.field(default=None, init=False, repr=False)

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
        """What the transition waits for, as logs, diagrams and the inspector show it."""
        if (condition := self._condition) is None:
            object.__setattr__(self, "_condition", condition := self._describe_condition(False))
        return condition

    @property
    def saved_condition(self) -> str:
        """The text that identifies it in a snapshot."""
        if (text := self._saved_condition) is None:
            object.__setattr__(self, "_saved_condition", text := self._describe_condition(True))
        return text

    @property
    def event_names(self) -> list[str]:
        """The names of the classes in its `on=`, or of its value."""
        return [each.__name__ for each in classes_in(self.on) or ()] or [_word(self.on)]

    def _describe_condition(self, is_for_save: bool) -> str:
        parts: list[str] = []
        if self.on is not NO_EVENT:
            parts.append(f"on {' | '.join(self.event_names)}")
        if self.after is not None:
            after = self.after
            delay = label_of_function(after, is_for_save) if callable(after) else f"{after:g} s"
            parts.append(f"after {delay}")
        if self.when is not None:
            parts.append(f"when {label_of_function(self.when, is_for_save)}")
        if self.cooldown is not None:
            parts.append(f"cooldown {self.cooldown.name}")
        return ", ".join(parts) or "always"

    def __str__(self) -> str:
        return f"the transition {_word(self.source)} -> {_word(self.target)}"


FIELDS = tuple(each.name for each in attrs.fields(Transition) if each.init)
"""A transition's source and target, the keywords of `add_transition`, and `excluded`."""


_START_IT = " Start the timer with fsm.timers.start."


def _word(value: object) -> str:
    if is_subclass(value, FsmState):
        return name_of(cast("type", value))
    if isinstance(value, EventPattern):
        return repr(cast("object", value))
    if isinstance(value, Timer):
        return f"timer {value.name}"
    return value.name if isinstance(value, enum.Enum) else show(value)


def check_state_argument(state: object, who: object) -> type:
    if is_subclass(state, FsmState):
        return cast("type", state)
    name = type(state).__name__
    if is_subclass(type(state), FsmState):
        got, fix = f"an instance of {name}", f"Write {name}, not {name}()."
    elif isinstance(state, Marker | AnyExcept):
        got, fix = (
            repr(cast("object", state)),
            "ANY is only a source, POP only a target, and DONE only an on=.",
        )
    elif isinstance(state, str):
        got, fix = repr(state), "Pass the class itself, without quotes."
    elif isinstance(state, list | tuple | set):
        got = show(cast("object", state))
        fix = (
            "Pass one class. A transition has one target, but can have several sources in a tuple. "
            "ANY.excluding takes its classes one by one."
        )
    else:
        got, fix = show(state), "Pass a subclass of FsmState."
    raise GameFrameworkError(f"{who}: got {got} where a state class is needed. {fix}")


def sources_in(source: object) -> tuple[object, ...]:
    return cast("tuple[object, ...]", source) if isinstance(source, tuple) else (source,)


def declare(
    who: object, source: object, target: object, keywords: Mapping[str, Any]
) -> list[Transition]:
    """Check the arguments of `add_transition`, and return one transition for each source."""
    excluded = ()
    if isinstance(source, AnyExcept):
        source, excluded = ANY, source.states
    sources = sources_in(source)
    has_any = ANY in sources and len(sources) > 1
    if not sources or has_any or any(type(each) is AnyExcept for each in sources):
        raise GameFrameworkError(
            f"{who}: a transition's source is a state, a tuple of states, or ANY by itself, "
            "as in ANY or ANY.excluding(Stunned, Dead)."
        )
    known = FIELDS[2:-1]
    if unknown := [name for name in keywords if name not in known]:
        raise GameFrameworkError(
            f"{who}: add_transition has no option {unknown[0]}. Use {', '.join(known)}."
        )
    if target is None:
        raise GameFrameworkError(
            f"{who}: got None where a state class is needed. A transition always changes state. "
            "To handle an event and stay in the state, use on_event."
        )
    checked_target = POP if target is POP else check_state_argument(target, who)
    declared = [
        Transition(
            ANY if each is ANY else check_state_argument(each, who), checked_target, **keywords
        )
        for each in sources
    ]
    where = f"{who}, {declared[0]}"
    options = _check_options(declared[0], where)
    declared = [attrs.evolve(each, excluded=excluded, **options) for each in declared]
    if problem := _problem_with(declared[0]):
        raise GameFrameworkError(f"{where}: {problem}")
    parameters = ("fsm",) if declared[0].is_polled else ("fsm", "event")
    if declared[0].action is not None:
        check_function(declared[0].action, parameters, f"{where}: the action")
    if declared[0].when is not None:
        guard = "the guard (when=)"
        if declared[0].is_polled:
            guard += " of on=DONE" if declared[0].on is DONE else " with no event (on=)"
        check_function(declared[0].when, parameters, f"{where}: {guard}")
    return declared


def _check_options(given: Transition, where: str) -> dict[str, Any]:
    """Its delay, priority and flags, as Python's own numbers and bools."""
    after = _check_after(given.after, where)
    priority = check_priority(given.priority, where)
    flags = ("pass_event", "force", "defer", "push", "replace", "immediate")
    checked = {flag: check_flag(getattr(given, flag), flag, where) for flag in flags}
    return {"after": after, "priority": priority, **checked}


def _check_after(after: Any, where: str) -> Any:
    if callable(after):
        check_function(after, ("fsm",), f"{where}: after")
        return after
    if isinstance(after, Timer):
        raise GameFrameworkError(
            f"{where}: after= takes seconds, not a Timer. Write after=timer.seconds. "
            f"To wait for a running timer, give it as on=.{_START_IT}"
        )
    return None if after is None else check_amount(after, "after", where)


def _problem_with(transition: Transition) -> str | None:
    on: Any = transition.on
    if on is ANY:
        return "ANY is a source, not an event. For every event, write on=object."
    if problem := problem_with_pattern(on, "on=", "A guard goes in when=."):
        return problem
    when = cast("object", transition.when)
    if when is DONE or isinstance(when, Timer):
        more = "" if when is DONE else _START_IT
        return f"when= takes a function. To wait for {_word(when)}, give it as on=.{more}"
    if is_always_true(when):
        return (
            f"when= takes a function, not {show(when)}. Give an event's class as on=, or test a "
            "state with `lambda fsm: fsm.is_in(State)`."
        )
    if on is DONE and (transition.pass_event or transition.defer):
        option = "pass_event" if transition.pass_event else "defer"
        return f"{option}=True needs an event, but DONE is polled in every frame. Drop {option}."
    if transition.pass_event and transition.is_polled:
        return "pass_event=True needs an event to pass. Add on=, or drop pass_event."
    if transition.push and transition.replace:
        return "push=True and replace=True contradict each other. Keep one."
    if transition.defer and transition.force:
        return "force=True is never refused, so there is nothing for defer=True to keep. Keep one."
    if transition.defer and transition.is_polled:
        return "defer=True keeps an event, and a polled transition is retried anyway. Drop defer."
    if transition.immediate and transition.after is not None:
        return "immediate=True takes no time, so it cannot wait for after=. Keep one."
    if transition.immediate and not transition.is_polled:
        return "immediate=True is for a polled transition, and this one waits for on=. Keep one."
    cooldown: object = transition.cooldown
    if cooldown is not None and type(cooldown) is not Timer:
        return f'cooldown is {show(cooldown)}. Give a Timer, as in Timer("reload", 1.5).'
    if cooldown is not None and cooldown.repeat:
        return f"the cooldown {cooldown.name!r} repeats, so it would never end. Drop repeat=True."
    for option in "push", "replace", "pass_event", "defer":
        if transition.target is POP and getattr(transition, option):
            return f"POP enters no state, so {option}=True does not apply. Drop it."
    return None
