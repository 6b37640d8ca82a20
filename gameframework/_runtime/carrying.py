"""`carry_time`: cuts a frame at each moment when a delay, timer, cue or wait ends.

A time counts as reached slightly early (see `threshold_of`). So each has two values here: when it
is due, and the exact moment at which to cut, if the frame lasts that long.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, TypeAlias

from .._clock import NEVER, to_ticks
from .._definition.chart import Edge, Node
from .._definition.edges import rank_of
from .._definition.transition import DONE
from .._features.pace import DEFAULT_PACE, Pace
from .._features.script import Script
from .._native import Ticks
from . import changes, cues, scripts, transitions
from .core import is_current
from .errors import annotate_edge
from .events import send_due_timers
from .execution import begin_edit
from .loops import MAX_IN_A_FRAME, instant_loop_error, overrun_error
from .machine import Machine, own_features
from .pacing import pace_of
from .requests import try_pending
from .timers import is_running
from .transitions import try_edges
from .tree import active_machines, children_of

BANKED: Final[Ticks] = -1
"""In place of unscaled ticks, for time that an update interval has gathered at any scales."""

_NOTHING: Final = NEVER, NEVER
_NOW: Final[tuple[Ticks, Ticks]] = 0, 0

_Ended: TypeAlias = dict[str, tuple[tuple[Machine, type], ...]]
"""The names of the timers that ended at a moment, each with the states that have used that end."""
_NO_TIMERS: Final[_Ended] = {}


def carries_time(root: Machine) -> bool:
    own = root._features.carry_time
    return root._chart.carries_time if own is None else own


def set_carry_time(root: Machine, value: bool | None) -> None:
    if value is not root._features.carry_time:
        own_features(root).carry_time = value


def run_cuts(
    root: Machine,
    ticks: Ticks,
    unscaled: Ticks,
    pace: Pace | None,
    advance: Callable[[Machine, Ticks], None],
) -> Ticks:
    """Run all that comes due in the next `ticks`, each at its moment. Return the ticks left.

    `pace` has made them from `unscaled`. A time scale that a hook sets applies to the rest.
    """
    cuts = 0
    due, moment = first_cut(root)
    while True:
        if root._features.pace is not pace:
            old, pace = pace or DEFAULT_PACE, root._features.pace
            if unscaled != BANKED:
                unscaled = old.unscale(ticks) if old.numerator else unscaled
                ticks = pace_of(root).scale(unscaled)
        if due > ticks or (pace is not None and pace.paused):
            return ticks
        cuts += 1
        if cuts > MAX_IN_A_FRAME:
            name = (root._node or root._chart.default).traits.name
            raise overrun_error(root, f"in {name}, a delay, timer, cue or wait ended", name)
        if root._is_parked:
            begin_edit(root, "be updated")
        if not due and restart_scripts(root):
            due, moment = first_cut(root)
            continue
        step = moment if moment < ticks else ticks
        advance(root, step)
        ticks -= step
        ended, tried = _NO_TIMERS, root._changes
        has_timers = root._features.timers is not None
        if has_timers and (sent := send_due_timers(root, MAX_IN_A_FRAME, None)):
            cuts += len(sent) - len({each.timer._name for each in sent})
            # A cooldown that lasted 0 s would fire its transition without end.
            ended = {each.timer._name: () for each in sent if to_ticks(each.period)}
        since = root._changes
        _run_moment(root, -1 if step or ended else tried, since, ended)
        if (root._visit is not None or ended) and (
            root._changes != since or root._children is not None
        ):
            cuts += _run_what_follows(root, since, ended)
        due, moment = _next_moment(root)


def restart_scripts(machine: Machine) -> bool:
    """Restart the scripts that a copy was left without. Return whether there were any.

    This is no cut: a cut would try DONE, and so fire it earlier than the original does.
    """
    node, visit, pace = machine._node, machine._visit, machine._features.pace
    if node is None or visit is None or (pace is not None and pace.paused):
        return False
    was_behind = visit.unopened is not None
    if was_behind:
        changes.catch_up(machine)
    if node.has_regions:
        for child in children_of(machine, node.cls):
            if was_behind and not is_current(machine, visit):  # a script has left or covered it
                break
            if restart_scripts(child):
                was_behind = True
    return was_behind


def _run_what_follows(root: Machine, tried: int, ended: _Ended) -> int:
    """Run a moment again until nothing changes. Return how many rounds did change something.

    A change can make DONE true for a parent, uncover a state whose moment this is, or enter one
    that waits for a cooldown which has just ended. A child's event can end a script.
    """
    rounds = 0
    while root._visit is not None or ended:
        since = root._changes
        _run_moment(root, tried, since, ended)
        if root._changes == since:
            break
        tried, rounds = since, rounds + 1
        if rounds > MAX_IN_A_FRAME:
            entered = [each._node for each in active_machines(root) if each._epoch > since]
            raise instant_loop_error(root, next(filter(None, entered), root._chart.default))
    return rounds


def first_cut(root: Machine) -> tuple[Ticks, Ticks]:
    """The ticks until a frame must first be cut: when that is due, and exactly."""
    # While a state has had no time yet, its DONE or a parent's may be true and not have been tried.
    if (
        root._visit is not None
        and _has_new_state(root)
        and any(map(transitions.is_done, active_machines(root)))
    ):
        return _NOW
    return _next_moment(root)


def _has_new_state(machine: Machine) -> bool:
    node = machine._node
    if node is None:
        return False
    if machine._ticks == machine._entered:
        return True
    if node.has_regions:
        for child in children_of(machine, node.cls):
            if not pace_of(child).paused and _has_new_state(child):
                return True
    return False


def _next_moment(machine: Machine) -> tuple[Ticks, Ticks]:
    """The first thing timed at or below a machine, in its ticks from now: due, and exactly."""
    node = machine._node
    if node is None:
        return _NOTHING
    time = machine._ticks - machine._entered
    first = _NOTHING
    for edge in node.delayed_edges:
        delay = edge.delay or _sampled_delay(machine, edge)
        if delay is None:
            return _NOW
        due, moment = delay
        due -= time
        if 0 < due < first[0]:
            first = due, moment - time
    visit, timers = machine._visit, machine._features.timers
    if visit is not None:
        if visit.unopened is not None:
            return _NOW
        cue, at = cues.next_cue(node.traits.cues, visit) if node.has_cues else (None, 0)
        if cue is not None:
            first = min(first, (at - cue.slack - time, at - time))
        script = visit.script
        if script is not None and script.wait is not None and 0 < script.wait.ticks < NEVER:
            slack = to_ticks(script.wait.seconds) - script.wait.ticks
            first = min(first, (script.deadline - time, script.deadline + slack - time))
    if timers is not None and (countdown := timers.first()) is not None:
        now = machine._ticks + timers.lead
        first = min(first, (countdown.due - now, countdown.end - now))
    if node.has_regions:
        for child in children_of(machine, node.cls):
            first = min(first, _next_moment_of_child(child))
    return _NOW if first[0] <= 0 else first


def _next_moment_of_child(child: Machine) -> tuple[Ticks, Ticks]:
    pace = child._features.pace
    if pace is None:
        return _next_moment(child)
    if pace.paused:
        return _NOTHING
    due, moment = _next_moment(child)
    if due == 0 or due >= NEVER:
        return due, moment
    if not pace.numerator:
        return _NOTHING
    # Rounded up, so that the child does get there.
    return -(-(due << pace.shift) // pace.numerator), -(-(moment << pace.shift) // pace.numerator)


def _sampled_delay(machine: Machine, edge: Edge) -> tuple[Ticks, Ticks] | None:
    """As `edge.delay`, or None if it is yet to be sampled."""
    delay = transitions.sampled_delay(machine, edge.transition)
    return None if delay is None else (delay[1], to_ticks(delay[0]))


def _run_moment(machine: Machine, tried: int, since: int, ended: _Ended) -> None:
    """Run what is due in a tree, in the order of a turn.

    A state whose epoch is not above `tried` has had its transitions tried at this moment.
    """
    node, visit, pace = machine._node, machine._visit, machine._features.pace
    if node is None or machine._epoch > since or (pace is not None and pace.paused):
        return
    if visit is not None:
        if visit.unopened is not None:  # it was paused until this moment
            changes.catch_up(machine)
        if node.has_cues and machine._epoch <= since:
            cues.run_due(machine)
        if visit.script is not None and machine._epoch <= since and _is_due(machine, visit.script):
            scripts.advance(machine, visit.script, visit.script.steps)
    if node.has_sampled_delay:
        for edge in node.delayed_edges:
            if edge.sample is not None and machine._epoch <= since:
                _sample(machine, edge)
    failed: tuple[Edge, ...] = ()  # a second try would change the odds of a random guard
    for edge in node.delayed_edges:
        if machine._epoch <= since and _is_edge_due(machine, edge, tried, ended):
            if machine._root._features.has_requests:  # or the change would drop them untried
                try_pending(machine._root, machine)
            if machine._epoch > since:
                break
            before = machine._root._changes
            edges = node.tried_at_cut.get(edge) or _tried_at_cut(node, edge)
            if not try_edges(machine, _without(edges, failed) if failed else edges, None):
                failed += edges
                continue
            failed = ()  # what has just run may have made them true
            if edge.cooldown and edge.cooldown._name in ended:
                # Whichever fired: a guard that stays true, or a cancel, could repeat without end.
                ended[edge.cooldown._name] += ((machine, node.cls),)
            if machine._root._changes == before:  # a change inside it lets the rest be tried
                break
    if node.has_regions and machine._epoch <= since:
        if machine._epoch > tried:  # a pop leaves the children's epochs as they were
            tried = -1
        for child in children_of(machine, node.cls):
            _run_moment(child, tried, since, ended)


def _tried_at_cut(node: Node, edge: Edge) -> tuple[Edge, ...]:
    """An edge that is due, after those that go before it. The node remembers the answer."""
    earlier = node.polled_edges[: node.polled_edges.index(edge)]
    node.tried_at_cut[edge] = edges = (*[it for it in earlier if _goes_before(it, edge)], edge)
    return edges


def _goes_before(earlier: Edge, due: Edge) -> bool:
    if earlier.is_polled_from_any or rank_of(earlier.transition) > rank_of(due.transition):
        return True
    if due.on is DONE:  # after one into a child it would still be DONE, and try that one again
        return not earlier.is_internal
    return due.transition.after is None  # it waits only for a cooldown


def _without(edges: tuple[Edge, ...], others: tuple[Edge, ...]) -> tuple[Edge, ...]:
    return tuple([each for each in edges if each not in others])


def _is_due(machine: Machine, script: Script) -> bool:
    has_time = script.wait is not None and script.wait.ticks > 0
    return has_time and machine._ticks - machine._entered >= script.deadline


def _sample(machine: Machine, edge: Edge) -> None:
    if _sampled_delay(machine, edge) is None:
        try:
            transitions.sample_delay(machine, edge)
        except BaseException as error:
            annotate_edge(error, machine, edge)
            raise


def _is_edge_due(machine: Machine, edge: Edge, tried: int, ended: _Ended) -> bool:
    delay = edge.delay or _sampled_delay(machine, edge)
    if delay is None:
        return False
    due, moment = delay
    time = machine._ticks - machine._entered
    if time < due:
        return False
    if edge.on is DONE:
        return transitions.is_done(machine)
    if machine._epoch <= tried:
        return False
    cooldown = edge.cooldown
    if (
        cooldown is not None
        and cooldown._name in ended
        and (machine, edge.source.cls) not in ended[cooldown._name]
        and not is_running(machine._root, cooldown)
    ):
        return True
    # One that was held back at its moment is left to the ordinary turn.
    return due > 0 and time - moment <= moment - due
