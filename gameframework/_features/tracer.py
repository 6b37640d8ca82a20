"""`Tracer`: what a debugger is told about the changes of state that do not happen."""

from __future__ import annotations

from typing import Any, Final

from .._definition.chart import Edge, Node
from .._native import mypyc_attr

# Why a try failed, beside the blockers of `transitions.blocker_of`.
NOT_READY: Final = "not ready"  # its delay, its cooldown or DONE
GUARD_FALSE: Final = "guard false"
REFUSED: Final = "refused"  # by the state last given to `on_refusal`


@mypyc_attr(allow_interpreted_subclasses=True)
class Tracer:
    """A tree's tracer gets every call, and a host's only the errors, rewinds and restores.

    No method may raise, or alter a machine.
    """

    __slots__ = ()

    def on_try(self, machine: Any, edge: Edge) -> None:
        """A transition is about to be tried. Unless `on_skip` or an error follows, it is taken."""

    def on_skip(self, machine: Any, edge: Edge, reason: str) -> None:
        """The transition was not taken."""

    def on_refusal(self, root: Any, refuser: Node, target: Node) -> None:
        """A state's `can_leave` has refused a change."""

    def on_offer(self, machine: Any, event: object) -> None:
        """An event has reached a machine, which offers it to its children first."""

    def on_taken(self, machine: Any) -> None:
        """That event was taken, at or below the machine."""

    def on_error(self, machine: Any, error: BaseException, place: str, edge: Edge | None) -> None:
        """The game's code has raised: a hook, or else a condition of `edge`."""

    def on_failed_turn(self, root: Any, error: BaseException) -> None:
        """An error has ended a tree's turn, so the rest of its steps were not run."""

    def on_rewound(self, root: Any) -> None:
        """The tree is back at a checkpoint, so its epochs and its clock may have gone down."""

    def on_restored(self, root: Any) -> None:
        """The tree's visits have come from a save, so they began before anything was traced."""
