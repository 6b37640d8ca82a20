"""Tells observers of each change of state, and why it happened."""

from __future__ import annotations

import sys
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any, Final

from .._build import COMPILED
from .._definition.callables import check_function
from .._definition.cause import Cause
from .._definition.names import is_library_module
from .._errors import add_note
from .._features.state_change import StateChange, UnfrozenChange
from .._features.visit import SHUTDOWN, Trigger
from .execution import collect, set_locked
from .machine import Features, Host, Machine, Observer, own_features
from .tree import is_within

# Each place in the code is looked at once. The code is kept so that its id stays its own.
_calls: Final[dict[tuple[int, int, str], Any]] = {}  # see _describe
_MAX_CALLS: Final = 4096

_blank_change: Final[Callable[..., Any]] = UnfrozenChange
_StateChange: Final = StateChange
_get_frame: Final = sys._getframe


def observe(
    source: Machine | Host, callback: Callable[[Any], object], who: str
) -> Callable[[], None]:
    """Add an observer. The function that cancels it does not keep a root or a host alive."""
    check_function(callback, ("change",), f"{who}: the observer")
    below = source if isinstance(source, Machine) and source._parent is not None else None
    holder = own_features(source._root) if isinstance(source, Machine) else source
    observer = Observer(callback, below)
    add(holder, observer)
    return observer.cancel


def add(holder: Features | Host, observer: Observer) -> None:
    _drop_cancelled(holder)
    holder.observers = (*(holder.observers or ()), observer)


def remove(holder: Features | Host, observer: Observer) -> None:
    observer.cancel()
    _drop_cancelled(holder)


def _drop_cancelled(source: Features | Host) -> None:
    if source.observers is not None:
        live = [each for each in source.observers if each.callback is not None]
        source.observers = tuple(live) or None


def tool_observers(source: Machine | Host) -> tuple[Observer, ...]:
    holder = source._features if isinstance(source, Machine) else source
    return tuple([each for each in holder.observers or () if each.is_tool()])


def set_tool_observers(source: Machine | Host, tools: tuple[Observer, ...]) -> None:
    if tools != tool_observers(source):
        holder = own_features(source) if isinstance(source, Machine) else source
        others = [each for each in holder.observers or () if not each.is_tool()]
        holder.observers = (*others, *tools) or None


def notify(machine: Machine, source: type | None, target: type | None, trigger: Trigger) -> None:
    """Call the root's observers and then the manager's. They may not change state."""
    root = machine._root
    change: Any = _blank_change()
    change.fsm = machine
    change.source = source
    change.target = target
    change.cause = cause_of(trigger, _LIBRARY_FRAMES)
    change.__class__ = _StateChange
    was_destroyed, was_locked = root._is_destroyed, root._is_locked
    set_locked(root, True)
    for observer in (root._features.observers or ()) + (root._host.observers or ()):
        if root._is_destroyed and not was_destroyed:
            break  # the rest have heard that it stopped, and this change will not happen
        callback = observer.callback
        if callback is None:
            _drop_cancelled(root._features)
            _drop_cancelled(root._host)
        elif observer.below is None or is_within(machine, observer.below):
            try:
                callback(change)
            except BaseException as error:
                add_note(error, f"Raised in an observer of {change}.")
                collect(root, error)
    set_locked(root, was_locked)


def cause_of(trigger: Trigger, library_frames: int = 0) -> Cause:
    """For a call: the innermost one from the game into the library, with its file and line."""
    if trigger is not None and trigger is not SHUTDOWN:
        return trigger.edge.cause(trigger.event)
    try:
        frame: FrameType | None = _get_frame(library_frames)
    except ValueError:  # no Python code made the call
        frame = None
    call = "change_state"
    while frame is not None:
        code = frame.f_code
        key: Any = id(code), frame.f_lasti, call
        cause: Cause | None = (_calls.get(key) or _describe(frame, key))[0]
        if cause is not None:
            return cause
        call, frame = code.co_name, frame.f_back
    return Cause("call", "a call")


def _describe(frame: FrameType, key: tuple[int, int, str]) -> tuple[Cause | None, CodeType]:
    """Remember the cause for a place in a game's code, or None for one in the library's."""
    code, cause = frame.f_code, None
    if not is_library_module(frame.f_globals.get("__name__", "")):
        file = code.co_filename.replace("\\", "/").rpartition("/")[2]
        cause = Cause("call", f"{key[2]} at {file}:{frame.f_lineno}")
    if len(_calls) >= _MAX_CALLS:
        _calls.clear()
    _calls[key] = cause, code
    return cause, code


# The frames from `cause_of` to `change_state` are skipped, since looking at one is slow. Every
# other call that changes state has at least one more. Compiled, it alone has a frame.
_LIBRARY_FRAMES: Final = 0 if COMPILED else 5
