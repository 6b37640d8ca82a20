"""Runs the cues of a machine's current state."""

from __future__ import annotations

from collections.abc import Sequence

from .._clock import NEVER
from .._definition.chart import Node
from .._definition.cues import Cue, CueRecord
from .._features.visit import Visit
from .._native import Ticks
from .errors import annotate
from .loops import MAX_IN_A_FRAME, overrun_error
from .machine import Machine


def next_cue(among: tuple[Cue, ...], visit: Visit) -> tuple[Cue | None, Ticks]:
    """The one of these that is to run next in a visit, and its time in state."""
    first: Cue | None = None
    first_time = NEVER
    runs = visit.cue_runs
    for cue in among:
        count = runs.get(cue.key, 0) if runs else 0
        if cue.repeats or not count:
            time = cue.ticks * (count + 1)
            if time + cue.slack < first_time:  # of two at one time, the one defined first
                first, first_time = cue, time
    return first, first_time


def run_due(machine: Machine) -> None:
    """Run those that are due, for as long as the state stays current."""
    visit, epoch, count = machine._visit, machine._epoch, 0
    # The node is read each time, as a cue may reload the state's code.
    while (node := machine._node) is not None and visit is not None and machine._epoch == epoch:
        now = machine._ticks - machine._entered
        cue, time = next_cue(node.traits.cues, visit)
        visit.next_cue = time if cue is None else time - cue.slack
        if cue is None or now < visit.next_cue:
            return
        if count == MAX_IN_A_FRAME:
            # The missed periods are dropped, or it would overrun in every frame from now on.
            _set_runs(node, visit, runs_of(node, visit, repeating=False), now)
            raise overrun_error(machine, f"the cue {cue.method} was due", cue.method)
        count += 1
        runs = visit.cue_runs or {}
        visit.cue_runs = {**runs, cue.key: runs.get(cue.key, 0) + 1}
        try:
            getattr(visit.state, cue.method)(machine)
        except BaseException as error:
            annotate(error, machine, visit.state, cue.method)
            raise


def runs_of(node: Node, visit: Visit, repeating: bool = True) -> dict[str, int]:
    runs = visit.cue_runs or {}
    return {
        cue.key: runs.get(cue.key, 0) for cue in node.traits.cues if repeating or not cue.repeats
    }


def records_of(node: Node, visit: Visit) -> list[CueRecord]:
    runs = runs_of(node, visit)
    return [(cue.key, cue.seconds, cue.repeats, runs[cue.key]) for cue in node.traits.cues]


def follow(node: Node, visit: Visit, records: Sequence[CueRecord], time: Ticks) -> None:
    """Go on from the records of code that may have had other cues.

    A cue that is new, or has a new period, does not make up for the time before the change.
    """
    spare, runs = list(records), dict[str, int]()
    # By its time first, since a method's cues are numbered anew when one is added or removed.
    for is_exact in True, False:
        for cue in node.traits.cues:
            record = None if cue.key in runs else _record_for(cue, spare, is_exact)
            if record is not None:
                spare.remove(record)
                runs[cue.key] = record[3]
    _set_runs(node, visit, runs, time)


def _record_for(cue: Cue, records: list[CueRecord], is_exact: bool) -> CueRecord | None:
    """The first of its method's with its time. Unless `is_exact`, an `@at` may have moved."""
    for record in records:
        key, seconds, repeats, _ = record
        is_alike = key.partition("#")[0] == cue.method and repeats == cue.repeats
        if is_alike and (seconds == cue.seconds if is_exact else not repeats):
            return record
    return None


def _set_runs(node: Node, visit: Visit, runs: dict[str, int], time: Ticks) -> None:
    """Say how often each cue has run. One that is not listed counts as up to date at `time`."""
    known: dict[str, int] = {}
    for cue in node.traits.cues:
        periods = (time + cue.slack) // cue.ticks if cue.ticks else int(time > 0)
        known[cue.key] = runs.get(cue.key, periods if cue.repeats else min(periods, 1))
    visit.cue_runs, visit.next_cue = known, 0
