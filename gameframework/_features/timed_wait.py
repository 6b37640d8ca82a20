"""This has a module of its own, since mypyc cannot compile a subclass of tuple."""

from typing import Any

from .script import Wait


class TimedWait(tuple[Wait]):
    """An awaitable for a wait that returns nothing. It needs no generator, and so is quicker."""

    __slots__ = ()
    __await__: Any = vars(tuple)["__iter__"]
