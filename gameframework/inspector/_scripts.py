"""Says what a state's script waits for, and where."""

from __future__ import annotations

from math import inf
from types import FrameType
from typing import Any

from .._definition.callables import label_of_function
from .._features.script import Wait
from .._fsm import Fsm
from .._runtime import view
from ._session import Session
from ._traces import is_game_code, line_of


def has_failed(fsm: Fsm[Any]) -> bool:
    script = view.script_of(fsm)
    return script is not None and script.outcome() == "failed"


def waits_for_a_time(fsm: Fsm[Any]) -> bool:
    script = view.script_of(fsm)
    return script is not None and script.wait is not None and 0 < script.wait.seconds < inf


def describe_script(session: Session, fsm: Fsm[Any]) -> str | None:
    """The rest of a sentence that begins "The script", or None if the current state has none."""
    script = view.script_of(fsm)
    if script is None:
        return None
    if script.has_returned:
        return "has returned"
    if script.wait is None:
        error = session.traces.of(fsm).script_error_of(fsm)
        return f"has failed: {error.text}" if error else "has failed, with an error not recorded"
    wait, left = script.wait, view.script_time_left(fsm, script)
    text = f"waits {_awaited(session, wait)}"
    if wait.call == "wait":
        text += f", with {left:.2f} s to go"
    elif wait.call != "next_frame" and wait.seconds < inf:
        text += f", with {left:.2f} s to its timeout"
    lines = [line_of(frame, frame.f_lineno) for frame in _frames_of(script.coroutine)]
    return text + (f", at {', called from '.join(reversed(lines))}" if lines else "")


def _awaited(session: Session, wait: Wait) -> str:
    match wait.call:
        case "wait":
            return f"for {wait.seconds:g} s"
        case "wait_until":
            return f"until {label_of_function(wait.predicate)}"
        case "wait_for":
            names = " | ".join(each.__name__ for each in wait.classes or ())
            when = "" if wait.when is None else f" when {label_of_function(wait.when)}"
            return f"for the event {names or session.describer.describe_event(wait.event)}{when}"
        case "wait_future":
            return "for a future"
        case _:
            return "for the next frame"


def _frames_of(coroutine: object) -> list[FrameType]:
    """The script's frame, and those of the game's helpers that it awaits, outermost first."""
    frames: list[FrameType] = []
    while frame := getattr(coroutine, "cr_frame", None) or getattr(coroutine, "gi_frame", None):
        frames.append(frame)
        coroutine = getattr(coroutine, "cr_await", None) or getattr(coroutine, "gi_yieldfrom", None)
    return list(filter(is_game_code, frames))
