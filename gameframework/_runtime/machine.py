"""The fields of a running machine, and what it needs from its manager.

This module gives each field its first and last value. In between, only the module named above a
field writes it.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from types import NoneType, SimpleNamespace
from typing import Any, Final
from weakref import WeakSet

from .._blackboard import Blackboard
from .._definition.chart import Chart, Edge, Node
from .._definition.spec import Spec, StateSpec
from .._definition.state import FsmState
from .._definition.transition import Mode
from .._features.countdowns import Countdowns
from .._features.fade import Fade
from .._features.pace import Pace
from .._features.script import Script
from .._features.tracer import Tracer
from .._features.visit import Entry, Visit
from .._native import Ticks, mypyc_attr

# States are typed as Any here, since their hooks ask for an Fsm. This keeps their classes typed.
class_of: Final[Callable[[object], type[Any]]] = type
# A class or a proxy of one. Compiled code would refuse the proxy where it is typed as `type`.
OwnerType = Any


@mypyc_attr(allow_interpreted_subclasses=True)
class Machine:
    """The base of `Fsm`, which adds `owner`. A field marked "root" serves a root's whole tree."""

    __slots__ = (
        "_asleep_since", "_blackboard", "_changes", "_changes_at_wake", "_chart", "_children",
        "_depth", "_entered", "_epoch", "_features", "_guarded_edges", "_host", "_inbox",
        "_is_destroyed", "_is_handling_event", "_is_held", "_is_locked", "_is_parked",
        "_is_unfinished", "_manager", "_name", "_next_review", "_node", "_node_at_wake", "_order",
        "_owner_type", "_parent", "_previous", "_root", "_state", "_states", "_steady_node",
        "_target", "_ticks", "_updated_state", "_visit",
    )  # fmt: skip

    def _set_up(
        self,
        chart: Chart,
        states: tuple[Any, ...],
        name: str | int,
        owner_type: OwnerType,
        parent: Machine | None,
        host: Host,
        manager: object,
    ) -> None:
        # assembly
        self._root: Machine = self if parent is None else parent._root
        self._parent = parent
        self._children: Children | None = None
        self._chart = chart
        self._states = states
        self._name = name  # a number for a generated name, whose text is made on demand
        self._owner_type = owner_type
        self._host = host  # root
        self._manager = manager  # root
        self._blackboard: Blackboard | None = None  # root

        # frame
        self._ticks = host.clock  # in ticks

        # lone (root)
        self._is_held = False  # its own `update` or `call_hook` is running

        # core
        self._state: Any = None
        self._node: Node | None = None  # None from the moment that on_leave is called
        self._previous: Any = None
        self._entered = self._ticks
        self._visit: Visit | None = None
        self._changes = 0  # root: counts the changes in the tree
        self._epoch = 0  # that count at this machine's last change

        # execution (root)
        self._depth = 0  # how many changes are nested now
        self._target: Node | None = None  # that of the innermost change
        self._is_locked = False
        self._is_handling_event = False
        self._is_unfinished = False  # errors, events or a release wait for the call to end
        self._is_destroyed = False

        # parking
        self._is_parked = False  # root: the next four may be in use, so wake it before altering it
        self._updated_state: Any = None  # its turn is only this state's on_update
        self._steady_node: Node | None = None  # its turn has no post, timer or fade to see to
        self._guarded_edges: tuple[Edge, ...] | None = None  # and nothing due but these guards
        self._asleep_since: Moment | None = None  # root
        self._changes_at_wake = 0  # root
        self._node_at_wake: Node | None = None

        # its host: scheduler, or parking for a lone machine (root)
        self._next_review: Ticks = 0  # when the host next tries to park it

        # run_list (root)
        self._order = 0

        # inbox (root): not among the features, as any thread may make it
        self._inbox: deque[object] | None = None

        self._features: Features = NO_FEATURES

    def _try_immediate_transitions(self) -> None:
        """`Fsm` fills this in. It is the one step of `activate` that is built on changes itself."""

    def _release(self) -> None:
        """Let go of everything, so that reference counting frees the machine and its owner."""
        self._is_destroyed = True
        self._root, self._host, self._features = RELEASED, NO_HOST, NO_FEATURES
        self._states = ()
        self._parent = self._children = self._manager = None
        self._blackboard = self._inbox = self._previous = self._node_at_wake = None


class Features:
    """What most machines never need. Read `machine._features`; write to `own_features(machine)`."""

    __slots__ = (
        "carry_time", "edited_charts", "errors", "fade", "fade_time", "has_requests", "history",
        "may_fade", "observers", "pace", "queue", "requests", "running_script", "shown_time",
        "stack", "timers", "tracer", "trail",
    )  # fmt: skip

    def __init__(self) -> None:
        # core
        self.stack: tuple[Visit, ...] = ()  # the covered visits, from the bottom
        self.history: Entry | None = None
        # pacing
        self.pace: Pace | None = None
        # fading
        self.fade: Fade | None = None
        self.fade_time: float | None = None  # overrides the blueprint's
        self.may_fade = False  # it has set that, or has had a fade
        # timers (root)
        self.timers: Countdowns | None = None
        # carrying (root)
        self.carry_time: bool | None = None  # overrides the blueprint's
        # game_hooks: a covered state's time, with the epoch and call depth that it is for
        self.shown_time: tuple[Ticks, int, int] | None = None
        # observers (root)
        self.observers: tuple[Observer, ...] | None = None
        # tracing (root)
        self.tracer: Tracer | None = None
        # pending (root)
        self.requests: tuple[Request, ...] = ()
        self.has_requests = False  # much quicker to test than a tuple
        # scripts (root)
        self.running_script: Script | None = None
        # execution (root)
        self.errors: tuple[tuple[int, BaseException], ...] = ()  # each with its call's depth
        self.queue: deque[tuple[Callable[[Machine, object], bool], object]] | None = None
        # loops (root)
        self.trail: tuple[str, ...] = ()  # the targets of the changes that are nested now
        # assembly (root)
        self.edited_charts: WeakSet[Chart] | None = None


NO_FEATURES: Final = Features()
"""Shared by every machine that has used none, and never written to."""


def own_features(machine: Machine) -> Features:
    if machine._features is NO_FEATURES:
        machine._features = Features()
    return machine._features


class Children:
    """A machine's child machines by their state's class, and the owner that they were given."""

    __slots__ = ("by_state", "shared_owner")

    def __init__(self, by_state: dict[type, tuple[Machine, ...]], owner: object) -> None:
        self.by_state = by_state
        self.shared_owner = owner


class Request:
    """A change that waits for the states that it would leave to agree."""

    __slots__ = ("asked", "domain", "entry", "epoch", "mode")

    def __init__(self, asked: Machine, domain: Machine, entry: Entry, mode: Mode) -> None:
        self.asked = asked
        self.domain = domain
        self.entry = entry
        self.mode = mode
        self.epoch = domain._root._changes

    def concerns(self, machine: Machine) -> bool:
        return self.asked is machine or self.domain is machine


class Observer:
    __slots__ = ("below", "callback")

    def __init__(self, callback: Callable[[Any], object], below: Machine | None) -> None:
        self.callback: Callable[[Any], object] | None = callback  # None once cancelled
        self.below = below  # the child machine that it watches, if not the whole tree

    def cancel(self) -> None:
        self.callback = self.below = None

    def __deepcopy__(self, memo: object) -> Observer:
        return self  # a game keeps `cancel`, and a copy must not take the callback's object

    def __reduce__(self) -> Any:
        # A loaded machine has no observers. `NoneType()` does nothing, and names nothing private.
        return SimpleNamespace, (), {"cancel": NoneType}

    def is_tool(self) -> bool:
        """Whether it is a debugging tool's and not the game's, and so is not rewound."""
        owner: object = getattr(self.callback, "__self__", None)
        return getattr(class_of(owner), "_outlives_rewind", False) is True


def end_observers(root: Machine, observers: tuple[Observer, ...]) -> None:
    """Cancel a released tree's observers. Tools stay, as a rewind may bring the tree back."""
    for observer in observers:
        if not observer.is_tool():
            observer.cancel()
    if tools := tuple([each for each in observers if each.callback is not None]):
        own_features(root).observers = tools


Moment = tuple[Ticks, ...]  # mypyc would copy a tuple of fixed length, and `is` would fail
"""A reading of a host's two clocks, in ticks: game time and real time."""


class Host:
    """All that a machine knows of its manager. The base serves children and released machines."""

    __slots__ = ("clock", "observers", "staggers", "tracer")

    def __init__(self) -> None:
        self.observers: tuple[Observer, ...] | None = None
        self.tracer: Tracer | None = None
        self.staggers = False
        self.clock: Ticks = 0  # the ticks of all its frames so far

    def review(self, root: Machine) -> bool:
        """Before a turn: park the machine if that pays. Return whether it is now asleep."""
        return False

    def wake(self, root: Machine) -> None:
        """Bring a parked machine's times up to date, and give it ordinary turns again."""

    def time_asleep(self, root: Machine) -> Ticks:
        """The ticks that a sleeping machine has missed so far."""
        return 0

    def choose_phase(self, interval: float, frame_ticks: Ticks) -> Ticks:
        """If it `staggers`: how far into its interval the next machine is to start."""
        return 0

    def notice_post(self, root: Machine) -> None:
        """See that the machine gets an ordinary turn next. Any thread may call this."""

    def forget(self, root: Machine) -> None:
        """The machine has been destroyed."""

    def postpone_release(self, root: Machine) -> bool:
        """Return True to release a destroyed machine later, when the frame is over."""
        return False


NO_HOST: Final = Host()


BLANK_CHART: Final = Chart(Spec((StateSpec(FsmState, FsmState),), FsmState))

IDLE: Final = BLANK_CHART.default
"""The `_steady_node` of a machine whose turn is nothing at all."""
NO_TARGET: Final = BLANK_CHART.default
"""The target of a call that runs hooks as a change does, but is bound for no state."""


def _make_released_root() -> Machine:
    root = Machine()
    root._set_up(BLANK_CHART, (), "", object, None, NO_HOST, None)
    root._is_destroyed = True
    return root


RELEASED: Final = _make_released_root()
"""The root of every released machine. One that was its own root would need the collector."""
