"""A change of state that has been asked for and checked."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType

import attrs

from .._definition.chart import Node
from .._definition.transition import Mode, Transition

NO_KWARGS: Mapping[str, object] = MappingProxyType({})

Trigger = tuple[Transition, object] | None
"""The declared transition and the event behind a change, or None for a call."""


@attrs.define(eq=False)
class Route:
    target: Node
    """At any depth. An edit may outdate a node, so it serves only as an address."""
    args: tuple[object, ...] = ()
    kwargs: Mapping[str, object] = NO_KWARGS
    trigger: Trigger = None
    mode: Mode = Mode.CHANGE
