"""Works out which state, child and transition of an old description is which in a new one."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from types import CodeType, FunctionType
from typing import TypeVar

import attrs

from .._definition.bytecode import closure_of, without_positions
from .._definition.hooks import name_of
from .._definition.spec import Spec, StateSpec
from .._definition.transition import Transition
from .._errors import show

V = TypeVar("V")


class Match:
    """One machine's description, before and after.

    `interim` is the new description with the removed states and children put back at its end. A
    machine runs on that while it leaves them, and everything old has a place in it.
    """

    __slots__ = ("classes", "interim", "new", "old", "regions", "removed", "slot", "transitions")

    def __init__(self, old: Spec, new: Spec | None, slot: int = 0) -> None:
        self.old = old
        self.new = new  # None if this child machine has been removed
        self.slot = slot  # its place among its parent's regions, in `interim`
        target = new or attrs.evolve(old, states=(), transitions=())
        states = list(target.states)
        places = _pair(old.states, states, lambda each: each.cls, lambda each: name_of(each.cls))
        self.classes: dict[type, type] = {}
        self.removed: set[type] = set()
        self.regions: dict[type, list[Match]] = {}
        for state, place in zip(old.states, places, strict=True):
            if place is None:
                self.removed.add(state.cls)
                place = len(states)
                states.append(attrs.evolve(state, regions=()))
            self.classes[state.cls] = states[place].cls
            states[place] = self._match_regions(state, states[place])
        self.interim = attrs.evolve(target, states=tuple(states))
        places = _pair(old.transitions, target.transitions, *_TRANSITION_KEYS)
        self.transitions = {
            transition: target.transitions[place]
            for transition, place in zip(old.transitions, places, strict=True)
            if place is not None
        }

    def _match_regions(self, old: StateSpec, new: StateSpec) -> StateSpec:
        regions = list(new.regions)
        matches = self.regions[old.cls] = list[Match]()
        places = _pair(old.regions, regions, *_REGION_KEYS)
        for region, place in zip(old.regions, places, strict=True):
            if place is None:
                matches.append(Match(region, None, len(regions)))
                regions.append(matches[-1].interim)
            else:
                matches.append(Match(region, regions[place], place))
                regions[place] = matches[-1].interim
        return attrs.evolve(new, regions=tuple(regions))

    def walk(self) -> Iterator[Match]:
        yield self
        for matches in self.regions.values():
            for match in matches:
                yield from match.walk()


def _pair(olds: Sequence[V], news: Sequence[V], *keys: Callable[[V], Hashable]) -> list[int | None]:
    """Each old item's index in `news`. Each key in turn pairs those still left over, in order."""
    places: list[int | None] = [None] * len(olds)
    for key in keys:
        if None not in places:
            break
        taken, spare = set(places), dict[Hashable, deque[int]]()
        for place, new in enumerate(news):
            if place not in taken:
                spare.setdefault(key(new), deque()).append(place)
        for at, old in enumerate(olds):
            if places[at] is None and (candidates := spare.get(key(old))):
                places[at] = candidates.popleft()
    return places


def outline_of(value: object) -> Hashable:
    """What stays the same about a function or a value when its file is run again."""
    if isinstance(value, FunctionType) and type(value.__code__) is CodeType:  # a mock's is not
        return without_positions(value.__code__)
    return value if isinstance(value, type) else show(value)


def _data_of(value: object) -> Hashable:
    """The text and numbers that a function has captured. They tell apart those from one loop."""
    if not isinstance(value, FunctionType):
        return None
    data = *(value.__defaults__ or ()), *closure_of(value).values()
    return tuple([each for each in data if type(each) in (str, int, float)])


def _conditions(transition: Transition) -> Hashable:
    return _ends(transition), *map(outline_of, (transition.on, transition.when, transition.after))


def _ends(transition: Transition) -> Hashable:
    ends = transition.source, transition.target
    return tuple([name_of(end) if isinstance(end, type) else end for end in ends])


_REGION_KEYS: tuple[Callable[[Spec], Hashable], ...] = (
    lambda region: region.blueprint,
    lambda region: frozenset([name_of(each.cls) for each in region.states]),
    lambda region: name_of(region.default),
    lambda region: None,
)
_TRANSITION_KEYS: tuple[Callable[[Transition], Hashable], ...] = (
    lambda each: each,
    lambda each: (_conditions(each), _data_of(each.when), _data_of(each.after)),
    _conditions,
    lambda each: (_ends(each), outline_of(each.on), callable(each.after)),
    lambda each: (_ends(each), each.is_polled),
)
