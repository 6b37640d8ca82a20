"""The private names that pickles written by 0.1.0 may hold. They must resolve for ever."""

import sys
from collections.abc import Generator
from types import ModuleType
from typing import Any

from ._definition.cause import Cause
from ._errors import Note
from ._features.script import Wait
from ._features.state_change import StateChange
from ._features.state_status import StateStatus
from ._fsm import Fsm, _ReleasedFsm
from ._serialization.attributes import attributes_of


class _ReleasedWait:
    """0.1.0's `Wait`, which had other fields."""

    def __setstate__(self, state: tuple[None, dict[str, Any]]) -> None:
        self._wait = Wait(*[state[1][name] for name in ("call", "seconds", "predicate", "event")])

    def __await__(self) -> Generator[Wait, Any, Any]:
        return self._wait.__await__()

    def __reduce__(self) -> Any:
        return self._wait.__reduce__()


_NAMES: dict[str, dict[str, object]] = {
    "faults": {"_Note": Note},
    "features": {},
    "features.fades": {"StateStatus": StateStatus},
    "features.observers": {"Cause": Cause, "StateChange": StateChange},
    "features.scripts": {"Wait": _ReleasedWait},
    "fsm": {"Fsm": Fsm, "_ReleasedFsm": _ReleasedFsm},
    "records": {},
    "records.attributes": {"attributes_of": attributes_of},
}

for _name, _members in _NAMES.items():
    _module = sys.modules[f"{__name__}.{_name}"] = ModuleType(f"{__name__}.{_name}")
    vars(_module).update(_members)
