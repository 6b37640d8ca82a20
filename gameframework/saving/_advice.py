"""What to do about a value that cannot be saved, loaded or rewound."""

import enum
from collections.abc import Collection, Hashable
from functools import partial
from inspect import isroutine
from random import Random, SystemRandom
from typing import Any

from .._definition.names import module_of
from .._definition.state import FsmState
from .._errors import is_subclass, show
from .._fields import Field
from ._by_field import is_all_fields

_IN_PYGAMES_CODEC = "Color", "Event", "FRect", "Rect", "Vector2", "Vector3"
_ON_SAVE = (
    " Or leave it out with on_save, but then nothing of the state is saved while it is inactive."
)


def how_to_save(value: object, cls: type, registered: Collection[type], has_on_save: bool) -> str:
    if isroutine(value) or cls is partial:
        return (
            "Code is not saved: keep it in a state that leaves it out with on_save, and makes it "
            "again in on_restore."
            if has_on_save
            else "Code is not saved: keep it on the owner, and save a name for it."
        )
    if is_subclass(value, FsmState):
        return (
            "A state's class is saved only with a machine that has that state, and no other of "
            "its name. Save its name, and look it up with fsm.find_state."
        )
    own_codec = " In place of Codec(), use the codec that you already pass." if registered else ""
    if module_of(cls) == "numpy" and isinstance(value, Hashable) and hasattr(value, "item"):
        return (
            "It is a NumPy scalar: store value.item() in its place, or pass "
            f"codec=Codec().register(numpy.{cls.__name__}, dump=..., load=...).{own_codec}"
        )
    fix = _how_to_register(cls, has_on_save) + own_codec
    if module_of(cls).partition(".")[0] == "pygame" and cls.__name__ in _IN_PYGAMES_CODEC:
        fix += " gameframework.engines.pygame.codec() has it registered already."
    if base := next((each for each in cls.__mro__ if each in registered), None):
        return f"Its base {base.__name__} is registered, but registration is by exact class. {fix}"
    return fix


def _how_to_register(cls: Any, has_on_save: bool) -> str:
    name = cls.__name__
    by_field, by_hand = f"register({name})", f"register({name}, dump=..., load=...)"
    if issubclass(cls, Random) and not issubclass(cls, SystemRandom):
        return (
            f"Save its state: pass codec=Codec().register({name}, dump={name}.getstate, load=...), "
            f"where load makes a {name} and calls its setstate."
        )
    if module_of(cls).startswith("numpy.random."):
        return (
            f"Save its state: pass codec=Codec().{by_hand}, where dump returns the state, such as "
            "a Generator's bit_generator.state, and load gives it to a new one."
        )
    has_fields, is_value = is_all_fields(cls), cls.__eq__ is not object.__eq__
    # A dataclass that can change may be an entity, though it has an ==.
    is_frozen = is_subclass(cls, tuple) or (
        cls.__hash__ is not None and cls.__setattr__ is not object.__setattr__
    )
    if is_subclass(cls, enum.Enum) or (has_fields and is_frozen and is_value):
        return f"Pass codec=Codec().{by_field}."
    if is_value and not has_fields:
        return (
            f"Save what it holds: pass codec=Codec().{by_hand}, where dump turns it into plain "
            "values, such as a list of numbers, and load makes it again from them."
        )
    copy = f"{by_field} alone loads a copy, which suits a plain value. " if has_fields else ""
    return (
        "An entity, or anything compared by identity, is saved as its id: pass "
        f"codec=Codec().{by_hand}, to turn it into the id and back. "
        f"{copy}Or keep it on the owner.{_ON_SAVE if has_on_save else ''}"
    )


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


def cannot_rewind(value: object) -> str:
    return (
        f"cannot take a checkpoint, as it holds {show(value)}, and there is no known way to give "
        f"a {type(value).__name__} its old contents. Give the object that holds it an "
        "on_checkpoint and an on_rewind, which save it as plain values."
    )
