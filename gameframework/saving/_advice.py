"""What to do about a value that cannot be saved or loaded."""

import enum
from collections.abc import Container
from functools import partial
from inspect import isroutine

from .._machine.records.fields import Field


def how_to_save(value: object, registered: Container[type]) -> str:
    cls, name = type(value), type(value).__name__
    if isroutine(value) or cls is partial:
        return (
            "Code is not saved: keep it in a state that leaves it out with on_save, and makes it "
            "again in on_restore."
        )
    if isinstance(value, enum.Enum):
        mend = f"Pass codec=Codec().register({name})."
    else:
        mend = (
            "An entity, or anything compared by identity, is saved as its id: pass "
            f"codec=Codec().register({name}, dump=..., load=...), to turn it into the id and back. "
            f"register({name}) alone loads a copy, which suits an attrs class, dataclass or named "
            "tuple that is a plain value. Or leave it out with on_save."
        )
    if base := next((each for each in cls.__mro__ if each in registered), None):
        return f"Its base {base.__name__} is registered, but registration is by exact class. {mend}"
    return mend


def about_leftover(state: str) -> str:
    return f" {state} is not active, so this is left over: it can be cleared in {state}.on_leave."


def about_place(machine: Field, place: str) -> str:
    """`about_leftover` if the place is in an inactive state's attributes, and otherwise nothing.

    It reads only the records on the way to the place, which have been checked by then.
    """
    if not place.startswith(f"{machine.place}.states."):
        return ""
    fields = machine.entries()
    for name, state in fields["states"].entries().items():
        if place.startswith(f"{state.place}.attributes."):
            is_active = any(stay.value["state"] == name for stay in fields["stack"])
            return "" if is_active else about_leftover(name)
        if place.startswith(f"{state.place}.children["):
            return "".join(about_place(child, place) for child in state.entries()["children"])
    return ""
