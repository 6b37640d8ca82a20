"""`Cause`: why a state changed."""

from typing import Literal

import attrs

from .._errors import show


@attrs.frozen
class Cause:
    """Why a state changed. `str(cause)` says it in a few words."""

    kind: Literal["call", "event", "timer", "guard", "done"]
    """`call` if code asked for the change. Otherwise, what the transition waited for."""
    _text: str = attrs.field(alias="text", repr=False)
    event: object = None
    """The event, if `kind` is `event`."""
    _is_replace: bool = attrs.field(default=False, init=False, eq=False, repr=False)

    def __getstate__(self) -> dict[str, object]:
        return {"kind": self.kind, "_text": self._text, "event": self.event}

    def __setstate__(self, fields: dict[str, object]) -> None:
        for name, value in {"_is_replace": False, **fields}.items():
            object.__setattr__(self, name, value)

    def __str__(self) -> str:
        # Not made earlier, as an event's repr may be slow and most causes are never read.
        return f"on {show(self.event)}" if self.kind == "event" else self._text
