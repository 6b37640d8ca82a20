"""A machine's description as a value. An edit makes a new one."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from typing import Any, Literal

import attrs

from .._errors import GameFrameworkError
from .hooks import name_of
from .names import full_name_of
from .state import FsmState
from .traits import StateClass
from .transition import ANY, Transition, check_state_argument

History = bool | Literal["deep"]


@attrs.frozen(eq=False)
class StateSpec:
    cls: StateClass
    factory: Callable[[], FsmState[Any]]
    regions: tuple[Spec, ...] = ()
    has_history: History = False
    replaces: tuple[type, ...] = ()
    """The states whose place it took in `Blueprint.extend`."""


@attrs.frozen(eq=False)
class Spec:
    states: tuple[StateSpec, ...]
    default: StateClass
    transitions: tuple[Transition, ...] = ()
    fade_time: float = 0.0
    blueprint: object = None
    """The one that it came from, before any edits."""
    carry_time: bool = False
    transitions_first: bool = False

    def own_state(self, state: object, who: object) -> StateClass:
        """The class, among this machine's own states, that `state` stands for."""
        return StateIndex(self.states).find(state, who)

    def with_transitions(self, added: Iterable[Transition], who: object) -> Spec:
        resolved = StateIndex(self.states).resolve_sources(added, who)
        return attrs.evolve(self, transitions=(*self.transitions, *resolved))


class StateIndex:
    """One machine's own states, by their classes and by their base classes."""

    __slots__ = ("_by_base",)

    def __init__(self, states: Collection[StateSpec]) -> None:
        self._by_base: dict[type, dict[type, StateClass]] = {}
        for each in states:
            for base in each.cls.__mro__:
                self._by_base.setdefault(base, {})[each.cls] = each.cls
        for each in states:
            for base in each.replaces:
                self._by_base.setdefault(base, {}).setdefault(base, each.cls)

    def find(self, state: object, who: object) -> StateClass:
        """The exact class or, failing that, its one subclass here."""
        cls = check_state_argument(state, who)
        matches = self._by_base.get(cls, {})
        if cls in matches or len(matches) == 1:
            return matches.get(cls) or next(iter(matches.values()))
        names = ", ".join(map(name_of, matches or self._by_base[object]))
        if matches:
            raise GameFrameworkError(
                f"{who}: {name_of(cls)} could mean {names}. Name the exact class. "
                "For a transition from each of them, give a tuple of the classes."
            )
        fix = explain_same_name(cls, self._by_base[object]) or (
            "Add it to them or, if it is nested, make this call on the child that holds it."
        )
        raise GameFrameworkError(
            f"{who}: {name_of(cls)} is not one of its own states, which are {names}. {fix}"
        )

    def resolve_sources(self, transitions: Iterable[Transition], who: object) -> list[Transition]:
        # By source, so that a state named twice in one call does not run its guard twice.
        by_source = {
            ANY if each.source is ANY else self.find(each.source, who): each for each in transitions
        }
        return [
            attrs.evolve(each, source=source, excluded=self.excluded(each.excluded, who))
            for source, each in by_source.items()
        ]

    def excluded(self, states: Iterable[object], who: object) -> tuple[type, ...]:
        """Check the classes of `ANY.excluding`. A base class stays, for states that come later."""
        classes = [check_state_argument(each, f"{who}, ANY.excluding") for each in states]
        for cls in classes:
            if cls not in self._by_base:
                self.find(cls, who)  # which says what is wrong
        return tuple(dict.fromkeys(self._by_base[cls].get(cls, cls) for cls in classes))


def explain_same_name(cls: type, states: Iterable[type]) -> str | None:
    """The advice for a class that is not among `states`, if one of them has its name."""
    name = name_of(cls)
    for state in states:
        if name_of(state) == name:
            return (
                f"The {name} that it has is another class, {full_name_of(state)}, and this "
                f"one is {full_name_of(cls)}. A reload, or a file that is imported under two "
                f"names, can cause this. Use the machine's own, as in "
                f'fsm.find_state("{name}").'
            )
    return None
