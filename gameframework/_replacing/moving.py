"""Gives one tree of machines a new chart, and keeps all else as it is. No hook runs here."""

from __future__ import annotations

from typing import Any

from .._definition.chart import Chart, Edge, Firing, Node
from .._definition.hooks import name_of
from .._features.fade import Fade
from .._features.visit import Entry, Visit
from .._runtime import assembly, core, cues, fading, pending, transitions, tree
from .._runtime.errors import usage_error
from .._runtime.machine import Machine, Request, class_of
from .._serialization.attributes import set_attributes, set_class
from .defaults import Defaults
from .matching import Match

_Step = tuple[Machine, Match, Chart, tuple[Any, ...], dict[type, tuple[Machine, ...]]]


class Move:
    """Making one does all that can fail, and changes nothing. `apply` then cannot fail."""

    def __init__(self, root: Machine, match: Match, chart: Chart, defaults: Defaults) -> None:
        self.root = root
        self.added: list[tuple[Machine, Any]] = []
        self.removed: list[tuple[Machine, Any]] = []
        self.removed_machines: list[Machine] = []
        self._match, self._chart, self._defaults = match, chart, defaults
        self._steps: list[_Step] = []
        self._updates: list[tuple[Any, type, dict[str, Any]]] = []
        self._plan(root, match, chart)

    def _plan(self, machine: Machine, match: Match, chart: Chart) -> None:
        origins = {match.classes[cls]: node for cls, node in machine._chart.nodes.items()}
        states: list[Any] = []
        by_state: dict[type, tuple[Machine, ...]] = {}
        for node in chart.nodes.values():
            origin = origins.pop(node.cls, None)
            if origin is None:
                states.append(chart.factories[node.index]())
                self.added.append((machine, states[-1]))
            else:
                states.append(self._plan_state(machine, origin, node))
            if children := self._plan_children(machine, match, origin, node):
                by_state[node.cls] = children
        for origin in origins.values():
            self.removed.append((machine, machine._states[origin.index]))
            self._plan_children(machine, match, origin, None)
        self._steps.append((machine, match, chart, tuple(states), by_state))

    def _plan_state(self, machine: Machine, old: Node, new: Node) -> Any:
        state, factory = machine._states[old.index], new.chart.factories[new.index]
        if new.cls is not old.cls:
            try:
                set_class(object.__new__(new.cls), old.cls)
            except TypeError:
                raise usage_error(
                    machine,
                    f"its state {name_of(old.cls)} cannot become the new class of that name, as "
                    "their __slots__ differ. Give both the same, or give the new one another name.",
                ) from None
        values = self._defaults.updates_for(state, old.chart.factories[old.index], factory)
        if values or new.cls is not old.cls:
            self._updates.append((state, new.cls, values))
        return state

    def _plan_children(
        self, machine: Machine, match: Match, old: Node | None, new: Node | None
    ) -> tuple[Machine, ...]:
        regions, kept = () if new is None else new.regions, dict[int, Machine]()
        if old is not None and old.has_regions:
            children = tree.children_of(machine, old.cls)
            for child, inner in zip(children, match.regions[old.cls], strict=True):
                if inner.slot < len(regions):
                    kept[inner.slot] = child
                    self._plan(child, inner, regions[inner.slot])
                else:
                    self.removed += tree.all_states(child)
                    self.removed_machines += tree.all_machines(child)
        for slot, region in enumerate(regions):
            if slot not in kept:
                kept[slot] = assembly.make_child(machine, region)
                self.added += tree.all_states(kept[slot])
        return tuple([kept[slot] for slot in range(len(regions))])

    def apply(self) -> None:
        """The tree must be awake, and in none of the states that it loses."""
        if self._chart.is_edited:
            assembly.claim_chart(self.root, self._chart)
        for state, cls, values in self._updates:
            set_class(state, cls)
            set_attributes(state, values)
        for machine, match, chart, states, by_state in self._steps:
            old = machine._chart
            assembly.set_chart(machine, chart, states)
            assembly.set_children(machine, by_state)
            self._follow(machine, match, old)
        for request in self.root._features.requests:
            self._follow_request(request)

    def _follow(self, machine: Machine, match: Match, old: Chart) -> None:
        chart, features = machine._chart, machine._features
        if features.history is not None:
            core.set_history(
                machine, self._entry(features.history) if chart.keeps_history else None
            )
        core.follow_chart(machine)
        if (fade := features.fade) is not None:
            others = {match.classes[cls]: weight for cls, weight in fade.others.items()}
            others = {cls: weight for cls, weight in others.items() if cls in chart.nodes}
            target = match.classes[fade.target]
            fading.set_fade(machine, Fade(target, others, fade.duration, fade.start))
        visits = [(visit, visit.time) for visit in features.stack]
        node = machine._node
        if node is not None and (node.needs_visit or machine._visit is not None):
            visits.append((core.own_visit(machine), machine._ticks - machine._entered))
        for visit, time in visits:
            node = chart.nodes[class_of(visit.state)]
            origin = old.nodes.get(node.cls) or next(
                old.nodes[cls] for cls in old.nodes if match.classes[cls] is node.cls
            )
            self._follow_entries(machine, visit, node)
            transitions.follow_transitions(visit, match.transitions)
            if node.has_cues:
                cues.follow(node, visit, cues.records_of(origin, visit), time)

    def _follow_entries(self, machine: Machine, visit: Visit, node: Node) -> None:
        unopened = None
        if core.has_more_to_start(machine, node, visit):
            unopened = self._entry(visit.unopened) or Entry(node)
        core.set_entries(visit, unopened, self._entry(visit.arguments))

    def _follow_request(self, request: Request) -> None:
        entry, mode = request.entry, request.mode
        if entry.trigger is not None:
            firing = self._firing(entry.trigger)
            if firing is None:
                return pending.withdraw(request)
            args = entry.args if firing.edge.transition.pass_event else ()
            entry, mode = Entry(entry.target, args, entry.kwargs, firing), firing.edge.mode
        if (moved := self._entry(entry)) is None:
            pending.withdraw(request)
        else:
            request.entry, request.mode = moved, mode

    def _entry(self, entry: Entry | None) -> Entry | None:
        """The same call in the new chart, if its state is there and still takes its arguments."""
        target = None if entry is None else self._find(entry.target)[1]
        if (
            entry is None
            or target is None
            or target.traits.enter.mismatch(entry.args, entry.kwargs)
        ):
            return None
        return Entry(target, entry.args, entry.kwargs, entry.trigger)

    def _firing(self, firing: Firing) -> Firing | None:
        match, source = self._find(firing.edge.source)
        old = firing.edge.transition
        # One that was removed at run time leaves its request waiting, and so does this.
        if source is not None and old not in match.old.transitions:
            return firing
        for edge in () if source is None else source.event_edges:
            is_deferred = edge.transition is match.transitions.get(old) and edge.transition.defer
            if is_deferred and _event_names(edge) == _event_names(firing.edge):
                return Firing(edge, firing.event, tree.machine_of(self.root, edge.source))
        return None

    def _find(self, old: Node) -> tuple[Match, Node | None]:
        match, chart, node = self._match, self._chart, None
        for step in old.path:
            parent, slot = step.chart.parent, step.chart.slot
            if node is not None and parent is not None:
                matches = match.regions[parent.cls]
                if slot >= len(matches) or matches[slot].slot >= len(node.regions):
                    return match, None
                match = matches[slot]
                chart = node.regions[match.slot]
            node = chart.nodes.get(match.classes.get(step.cls, object))
            if node is None:
                break
        return match, node


def _event_names(edge: Edge) -> object:
    """What it waits for. By name, as a new blueprint may come with new classes and values."""
    if edge.on_classes is not None:
        return set(edge.transition.event_names)
    kind = class_of(edge.on)
    has_address = kind.__repr__ is object.__repr__  # which differs each time that it is made
    return kind.__name__, None if has_address else edge.transition.event_names
