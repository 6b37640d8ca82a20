"""Where a machine keeps what most machines never need."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

import attrs

if TYPE_CHECKING:
    from .._definition.chart import Chart
    from .._definition.state import FsmState
    from .._definition.transition import Transition
    from .features.events import EventQueue
    from .features.fades import Fade
    from .features.observers import Observer
    from .features.pace import Pace
    from .features.scripts import Script
    from .fsm import Fsm
    from .route import Route


@attrs.define(eq=False)
class Visit:
    """What belongs to one stay in a state, and ends with it."""

    on_leave: tuple[Callable[[], object], ...] = ()
    delays: dict[Transition, float] | None = None
    """What each function given as `after` returned."""
    unopened: Route | None = None
    """The route that began it, until its script and children have started."""
    arguments: Route | None = None
    """The route that began it, if history will need its arguments."""
    script: Script | None = None
    is_paused: bool = False

    @property
    def is_empty(self) -> bool:
        held = self.on_leave, self.delays, self.unopened, self.arguments, self.script
        return not any(held) and not self.is_paused


@attrs.define(eq=False)
class Covered:
    """A visit that lies frozen on the stack."""

    state: FsmState[Any]
    time: float
    visit: Visit


@attrs.define(eq=False)
class Request:
    """A change that waits for the states that it would leave to agree."""

    asked: Fsm[Any]
    pivot: Fsm[Any]
    route: Route

    def concerns(self, fsm: Fsm[Any]) -> bool:
        return self.asked is fsm or self.pivot is fsm


@attrs.define
class Extras:
    """One slot for each feature's state. Read `fsm._extras`; write to `own_extras(fsm)`."""

    visit: Visit | None = None
    parent: Fsm[Any] | None = None
    children: dict[type, tuple[Fsm[Any], ...]] | None = None
    history: Route | None = None
    stack: tuple[Covered, ...] = ()
    fade: Fade | None = None
    fade_time: float | None = None
    """Overrides the blueprint's."""
    pace: Pace | None = None

    # These serve a whole tree of machines, and are kept by its root.
    queue: EventQueue | None = None
    observers: tuple[Observer, ...] = ()
    requests: tuple[Request, ...] = ()
    awaiting_init: list[tuple[Fsm[Any], FsmState[Any]]] | None = None
    own_charts: WeakSet[Chart] | None = None
    """The charts that its edits made, but for those that the collector has taken."""
    restless_turns: int = 0
    """How many more turns it takes before it may sleep."""
    running_script: Script | None = None
    trail: tuple[str, ...] = ()
    """The targets of the changes now nested in one another, to name a loop."""


NO_EXTRAS = Extras()
"""Shared by every machine that has used no feature, and never written to."""


def own_extras(fsm: Fsm[Any]) -> Extras:
    if fsm._extras is NO_EXTRAS:
        fsm._extras = Extras()
    return fsm._extras


def own_visit(fsm: Fsm[Any]) -> Visit:
    extras = own_extras(fsm)
    if extras.visit is None:
        extras.visit = Visit()
    return extras.visit


def fade_time_of(fsm: Fsm[Any]) -> float:
    own = fsm._extras.fade_time
    return fsm._chart.spec.fade_time if own is None else own


def script_of(fsm: Fsm[Any]) -> Script | None:
    visit = fsm._extras.visit
    return None if visit is None else visit.script


BETWEEN_VISITS = object()
"""A machine's mark while observers hear of its change."""


def mark_of(fsm: Fsm[Any]) -> object:
    """Return a token that stays in `fsm._mark` until the machine's state next changes."""
    if fsm._mark is None:
        fsm._mark = object()
    return fsm._mark
