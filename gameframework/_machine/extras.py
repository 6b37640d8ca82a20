"""Where a machine keeps what most machines never need."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import attrs

if TYPE_CHECKING:
    from .._definition.transition import Transition
    from .events import EventQueue
    from .fsm import Fsm
    from .observers import Observer
    from .route import Route


@attrs.define(eq=False)
class Visit:
    """What belongs to one stay in a state, and ends with it."""

    on_leave: tuple[Callable[[], object], ...] = ()
    delays: dict[Transition, float] | None = None
    """What each function given as `after` returned."""
    unopened: Route | None = None
    """The route that began it, until its children have started."""
    arguments: Route | None = None
    """The route that began it, if history will need its arguments."""


@attrs.define(eq=False)
class Extras:
    """One slot for each feature's state. Read `fsm._extras`; write to `own_extras(fsm)`."""

    visit: Visit | None = None
    parent: Fsm[Any] | None = None
    children: dict[type, tuple[Fsm[Any], ...]] | None = None
    history: Route | None = None

    # These serve a whole tree of machines, and are kept by its root.
    queue: EventQueue | None = None
    observers: tuple[Observer, ...] = ()
    trail: tuple[str, ...] = ()
    """The targets of the changes now nested in one another, to name a loop."""


NO_EXTRAS = Extras()
"""Shared by every machine that has used no feature, and never written to."""


def own_extras(fsm: Fsm[Any]) -> Extras:
    if fsm._extras is NO_EXTRAS:
        fsm._extras = Extras()
    return fsm._extras


def own_visit(fsm: Fsm[Any]) -> Visit:
    extras = own_extras(fsm)
    if extras.visit is None:
        extras.visit = Visit()
    return extras.visit


def mark_of(fsm: Fsm[Any]) -> object:
    """Return a token that stays in `fsm._mark` until the machine's state next changes."""
    if fsm._mark is None:
        fsm._mark = object()
    return fsm._mark
