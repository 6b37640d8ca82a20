"""Gives a tree or a host a tracer, and tells it of errors, rewinds and restores."""

from __future__ import annotations

from contextlib import suppress

from .._definition.chart import Edge
from .._features.tracer import Tracer
from .machine import Host, Machine, own_features


def tracer_of(source: Machine | Host) -> Tracer | None:
    return source._features.tracer if isinstance(source, Machine) else source.tracer


def set_tracer(source: Machine | Host, tracer: Tracer | None) -> None:
    """A sleeping tree sleeps on, as it skips no step that has anything to report."""
    if isinstance(source, Host):
        source.tracer = tracer
    elif tracer is not source._features.tracer and not source._is_destroyed:
        if source._is_parked and source._asleep_since is None:  # the fast path reports no guard
            source._host.wake(source)
        own_features(source).tracer = tracer


def _tracer_for(root: Machine) -> Tracer | None:
    return root._features.tracer or root._host.tracer


def report_error(machine: Machine, error: BaseException, place: str, edge: Edge | None) -> None:
    tracer = _tracer_for(machine._root)
    if tracer is not None:
        with suppress(RecursionError):  # the error may itself be a full stack
            tracer.on_error(machine, error, place, edge)


def report_failed_turn(root: Machine, error: BaseException) -> None:
    tracer = _tracer_for(root)
    if tracer is not None:
        tracer.on_failed_turn(root, error)


def report_rewind(roots: list[Machine]) -> None:
    for root in roots:
        tracer = _tracer_for(root)
        if tracer is not None:
            tracer.on_rewound(root)


def report_restore(root: Machine) -> None:
    tracer = _tracer_for(root)
    if tracer is not None:
        tracer.on_restored(root)
