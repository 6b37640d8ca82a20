"""What becomes of the attributes that a state has, and that a save lacks."""

from collections.abc import Callable, Container, Mapping
from types import CodeType

from .._definition.bytecode import assigned_by, assigned_to_self, called_on_self, codes_of
from .._definition.signatures import signature_of
from .attributes import attributes_of, set_attributes, slots_of


def reset_attributes(
    state: object, keep: Mapping[str, object], make: Callable[[], object] | None, has_run: bool
) -> None:
    """Make a state's attributes, other than those in `keep`, as they are on a new instance.

    One that a save lacks was either set after the save, or comes from a newer version's set-up.
    `make` is None if the game made the state itself. Before its machine has run, all that a state
    has is set-up, so it loses only what the class has a default for.
    """
    present = attributes_of(state)
    if not present or present.keys() <= keep.keys():
        return
    cls = type(state)
    extra = [name for name in present if name not in keep and (has_run or _has_default(cls, name))]
    if not extra:
        return
    used_by_on_init, from_on_init = _names_in(cls, "on_init")
    fresh: Container[str]
    if make is not None or not signature_of(cls).parameters:
        fresh = values = attributes_of((make or cls)())
        reset = (values.keys() & extra) - used_by_on_init  # which it may have filled in
        set_attributes(state, {name: values[name] for name in reset})
    else:  # it was made with arguments that only the game knows
        fresh = _names_in(cls, "__init__")[1] | set(getattr(cls, "__dataclass_fields__", ()))
    for name in extra:
        if name not in fresh and name not in from_on_init:
            object.__delattr__(state, name)


def _has_default(cls: type, name: str) -> bool:
    return hasattr(cls, name) and name not in slots_of(cls)


def _names_in(cls: type, first: str) -> tuple[set[str], set[str]]:
    """The names that a method uses, and those that it may assign to.

    Each method that it names counts as called: to delete what a state needs is the worse mistake.
    A name with a default on the class is safe to delete, so it counts only if it is clearly set.
    """
    methods, used, assigned = [first], {first}, set[str]()
    for method in methods:
        for code in _codes_named(cls, method):
            texts = [each for each in code.co_consts if type(each) is str]  # for setattr
            stored = assigned_by(code).union(texts)
            names = stored.union(code.co_names)
            methods += names - used
            used |= names
            assigned |= stored
    assigned -= {name for name in assigned if _has_default(cls, name)}
    return used, assigned | _clearly_set_by(cls, first)


def _clearly_set_by(cls: type, first: str) -> set[str]:
    """What a method sets on `self`, also through its calls on `self` and property setters."""
    methods, assigned = [first], set[str]()
    for method in methods:
        for code in _codes_named(cls, method):
            assigned |= assigned_to_self(code)
            setters = {it for it in assigned if isinstance(getattr(cls, it, None), property)}
            methods += setters.union(called_on_self(code)).difference(methods)
    return assigned


def _codes_named(cls: type, method: str) -> list[CodeType]:
    return [code for base in cls.__mro__ for code in codes_of(vars(base).get(method))]
