"""The base class of a batch's states."""

from __future__ import annotations

from collections.abc import Mapping
from inspect import getattr_static
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from .._definition.cues import cues_of
from .._definition.hooks import HOOK_PARAMETERS, check_fade_out_time, check_hooks, check_state_name
from .._definition.signatures import accepts, signature_of_method
from .._errors import GameFrameworkError
from .._flags import check_bool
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

    Raises:
        GameFrameworkError: When a subclass is defined, if a hook is misspelled, has the wrong
            parameters or is only for an `FsmState`, or a setting is invalid.
    """

    __slots__ = ()

    state_name: ClassVar[str]
    """The state's name, if it should differ from the class name. Subclasses do not inherit it."""

    is_final: ClassVar[bool] = False
    """If true, only `change_state` leaves the state. Transitions and `targets` do not."""

    fade_out_time: ClassVar[float | None] = None
    """The seconds of the cross-fade away from this state. None uses the batch's `fade_time`."""

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        check_batch_state_class(cls)

    def on_enter(self, batch: FsmBatch[T_contra], rows: Rows, /) -> None:
        """Called when these rows enter the state.

        Exactly one `on_leave` follows for each row, even if a hook raises an error.
        """

    def on_update(
        self, batch: FsmBatch[T_contra], rows: Rows, dt: float, real_dt: float, /
    ) -> None:
        """Called each frame with the rows that have been in this state since the frame began."""

    def on_leave(self, batch: FsmBatch[T_contra], rows: Rows, is_shutdown: bool, /) -> None:
        """Called when these rows leave the state. It may not change their state.

        `is_shutdown` is true if the rows are being destroyed.
        """

    def can_leave(self, batch: FsmBatch[T_contra], rows: Rows, /) -> Verdict:
        """Return a mask over `rows`. False blocks transitions and `targets`, not `change_state`."""
        return True


_DEFAULT_HOOKS = {hook: vars(BatchState)[hook] for hook in BATCH_HOOKS}


def has_hook(cls: type[BatchState[Any]], hook: str) -> bool:
    """Whether the class has more than the default hook, if only by a patch on `BatchState`."""
    return getattr_static(cls, hook) is not _DEFAULT_HOOKS[hook]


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
    if cues := cues_of(cls, BatchState):
        raise GameFrameworkError(
            f"{cls.__name__}.{cues[0].method} is a cue, which a batch would never run. "
            "Compare batch.times[rows] in on_update, or use a transition with after=."
        )
    check_state_name(cls)
    check_bool(cls.is_final, "is_final (a plain class attribute)", cls.__name__)
