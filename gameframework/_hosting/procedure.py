"""Procedures: the states of the game as a whole."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar, overload

from .._definition.blueprint import Blueprint
from .._definition.state import Enterable, FsmState
from .._errors import GameFrameworkError
from .._fsm import Fsm
from .manager import FsmManager
from .module import GameFrameworkModule

S = TypeVar("S", bound=FsmState[Any])
P = ParamSpec("P")


class ProcedureManager(GameFrameworkModule):
    """Runs the game's flow, such as launch, menu and play, as one machine in the `FsmManager`.

    That machine's owner is this module.
    """

    priority = -2

    _fsm: Fsm[ProcedureManager] | None = None

    def initialize(
        self, *procedures: FsmState[ProcedureManager] | Blueprint[ProcedureManager]
    ) -> None:
        """Make the machine of procedures. Call this once, before `start_procedure`.

        Raises:
            GameFrameworkError: It has been called before, or `Fsm` would refuse the procedures.
        """
        if self._fsm is not None and not self._fsm.is_destroyed:
            raise GameFrameworkError(
                f"{type(self).__name__} is already initialized. Pass all procedures in one call."
            )
        self._fsm = self.framework.get_module(FsmManager).create_fsm(self, *procedures)

    @overload
    def start_procedure(self, /) -> None: ...
    @overload
    def start_procedure(
        self, procedure: type[Enterable[ProcedureManager, P]], /, *args: P.args, **kwargs: P.kwargs
    ) -> None: ...
    def start_procedure(self, procedure: Any = None, /, *args: Any, **kwargs: Any) -> None:
        """Enter `procedure`, or the first procedure. Further arguments go to its `on_enter`.

        Raises:
            GameFrameworkError: `initialize` has not been called, or for the same reasons as
                `Fsm.start`.
        """
        self.fsm.start(procedure, *args, **kwargs)

    def has_procedure(self, procedure: type[FsmState[ProcedureManager]], /) -> bool:
        """Whether the game has that procedure.

        Raises:
            GameFrameworkError: `initialize` has not been called.
        """
        return self.fsm.has_state(procedure)

    def get_procedure(self, procedure: type[S], /) -> S | None:
        """That procedure's instance, or None.

        Raises:
            GameFrameworkError: `initialize` has not been called.
        """
        return self.fsm.get_state(procedure)

    @property
    def current_procedure(self) -> FsmState[ProcedureManager] | None:
        """The current procedure's instance, or None if none is running."""
        return None if self._fsm is None else self._fsm.current_state

    @property
    def current_procedure_time(self) -> float:
        """Game seconds in the current procedure."""
        return 0.0 if self._fsm is None else self._fsm.current_state_time

    def shutdown(self) -> None:
        """Destroy the procedures, before the machines that they may still use."""
        if self._fsm is not None:
            self._fsm.destroy()

    @property
    def fsm(self) -> Fsm[ProcedureManager]:
        """The machine of procedures. Use it to send events, draw or save.

        Raises:
            GameFrameworkError: `initialize` has not been called.
        """
        if self._fsm is None:
            raise GameFrameworkError(
                f"{type(self).__name__} has no procedures yet. "
                "Call initialize(Launch(), Menu(), ...) first. "
                "In on_init, which initialize calls, use the hook's own `fsm`."
            )
        return self._fsm


Procedure = FsmState[ProcedureManager]
"""The base class of a procedure, and another name for `FsmState[ProcedureManager]`."""

if not TYPE_CHECKING:
    # A real class would allow isinstance too, but could not follow Generic[T] among the bases.
    class _CheckableAlias(type(Procedure), _root=True):
        """A generic alias that `isinstance` and `issubclass` accept."""

        def __instancecheck__(self, value: object) -> bool:
            return issubclass(value.__class__, self)  # as for a class, a mock or a proxy counts

        def __subclasscheck__(self, cls: type) -> bool:
            return issubclass(cls, FsmState) and any(
                self in vars(each).get("__orig_bases__", ()) for each in cls.__mro__
            )

    Procedure = _CheckableAlias(FsmState, (ProcedureManager,))
