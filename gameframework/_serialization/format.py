"""The keys of saved data, and how an older format is read. docs/saving.md says what they mean."""

from collections.abc import Callable
from typing import Any, Final, Protocol

from .._fields import Field, Keys
from .._pickling import FORMAT, check_format


class Encode(Protocol):
    """Turns one of the game's values into data. `place.format(*words)` names it in an error."""

    def __call__(self, value: object, place: str, /, *words: object) -> object: ...


Decode = Callable[[Field, Any, Any], object]
"""Turns data into one of the game's values, given what holds it, its key there, and the data."""

MACHINE_KEYS: Final = Keys(
    "stack", "previous", "history", "fade_time", "fade", "pace", "carry_time", "timers", "states",
)  # fmt: skip
STATE_KEYS: Final = Keys("attributes", "children")
ENTRY_KEYS: Final = Keys("path", "args", "kwargs")
VISIT_KEYS: Final = Keys(
    "state", "time", "time_remainder", "delays", "conditions", "fired", "cues", "script",
    "entered_with", "unopened", "saved",
)  # fmt: skip

# The keys that each format added, with the values that make older data mean what it meant.
_ADDED: Final[dict[int, dict[str, object]]] = {
    2: {
        "banked_real_remainder": "0",
        "banked_remainder": "0",
        "carry_time": None,
        "conditions": {},
        "cues": {},
        "elapsed_remainder": "0",
        "fired": [],
        "phase": None,
        "phase_remainder": "0",
        "time_remainder": "0",
        "timers": [],
        "transition": None,
    },
}


def migrate(field: Field, version: object, place: str, prefix: str = "") -> Field:
    """Return a field that reads as the present format, or raise if the format is unknown."""
    number = check_format(version, place, prefix)
    if number == FORMAT:
        return field
    defaults = {
        key: value for n, keys in _ADDED.items() if n > number for key, value in keys.items()
    }
    return Field(field.value, field.place, field.who, defaults)
