"""Tells watchers of every change of state, and why it happened."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal

import attrs

from ..._definition.callables import check_function
from ..._definition.hooks import name_of
from ..._definition.state import FsmState
from ..._definition.transition import DONE
from ..._errors import show
from ..extras import BETWEEN_VISITS, own_extras
from ..faults import Errors, add_note, check_alive, label
from ..lanes import retune_tree
from ..route import Trigger
from ..tree import is_within

if TYPE_CHECKING:
    from ..fsm import Fsm


@attrs.frozen
class Cause:
    """Why a state changed. `str(cause)` says it in a few words."""

    kind: Literal["call", "event", "timer", "guard", "done"]
    """`call` for code that asked; otherwise what a declared transition waited for."""
    _text: str = attrs.field(alias="text", repr=False)
    event: object = None
    """The event, if `kind` is `event`."""

    def __str__(self) -> str:
        # Not made earlier, as an event's repr may be slow and most causes are never read.
        return f"on {show(self.event)}" if self.kind == "event" else self._text


@attrs.frozen
class StateChange:
    """One change of state, as an observer gets it, between `on_leave` and `on_enter`."""

    fsm: Fsm[Any]
    """The machine, or child machine, that changes."""
    source: type[FsmState[Any]] | None
    """The state's class before, or None for a start."""
    target: type[FsmState[Any]] | None
    """The state's class after, or None for a stop."""
    cause: Cause
    """What set it off."""

    def __str__(self) -> str:
        source = name_of(self.source) if self.source else "(start)"
        target = name_of(self.target) if self.target else "(stop)"
        return f"{self.fsm.full_name}: {source} -> {target} ({self.cause})"


@attrs.define(eq=False)
class Observer:
    callback: Callable[[StateChange], object] | None
    """None once cancelled."""
    below: Fsm[Any] | None = None
    """The child machine that it watches, if it does not watch the whole tree."""


def make_observer(callback: Callable[[StateChange], object], who: object) -> Observer:
    check_function(callback, ("change",), f"{who}: the observer")
    return Observer(callback)


def observe(fsm: Fsm[Any], callback: Callable[[StateChange], object]) -> Callable[[], None]:
    check_alive(fsm, "be observed")
    root, observer = fsm._root, make_observer(callback, label(fsm))
    observer.below = None if fsm is root else fsm
    extras = own_extras(root)
    extras.observers += (observer,)
    retune_tree(root)

    def cancel() -> None:
        observer.callback = None
        extras = root._extras
        if observer in extras.observers:
            extras.observers = tuple(each for each in extras.observers if each is not observer)
            retune_tree(root)

    return cancel


def notify(
    fsm: Fsm[Any], source: type | None, target: type | None, trigger: Trigger, errors: Errors
) -> None:
    root = fsm._root
    change = StateChange(fsm, source, target, describe(trigger))
    fsm._mark = BETWEEN_VISITS
    was_destroyed = root._is_destroyed
    of_manager = () if root._manager is None else root._manager._observers
    for observer in (*root._extras.observers, *of_manager):
        if root._is_destroyed and not was_destroyed:
            return  # the rest have heard that it stopped, and this change will not happen
        is_watching = observer.below is None or is_within(fsm, observer.below)
        if observer.callback is not None and is_watching:
            try:
                observer.callback(change)
            except BaseException as error:
                add_note(error, f"Raised in an observer of {change}.")
                errors.append(error)


def describe(trigger: Trigger) -> Cause:
    if trigger is None:
        return Cause("call", _find_call())
    transition, event = trigger
    if not transition.is_polled:
        return Cause("event", "", event)
    if transition.on is DONE:
        return Cause("done", transition.condition)
    is_timer = transition.after is not None and transition.when is None
    return Cause("timer" if is_timer else "guard", transition.condition)


def _find_call() -> str:
    """The innermost call from the game into the library, with its file and line."""
    frame = sys._getframe()
    while frame.f_back is not None:
        caller = frame.f_back
        if caller.f_globals.get("__name__", "").partition(".")[0] != "gameframework":
            file = caller.f_code.co_filename.replace("\\", "/").rpartition("/")[2]
            return f"{frame.f_code.co_name} at {file}:{caller.f_lineno}"
        frame = caller
    return "a call"
