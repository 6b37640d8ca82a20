"""`Blueprint`: a machine described once, for any number of entities."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, TypeVar, Unpack, cast, final, overload

import attrs

from .._errors import GameFrameworkError, is_subclass, show
from .._pickling import check_format
from .._seconds import check_amount
from .chart import Chart
from .edges import compile_chart
from .hooks import name_of
from .pickled import load_transition, reduce_blueprint
from .signatures import signature_of
from .spec import Spec, StateSpec
from .state import FsmState
from .traits import StateClass
from .transition import Delay, Options, Polled, Source, Target, declare

if TYPE_CHECKING:
    from .._machine.fsm import Fsm

T_contra = TypeVar("T_contra", contravariant=True)
E = TypeVar("E")

_MAX_LEVELS = 150


@final
class Blueprint(Generic[T_contra]):
    """The states and transitions of a kind of machine. Pass it wherever states go.

    Its first use checks it as a whole and freezes it, with the blueprints nested in it.

    Args:
        states: State classes, or `functools.partial(State, ...)`; each machine gets instances of
            its own. The first is the default.
        fade_time: The seconds over which its states cross-fade.
    """

    __slots__ = ("__weakref__", "_chart", "_is_frozen", "_nested", "_spec")

    def __init__(self, *states: Callable[[], FsmState[T_contra]], fade_time: float = 0.0) -> None:
        specs = tuple(map(_describe_state, states))
        if not specs:
            raise GameFrameworkError("A Blueprint needs states, as in Blueprint(Idle, Chase).")
        self._spec = Spec(
            specs, specs[0].cls, (), check_amount(fade_time, "fade_time", "Blueprint")
        )
        self._nested: dict[StateClass, tuple[tuple[Blueprint[Any], ...], bool]] = {}
        self._chart: Chart | None = None
        self._is_frozen = False
        classes = [each.cls for each in specs]
        if twice := [cls for cls in classes if classes.count(cls) > 1]:
            raise GameFrameworkError(
                f"{self}: it has {name_of(twice[0])} twice. States are told apart by class: "
                "drop one, or make a subclass for it."
            )

    def __repr__(self) -> str:
        names = [name_of(each.cls) for each in self._spec.states]
        return f"Blueprint({', '.join(names if len(names) < 7 else [*names[:5], '...'])})"

    @overload
    def add_transition(
        self,
        source: Source[T_contra],
        target: Target[T_contra],
        *,
        on: Polled = ...,
        when: Callable[[Fsm[T_contra]], object] | None = None,
        after: Delay[T_contra] = None,
        **options: Unpack[Options],
    ) -> None: ...
    @overload
    def add_transition(
        self,
        source: Source[T_contra],
        target: Target[T_contra],
        *,
        on: type[E],
        when: Callable[[Fsm[T_contra], E], object] | None = None,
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
        after: Delay[T_contra] = None,
        **options: Unpack[Options],
    ) -> None: ...
    def add_transition(self, source: object, target: object, **options: Any) -> None:
        """Declare a change of state. The first transition that passes wins.

        They are tried by higher `priority`, then `ANY` before a named source, then as declared.

        Args:
            source: One of this blueprint's states, a tuple of them, or `ANY`.
            target: A state at any level, or `POP`.

        Keyword Args:
            on: An event's class, union of classes or value, or `DONE`. Without it, or with `DONE`,
                the transition is polled after each `on_update`.
            when: A guard: `when(fsm)` if polled, else `when(fsm, event)`.
            after: The least time in state, or a function of `fsm` that gives it once per visit.
            priority: Higher is tried first. The default is 0.
            pass_event: Hand the event to the target's `on_enter`.
            force: Do not ask `can_leave`.
            defer: If `can_leave` refuses the event, keep it as the pending request.
            push: Cover the current state instead of leaving it.
            replace: Leave only the top of the stack.
        """
        self._check_not_frozen()
        self._spec = self._spec.with_transitions(declare(self, source, target, options), self)

    def nest(
        self, state: type[FsmState[T_contra]], *children: Blueprint[T_contra], history: bool = False
    ) -> None:
        """Give a state child machines, which run while it is active; several run in parallel.

        With `history`, each child resumes in the state that it was last in.
        """
        self._check_not_frozen()
        cls = self._spec.own_state(state, self)
        where = f"{self}, nest({name_of(cls)}, ...)"
        if cls in self._nested:
            raise GameFrameworkError(
                f"{where}: it is already nested. Pass all children in one call."
            )
        if not children or any(type(child) is not Blueprint for child in children):
            raise GameFrameworkError(
                f"{where}: it got {', '.join(map(show, children)) or 'no children'}. "
                "Pass one or more blueprints, "
                "as in nest(Combat, Blueprint(Melee, Ranged))."
            )
        if any(self in child._family() for child in children):
            raise GameFrameworkError(
                f"{where}: that would put the blueprint inside itself. Nest another blueprint."
            )
        self._nested[cls] = children, bool(history)

    def __deepcopy__(self, memo: object) -> Blueprint[T_contra]:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return reduce_blueprint(self)

    def __setstate__(self, data: dict[str, Any]) -> None:
        check_format(data.get("format"), "The pickled Blueprint's format")
        self.__init__(*data["states"], fade_time=data["fade_time"])
        transitions = tuple(map(load_transition, data["transitions"]))
        self._spec = attrs.evolve(self._spec, transitions=transitions)
        for state, children, history in data["nested"]:
            self.nest(state, *children, history=history)

    def _check_not_frozen(self) -> None:
        if self._is_frozen:
            raise GameFrameworkError(
                f"{self}: it is frozen, because it has been used. Declare everything before the "
                "first machine is made, or edit one machine with fsm.add_transition."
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
        for each in self._spec.states:
            children, history = self._nested.get(each.cls, ((), False))
            regions = tuple([child._whole_spec(level + 1) for child in children])
            states.append(attrs.evolve(each, regions=regions, has_history=history))
        return attrs.evolve(self._spec, states=tuple(states), blueprint=self)

    def _freeze(self) -> Chart:
        if self._chart is None:
            self._chart = compile_chart(self._whole_spec(), self)
            for member in self._family():
                member._is_frozen = True
        return self._chart


def _describe_state(factory: Any) -> StateSpec:
    is_partial = isinstance(cast("object", factory), partial)
    cls: Any = factory.func if is_partial else factory
    if not is_subclass(cls, FsmState):
        name = type(cast("object", factory)).__name__
        is_instance = is_subclass(type(cast("object", factory)), FsmState)
        raise GameFrameworkError(
            f"A Blueprint takes state classes, and got {show(factory)}. "
            + (f"Write {name}, not {name}(). " if is_instance else "")
            + "Pass them one by one; to give one arguments, write functools.partial(State, ...)."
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
