"""What becomes of the attributes that a state has, and that a save lacks.

Such an attribute was either set after the save, or comes from a newer version's set-up.
"""

from collections.abc import Callable, Mapping
from sys import getrefcount

from .._definition.signatures import signature_of
from .attributes import attributes_of, delete_attributes, set_attributes
from .set_up import Members, SetUp, members_of


def remove_overrides(state: object, keep: Mapping[str, object]) -> None:
    """For a state that has never run: all is set-up, except a default overridden from outside."""
    extra = _other_than(keep, state)
    if extra:
        members = members_of(type(state))
        if defaulted := _with_default(type(state), members, extra):
            set_ups = SetUp(members, "__init__"), SetUp(members, "on_init")
            delete_attributes(
                state, [name for name in defaulted if not any(it.may_set(name) for it in set_ups)]
            )


def reset_attributes(
    state: object, keep: Mapping[str, object], make: Callable[[], object] | None, is_in_save: bool
) -> None:
    """Make a state's attributes, other than those in `keep`, as they are on a new instance.

    `make` is None if the game made the state itself.
    """
    extra = _other_than(keep, state)
    if not extra:
        return
    cls = type(state)
    members = members_of(cls)
    # When in doubt, an attribute goes back to its class's default. It is kept if it has none, or
    # if the whole state is newer than the save.
    doubted = _with_default(cls, members, extra) if is_in_save else ()

    def not_from(set_up: SetUp, names: set[str]) -> set[str]:
        return {
            name
            for name in names
            if not (set_up.always_sets(name) if name in doubted else set_up.may_set(name))
        }

    init, on_init = SetUp(members, "__init__"), SetUp(members, "on_init")
    # A constructor can have side effects, so it is run only if it might give one of these.
    is_useful = (make is not None and make is not cls) or any(map(init.may_set, extra))
    if is_useful and (fresh := _new_instance(cls, make)) is not None:
        # A value that refers to that instance, as a bound method does, would go on changing it.
        unshared = object()
        is_shared = getrefcount(fresh) > getrefcount(unshared)
        values = attributes_of(fresh)
        reset = [it for it in extra & values.keys() if not on_init.may_use(it)]  # or fill it in
        if not is_shared:
            set_attributes(state, {name: values[name] for name in reset})
        extra -= values.keys()
    else:
        extra = not_from(init, extra)
    delete_attributes(state, not_from(on_init, extra))


def _other_than(keep: Mapping[str, object], state: object) -> set[str]:
    present = attributes_of(state)
    return present.keys() - keep.keys() if present else set()  # most states have none


def _with_default(cls: type, members: Members, names: set[str]) -> set[str]:
    """Those with a plain class attribute, which is read once the instance has lost its own."""
    plain = {it for it in names if it in members and not hasattr(type(members[it][0]), "__set__")}
    return plain.difference(getattr(cls, "__dataclass_fields__", ()))


def _new_instance(cls: type, make: Callable[[], object] | None) -> object | None:
    """None if only the game can make one."""
    if make is None and signature_of(cls).parameters:
        return None
    try:
        return (make or cls)()
    except Exception:  # the game did not ask for this instance, so its load must not fail
        return None
