"""A machine's description as a value. An edit makes a new one."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import attrs

from .._errors import GameFrameworkError
from .hooks import name_of
from .state import FsmState
from .traits import StateClass
from .transition import ANY, Transition, check_state_argument


@attrs.frozen(eq=False)
class StateSpec:
    cls: StateClass
    factory: Callable[[], FsmState[Any]]
    regions: tuple[Spec, ...] = ()
    has_history: bool = False


@attrs.frozen(eq=False)
class Spec:
    states: tuple[StateSpec, ...]
    default: StateClass
    transitions: tuple[Transition, ...] = ()
    fade_time: float = 0.0
    blueprint: object = None
    """The one that it came from, before any edits."""

    def own_state(self, state: object, who: object) -> StateClass:
        """The class, among this machine's own states, that `state` stands for."""
        cls = check_state_argument(state, who)
        classes = [each.cls for each in self.states]
        matches = [cls] if cls in classes else [each for each in classes if cls in each.__mro__]
        if len(matches) == 1:
            return matches[0]
        names = ", ".join(map(name_of, matches or classes))
        if matches:
            raise GameFrameworkError(
                f"{who}: {name_of(cls)} could mean {names}. Name the exact class."
            )
        raise GameFrameworkError(
            f"{who}: {name_of(cls)} is not one of its own states, which are {names}. "
            "Add it to them or, if it is nested, make this call on the child that holds it."
        )

    def with_transitions(self, added: Iterable[Transition], who: object) -> Spec:
        # By source, so that a state named twice in one call does not run its guard twice.
        by_source = {
            ANY if each.source is ANY else self.own_state(each.source, who): each for each in added
        }
        resolved = (attrs.evolve(each, source=source) for source, each in by_source.items())
        return attrs.evolve(self, transitions=(*self.transitions, *resolved))
