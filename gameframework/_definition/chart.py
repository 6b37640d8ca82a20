"""A chart is a spec compiled for speed. All machines made from one spec share it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any
from weakref import ref

from .._clock import ticks_to_wait, to_ticks
from .._errors import is_subclass
from .._native import Ticks, mypyc_attr
from .cause import Cause
from .event_patterns import classes_in
from .hooks import name_of
from .names import by_name
from .spec import History, Spec, StateSpec, explain_same_name
from .state import FsmState
from .traits import PatchDetector, traits_of
from .transition import ANY, CHANGE, DONE, Transition


class Node:
    """One state's place in a tree of charts."""

    __slots__ = (
        "accepted_calls", "chart", "cls", "delayed_edges", "edges_by_event_type",
        "edges_by_local_type", "event_edges", "first_poll", "has_cues", "has_event", "has_locks",
        "has_plain_guard", "has_polls", "has_regions", "has_sampled_delay", "has_script",
        "has_update", "immediate_edges", "index", "is_simple", "needs_visit", "path",
        "polled_edges", "regions", "replaces", "traits", "tried_at_cut", "updates_first",
        "updates_last",
    )  # fmt: skip

    def __init__(self, chart: Chart, index: int, spec: StateSpec) -> None:
        self.chart = chart
        self.index = index  # where a machine keeps its instance
        self.cls: type[FsmState[Any]] = spec.cls
        self.replaces = spec.replaces
        self.traits = traits_of(spec.cls)
        self.path: tuple[Node, ...] = (*chart.parent.path, self) if chart.parent else (self,)
        self.regions = tuple(
            [
                Chart(region, self, slot, spec.has_history)
                for slot, region in enumerate(spec.regions)
            ]
        )
        self.has_regions = bool(self.regions)
        self.has_locks: bool = self.traits.has_lock or any(it.has_locks for it in self.regions)
        # Copied from the traits, since frames, events and changes read them constantly.
        self.has_update = self.traits.has_update
        self.has_event = self.traits.has_event
        self.has_script = self.traits.has_script
        self.has_cues = bool(self.traits.cues)
        self.updates_last = chart.spec.transitions_first
        self.updates_first = self.has_update and not self.updates_last
        self.accepted_calls = self.traits.accepted_calls
        self.is_simple = not self.regions and not self.traits.has_script  # it has nothing to open
        self.set_edges([])

    def set_edges(self, edges: list[Edge]) -> None:
        """Set the node's edges, in the order that they are tried."""
        self.polled_edges = tuple([edge for edge in edges if edge.is_polled])
        for edge in self.polled_edges:  # these have no event to hold
            if not edge.has_effects:
                edge.firing = Firing(edge, None, None)
        self.delayed_edges = tuple([edge for edge in self.polled_edges if edge.is_delayed])
        self.tried_at_cut: dict[Edge, tuple[Edge, ...]] = {}  # see carrying._tried_at_cut
        self.has_sampled_delay = any(edge.sample is not None for edge in self.delayed_edges)
        self.event_edges = tuple([edge for edge in edges if not edge.is_polled])
        self.edges_by_event_type: dict[type, EventEdges] = {}  # see edges_for
        self.edges_by_local_type: dict[int, tuple[ref[type], EventEdges]] = {}
        self.immediate_edges = tuple([edge for edge in edges if edge.transition.immediate])
        self.needs_visit = bool(
            not self.is_simple or self.chart.keeps_history or self.has_cues or self.immediate_edges
        )
        self.has_polls = bool(self.polled_edges)
        self.first_poll = min([edge.not_before for edge in self.polled_edges], default=0)
        self.has_plain_guard = any(  # one that is called in every frame
            edge.when is not None and not edge.is_delayed for edge in self.polled_edges
        )


class Edge:
    """A transition as it applies to one source."""

    __slots__ = (
        "_cause", "cooldown", "delay", "firing", "has_effects", "is_delayed", "is_gated",
        "is_internal", "is_plain", "is_polled", "is_polled_from_any", "mode", "not_before", "on",
        "on_classes", "only_waits", "sample", "source", "target", "transition", "when",
    )  # fmt: skip

    def __init__(self, transition: Transition, source: Node, target: Node | None) -> None:
        self.transition = transition
        self.source = source
        self.target = target  # None for POP
        self.mode = transition.mode
        self.on = transition.on
        self.on_classes = classes_in(transition.on)
        self.when: Callable[..., object] | None = transition.when
        after: Any = transition.after
        self.sample: Any = after if callable(after) else None
        self.not_before: Ticks = 0 if after is None or callable(after) else ticks_to_wait(after)
        # In ticks, unless it is sampled: when it is due, and exactly.
        self.delay = None if callable(after) else (self.not_before, to_ticks(after or 0.0))
        self.cooldown = transition.cooldown
        self.has_effects = transition.action is not None or self.cooldown is not None
        self.is_gated = callable(after) or transition.on is DONE or self.cooldown is not None
        self.is_delayed = self.is_gated or self.not_before > 0
        self.is_polled = transition.is_polled
        self.only_waits = self.is_polled and self.when is None and self.cooldown is None
        self.is_polled_from_any = self.is_polled and transition.source is ANY
        self.is_internal = target is not None and is_internal(transition, source, target)
        # It changes to a sibling. A final state has no edges, so nothing can rule that out.
        self.is_plain = (
            target is not None
            and target.chart is source.chart
            and self.mode is CHANGE
            and not self.is_polled_from_any
        )
        self._cause: Cause | None = None
        self.firing: Firing | None = None  # one that serves every time, if there can be one

    def cause(self, event: object) -> Cause:
        if not self.is_polled:
            cause = Cause("event", "", event)
        elif self._cause is not None:
            return self._cause
        else:  # not made sooner, as naming a lambda reads its source
            is_timer = self.transition.after is not None and self.when is None
            kind: Any = "done" if self.on is DONE else "timer" if is_timer else "guard"
            self._cause = cause = Cause(kind, self.transition.condition)
        if self.transition.replace:
            object.__setattr__(cause, "_is_replace", True)
        return cause


EventEdges = tuple[tuple[Edge, ...], dict[object, tuple[Edge, ...]] | None]
"""The edges to try for events of one type, and those to try instead for some of its values."""


def is_internal(transition: Transition, source: Node, target: Node) -> bool:
    """Whether it is declared on a parent, and leads to a state inside that parent."""
    return transition.source is not ANY and source in target.path[:-1]


class Firing:
    """A transition that is being taken."""

    __slots__ = ("edge", "event", "machine")

    def __init__(self, edge: Edge, event: object, machine: Any) -> None:
        self.edge = edge
        self.event = event
        # Its source's, until its cooldown and action have been handled.
        self.machine: Any = machine if edge.has_effects else None


@mypyc_attr(weakrefs=True)
class Chart:
    """The states of one machine. A nested machine's chart belongs to its parent's node."""

    __slots__ = (
        "__weakref__", "_by_class", "_candidates", "_kinds", "address", "carries_time", "classes",
        "default", "factories", "has_deep_history", "has_destroy", "has_fade_hooks", "has_fades",
        "has_history", "has_init", "has_locks", "has_regions", "is_edited", "keeps_history", "keys",
        "known_matches", "level", "nodes", "nodes_by_key", "parent", "patches", "slot", "spec",
    )  # fmt: skip

    def __init__(
        self,
        spec: Spec,
        parent: Node | None = None,
        slot: int = 0,
        history: History = False,
        is_edited: bool = False,
    ) -> None:
        self.spec = spec
        self.parent = parent
        self.slot = slot  # its place among its parent's regions
        self.address: tuple[tuple[type, int], ...] = (
            (*parent.chart.address, (parent.cls, slot)) if parent else ()
        )
        self.level = len(parent.path) if parent else 0
        self.has_history = bool(history)
        self.has_deep_history = history == "deep"
        # Whether it may be resumed, by its own history or by a deep one above it.
        self.keeps_history = self.has_history or any(
            step.chart.has_deep_history for step in (parent.path if parent else ())
        )
        self.is_edited = is_edited  # if so, it serves one machine alone
        self.nodes: dict[type, Node] = {
            each.cls: Node(self, index, each) for index, each in enumerate(spec.states)
        }
        self.classes = tuple(self.nodes)
        # Each state's name in saved data.
        self.nodes_by_key = named = by_name(self.nodes.values(), lambda node: node.traits.name)
        self.keys: dict[type, str] = {node.cls: key for key, node in named.items()}
        self.default = self.nodes[spec.default]
        self.factories = tuple(each.factory for each in spec.states)
        self.has_regions = any(each.regions for each in spec.states)
        self.has_locks: bool = any(node.has_locks for node in self.nodes.values())
        self.has_fade_hooks = any(node.traits.has_fade for node in self.nodes.values())
        self.has_fades = bool(spec.fade_time) or any(
            node.traits.fade_out_time for node in self.nodes.values()
        )
        # These are about the whole tree, so only a root needs them.
        everything = [] if parent else list(self.walk())
        self.has_init = any(node.traits.has_init for node in everything)
        self.has_destroy = any(node.traits.has_destroy for node in everything)
        self.carries_time = any(node.chart.spec.carry_time for node in everything)
        self.patches = PatchDetector([node.cls for node in everything])
        self._by_class: dict[type, list[Node]] | None = None
        self._candidates: dict[type, tuple[Chart, list[Node]]] = {}
        self._kinds: set[type] | None = None
        self.known_matches: dict[type, tuple[Chart, set[type], set[type]]] = {}  # see matches_of

    def walk(self) -> Iterator[Node]:
        """The chart's nodes and all nodes below them, depth first."""
        pending = list(reversed(self.nodes.values()))
        while pending:
            node = pending.pop()
            yield node
            for region in reversed(node.regions):
                pending += reversed(region.nodes.values())

    def drop_transitions(self) -> None:
        """Drop every guard now. A chart has reference cycles, so only the collector frees it."""
        for node in self.nodes.values():
            for edge in node.polled_edges:
                edge.firing = None
            node.set_edges([])
            for region in node.regions:
                region.drop_transitions()
        self.spec = Spec(tuple(StateSpec(cls, cls) for cls in self.nodes), self.spec.default)

    @property
    def root(self) -> Chart:
        return self.parent.path[0].chart if self.parent else self

    @property
    def suffix(self) -> str:
        """The end of a child machine's full name, as in `/Combat` or `/Combat[1]`."""
        parent = self.parent
        if parent is None:
            return ""
        slot = f"[{self.slot}]" if len(parent.regions) > 1 else ""
        return f"{parent.chart.suffix}/{parent.traits.name}{slot}"

    def search(self, matches: Callable[[Node], bool]) -> tuple[Chart, list[Node]]:
        """The nearest matches, and the chart that they are in or below.

        It looks in this chart, then below it, then the same way from each ancestor.
        """
        scope = self
        while True:
            found = list(filter(matches, scope.nodes.values())) or list(
                filter(matches, scope.walk())
            )
            if found or scope.parent is None:
                return scope, found
            scope = scope.parent.chart

    def candidates(self, cls: type) -> tuple[Chart, list[Node]]:
        """Search for exactly this class or, if the whole tree lacks it, for its subclasses."""
        result = self._candidates.get(cls)
        if result is None:
            if not self._has_kind(cls):  # not remembered, since a class can hold a game's entity
                return self.root, []
            result = self._search_exactly(cls)
            if not result[1]:
                result = self.search(lambda node: cls in node.cls.__mro__)
            self._candidates[cls] = result
        return result

    def matches_of(self, cls: type) -> tuple[Chart, set[type], set[type]]:
        """For `is_in`: where to look, the states that count, and the parents that lead to one."""
        scope, nodes = self.candidates(cls)
        if not nodes:
            return scope, set(), set()
        classes: set[type] = {it.cls for it in nodes if it.cls is cls or cls in it.replaces}
        if classes:
            classes.add(cls)
        else:
            classes = {node.cls for node in scope.walk() if cls in node.cls.__mro__}
        found = [node for each in classes for node in scope._nodes_of(each)]
        parents: set[type] = {step.cls for node in found for step in node.path[scope.level : -1]}
        self.known_matches[cls] = scope, classes, parents
        return scope, classes, parents

    def _has_kind(self, cls: type) -> bool:
        """Whether any state in the whole tree is of this class, or of a subclass."""
        root = self.root
        if root._kinds is None:
            root._kinds = {cls for it in root.walk() for cls in (*it.cls.__mro__, *it.replaces)}
        return cls in root._kinds

    def _search_exactly(self, cls: type) -> tuple[Chart, list[Node]]:
        """`search` for one class, or the state that took its place in `Blueprint.extend`."""
        if cls in self.nodes:
            return self, [self.nodes[cls]]
        found = self._nodes_of(cls)
        if found or self.parent is None:
            return self, [node for node in found if node.chart is self] or found
        return self.parent.chart._search_exactly(cls)

    def _nodes_of(self, cls: type) -> list[Node]:
        """Those here and below. It uses an index, since every transition's target is found so."""
        if self._by_class is None:
            index: dict[type, list[Node]] = {}
            for node in self.walk():
                for each in node.cls, *node.replaces:
                    index.setdefault(each, []).append(node)
            self._by_class = index  # only when it is whole, since threads may share a chart
        return self._by_class.get(cls, [])

    def named(self, name: str) -> tuple[Chart, list[Node]]:
        """Search for that name. In a machine that lacks it, a state that took its place counts."""

        def matches(node: Node) -> bool:
            if node.replaces and name in map(name_of, node.replaces):
                names = [each.traits.name for each in node.chart.nodes.values()]
                if name not in names:
                    return True
            return node.traits.name == name

        return self.search(matches)


def prefer_active(scope: Chart, nodes: list[Node], is_active: Callable[[Node], bool]) -> list[Node]:
    """Of matches below `scope`: those in running machines, else under its current state."""
    running = [node for node in nodes if node.chart.parent and is_active(node.chart.parent)]
    below = [
        node for node in nodes if node.chart is not scope and is_active(node.path[scope.level])
    ]
    return running or below or nodes


def place_of(node: Node) -> str:
    return "/".join(step.traits.name for step in node.path)


def explain_ambiguity(asked: str, nodes: list[Node]) -> str:
    if len({node.cls for node in nodes}) == 1:
        fix = "Ask the child machine that holds the one you mean, or give each its own subclass."
    elif len({node.traits.name for node in nodes}) == 1:
        fix = "Name the exact class, or give each its own state_name."
    else:
        fix = "Name the exact class."
    return f"{asked} could mean {' or '.join(map(place_of, nodes))}. {fix}"


def explain_absence(cls: type, chart: Chart) -> str:
    name, nodes = name_of(cls), list(chart.root.walk())
    names = ", ".join(node.traits.name for node in nodes)
    if not is_subclass(cls, FsmState):
        fix = "Use one of those, or derive it from FsmState."
    elif same_name := explain_same_name(cls, [node.cls for node in nodes]):
        fix = same_name
    else:
        fix = "Use one of those, or add it to the machine."
    return f"has no state {name}. Its states are {names}. {fix}"
