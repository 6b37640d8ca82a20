"""What happened at the last try of each transition, as text and numbers that keep nothing alive.

Tries are traced only in the machines that a page has chosen. Errors are traced in every managed
machine, since that costs nothing until one is raised, and a script fails only once.
"""

from __future__ import annotations

from itertools import count
from pathlib import PurePath
from traceback import walk_tb
from types import FrameType
from typing import Any, Final
from weakref import WeakKeyDictionary, ref

import attrs

from .._definition.chart import Edge, Node
from .._definition.event_patterns import matches
from .._definition.names import is_library_module
from .._definition.timer import Timer
from .._definition.transition import Transition
from .._features.tracer import NOT_READY, REFUSED, Tracer
from .._fsm import Fsm
from .._hosting.manager import FsmManager
from .._runtime import view
from ._clock import Clock
from ._timelines import Timelines
from ._values import Describer

MAX_CHOSEN = 20

# The outcomes of a try, beside the runtime's reasons for skipping a transition.
TAKEN: Final = "taken"
RAISED: Final = "raised"
NOT_REACHED: Final = "not reached"  # its event came, but did not get as far as this transition


@attrs.define
class Error:
    text: str
    """What raised it, the error itself, and its file and line."""
    frame: int
    identity: int
    repeats: int = 1


@attrs.define
class Try:
    serial: int
    frame: int
    outcome: str
    detail: str = ""
    """Who refused, raised or took the event first, or what was not ready."""
    event: str = ""


_Tries = WeakKeyDictionary[Transition, Try]


@attrs.define
class _Visit:
    epoch: int
    tries: _Tries = attrs.Factory(_Tries)
    earlier_tries: _Tries = attrs.Factory(_Tries)
    """The last of each transition, in the visits before this one."""
    # About the event that is being offered.
    event: str = ""
    offered_at: int = 0
    script_steps: int = 0


@attrs.define
class Trace:
    """All that is recorded of one tree."""

    error: Error | None = None
    script_errors: dict[str, Error] = attrs.Factory(dict[str, Error])
    """By the machine's suffix and the hook's place."""
    failed_turn: Error | None = None
    changes_at_failure: int = 0
    times_at_failure: dict[str, float] = attrs.Factory(dict[str, float])
    """Each active machine's time in state, by its suffix."""
    # The rest is kept only while the tree is chosen.
    first_frame: int = 0
    first_epoch: int = 0
    began_with: str = ""
    """What happened at that frame and epoch, before which no try is known."""
    visits: WeakKeyDictionary[Fsm[Any], _Visit] = attrs.Factory(WeakKeyDictionary[Fsm[Any], _Visit])
    refusals: dict[str, Try] = attrs.Factory(dict[str, Try])
    """The last for each target."""
    last_refuser: str = ""
    last_try: Try | None = None
    taker: str = ""
    timers: set[Timer] = attrs.Factory(set[Timer])
    """Those that have been seen to run."""
    time_given: int = -1
    time_given_at: tuple[int, float] = (0, 0.0)
    """The game's frame and seconds when the tree last got any time."""

    def visit_of(self, fsm: Fsm[Any]) -> _Visit:
        visit, epoch = self.visits.get(fsm), view.epoch_of(fsm)
        if visit is None or visit.epoch != epoch:
            earlier = visit.earlier_tries if visit else _Tries()
            earlier.update(visit.tries if visit else {})
            self.visits[fsm] = visit = _Visit(epoch, earlier_tries=earlier)
        return visit

    def last_try_of(self, fsm: Fsm[Any], edge: Edge) -> Try | None:
        return self.visit_of(fsm).tries.get(edge.transition)

    def earlier_try_of(self, fsm: Fsm[Any], edge: Edge) -> Try | None:
        return self.visit_of(fsm).earlier_tries.get(edge.transition)

    def refusal_of(self, target: Node) -> Try | None:
        return self.refusals.get(_key_of(target))

    def script_error_of(self, fsm: Fsm[Any]) -> Error | None:
        return self.script_errors.get(_script_key(fsm, f"{fsm.current_state_name}.on_run"))


class Traces(Tracer):
    def __init__(self, clock: Clock, describer: Describer, timelines: Timelines) -> None:
        self._clock = clock
        self._timelines = timelines
        self._describer = describer
        self._traces = WeakKeyDictionary[Fsm[Any], Trace]()
        self._chosen: list[ref[Fsm[Any]]] = []  # the latest last
        self._serials = count(1)

    def of(self, fsm: Fsm[Any]) -> Trace:
        root = fsm.root
        return self._traces.get(root) or self._traces.setdefault(root, Trace())

    def trace_errors(self, manager: FsmManager) -> None:
        view.set_tracer(manager._fsm_scheduler, self)

    def choose(self, root: Fsm[Any]) -> None:
        key = ref(root)
        if key in self._chosen:
            self._chosen.remove(key)
        self._chosen.append(key)
        self._drop_chosen(keep=MAX_CHOSEN)
        if view.tracer_of(root) is not self:
            view.set_tracer(root, self)
            self._start_over(root, "you chose this machine")

    def _start_over(self, root: Fsm[Any], occasion: str) -> None:
        trace = self.of(root)
        trace.visits.clear()
        trace.refusals.clear()
        trace.first_frame, trace.first_epoch = self._clock.frame, view.changes_in(root)
        trace.began_with, trace.time_given = occasion, -1
        self._sample(root)

    def notice_reload(self) -> None:
        """The tries of the old transitions have gone with them."""
        for root, trace in self._traces.items():
            trace.first_frame, trace.first_epoch = self._clock.frame, view.changes_in(root)
            trace.began_with = "the reload"

    def update(self, is_page_open: bool) -> None:
        """Call this between frames."""
        if not is_page_open:
            self._drop_chosen(keep=0)
        for reference in self._chosen:
            if (root := reference()) is not None:
                self._sample(root)

    def close(self, managers: list[FsmManager]) -> None:
        self._drop_chosen(keep=0)
        for manager in managers:
            if view.tracer_of(manager._fsm_scheduler) is self:
                view.set_tracer(manager._fsm_scheduler, None)
        self._traces.clear()

    def _sample(self, root: Fsm[Any]) -> None:
        trace, time = self.of(root), view.time_given(root)
        trace.timers.update(view.running_timers(root))
        if time != trace.time_given:
            trace.time_given, trace.time_given_at = time, (self._clock.frame, self._clock.seconds)

    def _drop_chosen(self, keep: int) -> None:
        while len(self._chosen) > keep:
            root = self._chosen.pop(0)()
            if root is not None and view.tracer_of(root) is self:
                view.set_tracer(root, None)

    def _record(self, visit: _Visit, edge: Edge, outcome: str) -> Try:
        event = "" if edge.is_polled else visit.event
        visit.tries[edge.transition] = made = Try(
            next(self._serials), self._clock.frame, outcome, "", event
        )
        return made

    def on_try(self, machine: Any, edge: Edge) -> None:
        trace = self.of(machine)
        trace.last_try = self._record(trace.visit_of(machine), edge, TAKEN)

    def on_skip(self, machine: Any, edge: Edge, reason: str) -> None:
        trace = self.of(machine)
        if (tried := trace.last_try_of(machine, edge)) is not None:
            tried.outcome = reason
            if reason == REFUSED:
                tried.detail = trace.last_refuser
            elif reason == NOT_READY and not edge.is_polled:
                tried.detail = _why_too_soon(machine, edge)

    def on_refusal(self, root: Any, refuser: Node, target: Node) -> None:
        trace = self.of(root)
        trace.last_refuser = name = refuser.traits.name
        trace.refusals[_key_of(target)] = Try(next(self._serials), self._clock.frame, REFUSED, name)

    def on_offer(self, machine: Any, event: object) -> None:
        trace, node, script = self.of(machine), view.node_of(machine), view.script_of(machine)
        visit = trace.visit_of(machine)
        visit.offered_at = next(self._serials)
        visit.script_steps = 0 if script is None else script.steps
        if machine.parent is None:
            trace.taker = ""
        edges = [edge for edge in node.event_edges if is_for(edge, event)] if node else []
        visit.event = self._describer.describe_event(event) if edges else ""
        for edge in edges:
            self._record(visit, edge, NOT_REACHED)

    def on_taken(self, machine: Any) -> None:
        trace = self.of(machine)
        visit = trace.visits.get(machine)
        if visit is None or visit.epoch != view.epoch_of(machine) or not visit.offered_at:
            trace.taker = trace.taker or "a change of state inside this one"
            return
        tries = [each for each in visit.tries.values() if each.serial > visit.offered_at]
        script = view.script_of(machine)
        if any(each.event and each.outcome is not NOT_REACHED for each in tries):
            taker = "a transition above it"
        elif script is not None and script.steps != visit.script_steps:
            taker = f"{machine.current_state_name}.on_run"
        else:
            taker = trace.taker or f"{machine.current_state_name}.on_event"
        for each in tries:
            if each.outcome is NOT_REACHED:
                each.detail = f"{taker} took it first"
        is_own_edge = taker == "a transition above it"
        trace.taker = f"a transition of {machine.current_state_name}" if is_own_edge else taker

    def on_error(self, machine: Any, error: BaseException, place: str, edge: Edge | None) -> None:
        trace = self.of(machine)
        who = place if edge is None else f"a condition of {edge.transition}"
        noted = self._note_error(trace, error, who)
        if place.endswith(".on_run"):
            trace.script_errors[_script_key(machine, place)] = noted
        tried = None if edge is None else trace.last_try_of(machine, edge)
        if place.endswith(".can_leave") and trace.last_try and trace.last_try.outcome is TAKEN:
            tried = trace.last_try if trace.last_try.frame == noted.frame else None
        if tried is not None:
            tried.outcome, tried.detail = RAISED, noted.text
        for visit in trace.visits.values():
            for each in visit.tries.values():
                if each.outcome is NOT_REACHED and not each.detail:
                    each.outcome, each.detail = RAISED, noted.text

    def on_failed_turn(self, root: Any, error: BaseException) -> None:
        trace = self.of(root)
        last = trace.error
        is_noted = last is not None and last.frame == self._clock.frame
        if not (last and is_noted and (last.identity == id(error) or _is_group(error))):
            last = self._note_error(trace, error, "its update")
        trace.failed_turn, trace.changes_at_failure = last, view.changes_in(root)
        trace.times_at_failure = {
            view.chart_of(each).suffix: each.current_state_time
            for each in view.active_machines(root)
        }

    def on_rewound(self, root: Any) -> None:
        self._timelines.note_rewind(root)
        self._forget_the_past(root, "the rewind")

    def on_restored(self, root: Any) -> None:
        self._forget_the_past(root, "the restore")

    def _forget_the_past(self, root: Fsm[Any], occasion: str) -> None:
        if root in self._traces:
            self._traces[root].failed_turn = None
            self._start_over(root, occasion)

    def _note_error(self, trace: Trace, error: BaseException, who: str) -> Error:
        lines = [line_of(*each) for each in walk_tb(error.__traceback__) if is_game_code(each[0])]
        where = f" at {lines[-1]}" if lines else ""
        text = f"{who} raised {self._describer.describe(error)}{where}"
        repeats = trace.error.repeats + 1 if trace.error and trace.error.text == text else 1
        trace.error = Error(text, self._clock.frame, id(error), repeats)
        return trace.error


def is_for(edge: Edge, event: object) -> bool:
    try:
        return matches(edge.on, edge.on_classes, event)
    except Exception:  # the runtime raises it, if the event gets that far
        return False


def is_game_code(frame: FrameType) -> bool:
    return not is_library_module(frame.f_globals.get("__name__", ""))


def line_of(frame: FrameType, line: int) -> str:
    return f"{PurePath(frame.f_code.co_filename).name}:{line}"


def _why_too_soon(fsm: Fsm[Any], edge: Edge) -> str:
    if edge.cooldown is not None and view.is_delay_over(fsm, edge):
        return f"its cooldown had {fsm.timers.remaining(edge.cooldown):.2f} s to go"
    return f"its delay had {(view.delay_of(fsm, edge) or 0.0) - fsm.current_state_time:.2f} s to go"


def _is_group(error: BaseException) -> bool:
    return isinstance(error, BaseExceptionGroup)


def _key_of(target: Node) -> str:
    return f"{target.chart.suffix}/{target.traits.name}"


def _script_key(fsm: Fsm[Any], place: str) -> str:
    return f"{view.chart_of(fsm).suffix}/{place}"
