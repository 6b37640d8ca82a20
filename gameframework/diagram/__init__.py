"""Draw a machine, and check it for mistakes, without running or changing it.

Each function takes a `Blueprint`, an `Fsm`, a list of states, or one state class. One class means
that state and all the states that its code changes to, directly or through others. Any other
argument raises `GameFrameworkError`.
"""

from ._check import Finding, check
from ._dot import to_dot
from ._mermaid import to_mermaid
from ._svg import to_svg

__all__ = ["Finding", "check", "to_dot", "to_mermaid", "to_svg"]
