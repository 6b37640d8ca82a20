"""A batch's states, and the tag that a class stands for."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, cast

from .._definition.hooks import name_of
from .._errors import GameFrameworkError, is_subclass, show
from ._state import BatchState, check_batch_state_class, has_hook


class Roster:
    """Each sequence here is indexed by tag."""

    __slots__ = ("classes", "has_lock", "has_update", "names", "states", "who")

    def __init__(self, states: Sequence[BatchState[Any]], who: str) -> None:
        self.who = who
        self.states = tuple(states)
        self.classes = tuple(type(state) for state in states)
        if not states:
            raise self._usage_error(
                "it has no states. Write FsmBatch(owner, Idle(), capacity=100)."
            )
        for state in states:
            self._check_state(state)
        self.names = tuple(map(name_of, self.classes))
        self.has_update = tuple(has_hook(cls, "on_update") for cls in self.classes)
        self.has_lock = tuple(has_hook(cls, "can_leave") for cls in self.classes)

    def _check_state(self, state: object) -> None:
        if is_subclass(state, BatchState):
            name = cast("type", state).__name__
            raise self._usage_error(f"it takes instances of states. Write {name}(), not {name}.")
        if not is_subclass(type(state), BatchState):
            raise self._usage_error(
                f"got {show(state)} as a state. Pass instances of BatchState subclasses, one by "
                "one, after the owner; an FsmState works only in an Fsm."
            )
        cls = cast("type[BatchState[Any]]", type(state))
        check_batch_state_class(cls)  # again: a decorator may have changed it
        if self.classes.count(cls) > 1:
            raise self._usage_error(
                f"it has {name_of(cls)} twice. States are told apart by class: "
                "drop one, or make a subclass for it."
            )

    def tag_of(self, state: object) -> int:
        """The tag of that exact class or, failing that, of its one subclass here."""
        tags = self.tags_of(state)
        if len(tags) > 1:
            names = ", ".join(self.names[tag] for tag in tags)
            raise self._usage_error(
                f"{name_of(cast('type', state))} could mean {names}. Name the exact class."
            )
        return tags[0]

    def tags_of(self, state: object) -> list[int]:
        """The tag of that exact class or, failing that, those of its subclasses here."""
        if not is_subclass(state, BatchState):
            name = type(state).__name__
            raise self._usage_error(
                f"got an instance where a state class is needed. Write {name}, not {name}()."
                if isinstance(state, BatchState)
                else f"got {show(state)} where a state class is needed. "
                f"Pass one of {', '.join(self.names)}."
            )
        cls = cast("type[BatchState[Any]]", state)
        if cls in self.classes:
            return [self.classes.index(cls)]
        tags = [tag for tag, each in enumerate(self.classes) if cls in each.__mro__]
        if tags:
            return tags
        raise self._usage_error(
            f"it has no state {name_of(cls)}. Add it, or use one of {', '.join(self.names)}."
        )

    def _usage_error(self, problem: str) -> GameFrameworkError:
        return GameFrameworkError(f"{self.who}: {problem}")
