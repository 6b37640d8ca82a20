"""The private names that pickles written by 0.1.0 may hold. They must resolve for ever."""

import sys
from types import ModuleType

from ._definition.cause import Cause
from ._errors import Note
from ._features.state_change import StateChange
from ._features.state_status import StateStatus
from ._fsm import Fsm, _ReleasedFsm
from ._serialization.attributes import attributes_of

_NAMES: dict[str, dict[str, object]] = {
    "faults": {"_Note": Note},
    "features": {},
    "features.fades": {"StateStatus": StateStatus},
    "features.observers": {"Cause": Cause, "StateChange": StateChange},
    "fsm": {"Fsm": Fsm, "_ReleasedFsm": _ReleasedFsm},
    "records": {},
    "records.attributes": {"attributes_of": attributes_of},
}

for _name, _members in _NAMES.items():
    _module = sys.modules[f"{__name__}.{_name}"] = ModuleType(f"{__name__}.{_name}")
    vars(_module).update(_members)
