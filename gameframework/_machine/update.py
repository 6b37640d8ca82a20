"""One machine's part of a frame."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from .._seconds import check_deltas
from .calls import release_when_idle
from .faults import blame, check_alive, refusal

if TYPE_CHECKING:
    from .fsm import Fsm


def update_alone(fsm: Fsm[Any], dt: float, real_dt: float | None) -> None:
    check_alive(fsm, "update")
    if fsm._manager is not None:
        raise refusal(
            fsm,
            "its manager updates it, so this would be a second update. Update only the manager.",
        )
    if fsm._is_held or fsm._depth:
        raise refusal(
            fsm, "cannot update from inside its own hook. Update it from the game's loop."
        )
    dt, real_dt = check_deltas(dt, real_dt, fsm)
    fsm._is_held = True
    try:
        update_machine(fsm, dt, real_dt)
    finally:
        fsm._is_held = False
        if fsm._is_destroyed:
            release_when_idle(fsm)


def update_machine(fsm: Fsm[Any], dt: float, real_dt: float) -> None:
    state = fsm._state
    if fsm._node is not None and state is not None:
        fsm._time += dt
        try:
            state.on_update(fsm, dt, real_dt)
        except BaseException as error:
            blame(error, fsm, state, "on_update")
            raise
