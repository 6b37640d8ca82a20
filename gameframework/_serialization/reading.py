"""Checks saved data against a machine's chart. It touches no machine."""

from __future__ import annotations

from collections.abc import Mapping

from .._definition.chart import Chart, Edge, Node, place_of
from .._definition.hooks import overrides
from .._definition.names import match
from .._definition.state import FsmState
from .._definition.transition import Mode
from .._errors import SnapshotError
from .._features.countdowns import Countdowns
from .._features.fade import Fade
from .._features.pace import Pace
from .._features.visit import Entry
from .._fields import Field
from .attributes import can_hold, may_be_saved
from .format import ENTRY_KEYS, MACHINE_KEYS, STATE_KEYS, VISIT_KEYS, Decode
from .naming import deferred_transitions
from .parsed import ParsedMachine, ParsedRequest, ParsedTree, ParsedVisit
from .progress import read_cues, read_delays, read_fired
from .renaming import Merges, explain_absence, is_dropped, merge_error, names_on_stack

_NOTHING_SAVED: Mapping[str, object] = {"attributes": {}, "children": []}


class Reader:
    """A part that is absent, empty or plainly right costs no `Field`; most parts are."""

    __slots__ = ("decode", "is_pickle", "merges", "renamed", "root")

    def __init__(
        self,
        root: Chart,
        decode: Decode,
        renamed: Mapping[str, str | None],
        is_pickle: bool = False,
    ) -> None:
        self.root = root
        self.decode = decode
        self.renamed = renamed
        self.is_pickle = is_pickle  # so a message cannot advise `renamed`
        self.merges: dict[Chart, Merges] = {}

    def read(self, whole: Field) -> ParsedTree:
        """`whole` is known to have the keys of a tree."""
        parsed = ParsedTree(self._machine(whole.at("machine"), self.root), [], [])
        if whole.value["posted"] != []:
            posted = whole.at("posted")
            for at, data in enumerate(posted.as_list()):
                parsed.posted.append(event := self.decode(posted, at, data))
                if isinstance(event, type) or not parsed.machine.stack:
                    raise posted.at(at).damaged("an event for a running machine")
        if whole.value["requests"] != []:
            parsed.requests = [self._request(it, parsed.machine) for it in whole.at("requests")]
        return parsed

    def _node(self, field: Field, chart: Chart, name: str | None = None) -> Node:
        name = field.text() if name is None else name
        keys = chart.nodes_by_key
        now = self.renamed.get(name, name)
        if now is None or now not in keys:
            known = f"{', '.join(keys)} there"
            problem = explain_absence(name, self.renamed, "the machine", known, self.is_pickle)
            raise field.error(problem + self._about_namesake(name, chart))
        return keys[now]

    def _about_namesake(self, name: str, chart: Chart) -> str:
        for node in self.root.walk():
            if node.traits.name == name and node.chart is not chart:
                caution = "" if self.is_pickle else ", and `renamed` applies to it too"
                return (
                    f" Another machine has {place_of(node)}{caution}. If you moved the state or "
                    "reordered child machines, undo that to load this save."
                )
        return ""

    def _node_at(self, holder: Field, key: str, name: object, chart: Chart) -> Node:
        node = chart.nodes_by_key.get(name) if type(name) is str and not self.renamed else None
        return node or self._node(holder.at(key), chart)

    def _machine(self, field: Field, chart: Chart) -> ParsedMachine:
        stack, previous, history, fade_time, fade, pace, carry, timers, _ = field.values(
            MACHINE_KEYS
        )
        parsed, merges = ParsedMachine([], {}, {}), None
        if self.renamed:
            merges = self.merges[chart] = Merges(field, self.renamed)
        if stack != []:
            for visit in field.at("stack"):
                parsed.stack.append(self._visit(visit, chart))
            if len(stack) > 1 and len({visit.node for visit in parsed.stack}) != len(stack):
                raise field.at("stack").error(
                    f"holds one state twice: it has {', '.join(it['state'] for it in stack)}. "
                    + (
                        "Do not merge states of one stack."
                        if self.renamed
                        else "The data is damaged."
                    )
                )
        if previous is not None and not (
            type(previous) is str and is_dropped(previous, self.renamed)
        ):
            parsed.previous = self._node_at(field, "previous", previous, chart)
        if history is not None:
            parsed.history = self._history(field.at("history"), chart)
        if fade_time is not None:
            parsed.fade_time = field.at("fade_time").amount()
        if fade is not None:
            parsed.fade = self._fade(field.at("fade"), chart, field.at("stack"))
        if pace is not None:
            parsed.pace = Pace.load(field.at("pace"))
        if carry is not None:
            parsed.carry_time = _of_root(field.at("carry_time"), chart).flag()
        if timers != []:
            parsed.timers = Countdowns.load(_of_root(field.at("timers"), chart))
        states = field.at("states")
        records = states.as_dict()
        parsed.state_keys = (
            {self.renamed.get(it, it) for it in records} if self.renamed else records
        )
        for name, state in records.items():
            # One with nothing saved is as it was made, or else has gone and is not missed.
            if state != _NOTHING_SAVED and not is_dropped(name, self.renamed):
                record = states.child(name, state)
                has_children = merges is None or name not in merges.without_children
                self._state(record, self._node(record, chart, name), parsed, has_children)
        return parsed

    def _state(self, field: Field, node: Node, parsed: ParsedMachine, has_children: bool) -> None:
        attributes, children = field.values(STATE_KEYS)
        if attributes != {}:
            if node.cls in parsed.attributes:
                raise merge_error(field, node.traits.name)
            values = parsed.attributes[node.cls] = {}
            holder = field.at("attributes")
            for name, value in holder.as_dict().items():
                if not may_be_saved(node.cls, FsmState, name):
                    problem = f"is not an attribute that {node.traits.name} can hold."
                    raise holder.at(name).error(problem)
                if can_hold(node.cls, name):  # or it is a field that the class has dropped since
                    values[name] = self.decode(holder, name, value)
        if children != [] and has_children:
            parsed.children[node.cls] = self._children(field.at("children"), node, parsed)

    def _children(self, field: Field, node: Node, parent: ParsedMachine) -> list[ParsedMachine]:
        for at in range(len(node.regions), len(field.as_list())):
            self._check_removed_child(field.at(at), node)
        visit = None
        for each in parent.stack:
            if each.node is node:
                visit = each
        children = list(map(self._machine, field, node.regions))
        for at, child in enumerate(children):
            if bool(child.stack) != (visit is not None) and not (visit and visit.unopened):
                raise field.at(at).error("must run just when its parent does. The data is damaged.")
        return children

    def _check_removed_child(self, field: Field, parent: Node) -> None:
        """Refuse to lose a state that it was in, or that had anything saved, unless told to."""
        field.values(MACHINE_KEYS)
        names = names_on_stack(field)
        names += [key for key, it in field.at("states").as_dict().items() if it != _NOTHING_SAVED]
        lost = [name for name in names if not is_dropped(name, self.renamed)]
        # A pickle has made the machine already, and `renamed` would drop its namesakes' data too.
        if self.is_pickle:
            fix = "Nest it again to load this."
        elif any(node.traits.name in lost for node in self.root.walk()):
            fix = "Nest it again to load this, or delete the child that you removed from the data."
        elif lost:
            fix = f"To load without it, pass renamed={dict.fromkeys(lost)}."
        else:
            return
        raise field.error(f"is a machine that is no longer nested in {parent.traits.name}. {fix}")

    def _visit(self, field: Field, chart: Chart) -> ParsedVisit:
        state, time, rest, delays, conditions, fired, cues, script, entered, unopened, saved = (
            field.values(VISIT_KEYS)
        )
        node = self._node_at(field, "state", state, chart)
        visit = ParsedVisit(
            node, field.child("time", time).time(field.child("time_remainder", rest))
        )
        if delays != {} or conditions != {}:
            visit.delays = read_delays(
                field.at("delays"), field.at("conditions"), node, self.renamed
            )
        if fired != []:
            visit.fired = read_fired(field.at("fired"), node, self.renamed)
        if cues != {}:
            visit.cues = read_cues(field.at("cues"), node)
        if script is not None:
            visit.script = field.at("script").one_of(None, "returned", "failed")
        if entered is not None:
            visit.entered_with = self._entry(field.at("entered_with"), is_used=chart.keeps_history)
            if visit.entered_with.target is not node:
                raise field.at("entered_with").damaged(f"the way into {node.traits.name}")
        if unopened is not None:
            visit.unopened = self._entry(field.at("unopened"), may_be_done=node)
            if node not in visit.unopened.target.path:
                raise field.at("unopened").damaged(f"a way through {node.traits.name}")
        if saved is not None:
            visit.saved = self.decode(field, "saved", saved)
            if not (node.traits.has_save or overrides(node.cls, "on_restore", FsmState)):
                raise field.at("saved").error(
                    f"is what {state}.on_save returned, but nothing would read it now. "
                    f"Give {node.traits.name} an on_restore that takes it."
                )
        merges = self.merges.get(chart)
        if merges is not None and state in merges.names:
            # Its children may be the other state's, which were not running and are yet to start.
            visit.unopened = visit.unopened or Entry(node)
            if state in merges.replaced:
                visit.script = None  # what has ended was another state's script
        return visit

    def _history(self, field: Field, chart: Chart) -> Entry | None:
        field.values(ENTRY_KEYS)
        path = list(field.at("path")) if self.renamed else []
        if path and is_dropped(path[-1].text(), self.renamed):
            return None
        entry = self._entry(field, is_used=chart.keeps_history)
        if entry.target.chart is not chart:
            raise field.damaged("a state of the same machine")
        return entry if chart.keeps_history else None

    def _fade(self, field: Field, chart: Chart, stack: Field) -> Fade:
        def find(name: Field) -> type | None:
            return None if is_dropped(name.text(), self.renamed) else self._node(name, chart).cls

        current = [visit.entries()["state"] for visit in stack][-1:]
        return Fade.load(field, current[0] if current else None, find)

    def _follow(self, steps: Field) -> tuple[Chart, Node | None]:
        """Follow names and region numbers in turn, to a chart and perhaps a state in it."""
        chart, node = self.root, None
        for step in steps:
            if node is None:
                node = self._node(step, chart)
            elif (slot := step.index(2**53)) < len(node.regions):
                chart, node = node.regions[slot], None
            else:
                raise step.error(
                    f"leads into a machine that is not nested in {node.traits.name}. If you "
                    "removed that child, nest it again, or delete the request from the data. "
                    "Otherwise the data is damaged."
                )
        return chart, node

    def _entry(self, field: Field, may_be_done: Node | None = None, is_used: bool = True) -> Entry:
        _, args, kwargs = field.values(ENTRY_KEYS)
        _, node = self._follow(field.at("path"))
        if node is None:
            raise field.at("path").damaged("the way to a state")
        entry = Entry(node)
        if kwargs != []:
            entry.kwargs = {
                pair.pair()[0].text(): self.decode(pair, 1, pair.value[1])
                for pair in field.at("kwargs")
            }
        if args != []:
            holder = field.at("args")
            entry.args = tuple([self.decode(holder, *it) for it in enumerate(holder.as_list())])
        if node is may_be_done:
            return entry
        mismatch = node.traits.enter.mismatch(entry.args, entry.kwargs)
        if not mismatch:
            return entry
        merges = self.merges.get(node.chart)
        is_for_another = merges is not None and field.value["path"][-1] in merges.replaced
        if not is_used or (is_for_another and 0 in node.traits.enter.counts):
            return Entry(node)
        raise field.at("args").error(
            f"does not fit {node.traits.name}.on_enter: {mismatch}. Keep the parameters that it "
            "had, and give new ones defaults."
        )

    def _request(self, field: Field, parsed: ParsedMachine) -> ParsedRequest:
        asked, changes, mode, route, transition = field.record(
            "asked", "changes", "mode", "route", "transition"
        )
        entry = self._entry(route)
        request = ParsedRequest(
            self._running(asked, parsed),
            self._running(changes, parsed),
            entry,
            Mode[mode.one_of("change", "push", "replace").upper()],
            None if transition.is_none else self._deferred(transition, entry.target),
        )
        if not any(step.chart is request.domain for step in request.entry.target.path):
            raise changes.damaged("a machine on the way to the request's target")
        return request

    def _deferred(self, field: Field, target: Node) -> tuple[Edge, object] | None:
        """None if the transition has gone since. The request then waits as a call's would."""
        source, alike, index, event = field.record("source", "alike", "index", "event")
        _, node = self._follow(source)
        if node is None:
            raise source.damaged("the way to a state")
        words = [each.text() for each in alike]
        now = deferred_transitions(node).get(target.traits.name, [])
        transition = match(words, now)[index.index(len(words))]
        try:
            events = [self.decode(event, *each) for each in enumerate(event.as_list())]
        except SnapshotError as error:
            # With no action it is only the cause, so the game's `load` may fail, as for a dead id.
            if error.__cause__ is None or (transition and transition.action is not None):
                raise
            events = []
        for edge in node.event_edges:
            if edge.transition is transition and (events or edge.transition.action is None):
                return edge, events[0] if events else edge.on
        return None

    def _running(self, field: Field, parsed: ParsedMachine) -> Chart:
        chart, node = self._follow(field)
        for state_class, slot in chart.address:
            parsed = parsed.child(state_class, slot)
        if node is not None or not parsed.stack:
            raise field.damaged("the way to a running machine")
        return chart


def _of_root(setting: Field, chart: Chart) -> Field:
    if chart.parent is not None:
        raise setting.error("belongs to the root machine. The data is damaged.")
    return setting
