"""The base class of states."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar, Generic, ParamSpec, Protocol, TypeVar

from .hooks import check_state_class

if TYPE_CHECKING:
    from .._machine.fsm import Fsm

T_contra = TypeVar("T_contra", contravariant=True)
P = ParamSpec("P")


class Enterable(Protocol[T_contra, P]):
    """A state, as type checkers see it when they match a call's arguments to its `on_enter`."""

    def on_enter(self, fsm: Fsm[T_contra], /, *args: P.args, **kwargs: P.kwargs) -> None: ...


class FsmState(Generic[T_contra]):
    """A state of a machine whose owner is a `T`. Override only the hooks that you need.

    There is no `__init__` to call, so dataclasses and attrs classes work. Hooks and settings are
    read from the class, once: do not assign them on an instance.
    """

    __slots__ = ()

    state_name: ClassVar[str]
    """Set it to give this one class a name other than its class name."""

    is_final: ClassVar[bool] = False
    """If true, only an explicit change leaves it, and its parent's `DONE` can hold."""

    fade_out_time: ClassVar[float | None] = None
    """The seconds of the cross-fade away from this state, if not the machine's `fade_time`."""

    restartable: ClassVar[bool] = False
    """If true, it can be saved while its script is under way, which then runs from its top."""

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        check_state_class(cls, FsmState)

    def on_init(self, fsm: Fsm[T_contra], /) -> None:
        """Called once when the machine is made, for each state in the order given."""

    def on_enter(self, fsm: Fsm[T_contra], /, *args: Any, **kwargs: Any) -> None:
        """Called when a visit begins, with the further arguments of `change_state`.

        Exactly one `on_leave` follows, whatever raises.
        """

    def on_update(
        self, fsm: Fsm[T_contra], elapse_seconds: float, real_elapse_seconds: float, /
    ) -> None:
        """Called each frame while current, with the scaled and the unscaled seconds."""

    def on_leave(self, fsm: Fsm[T_contra], is_shutdown: bool, /) -> None:
        """Called when a visit ends; `is_shutdown` if the machine stops. It may not change state."""

    def on_destroy(self, fsm: Fsm[T_contra], /) -> None:
        """Called once when the machine is destroyed, for each state in the order given."""

    def on_event(self, fsm: Fsm[T_contra], event: object, /) -> bool | None:
        """Offered each event before the transitions. Return True, or change state, to take it."""

    def on_pause(self, fsm: Fsm[T_contra], /) -> None:
        """Called when another state is pushed over this one, or over a parent of it."""

    def on_resume(self, fsm: Fsm[T_contra], /) -> None:
        """Called when the state that covered it is popped."""

    def can_leave(self, fsm: Fsm[T_contra], /) -> bool:
        """False holds off requests and declared transitions, but not explicit changes."""
        return True

    def on_fade(self, fsm: Fsm[T_contra], weight: float, /) -> None:
        """Called each frame of a cross-fade, even after `on_leave`; last with 0.0 or 1.0."""

    async def on_run(self, fsm: Fsm[T_contra], /) -> None:
        """A script: it starts right after `on_enter`, and is closed before `on_leave`.

        It may await `fsm.wait`, `fsm.next_frame`, `fsm.wait_until` and `fsm.wait_for`.
        """

    def on_save(self, fsm: Fsm[T_contra], /) -> object:
        """Define it to have `snapshot` save what it returns, and not this state's attributes.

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
        """The C# spelling of `fsm.change_state(state, ...)`."""
        fsm.change_state(state, *args, **kwargs)
