"""The base class of states."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar, Generic, ParamSpec, Protocol, TypeVar

from .cues import cues_of, record_cue_times
from .hooks import check_state_class

if TYPE_CHECKING:
    from .._fsm import Fsm

T_contra = TypeVar("T_contra", contravariant=True)
P = ParamSpec("P")


class Enterable(Protocol[T_contra, P]):
    """A state, as type checkers see it when they match a call's arguments to its `on_enter`."""

    def on_enter(self, fsm: Fsm[T_contra], /, *args: P.args, **kwargs: P.kwargs) -> None: ...


class FsmState(Generic[T_contra]):
    """A state of a machine whose owner is a `T`. Override only the hooks that you need.

    There is no `__init__` to call, so dataclasses and attrs classes work. Hooks and settings are
    read from the class: do not assign them on an instance.

    Raises:
        GameFrameworkError: When a subclass is defined, if a hook is misspelled or has the wrong
            parameters, or a setting is invalid.
    """

    __slots__ = ()

    state_name: ClassVar[str]
    """The state's name, if it should differ from the class name. Subclasses do not inherit it."""

    is_final: ClassVar[bool] = False
    """If true, no transition of its machine leaves it, and it counts for its parent's `DONE`."""

    fade_out_time: ClassVar[float | None] = None
    """The seconds of the cross-fade away from this state. None uses the machine's `fade_time`."""

    restartable: ClassVar[bool] = False
    """If true, the state can be saved while its script runs. Loading restarts the script."""

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        check_state_class(cls, FsmState)
        cues_of(cls, FsmState)  # which checks them
        record_cue_times(cls)

    def on_init(self, fsm: Fsm[T_contra], /) -> None:
        """Called once when the machine is made, for each state in the order given."""

    def on_enter(self, fsm: Fsm[T_contra], /, *args: Any, **kwargs: Any) -> None:
        """Called when the state is entered, with the further arguments of `change_state`.

        Exactly one `on_leave` follows, even if a hook raises an error.
        """

    def on_update(
        self, fsm: Fsm[T_contra], elapse_seconds: float, real_elapse_seconds: float, /
    ) -> None:
        """Called in each frame while the state is current, with scaled and unscaled seconds."""

    def on_leave(self, fsm: Fsm[T_contra], is_shutdown: bool, /) -> None:
        """Called when the state is left. It may not change state.

        `is_shutdown` is true if the machine is being stopped or destroyed.
        """

    def on_destroy(self, fsm: Fsm[T_contra], /) -> None:
        """Called once when the machine is destroyed, for each state in the order given."""

    def on_event(self, fsm: Fsm[T_contra], event: object, /) -> bool | None:
        """Called with each event, before the transitions are tried.

        Return True, or change state, to take the event.
        """

    def on_pause(self, fsm: Fsm[T_contra], /) -> None:
        """Called when another state is pushed over this one, or over a parent of it."""

    def on_resume(self, fsm: Fsm[T_contra], /) -> None:
        """Called when the state that covered this one is popped."""

    def can_leave(self, fsm: Fsm[T_contra], /) -> bool:
        """Return False to block requests and transitions. Explicit changes are never blocked."""
        return True

    def on_fade(self, fsm: Fsm[T_contra], weight: float, /) -> None:
        """Called in each frame of a cross-fade, even after `on_leave`.

        The last call has a weight of 0.0 or 1.0.
        """

    async def on_run(self, fsm: Fsm[T_contra], /) -> None:
        """The state's script. It starts right after `on_enter`, and is closed before `on_leave`.

        It may await `fsm.wait`, `fsm.next_frame`, `fsm.wait_until`, `fsm.wait_for` and
        `fsm.wait_future`.
        """

    def on_save(self, fsm: Fsm[T_contra], /) -> object:
        """Return what `snapshot` should save, in place of this state's attributes.

        It is called only while the state is active or covered, and may not change state.
        """

    def on_restore(self, fsm: Fsm[T_contra], data: Any, /) -> None:
        """Called by `restore` in place of `on_enter`, with what `on_save` returned, or None."""

    def change_state(
        self,
        fsm: Fsm[T_contra],
        state: type[Enterable[T_contra, P]],
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> None:
        """The same as `fsm.change_state(state, ...)`, written as in the C# framework."""
        fsm.change_state(state, *args, **kwargs)
