"""Checks saved data against a machine's chart. It touches no machine."""

from __future__ import annotations

from collections.abc import Callable, Mapping

import attrs

from ..._definition.chart import Chart, Node
from ..._definition.state import FsmState
from ..._definition.transition import Mode, Transition
from ..features.fades import Fade
from ..features.pace import Pace
from ..route import Route
from .attributes import can_hold
from .fields import Field
from .image import MachineImage, RequestImage, StayImage, TreeImage
from .naming import drawn_transitions, keys_of

_NOTHING_SAVED: Mapping[str, object] = {"attributes": {}, "children": []}


@attrs.frozen
class Reader:
    root: Chart
    decode: Callable[[Field], object]
    renamed: Mapping[str, str | None] = attrs.Factory(dict[str, str | None])

    def read(self, machine: Field, requests: Field, posted: Field) -> TreeImage:
        image = self._machine(machine, self.root)
        events = [self.decode(each) for each in posted]
        for field, event in zip(posted, events, strict=True):
            if isinstance(event, type) or not image.stack:
                raise field.damaged("an event for a running machine")
        return TreeImage(image, [self._request(each, image) for each in requests], events)

    def _is_dropped(self, name: str) -> bool:
        return self.renamed.get(name, name) is None

    def _node(self, field: Field, chart: Chart, name: str | None = None) -> Node:
        name = field.text() if name is None else name
        keys = {key: cls for cls, key in keys_of(chart).items()}
        now = self.renamed.get(name, name)
        if now is None or now not in keys:
            raise field.error(
                f"names the state {name!r}, but the machine has only {', '.join(keys)} there. "
                f'If it was renamed, pass renamed={{"{name}": "NewName"}}.'
            )
        return chart.nodes[keys[now]]

    def _machine(self, field: Field, chart: Chart) -> MachineImage:
        stack, previous, history, fade_time, fade, pace, states = field.record(
            "stack", "previous", "history", "fade_time", "fade", "pace", "states"
        )
        stays = [self._stay(each, chart) for each in stack]
        if len({stay.node for stay in stays}) != len(stays):
            raise stack.error("holds one state twice. The data is damaged.")
        has_previous = not previous.is_none and not self._is_dropped(previous.text())
        image = MachineImage(
            stays,
            self._node(previous, chart) if has_previous else None,
            self._history(history, chart),
            None if fade_time.is_none else fade_time.amount(),
            None if fade.is_none else self._fade(fade, chart, stays),
            None if pace.is_none else _pace(pace),
        )
        for name, state in states.entries().items():
            is_gone = self.renamed.get(name, name) not in keys_of(chart).values()
            is_moot = is_gone and state.value == _NOTHING_SAVED
            if not (is_moot or self._is_dropped(name)):
                self._state(state, self._node(state, chart, name), image)
        return image

    def _state(self, field: Field, node: Node, image: MachineImage) -> None:
        attributes, children = field.record("attributes", "children")
        if node.cls in image.attributes:  # two old states have become one
            if field.value == _NOTHING_SAVED:
                return
            if image.attributes[node.cls] or image.children[node.cls]:
                raise field.error(f"is the second entry for {node.traits.name}. Check `renamed`.")
        values = image.attributes[node.cls] = {}
        for name, value in attributes.entries().items():
            if not can_hold(node.cls, name) or callable(getattr(FsmState, name, None)):
                raise value.error(f"is not an attribute that {node.traits.name} can hold.")
            values[name] = self.decode(value)
        saved = list(children)
        if len(saved) > len(node.regions):
            raise children.error(f"has more machines than are nested in {node.traits.name} now.")
        images = image.children[node.cls] = list(map(self._machine, saved, node.regions))
        stay = next((each for each in image.stack if each.node is node), None)
        for child, child_image in zip(saved, images, strict=True):
            if bool(child_image.stack) != (stay is not None) and not (stay and stay.unopened):
                raise child.error("must run just when its parent does. The data is damaged.")

    def _stay(self, field: Field, chart: Chart) -> StayImage:
        state, time, delays, script, entered_with, unopened, saved = field.record(
            "state", "time", "delays", "script", "entered_with", "unopened", "saved"
        )
        node = self._node(state, chart)
        stay = StayImage(
            node,
            time.amount(),
            self._delays(delays, node),
            script.one_of(None, "returned", "failed"),
            None if entered_with.is_none else self._route(entered_with),
            None if unopened.is_none else self._route(unopened, may_be_done=node),
            self.decode(saved),
        )
        if stay.entered_with and stay.entered_with.target is not node:
            raise entered_with.damaged(f"the way into {node.traits.name}")
        if stay.unopened and node not in stay.unopened.target.path:
            raise unopened.damaged(f"a way through {node.traits.name}")
        return stay

    def _delays(self, field: Field, node: Node) -> dict[Transition, float]:
        # A delay whose transition has gone is moot, so it is checked but not kept.
        transitions = drawn_transitions(node)
        delays: dict[Transition, float] = {}
        for name, drawn in field.entries().items():
            seconds = [None if each.is_none else each.amount() for each in drawn]
            targeting = transitions.get(self.renamed.get(name, name) or "", [])
            delays |= {
                key: each for key, each in zip(targeting, seconds, strict=False) if each is not None
            }
        return delays

    def _history(self, field: Field, chart: Chart) -> Route | None:
        if field.is_none:
            return None
        path = list(field.record("path", "args", "kwargs")[0])
        if path and self._is_dropped(path[-1].text()):
            return None
        route = self._route(field)
        if route.target.chart is not chart:
            raise field.damaged("a state of the same machine")
        return route if chart.has_history else None

    def _fade(self, field: Field, chart: Chart, stays: list[StayImage]) -> Fade:
        others, duration, elapsed = field.record("from", "duration", "elapsed")
        weights: dict[type, float] = {
            self._node(name, chart).cls: weight.amount()
            for name, weight in map(Field.pair, others)
            if not self._is_dropped(name.text())
        }
        if not stays or stays[-1].node.cls in weights or sum(weights.values()) > 1 + 1e-9:
            raise others.damaged(
                "the weights of states other than the current one, at most 1 in all"
            )
        return Fade(stays[-1].node.cls, weights, duration.amount(), elapsed.amount())

    def _follow(self, steps: list[Field]) -> tuple[Chart, Node | None]:
        """Follow names and region numbers in turn, to a chart and perhaps a state in it."""
        chart, node = self.root, None
        for step in steps:
            if node is None:
                node = self._node(step, chart)
            else:
                chart, node = node.regions[step.index(len(node.regions))], None
        return chart, node

    def _route(
        self, field: Field, mode: Mode = Mode.CHANGE, may_be_done: Node | None = None
    ) -> Route:
        path, args, kwargs = field.record("path", "args", "kwargs")
        _, node = self._follow(list(path))
        if node is None:
            raise path.damaged("the way to a state")
        keywords = {name.text(): self.decode(value) for name, value in map(Field.pair, kwargs)}
        route = Route(node, tuple(map(self.decode, args)), keywords, None, mode)
        if node is not may_be_done and (
            mismatch := node.traits.enter.mismatch(route.args, keywords)
        ):
            raise args.error(f"does not fit {node.traits.name}.on_enter: {mismatch}.")
        return route

    def _request(self, field: Field, image: MachineImage) -> RequestImage:
        asked, changes, mode, route = field.record("asked", "changes", "mode", "route")
        request = RequestImage(
            self._running(asked, image),
            self._running(changes, image),
            self._route(route, Mode[mode.one_of("change", "push", "replace").upper()]),
        )
        if not any(step.chart is request.pivot for step in request.route.target.path):
            raise changes.damaged("a machine on the way to the request's target")
        return request

    def _running(self, field: Field, image: MachineImage) -> Chart:
        chart, node = self._follow(list(field))
        for state_class, slot in chart.address:
            image = image.child(state_class, slot)
        if node is not None or not image.stack:
            raise field.damaged("the way to a running machine")
        return chart


def _pace(field: Field) -> Pace:
    paused, *amounts = field.record(*attrs.fields_dict(Pace))
    return Pace(paused.flag(), *map(Field.amount, amounts))
