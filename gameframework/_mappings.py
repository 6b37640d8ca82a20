"""`frozendict`, for the versions of Python that have it."""

import builtins

FROZENDICT: tuple[type, ...] = tuple(filter(None, [getattr(builtins, "frozendict", None)]))
"""Empty before Python 3.15."""
