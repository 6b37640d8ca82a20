"""Procedures: the states of the game as a whole."""

from __future__ import annotations

from typing import Any, ParamSpec, TypeVar, overload

from .._definition.blueprint import Blueprint
from .._definition.state import Enterable, FsmState
from .._errors import GameFrameworkError
from .._machine.fsm import Fsm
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
        """Make the machine. Call it once, before `start_procedure`."""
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
        """Enter a procedure, or the first one."""
        self.fsm.start(procedure, *args, **kwargs)

    def has_procedure(self, procedure: type[FsmState[ProcedureManager]], /) -> bool:
        """Whether it has that procedure."""
        return self.fsm.has_state(procedure)

    def get_procedure(self, procedure: type[S], /) -> S | None:
        """That procedure's instance, or None."""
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
        """The procedures' machine, to send events to, draw or save."""
        if self._fsm is None:
            raise GameFrameworkError(
                f"{type(self).__name__} has no procedures yet. "
                "Call initialize(Launch(), Menu(), ...) first."
            )
        return self._fsm


Procedure = FsmState[ProcedureManager]
"""The base class of a procedure."""
