"""A chart is a description worked out for speed. All machines made from it share one."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from .spec import Spec, StateSpec
from .state import FsmState
from .traits import StateClass, traits_of

if TYPE_CHECKING:
    from .edges import Edge


class Node:
    """One state's place in a tree of charts."""

    __slots__ = (
        "chart", "cls", "event_edges", "index", "is_direct", "is_inline", "is_polled", "is_simple",
        "may_idle", "path", "polled_edges", "polls", "regions", "traits",
    )  # fmt: skip

    def __init__(self, chart: Chart, index: int, spec: StateSpec) -> None:
        self.chart = chart
        self.index = index  # where a machine keeps its instance
        self.cls = spec.cls
        self.traits = traits_of(spec.cls)
        self.path: tuple[Node, ...] = (*chart.parent.path, self) if chart.parent else (self,)
        self.regions = tuple(
            [
                Chart(region, self, slot, spec.has_history)
                for slot, region in enumerate(spec.regions)
            ]
        )
        self.event_edges: tuple[Edge, ...] = ()
        self.polled_edges: tuple[Edge, ...] = ()
        # The polled edges again, each after the first test that it must pass.
        self.polls: tuple[tuple[Callable[..., object], Edge], ...] = ()
        self.is_simple = not self.regions and not self.traits.has_script  # it has nothing to open
        self.is_direct = self.is_simple and self.traits.fade_out_time is None
        self.may_idle = self.is_inline = self.is_polled = False
        self.choose_lane()

    def choose_lane(self) -> None:
        """Say how little a frame in this state can get away with: see `retune`."""
        is_light = not (self.regions or self.chart.parent or self.traits.has_lock)
        self.may_idle = not self.traits.has_update and not any(
            edge.has_only_guard for edge in self.polled_edges
        )
        self.is_inline = is_light and not self.may_idle and not self.polls
        self.is_polled = is_light and not self.may_idle and not self.is_inline


class Chart:
    """The states of one machine. A nested machine's chart hangs from its parent's node."""

    __slots__ = (
        "__weakref__", "_candidates", "address", "default", "factories", "has_destroy",
        "has_fade_hooks", "has_history", "has_init", "has_locks", "has_regions", "is_edited",
        "level", "nodes", "parent", "shortcuts", "slot", "spec", "starts_simply",
    )  # fmt: skip

    def __init__(
        self, spec: Spec, parent: Node | None = None, slot: int = 0, has_history: bool = False
    ) -> None:
        self.spec = spec
        self.parent = parent
        self.slot = slot  # its place among its parent's regions
        self.address: tuple[tuple[type, int], ...] = (
            (*parent.chart.address, (parent.cls, slot)) if parent else ()
        )
        self.level = len(parent.path) if parent else 0
        self.has_history = has_history
        self.is_edited = False  # if so, it serves one machine alone
        self.nodes = {each.cls: Node(self, index, each) for index, each in enumerate(spec.states)}
        self.default = self.nodes[spec.default]
        self.factories = tuple(each.factory for each in spec.states)
        self.has_regions = any(each.regions for each in spec.states)
        self.has_init = any(node.traits.has_init for node in self.walk())
        self.has_fade_hooks = any(node.traits.has_fade for node in self.nodes.values())
        self.has_destroy = any(node.traits.has_destroy for node in self.walk())
        self.has_locks = any(node.traits.has_lock for node in self.walk())
        self.shortcuts: dict[object, Node] = {
            cls: node
            for cls, node in self.nodes.items()
            if node.is_direct and 0 in node.traits.enter.counts
        }
        self.starts_simply = self.default.cls in self.shortcuts and not (
            self.has_init or spec.fade_time
        )
        self._candidates: dict[type, tuple[Chart, list[Node]]] = {}

    def walk(self) -> Iterator[Node]:
        """Its nodes and all below them, depth first."""
        pending = list(reversed(self.nodes.values()))
        while pending:
            node = pending.pop()
            yield node
            for region in reversed(node.regions):
                pending += reversed(region.nodes.values())

    def drop_transitions(self) -> None:
        """Let go of every guard. A chart is full of cycles, so only the collector frees it."""
        for node in self.nodes.values():
            node.event_edges = node.polled_edges = node.polls = ()
            for region in node.regions:
                region.drop_transitions()
        self.spec = Spec(tuple(StateSpec(cls, cls) for cls in self.nodes), self.spec.default)

    @property
    def root(self) -> Chart:
        return self.parent.path[0].chart if self.parent else self

    @property
    def suffix(self) -> str:
        """What tells a child machine's name from its root's, as in `/Combat` or `/Combat[1]`."""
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
            result = self.search(lambda node: node.cls is cls)
            if not result[1]:
                result = self.search(lambda node: cls in node.cls.__mro__)
            if result[1]:
                self._candidates[cls] = result
        return result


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
        mend = "Ask the child machine that holds the one you mean, or give each its own subclass."
    else:
        mend = "Name the exact class, or give each its own state_name."
    return f"{asked} could mean {' or '.join(map(place_of, nodes))}. {mend}"


@lru_cache(maxsize=1024)
def chart_of(*classes: type) -> Chart | None:
    """The chart for states of these classes, or None unless they are distinct state classes."""
    states: list[StateClass] = [cls for cls in classes if issubclass(cls, FsmState)]
    if not states or len(set(states)) != len(classes):
        return None
    return Chart(Spec(tuple(StateSpec(cls, cls) for cls in states), states[0]))
