"""A machine's turn in a frame."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Final

from .._clock import to_ticks
from .._definition.chart import Edge
from .._features.countdowns import Countdown
from .._features.pace import Pace
from .._features.script import Script
from .._native import Delta, Ticks
from . import carrying, changes, core, cues, fading, scripts
from .errors import annotate, annotate_edge
from .events import send, send_due_timers
from .loops import MAX_IN_A_FRAME, overrun_error
from .machine import IDLE, NO_FEATURES, Machine
from .pacing import bank
from .requests import try_after_update
from .transitions import fire, try_edges
from .tree import children_of, is_live

NO_FRAME: Final = -1
_OVER: Final[Ticks] = -1


def update(
    machines: Iterable[Machine],
    frame_ticks: Ticks,
    frame_dt: Delta,
    frame_real_dt: Delta,
    clock: Ticks,
    frame: Any,  # an int, which mypyc would have to box for each machine
    parent: Machine | None,
    since: int,
) -> None:
    """Give each machine its turn: a manager's roots, a lone root, or the children of `parent`.

    A state gets a turn if it was active when its root's turn began, and still is. `since` is the
    tree's count of changes at that moment, so `_epoch > since` means that the state has changed.
    `clock` is the time that the manager or parent has reached, and `frame` the manager's count.
    The steps are written out in one loop, as a call for each would double the cost of a turn.
    """
    # The last machine's, since a crowd often shares a time scale.
    scale, scaled_ticks, scaled_dt = -1.0, frame_ticks, frame_dt
    for machine in machines:
        # The fast path, for a parked machine whose whole turn is its on_update.
        state = machine._updated_state
        if state is not None:
            machine._ticks = clock
            try:
                state.on_update(machine, frame_dt, frame_real_dt)
            except BaseException as error:
                annotate(error, machine, state, "on_update")
                raise
            if machine._updated_state is None:
                _finish_turn(machine)
            continue
        node = machine._steady_node
        if node is IDLE:
            machine._ticks = clock
            continue

        ticks = frame_ticks
        dt = frame_dt
        real_dt = frame_real_dt
        if node is not None:
            # It is parked, and steps 1 and 2 have nothing to do but keep the time.
            pace = machine._features.pace
            if pace is None:
                machine._ticks = now = clock
            else:
                if pace.time_scale != scale:
                    scale, scaled_ticks = pace.time_scale, pace.scale(frame_ticks)
                    scaled_dt = frame_dt * scale
                ticks = scaled_ticks
                dt = scaled_dt
                machine._ticks = now = machine._ticks + ticks
            if parent is None:
                since = machine._changes
        else:
            if parent is None:
                if machine._depth > 0 or machine._is_handling_event:
                    continue  # the frame was called from one of this machine's own hooks
                if frame >= machine._next_review and machine._host.review(machine):
                    continue
                since = machine._changes
            elif parent._features.pace is not None and parent._features.pace.paused:
                continue
            elif machine._epoch > since:
                if machine._chart.spec.transitions_first and parent._epoch <= since:
                    _update_entered(machine, parent, dt, real_dt)
                continue
            if machine._node is None:
                continue

            # 1. The pace, posted events, timers and the fade.
            features = machine._features
            if features is not NO_FEATURES or machine._inbox or machine._chart.carries_time:
                pace, unscaled = features.pace, ticks
                if pace is not None:
                    if pace.paused:
                        continue
                    ticks = pace.scale(ticks)
                    dt *= pace.time_scale
                    if pace.uses_bank:
                        deltas = _use_bank(machine, pace, ticks, dt, real_dt)
                        if deltas is None:
                            continue
                        ticks, dt, real_dt = deltas
                        unscaled = carrying.BANKED
                is_carried = (
                    features.carry_time is not None or machine._chart.carries_time
                ) and carrying.carries_time(machine)
                timers, has_due_timer = features.timers, False
                if timers is not None and not is_carried:
                    timers.lead += ticks
                    has_due_timer = machine._ticks + timers.lead >= timers.next_due
                if is_carried or has_due_timer or machine._inbox:
                    ticks = _begin_turn(machine, ticks, unscaled, dt, real_dt, is_carried)
                    if ticks == _OVER:
                        continue
                    features = machine._features
                    if is_carried:
                        since = machine._changes
                if features.fade is not None and not fading.advance(machine, features.fade, ticks):
                    if machine._chart.spec.transitions_first:
                        _act(machine, 0, dt, real_dt, since)
                    continue

            # 2. Time passes.
            visit = machine._visit
            if visit is not None and (visit.unopened is not None or visit.is_paused):
                changes.catch_up(machine)
                if machine._epoch > since:
                    continue
            node = machine._node
            if node is None:  # pyright: ignore[reportUnnecessaryComparison]
                continue
            machine._ticks = now = machine._ticks + ticks
            if machine._features.timers is not None:
                # They have had this time already. A call here would let Ctrl-C give it twice.
                machine._features.timers.lead -= ticks

        # 3. on_update, cues, the script, and a pending request.
        # A wait that on_update begins, by sending an event, is not due in this turn.
        due: Script | None = None
        if node.has_script:
            visit = machine._visit
            script = None if visit is None else visit.script
            if script is not None and (not script.due or now - machine._entered >= script.due):
                due, steps = script, script.steps
        if node.updates_first:
            state = machine._state
            try:
                state.on_update(machine, dt, real_dt)
            except BaseException as error:
                annotate(error, machine, state, "on_update")
                raise
        guarded = machine._guarded_edges  # read now, as on_update may have woken the machine
        if guarded is None:
            if node.has_cues and machine._epoch <= since:
                visit = machine._visit
                if visit is not None and now - machine._entered >= visit.next_cue:
                    cues.run_due(machine)
            if due is not None and machine._epoch <= since:
                scripts.advance(machine, due, steps)  # pyright: ignore[reportPossiblyUnboundVariable]
            if machine._root._features.has_requests:
                try_after_update(machine, node, since)

            # 4. The polled transitions.
            if (
                node.has_polls
                and machine._epoch <= since
                and (node.has_plain_guard or now - machine._entered >= node.first_poll)
            ):
                try_edges(machine, node.polled_edges, None)
        else:
            # The fast path for a parked machine with guards: nothing else is due.
            for edge in guarded:
                when: Any = edge.when
                try:
                    if when(machine):
                        is_true = True
                    elif machine._guarded_edges is None:  # the guard has woken it
                        is_true = False
                    else:
                        continue
                except BaseException as error:
                    annotate_edge(error, machine, edge)
                    raise
                _finish_polls(machine, edge, is_true, since)
                break
            else:  # no guard is true
                if not node.has_regions:
                    if node.updates_last and node.has_update:
                        state = machine._state
                        try:
                            state.on_update(machine, dt, real_dt)
                        except BaseException as error:
                            annotate(error, machine, state, "on_update")
                            raise
                    continue

        # 5. The children, after on_update if the transitions come first.
        if node.updates_last:
            _act(machine, ticks, dt, real_dt, since)
        elif node.has_regions and machine._epoch <= since:
            children = children_of(machine, node.cls)
            update(children, ticks, dt, real_dt, now, NO_FRAME, machine, since)


def _finish_turn(machine: Machine) -> None:
    """An `on_update` on the fast path has woken its machine, so there may be more to do."""
    root, node = machine._root, machine._node_at_wake
    if node is None or node.updates_last or root._is_destroyed:
        return
    since = root._changes_at_wake
    if root._features.has_requests:
        try_after_update(machine, node, since)
    if node.has_polls and machine._epoch <= since:
        try_edges(machine, node.polled_edges, None)


def _finish_polls(machine: Machine, edge: Edge, is_true: bool, since: int) -> None:
    """A guard on the fast path is true, or has woken its machine, so go on from its edge."""
    edges = edge.source.polled_edges
    if is_true and machine._epoch <= since and fire(machine, edge, None):
        return
    if machine._epoch <= since:
        try_edges(machine, edges[edges.index(edge) + 1 :], None)


def _use_bank(
    machine: Machine, pace: Pace, ticks: Ticks, dt: Delta, real_dt: Delta
) -> tuple[Ticks, float, float] | None:
    """The deltas for a machine with an update interval, or None if its update is not due."""
    if machine._parent is None or not carrying.carries_time(machine._root):
        return pace.take_banked() if bank(machine, pace, ticks, real_dt) else None
    # In a tree that carries time, a child's clock never waits. Only its turns do.
    if bank(machine, pace, to_ticks(dt), real_dt):
        return ticks, *pace.take_banked()[1:]
    epoch = machine._epoch
    carrying.restart_scripts(machine)  # or a copy's waits would miss this time
    if machine._epoch == epoch:
        _advance(machine, ticks)
    return None


def _begin_turn(
    root: Machine, ticks: Ticks, unscaled: Ticks, dt: Delta, real_dt: Delta, is_carried: bool
) -> Ticks:
    """Send what was posted, and the timers. Return the ticks left for the turn, or `_OVER`."""
    epoch, inbox, pace = root._epoch, root._inbox, root._features.pace
    if inbox is not None:
        for _ in range(len(inbox)):
            if root._inbox is inbox:  # a stop discards the inbox
                send(root, inbox.popleft())
    if is_carried:
        ticks = carrying.run_cuts(root, ticks, unscaled, pace, _advance)
    elif root._features.timers is not None:
        _send_timers(root, list(root._features.timers.running.values()))
    features = root._features
    if root._node is None or (features.pace is not None and features.pace.paused):
        return _OVER
    if is_carried:
        if features.timers is not None:
            features.timers.shift(ticks)
        return ticks
    if root._epoch == epoch:
        return ticks
    if root._node.updates_last:
        _act(root, 0, dt, real_dt, epoch)
    return _OVER


def _send_timers(root: Machine, counting: list[Countdown]) -> None:
    sent = send_due_timers(root, MAX_IN_A_FRAME, counting)
    timers = root._features.timers
    if len(sent) == MAX_IN_A_FRAME and timers is not None and not timers.time_left(root._ticks):
        timers.skip_missed_periods(root._ticks)  # or it would overrun in every frame from now on
        name = sent[-1].timer.name
        raise overrun_error(root, f"the timer {name!r} ran out", name)


def _act(machine: Machine, ticks: Ticks, dt: Delta, real_dt: Delta, since: int) -> None:
    """With `transitions_first`: update the state that is now current, and then its children.

    What was entered or uncovered in this frame gains no time.
    """
    node = machine._node
    pace = machine._features.pace
    if node is None or (pace is not None and pace.paused):
        return
    if machine._epoch > since and not is_live(machine):
        return
    decided = machine._root._changes
    if node.has_update:
        state = machine._state
        try:
            state.on_update(machine, dt, real_dt)
        except BaseException as error:
            annotate(error, machine, state, "on_update")
            raise
    if not node.has_regions:
        return
    for child in children_of(machine, node.cls):
        if machine._epoch > decided:
            return
        if machine._epoch > since or child._epoch > since:
            update((child,), 0, dt, real_dt, machine._ticks, NO_FRAME, machine, decided)
        else:
            update((child,), ticks, dt, real_dt, machine._ticks, NO_FRAME, machine, since)


def _update_entered(child: Machine, parent: Machine, dt: Delta, real_dt: Delta) -> None:
    """With `transitions_first`, a state entered earlier in the frame gets a turn, but no time."""
    update((child,), 0, dt, real_dt, parent._ticks, NO_FRAME, parent, child._root._changes)


def _advance(machine: Machine, ticks: Ticks) -> None:
    """With `carry_time`: move on the clocks of a machine and its children, each at its own pace."""
    node = machine._node
    if node is None:
        return
    machine._ticks += ticks
    if node.has_regions:
        for child in children_of(machine, node.cls):
            pace = child._features.pace
            if pace is None:
                _advance(child, ticks)
            elif not pace.paused:
                _advance(child, pace.scale(ticks))


def set_clock(machine: Machine, clock: Ticks) -> None:
    """Put a machine on its manager's or parent's clock, for the fast path to copy and not add."""
    features, ahead = machine._features, clock - machine._ticks
    core.set_time(machine, machine._ticks - machine._entered - ahead)
    # No call follows, so Ctrl-C cannot part these from each other.
    machine._ticks = clock
    if features.fade is not None:
        features.fade.start += ahead
    if features.timers is not None:
        features.timers.lead -= ahead


def pass_time(root: Machine, ticks: Ticks, real_ticks: Ticks) -> None:
    """Do all that the turns which a sleeping tree skipped would have done."""
    if root._children is None and root._features.pace is None:
        root._ticks += 0 if root._node is None else ticks
        return
    shares: list[tuple[Machine, Ticks]] = []
    _share_out(root, ticks, shares)
    # No call follows, so Ctrl-C cannot give the time to only a part of the tree.
    for machine, share in shares:
        pace = machine._features.pace
        if pace is not None and pace.uses_bank:
            pace.banked += share
            pace.banked_real += real_ticks
        else:
            machine._ticks += share


def _share_out(machine: Machine, ticks: Ticks, shares: list[tuple[Machine, Ticks]]) -> None:
    """List each machine that a time reaches, with its scaled share."""
    node, pace = machine._node, machine._features.pace
    if node is None or (pace is not None and pace.paused):
        return
    if pace is not None:
        ticks = pace.scale(ticks)
    shares.append((machine, ticks))
    if node.has_regions and (pace is None or not pace.uses_bank):
        for child in children_of(machine, node.cls):
            _share_out(child, ticks, shares)
