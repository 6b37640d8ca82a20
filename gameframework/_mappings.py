"""Python's own mappings that cannot be changed."""

import builtins
from types import MappingProxyType

READ_ONLY_MAPPINGS: tuple[type, ...] = (
    MappingProxyType,
    getattr(builtins, "frozendict", MappingProxyType),  # from Python 3.15
)
