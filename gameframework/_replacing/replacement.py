"""Moves many machines to new charts: all of them or, if one cannot move, none."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from .._definition.blueprint import Blueprint
from .._definition.chart import Chart
from .._definition.edges import compile_chart, compile_edits
from .._definition.transition import CHANGE
from .._errors import GameFrameworkError, raise_collected
from .._features.visit import NO_KWARGS
from .._reloads import count_reload, unfinished
from .._runtime import changes, core, editing, lifecycle, observers, tree
from .._runtime.errors import label, usage_error
from .._runtime.execution import begin_edit, run_locked
from .._runtime.machine import Machine, Observer, class_of
from .defaults import Defaults
from .matching import Match
from .merging import merge, states_only
from .moving import Move


class Replacement:
    """`add` each tree, which may raise and changes nothing; then `apply`, and `run_hooks`."""

    def __init__(self) -> None:
        self.defaults = Defaults()
        self._moves: list[tuple[Move, Chart, Chart]] = []  # each with its interim and final chart
        self._plans: dict[tuple[Chart, Chart], tuple[Match, Chart]] = {}

    def add(self, root: Machine, chart: Chart) -> None:
        if root._depth:
            raise usage_error(
                root,
                "cannot be given new code while it changes state. Do it between frames, or from "
                "on_update or on_event.",
            )
        if root in unfinished:
            raise usage_error(
                root,
                "cannot be given new code while a reload adds or removes its states. "
                "Do it afterwards.",
            )
        match, interim = self._plan(root, chart)
        if interim is not chart:
            for machine, inner in _in_the_way(root, match):
                if inner.new is not None:
                    _check_default(machine, inner, interim)
        self._moves.append((Move(root, match, interim, self.defaults), interim, chart))

    def _plan(self, root: Machine, chart: Chart) -> tuple[Match, Chart]:
        plan = self._plans.get((root._chart, chart))
        if plan is None:
            match, interim = Match(root._chart.spec, chart.spec), chart
            if any(each.removed for each in match.walk()):
                try:
                    interim = compile_chart(match.interim, label(root), chart.is_edited)
                except GameFrameworkError:  # the removed states make a target ambiguous
                    interim = Chart(states_only(match.interim), is_edited=chart.is_edited)
            plan = self._plans[root._chart, chart] = match, interim
        return plan

    def apply(self) -> None:
        for move, _, _ in self._moves:
            begin_edit(move.root, "be given new code")
        for move, _, _ in self._moves:
            move.apply()
        count_reload()

    def run_hooks(self) -> None:
        """Initialise the added states, and leave and destroy the removed ones.

        Errors go to a manager's `error_handler`, or are raised once every machine is done.
        """
        errors: list[BaseException] = []
        roots = [
            move.root for move, interim, final in self._moves if move.added or interim is not final
        ]
        try:
            unfinished.update(roots)
            self._run_hooks(errors)
        finally:
            unfinished.difference_update(roots)
        if errors:
            raise_collected(errors)

    def _run_hooks(self, errors: list[BaseException]) -> None:
        _initialise([move for move, _, _ in self._moves if move.added], errors)
        for move, interim, final in self._moves:
            if interim is not final:
                _attempt(move.root, partial(self._remove, interim, final, errors), errors)

    def _remove(
        self, interim: Chart, final: Chart, errors: list[BaseException], root: Machine
    ) -> None:
        moved: set[Machine] = set()
        while not root._is_destroyed:
            chart = final
            if root._chart is not interim:  # a hook has edited it
                chart = compile_edits(
                    merge(root._chart.spec, Match(interim.spec, final.spec)), label(root)
                )
            match = self._plan(root, chart)[0]
            found = next(_in_the_way(root, match), None)
            if found is None:
                move = Move(root, match, chart, Defaults())
                begin_edit(root, "be given new code")
                move.apply()
                return editing.destroy_removed(root, move.removed, move.removed_machines)
            machine, inner = found
            if machine in moved:
                raise usage_error(
                    machine,
                    "a hook went back to a state that has been removed, so the machine keeps it "
                    "for now. Remove that change of state from the hook.",
                )
            moved.add(machine)
            _attempt(root, partial(_leave, machine, inner), errors)


def replace_blueprint(roots: Iterable[Machine], old: Blueprint[Any], new: Blueprint[Any]) -> int:
    replacement, count = Replacement(), 0
    match = Match(old._whole_spec(), new._whole_spec())
    has_old: dict[Chart, bool] = {}
    for root in roots:
        chart = root._chart
        if chart not in has_old:
            has_old[chart] = any(node.chart.spec.blueprint is old for node in chart.walk())
        if has_old[chart] and not root._is_destroyed:
            whole = new._freeze() if chart.spec.blueprint is old else None
            if whole is None or chart.is_edited:
                whole = compile_edits(
                    merge(chart.spec, match, takes_new_children=True), label(root)
                )
            replacement.add(root, whole)
            count += 1
    if count:
        new._mark_frozen()
        replacement.apply()
        replacement.run_hooks()
    return count


def _initialise(moves: list[Move], errors: list[BaseException]) -> None:
    """Run the added states' `on_init`, tree by tree.

    One tree's hook may enter an added state of a tree that is still waiting. An observer hears of
    that just before the `on_enter`, and takes that tree out of turn.
    """
    waiting = {move.root for move in moves}
    added = {(machine, class_of(state)) for move in moves for machine, state in move.added}

    def take(root: Machine) -> None:
        if root in waiting:
            waiting.remove(root)
            _attempt(root, lifecycle.initialise_added, errors)

    def before_entry(change: Any) -> None:
        if (change.fsm, change.target) in added:
            take(change.fsm._root)

    hosts = {root._host: Observer(before_entry, None) for root in waiting}
    for move in moves:
        lifecycle.expect_init(move.root, move.added)
    try:
        for host, observer in hosts.items():
            observers.add(host, observer)
        for move in moves:
            take(move.root)
    finally:
        for host, observer in hosts.items():
            observers.remove(host, observer)


def _in_the_way(machine: Machine, match: Match) -> Iterator[tuple[Machine, Match]]:
    """The outermost machines in which a removed state is active or covered."""
    classes = [class_of(state) for state in tree.stack_of(machine)]
    if not match.removed.isdisjoint(classes):
        yield machine, match
        return
    for cls in classes:
        for child, inner in zip(tree.children_of(machine, cls), match.regions[cls], strict=True):
            yield from _in_the_way(child, inner)


def _check_default(machine: Machine, match: Match, interim: Chart) -> None:
    cls = match.interim.default
    traits = next(node.traits for node in interim.walk() if node.cls is cls)
    if 0 not in traits.enter.counts:
        raise usage_error(
            machine,
            f"it is in a state that has been removed, and cannot change to its default state, as "
            f"{traits.name}.on_enter needs {traits.enter}. Give them defaults, or put another "
            "state first.",
        )


def _leave(machine: Machine, match: Match, root: Machine) -> None:
    if match.new is not None and tree.is_live(machine):
        changes.call(machine, match.new.default, (), NO_KWARGS, CHANGE)
    else:  # under a covered state, it starts again at the pop
        run_locked(machine, lambda _: core.stop(machine, None))


def _attempt(root: Machine, step: Callable[[Machine], object], errors: list[BaseException]) -> None:
    manager: Any = root._manager
    try:
        try:
            step(root)
        except Exception as error:
            if manager is None or not manager._handle(root, error):
                raise
    except BaseException as error:
        errors.append(error)
