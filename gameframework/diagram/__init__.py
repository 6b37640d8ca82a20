"""Draw a machine, and check it for mistakes, without running or changing it.

Each function takes a `Blueprint`, an `Fsm`, a list of states, or one state class, which stands for
itself and all that its calls lead to.
"""

from ._check import Finding, check
from ._dot import to_dot
from ._mermaid import to_mermaid
from ._svg import to_svg

__all__ = ["Finding", "check", "to_dot", "to_mermaid", "to_svg"]
