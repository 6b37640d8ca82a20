"""Explains why each transition of a state has not fired, without running a guard or hook.

What needs none of the game's code, such as a delay, is read as it is now. The rest comes from the
trace of the last try.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from .._definition.chart import Edge, Node
from .._definition.timer import Timer
from .._definition.transition import DONE
from .._features.tracer import GUARD_FALSE, NOT_READY, REFUSED
from .._features.visit import Entry
from .._fsm import Fsm
from .._runtime import view
from ._scripts import describe_script, has_failed, waits_for_a_time
from ._session import Session
from ._traces import NOT_REACHED, RAISED, TAKEN, Try, is_for

_STALL_SECONDS = 0.5
_BLOCKERS = {
    view.NOTHING_TO_POP: "there is no state under this one to pop back to",
    view.ALREADY_THERE: "its target is already active",
    view.TARGET_ACTIVE: "its target is already active",
    view.ALREADY_FIRED: "it has already fired in this visit",
    view.FINAL_STATE: "it would have to leave a final state",
    view.TARGET_COVERED: "its target is already on the stack, covered",
}


class Reason(NamedTuple):
    kind: str
    text: str
    progress: float | None = None
    """How far its timer has come, if that is the reason."""

    def for_page(self) -> dict[str, object]:
        # Only our own words are capitalised: a name in the game's code keeps its case.
        first = self.text.partition(" ")[0]
        text = self.text[0].upper() + self.text[1:] if first.isalpha() else self.text
        return {"kind": self.kind, "reason": f"{text}.", "progress": self.progress}


class Explainer:
    """For one running machine of a tree."""

    def __init__(self, session: Session, fsm: Fsm[Any]) -> None:
        self._session = session
        self._fsm = fsm
        self._trace = session.traces.of(fsm)
        self._pause = pause_of(fsm)
        self._restarts = _restarts_of(session, fsm)
        self._standstill = self._restarts or standstill_of(session, fsm)

    def transitions(self, node: Node) -> list[dict[str, object]]:
        """Its current state's transitions, in order of trial."""
        return [
            {"target": _target_of(edge), "condition": edge.transition.condition}
            | (self._polled(edge) if edge.is_polled else self._event(edge)).for_page()
            for edge in node.polled_edges + node.event_edges
        ]

    def request(self) -> dict[str, object] | None:
        entry = view.request_of(self._fsm)
        if entry is None:
            return None
        condition = f"deferred, {entry.trigger.edge.transition.condition}" if entry.trigger else ""
        named = {"target": entry.target.traits.name, "condition": condition or "requested"}
        return named | self._request(entry).for_page()

    def _request(self, entry: Entry) -> Reason:
        if self._pause:
            return Reason("pause", f"it is not tried: {self._pause}")
        failure, refusal = self._trace.failed_turn, self._trace.refusal_of(entry.target)
        if failure and self._has_failed_since(refusal):
            return Reason("error", f"it is not tried: {failure.text}")
        return self._outcome(refusal) if refusal and not self._is_over(refusal) else self._untried()

    def _polled(self, edge: Edge) -> Reason:
        tried, failure = self._last_poll_of(edge), self._trace.failed_turn
        if self._pause:
            return Reason("pause", f"it is not tried: {self._pause}")
        if blocker := view.blocker_of(self._fsm, edge):
            return self._outcome(tried) if tried and tried.outcome is RAISED else _blocked(blocker)
        is_script_error = edge.on is DONE and has_failed(self._fsm)
        wait = self._wait(edge)
        # With carry_time, a root's delay is tried before the turn that fails. A child gets no time.
        is_timed = wait is not None and (
            waits_for_a_time(self._fsm) if wait.kind == "done" else wait.progress is not None
        )
        is_carried = is_timed and self._fsm.carry_time and self._fsm.parent is None
        if failure and self._has_failed_since(tried) and not (is_script_error or is_carried):
            return Reason("error", f"it is not tried: {failure.text}")
        if wait:
            return wait
        if above := self._taken_above(edge, tried):
            text = f"it is not tried: the transition to {_target_of(above)}, above it, passes first"
            return Reason("priority", text)
        is_recent = tried is not None and tried.frame == self._session.clock.frame
        if self._standstill and not (is_recent or self._polls_with_no_time()):
            return Reason("pause", f"it is not tried: {self._standstill}")
        if tried is None:
            return self._skipped_visits(edge) or self._untried()
        if self._is_over(tried):
            return self._untried()
        if tried.outcome is TAKEN and self._restarts:
            return Reason("priority", f"it fires, so {self._restarts}")
        return self._outcome(tried)

    def _is_over(self, tried: Try) -> bool:
        """Whether what held it back then has ended. The caller has ruled out waits and blockers."""
        if tried.outcome == REFUSED:
            entered = view.entered_nodes(self._fsm.root)
            return all(node.traits.name != tried.detail for node in entered)
        return tried.outcome == NOT_READY or tried.outcome in _BLOCKERS

    def _polls_with_no_time(self) -> bool:
        """A time scale of 0 stops no update, unless that waits for an interval."""
        return (
            not self._restarts
            and bool(_zero_scale_of(self._session, self._fsm))
            and not any(
                each.update_interval and _zero_scale_of(self._session, each)
                for each in _upwards_from(self._fsm)
            )
        )

    def _skipped_visits(self, edge: Edge) -> Reason | None:
        """Whether its state keeps being left before the transition has its turn."""
        earlier = self._trace.earlier_try_of(self._fsm, edge)
        known_from = (self._trace.first_frame if earlier is None else earlier.frame) + 1
        name, within = edge.source.traits.name, edge.source.chart.suffix[1:]
        causes = self._session.timelines.causes_of_leaving(self._fsm.root, within, name, known_from)
        if len(causes) < 3:  # the oldest may be the end of the visit in which it was tried
            return None
        text = f"it was not tried in the last visits, as {name} was left first ({causes[0]})"
        return Reason("priority", text)

    def _last_poll_of(self, edge: Edge) -> Try | None:
        """In this visit or, if a state keeps restarting, in the one that has just ended."""
        return self._trace.last_try_of(self._fsm, edge) or self._poll_before_restart(edge)

    def _poll_before_restart(self, edge: Edge) -> Try | None:
        tried = self._trace.earlier_try_of(self._fsm, edge) if self._restarts else None
        return tried if tried and tried.frame == self._session.clock.frame else None

    def _event(self, edge: Edge) -> Reason:
        fsm, tried = self._fsm, self._trace.last_try_of(self._fsm, edge)
        if any(is_for(edge, event) for event in view.posted_events(fsm.root)):
            delay = pause_of(fsm.root) or "it waits for the next update"
            return Reason("event", f"its event has been posted, but {delay}")
        if tried is not None:
            kind, text, _ = self._outcome(tried)
            if tried.outcome == REFUSED and edge.transition.defer:
                entry = view.request_of(fsm)
                waits = entry and entry.trigger and entry.trigger.edge.transition is edge.transition
                text += ", so it is deferred" if waits else ", and its request is no longer pending"
            if isinstance(edge.on, Timer) and fsm.timers.is_running(edge.on):
                text += f". The timer now has {fsm.timers.remaining(edge.on):.2f} s to go"
            joint = "and" if tried.outcome is TAKEN else "but"
            return Reason(
                kind, f"the event {tried.event} came in frame {tried.frame:,}, {joint} {text}"
            )
        if blocker := view.blocker_of(fsm, edge):
            return _blocked(blocker)
        if isinstance(edge.on, Timer):
            name = f"the timer {edge.on.name}"
            return self._timer("timer", name, edge.on) or Reason("timer", f"{name} is not running")
        if view.epoch_of(fsm) <= self._trace.first_epoch:
            return Reason("event", f"its event has not come since {self._trace.began_with}")
        since = "since this state was uncovered" if view.was_covered(fsm) else "in this visit"
        return Reason("event", f"its event has not come {since}")

    def _wait(self, edge: Edge) -> Reason | None:
        """Its delay, its cooldown or DONE, in the order that the runtime asks."""
        fsm = self._fsm
        delay = view.delay_of(fsm, edge)
        if delay and not view.is_delay_over(fsm, edge):
            left = delay - fsm.current_state_time
            # With carry_time, a short delay can itself end a visit in every frame.
            last = self._poll_before_restart(edge)
            standstill = None if last and last.outcome is TAKEN else self._standstill
            return _countdown("timer", "its delay", left, delay, standstill)
        if edge.cooldown is not None and (
            reason := self._timer("cooldown", f"its cooldown, {edge.cooldown.name},", edge.cooldown)
        ):
            return reason
        if edge.on is not DONE or view.is_done(fsm):
            return None
        script = describe_script(self._session, fsm)
        nodes = map(view.node_of, fsm.children)
        unfinished = [node.traits.name for node in nodes if node and not node.traits.is_final]
        if has_failed(fsm):
            return Reason("error", f"its script {script}")
        parts = [f"its script {script}"] * bool(script)
        parts += [f"{name}, inside it, is not final" for name in unfinished[:1]]
        parts += [self._standstill] if self._standstill else []
        return Reason("done", ", and ".join(parts) or "its children have not started")

    def _timer(self, kind: str, name: str, timer: Timer) -> Reason | None:
        root = self._fsm.root
        period = view.running_timers(root).get(timer)
        if period is None:
            return None
        standstill = pause_of(root) or standstill_of(self._session, root)
        return _countdown(kind, name, root.timers.remaining(timer), period, standstill)

    def _has_failed_since(self, tried: Try | None) -> bool:
        """Whether an error has ended the tree's last turn before it got to this try."""
        trace, failure = self._trace, self._trace.failed_turn
        return (
            failure is not None
            and failure.frame >= (trace.first_frame if tried is None else tried.frame + 1)
            and view.epoch_of(self._fsm) <= trace.changes_at_failure
            and not self._has_had_a_good_turn(failure.frame)
        )

    def _has_had_a_good_turn(self, failed_in: int) -> bool:
        """Its clock moves only in a turn, and each turn that fails notes the time again."""
        fsm = self._fsm
        has_interval = any(each.update_interval for each in _upwards_from(fsm))
        if self._polls_with_no_time() and not has_interval:
            return failed_in < self._session.clock.frame
        time = fsm.current_state_time
        since = time - self._trace.times_at_failure.get(view.chart_of(fsm).suffix, time)
        # With carry_time, a child's clock also moves while it waits out its interval.
        return since > (fsm.update_interval if fsm.parent and fsm.root.carry_time else 0)

    def _taken_above(self, edge: Edge, tried: Try | None) -> Edge | None:
        for above in edge.source.polled_edges:
            other = self._last_poll_of(above)
            if above is edge:
                break
            is_later = other is not None and (tried is None or other.serial > tried.serial)
            if other and is_later and other.outcome in (TAKEN, view.ALREADY_THERE):
                return above
        return None

    def _outcome(self, tried: Try) -> Reason:
        if tried.outcome in _BLOCKERS:
            return _blocked(tried.outcome)
        return {
            GUARD_FALSE: Reason("guard", "its guard was false"),
            REFUSED: Reason("lock", f"{tried.detail}.can_leave refused"),
            RAISED: Reason("error", tried.detail),
            NOT_READY: Reason("timer", tried.detail),
            NOT_REACHED: Reason("priority", tried.detail or "it was not tried"),
            TAKEN: Reason("waiting", "it fired without leaving this state"),
        }[tried.outcome]

    def _untried(self) -> Reason:
        step = ". Step one frame to see" if self._session.clock.is_paused else ""
        return Reason("waiting", f"it will be tried in the machine's next update{step}")


def _target_of(edge: Edge) -> str:
    how = "push " if edge.transition.push else "swap for " if edge.transition.replace else ""
    return "pop" if edge.target is None else how + edge.target.traits.name


def _blocked(blocker: str) -> Reason:
    return Reason("blocked", _BLOCKERS[blocker])


def _countdown(kind: str, name: str, left: float, whole: float, standstill: str | None) -> Reason:
    text, progress = f"{name} has {left:.2f} s to go", 1 - left / whole if whole else 1.0
    if standstill:
        return Reason("pause", f"{text}, but {standstill}", progress)
    return Reason(kind, text, progress)


def _upwards_from(fsm: Fsm[Any] | None) -> list[Fsm[Any]]:
    return [] if fsm is None else [fsm, *_upwards_from(fsm.parent)]


def _name_of(machine: Fsm[Any]) -> str:
    suffix = view.chart_of(machine).suffix
    return f"the child machine {suffix[1:]}" if suffix else "the machine"


def _restarts_of(session: Session, fsm: Fsm[Any]) -> str | None:
    """Whether its state, or one that it is inside, is changed to itself frame after frame."""
    for each in _upwards_from(fsm):
        within, name = view.chart_of(each).suffix[1:], each.current_state_name
        if name and (cause := session.timelines.cause_of_restarts(fsm.root, within, name)):
            return f"{name} is entered again in every frame ({cause})"
    return None


def pause_of(fsm: Fsm[Any]) -> str | None:
    if fsm.manager is not None and fsm.manager.paused:
        return "its manager is paused"
    return next((f"{_name_of(each)} is paused" for each in _upwards_from(fsm) if each.paused), None)


def _zero_scale_of(session: Session, fsm: Fsm[Any]) -> str | None:
    for each in _upwards_from(fsm):
        if not each.time_scale:
            return f"the time scale of {_name_of(each)} is 0"
    frame, _ = session.traces.of(fsm).time_given_at
    is_stopped = not session.time_scale and frame < session.clock.frame
    return "the game's time scale is 0" if is_stopped else None


def standstill_of(session: Session, fsm: Fsm[Any]) -> str | None:
    """Why no time passes for a machine that is not paused."""
    if scale := _zero_scale_of(session, fsm):
        return scale
    stalled = session.clock.seconds - session.traces.of(fsm).time_given_at[1]
    if stalled > _STALL_SECONDS + fsm.root.update_interval / fsm.root.time_scale:
        return f"the game has given it no time for {stalled:.1f} s"
    return None
