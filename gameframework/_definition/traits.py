"""What the library needs to know about a state class, found out once."""

from functools import lru_cache
from typing import Any

import attrs

from .hooks import check_state_class, name_of, overrides
from .signatures import EnterParameters
from .state import FsmState

StateClass = type[FsmState[Any]]


@attrs.frozen
class Traits:
    name: str
    enter: EnterParameters
    has_init: bool
    has_update: bool
    has_destroy: bool
    has_event: bool
    has_lock: bool
    has_fade: bool
    has_script: bool
    has_save: bool
    is_final: bool
    fade_out_time: float | None


@lru_cache(maxsize=1024)
def traits_of(state_class: StateClass) -> Traits:
    # Checked again: a decorator may have changed the class since it was defined.
    check_state_class(state_class, FsmState)

    def has(hook: str) -> bool:
        return overrides(state_class, hook, FsmState)

    return Traits(
        name=name_of(state_class),
        enter=EnterParameters.of(state_class) if has("on_enter") else EnterParameters.none(),
        has_init=has("on_init"),
        has_update=has("on_update"),
        has_destroy=has("on_destroy"),
        has_event=has("on_event"),
        has_lock=has("can_leave"),
        has_fade=has("on_fade"),
        has_save=has("on_save"),
        has_script=has("on_run"),
        fade_out_time=None
        if state_class.fade_out_time is None
        else float(state_class.fade_out_time),
        is_final=state_class.is_final,
    )
