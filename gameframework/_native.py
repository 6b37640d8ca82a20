"""What mypyc needs, without a dependency on mypy_extensions at run time."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

__all__ = ["Delta", "Ticks", "mypyc_attr"]

Delta: TypeAlias = Any
"""A `dt` on its way to a hook. Typed as a float, mypyc would make a new object for each call."""

# Ticks are too large for mypyc's own integers, which end the process if Ctrl-C or a full stack
# interrupts a product or a comparison. So to mypy, and to mypy alone, they are plain objects.
MYPY = False
if MYPY:
    Ticks: TypeAlias = Any
else:
    Ticks: TypeAlias = int
    """A time on the exact clock."""

if TYPE_CHECKING:
    from mypy_extensions import mypyc_attr as mypyc_attr
else:
    T = TypeVar("T")

    def _mypyc_attr(**options: object) -> Callable[[T], T]:
        return lambda cls: cls

    mypyc_attr = _mypyc_attr
