"""`Blueprint`: a machine described once, for any number of entities."""

from __future__ import annotations

import sys
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from copy import deepcopy
from functools import partial
from itertools import islice
from types import FrameType, UnionType
from typing import (
    TYPE_CHECKING,
    Any,
    Generic,
    Literal,
    TypeVar,
    Unpack,
    cast,
    final,
    get_origin,
    overload,
)

import attrs

from .._errors import GameFrameworkError, is_subclass, show
from .._flags import check_flag
from .._pickling import check_format
from .._reloads import track
from .._seconds import check_amount
from .chart import Chart
from .edges import compile_chart, without_transitions
from .event_patterns import Alias, EventPattern
from .hooks import name_of
from .pickled import load_transition
from .signatures import signature_of
from .spec import History, Spec, StateIndex, StateSpec
from .state import FsmState
from .traits import StateClass
from .transition import (
    POP,
    Delay,
    Options,
    Polled,
    Source,
    Target,
    Transition,
    check_state_argument,
    declare,
)

if TYPE_CHECKING:
    from .._fsm import Fsm

T_contra = TypeVar("T_contra", contravariant=True)
E = TypeVar("E")

_MAX_LEVELS = 150
_OPTIONS = "fade_time", "carry_time", "transitions_first"


@attrs.frozen(eq=False)
class Call:
    """A declaration on a blueprint, and the module that was being run when it was made."""

    module: str
    method: str
    args: tuple[object, ...]
    keywords: dict[str, object]


@final
class Blueprint(Generic[T_contra]):
    """The states and transitions of a kind of machine. Pass it in place of state instances.

    Making the first machine checks the blueprint and freezes it, with the blueprints nested in it.
    After that, use `extend` to get a copy that you can change.

    Args:
        states: State classes, or `functools.partial(State, ...)`. Each machine gets its own
            instances. The first state is the default.
        fade_time: The length of a cross-fade between its states, in seconds.
        carry_time: When a delay, timer, cue or wait ends during a frame, give the rest of that
            frame to what follows, so that no time is lost. This applies to the whole tree of
            machines.
        transitions_first: Try the transitions first in each frame, and then call `on_update` on the
            state that is current after them.

    Raises:
        GameFrameworkError: There are no states, one is not a state class or is given twice, or an
            option is invalid.
    """

    __slots__ = (
        "__weakref__", "_calls", "_chart", "_home", "_index", "_inherited", "_is_frozen", "_line",
        "_nested", "_options", "_origin", "_states", "_transitions",
    )  # fmt: skip

    def __init__(
        self,
        *states: Callable[[], FsmState[T_contra]],
        fade_time: float = 0.0,
        carry_time: bool = False,
        transitions_first: bool = False,
    ) -> None:
        specs = tuple(map(_describe_state, states))
        if not specs:
            raise GameFrameworkError("A Blueprint needs states, as in Blueprint(Idle, Chase).")
        self._options: dict[str, Any] = {
            "fade_time": check_amount(fade_time, "fade_time", "Blueprint"),
            "carry_time": check_flag(carry_time, "carry_time", "Blueprint"),
            "transitions_first": check_flag(transitions_first, "transitions_first", "Blueprint"),
        }
        self._set_states(specs)
        self._transitions: list[Transition] = []
        self._nested: dict[StateClass, tuple[tuple[Blueprint[Any], ...], History]] = {}
        self._inherited: set[StateClass] = set()  # those whose children came with `extend`
        self._chart: Chart | None = None
        self._is_frozen = False
        top_level = _top_level()
        self._home, self._line = _name_of_module(top_level), top_level.f_lineno
        # How it was made, so that a reload can make it again: what it extends, and with what.
        self._origin: tuple[Blueprint[Any] | None, tuple[Any, ...]] = None, states
        self._calls: list[Call] = []
        track(self)
        if twice := [each.cls for each in specs if self._states[each.cls] is not each]:
            raise GameFrameworkError(
                f"{self}: it has {name_of(twice[0])} twice. States are told apart by class: "
                "drop one, or make a subclass for it."
            )

    def _set_states(self, specs: Iterable[StateSpec]) -> None:
        self._states = {each.cls: each for each in specs}
        self._index = StateIndex(self._states.values())

    def __repr__(self) -> str:
        names = list(map(name_of, islice(self._states, 7)))
        return f"Blueprint({', '.join(names if len(names) < 7 else [*names[:5], '...'])})"

    @overload
    def add_transition(
        self,
        source: Source[T_contra],
        target: Target[T_contra],
        *,
        on: Polled = ...,
        when: Callable[[Fsm[T_contra]], object] | None = None,
        action: Callable[[Fsm[T_contra]], object] | None = None,
        after: Delay[T_contra] = None,
        **options: Unpack[Options],
    ) -> None: ...
    @overload
    def add_transition(
        self,
        source: Source[T_contra],
        target: Target[T_contra],
        *,
        on: type[E] | EventPattern[E],
        when: Callable[[Fsm[T_contra], E], object] | None = None,
        action: Callable[[Fsm[T_contra], E], object] | None = None,
        after: Delay[T_contra] = None,
        **options: Unpack[Options],
    ) -> None: ...
    @overload
    def add_transition(
        self,
        source: Source[T_contra],
        target: Target[T_contra],
        *,
        on: UnionType | Alias,
        when: Callable[[Fsm[T_contra], Any], object] | None = None,
        action: Callable[[Fsm[T_contra], Any], object] | None = None,
        after: Delay[T_contra] = None,
        **options: Unpack[Options],
    ) -> None: ...
    @overload
    def add_transition(
        self,
        source: Source[T_contra],
        target: Target[T_contra],
        *,
        on: E,
        when: Callable[[Fsm[T_contra], E], object] | None = None,
        action: Callable[[Fsm[T_contra], E], object] | None = None,
        after: Delay[T_contra] = None,
        **options: Unpack[Options],
    ) -> None: ...
    def add_transition(self, source: object, target: object, **options: Any) -> None:
        """Declare a change of state. The first transition that passes wins.

        Transitions with a higher `priority` are tried first. At equal priority, those from `ANY`
        come first, and otherwise they are tried in the order that they were added.

        Args:
            source: One of this blueprint's states, a tuple of them, `ANY`, or `ANY.excluding(...)`.
            target: A state at any level, or `POP`.

        Keyword Args:
            on: An event's class, union of classes or value, or `DONE`. Without it, or with `DONE`,
                the transition is polled in each update.
            when: A guard: `when(fsm)` if polled, else `when(fsm, event)`.
            action: Called like a guard, after the leave hooks and observers and before `on_enter`.
                It may not change state.
            after: The minimum seconds in the source state. A function of `fsm` that returns them is
                called once in each visit.
            priority: Higher is tried first. The default is 0.
            pass_event: Pass the event to the target's `on_enter`.
            force: Do not ask `can_leave`.
            defer: If `can_leave` refuses the event, keep it as the pending request.
            push: Cover the current state instead of leaving it.
            replace: Leave only the top of the stack.
            cooldown: A `Timer` that starts when the transition fires. While it runs, the transition
                is skipped.
            immediate: Also try this polled transition right after its source's `on_enter`.

        Raises:
            GameFrameworkError: The blueprint is frozen or has no such source, or an option is
                invalid. The target is checked later, when the first machine is made.
        """
        self._check_not_frozen()
        declared = declare(self, source, target, options)
        self._transitions += self._index.resolve_sources(declared, self)
        self._record("add_transition", source, target, **options)

    def remove_transition(self, source: Source[T_contra], target: Target[T_contra]) -> bool:
        """Remove every transition from `source` to `target`. Return whether there was one.

        Raises:
            GameFrameworkError: The blueprint is frozen, or has no such source.
        """
        self._check_not_frozen()
        cls = POP if target is POP else check_state_argument(target, self)
        before = len(self._transitions)
        self._transitions = list(without_transitions(Chart(self._whole_spec()), source, cls, self))
        self._record("remove_transition", source, target)
        return len(self._transitions) < before

    def nest(
        self,
        state: type[FsmState[T_contra]],
        *children: Blueprint[T_contra],
        history: bool | Literal["deep"] = False,
    ) -> None:
        """Give a state child machines, which run while it is active. Several run in parallel.

        With `history=True`, each child resumes in the state that it was last in. With
        `history="deep"`, all levels below it do so too. In a blueprint from `extend`, the new
        children replace the inherited ones.

        Raises:
            GameFrameworkError: The blueprint is frozen, has no such state or has nested it already,
                or a child is not a `Blueprint` or contains this one.
        """
        self._check_not_frozen()
        cls = self._index.find(state, self)
        where = f"{self}, nest({name_of(cls)}, ...)"
        if cls in self._nested and cls not in self._inherited:
            raise GameFrameworkError(
                f"{where}: it is already nested. Pass all children in one call."
            )
        if not children or not all(map(is_blueprint, children)):
            raise GameFrameworkError(
                f"{where}: it got {', '.join(map(show, children)) or 'no children'}. "
                "Pass one or more blueprints, "
                "as in nest(Combat, Blueprint(Melee, Ranged))."
            )
        if any(self in child._family() for child in children):
            raise GameFrameworkError(
                f"{where}: that would put the blueprint inside itself. Nest another blueprint."
            )
        if isinstance(history, str) and history != "deep":
            raise GameFrameworkError(
                f'{where}: history is {show(history)}. Give True or False, or "deep".'
            )
        kept = "deep" if isinstance(history, str) else check_flag(history, "history", where)
        self._nested[cls] = children, kept
        self._inherited.discard(cls)
        self._record("nest", state, *children, history=history)

    def extend(self, *states: Callable[[], FsmState[T_contra]]) -> Blueprint[T_contra]:
        """Return an unfrozen copy with more states. This blueprint does not change.

        A subclass of one of the blueprint's states replaces that state, and keeps its transitions
        and children. If it has several such base classes, it replaces the nearest. To give a state
        new arguments, pass a `functools.partial` of it.

        Raises:
            GameFrameworkError: A new state is a subclass of a nested state, or two new states would
                replace the same one.
        """
        specs = dict(self._states)
        own = {base: each.cls for each in specs.values() for base in (*each.replaces, each.cls)}
        nested = {cls for member in list(self._family())[1:] for cls in member._states}
        successors: dict[Any, StateClass] = {}
        for spec in map(_describe_state, states):
            base = _base_to_replace(spec.cls, own, nested, successors, self)
            former = (*specs[base].replaces, base) if base in specs else ()
            replaces = tuple([each for each in former if each is not spec.cls])
            successors[base], specs[base] = spec.cls, attrs.evolve(spec, replaces=replaces)

        def moved(cls: Any) -> Any:
            return successors.get(cls, cls)

        twin = Blueprint[T_contra](*[each.factory for each in specs.values()], **self._options)
        twin._set_states(specs.values())
        twin._origin = self, states
        twin._nested = {moved(cls): each for cls, each in self._nested.items()}
        twin._inherited = set(twin._nested)
        twin._transitions = [
            attrs.evolve(
                each,
                source=moved(each.source),
                target=moved(each.target),
                excluded=tuple(map(moved, each.excluded)),
            )
            for each in self._transitions
        ]
        return twin

    def __copy__(self) -> Blueprint[T_contra]:
        return self.extend()

    def __deepcopy__(self, memo: dict[int, Any]) -> Blueprint[T_contra]:
        """A copy with copies of its children. A frozen blueprint cannot change, so it is shared."""
        if self._is_frozen:
            return self
        twin = self.__copy__()
        for cls, (children, history) in self._nested.items():
            twin._nested[cls] = tuple([deepcopy(child, memo) for child in children]), history
        return twin

    def __reduce__(self) -> tuple[Any, ...]:
        from .named import reduce_blueprint  # it reads source, which most games never need

        return reduce_blueprint(self)

    @staticmethod
    def _find(data: dict[str, Any]) -> Blueprint[Any]:
        """Users' pickles call this by name, so it may never be renamed."""
        from .named import find_blueprint

        return find_blueprint(data, is_blueprint)

    def __setstate__(self, data: dict[str, Any]) -> None:
        check_format(data.get("format"), "The pickled Blueprint's format")
        self.__init__(*data["states"], **{key: data[key] for key in _OPTIONS if key in data})
        if "replaces" in data:  # format 1 has none
            pairs = zip(self._states.values(), data["replaces"], strict=True)
            self._set_states([attrs.evolve(each, replaces=bases) for each, bases in pairs])
        self._transitions = list(map(load_transition, data["transitions"]))
        for state, children, history in data["nested"]:
            self.nest(state, *children, history=history)

    def _record(self, method: str, *args: object, **keywords: object) -> None:
        self._calls.append(Call(_name_of_module(_top_level()), method, args, keywords))

    def _mark_frozen(self) -> None:
        for member in self._family():
            member._is_frozen = True

    def _check_not_frozen(self) -> None:
        if self._is_frozen:
            raise GameFrameworkError(
                f"{self}: it is frozen, because it has been used. Declare everything before the "
                "first machine is made, change a variant from extend(), or edit one machine with "
                "fsm.add_transition."
            )

    def _family(self) -> Iterator[Blueprint[Any]]:
        pending: list[Blueprint[Any]] = [self]
        while pending:
            yield (member := pending.pop())
            for children, _ in member._nested.values():
                pending += children

    def _whole_spec(self, level: int = 0) -> Spec:
        if level > _MAX_LEVELS:
            raise GameFrameworkError(
                f"{self}: it is nested more than {_MAX_LEVELS} deep, which would fill Python's "
                "stack. Flatten the blueprints above it."
            )
        states: list[StateSpec] = []
        for each in self._states.values():
            children, history = self._nested.get(each.cls, ((), False))
            regions = tuple([child._whole_spec(level + 1) for child in children])
            states.append(attrs.evolve(each, regions=regions, has_history=history))
        transitions = tuple(self._transitions)
        return Spec(tuple(states), states[0].cls, transitions, blueprint=self, **self._options)

    def _freeze(self) -> Chart:
        if self._chart is None:
            self._chart = compile_chart(self._whole_spec(), self)
            self._mark_frozen()
        elif self._chart.patches.has_changed():
            self._chart = compile_chart(self._chart.spec, self)
        return self._chart


def is_blueprint(value: object) -> bool:
    return issubclass(type(value), Blueprint)  # isinstance would believe a mock


def _base_to_replace(
    cls: StateClass,
    own: Mapping[type, StateClass],
    nested: Container[type],
    taken: dict[Any, Any],
    who: object,
) -> Any:
    """The state whose place `cls` takes in `extend`, or `cls` itself if it is simply added."""
    base = next((each for each in cls.__mro__ if each in own or each in nested), cls)
    if base in nested and base not in own:
        raise GameFrameworkError(
            f"{who}: cannot extend it with {name_of(cls)}, as {name_of(base)} is a nested state. "
            "Extend the child's blueprint and nest that in a variant, as in "
            f"variant.nest(Parent, CHILD.extend({cls.__name__})). "
            "Give that call the parent's other children and its history= too."
        )
    base = own.get(base, base)  # it may have been replaced before
    if taken.get(base) is cls:
        raise GameFrameworkError(f"{who}: extend got {name_of(cls)} twice. Drop one.")
    if base in taken:
        raise GameFrameworkError(
            f"{who}: both {name_of(taken[base])} and {name_of(cls)} would take the place of "
            f"{name_of(base)}. Keep one, or derive the other from a base that is not a state."
        )
    return base


def _top_level() -> FrameType:
    """The frame of the module that is being run, such as one that is being imported."""
    frame = sys._getframe()
    while frame.f_code.co_name != "<module>" and frame.f_back is not None:
        frame = frame.f_back
    return frame


def _name_of_module(frame: FrameType) -> str:
    return frame.f_globals.get("__name__", "")


def _describe_state(factory: Any) -> StateSpec:
    is_partial = isinstance(cast("object", factory), partial)
    cls: Any = factory.func if is_partial else factory
    if not is_subclass(cls, FsmState):
        kind, generic, fix = type(cast("object", factory)), get_origin(cls), ""
        if is_subclass(kind, FsmState):
            fix = f"Write {kind.__name__}, not {kind.__name__}(). "
        elif is_subclass(generic, FsmState):
            fix = f"Write {generic.__name__}, with no type argument. "
        elif isinstance(cls, type):
            owned = f"Blueprint[{cls.__name__}](...)"
            fix = f"Derive it from FsmState or, if it is the owner's class, write {owned}. "
        raise GameFrameworkError(
            f"A Blueprint takes state classes, and got {show(factory)}. {fix}"
            "Pass them one by one; to give one arguments, write functools.partial(State, ...)."
        )
    made: Any = factory if is_partial else partial(cls)
    try:
        signature_of(cls).bind(*made.args, **made.keywords)
    except TypeError as error:
        raise GameFrameworkError(
            f"A Blueprint cannot make the state {name_of(cls)}: {error}. "
            f"Write functools.partial({cls.__name__}, ...) with the arguments that it needs."
        ) from None
    return StateSpec(cls, factory)
