"""Where a machine keeps what most machines never need."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import attrs

if TYPE_CHECKING:
    from .fsm import Fsm


@attrs.define(eq=False)
class Visit:
    """What belongs to one stay in a state, and ends with it."""

    on_leave: list[Callable[[], object]] = attrs.Factory(list[Callable[[], object]])


@attrs.define(eq=False)
class Extras:
    """One slot for each feature's state. Read `fsm._extras`; write to `own_extras(fsm)`."""

    visit: Visit | None = None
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
