"""The base class of a batch's states."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from .._definition.hooks import HOOK_PARAMETERS, check_fade_out_time, check_hooks
from .._definition.signatures import accepts, signature_of_method
from .._errors import GameFrameworkError, show
from ._arrays import Rows, Verdict

if TYPE_CHECKING:
    from ._batch import FsmBatch

T_contra = TypeVar("T_contra", contravariant=True)

BATCH_HOOKS: Mapping[str, tuple[str, ...]] = {
    "on_enter": ("batch", "rows"),
    "on_update": ("batch", "rows", "dt", "real_dt"),
    "on_leave": ("batch", "rows", "is_shutdown"),
    "can_leave": ("batch", "rows"),
}


class BatchState(Generic[T_contra]):
    """A state of a batch whose owner is a `T`. Override only the hooks that you need.

    One instance serves every row. A hook's `rows` is sorted, read-only and never empty.
    """

    __slots__ = ()

    state_name: ClassVar[str]
    """Set it to give this one class a name other than its class name."""

    is_final: ClassVar[bool] = False
    """If true, only `change_state` leaves it: transitions and `targets` do not."""

    fade_out_time: ClassVar[float | None] = None
    """The seconds of the cross-fade away from this state, if not the batch's `fade_time`."""

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        check_batch_state_class(cls)

    def on_enter(self, batch: FsmBatch[T_contra], rows: Rows, /) -> None:
        """Called when these rows begin a visit. One `on_leave` follows each, whatever raises."""

    def on_update(
        self, batch: FsmBatch[T_contra], rows: Rows, dt: float, real_dt: float, /
    ) -> None:
        """Called each frame with the rows that have been in this state since the frame began."""

    def on_leave(self, batch: FsmBatch[T_contra], rows: Rows, is_shutdown: bool, /) -> None:
        """Called when visits end; `is_shutdown` if the rows are destroyed. It may not move them."""

    def can_leave(self, batch: FsmBatch[T_contra], rows: Rows, /) -> Verdict:
        """A mask over `rows`. False holds off transitions and `targets`, not `change_state`."""
        return True


def check_batch_state_class(cls: type[BatchState[Any]]) -> None:
    check_hooks(cls, BatchState, BATCH_HOOKS)
    check_fade_out_time(cls)
    if not accepts(signature_of_method(cls, "on_enter"), 2):
        raise GameFrameworkError(
            f"{cls.__name__}.on_enter has the wrong parameters. A batch passes no arguments: "
            "write `def on_enter(self, batch, rows)`, and keep the data in the owner's arrays."
        )
    for hook in HOOK_PARAMETERS:
        if hook not in BATCH_HOOKS and hasattr(cls, hook):
            raise GameFrameworkError(
                f"{cls.__name__}.{hook} is a hook of FsmState alone, so a batch would never call "
                f"it. Use {', '.join(BATCH_HOOKS)}, or rename it to _{hook}."
            )
    name: object = vars(cls).get("state_name", cls.__name__)
    if type(name) is not str or not name:
        raise GameFrameworkError(
            f"{cls.__name__}.state_name is {show(name)}. Set it to text, on the class."
        )
    if type(cls.is_final) is not bool:
        raise GameFrameworkError(
            f"{cls.__name__}.is_final is {show(cls.is_final)}. Set it to True or False on the "
            "class itself, not as a field, property or method."
        )
