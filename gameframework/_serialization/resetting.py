"""What becomes of the attributes that a state has, and that a save lacks.

Such an attribute was either set after the save, or comes from a newer version's set-up.
"""

from collections.abc import Callable, Mapping

from .._definition.signatures import signature_of
from .attributes import attributes_of, delete_attributes, set_attributes
from .set_up import Members, SetUp, members_of


def reset_attributes(
    state: object, keep: Mapping[str, object], make: Callable[[], object] | None, has_run: bool
) -> None:
    """Make a state's attributes, other than those in `keep`, as they are on a new instance.

    `make` is None if the game made the state itself.
    """
    present = attributes_of(state)
    if not present or present.keys() <= keep.keys():
        return
    cls = type(state)
    extra = {name for name in present if name not in keep}
    members = members_of(cls)
    defaulted = {name for name in extra if _has_default(cls, members, name)}
    if not has_run:  # so all is set-up, unless the game has overridden a default from outside
        if defaulted:
            init, on_init = SetUp(members, "__init__"), SetUp(members, "on_init")
            overridden = [it for it in defaulted if not (init.may_set(it) or on_init.may_set(it))]
            delete_attributes(state, overridden)
        return

    def not_from(set_up: SetUp, names: set[str]) -> set[str]:
        # When in doubt, a state goes back to its class's default, but never loses its only value.
        return {
            name
            for name in names
            if not (set_up.always_sets(name) if name in defaulted else set_up.may_set(name))
        }

    on_init = SetUp(members, "on_init")
    if (fresh := _fresh_attributes(cls, make)) is not None:
        reset = [it for it in extra & fresh.keys() if not on_init.may_use(it)]  # or fill it in
        set_attributes(state, {name: fresh[name] for name in reset})
        extra -= fresh.keys()
    else:
        extra = not_from(SetUp(members, "__init__"), extra)
    delete_attributes(state, not_from(on_init, extra))


def _has_default(cls: type, members: Members, name: str) -> bool:
    """Whether it is a plain class attribute, which is read once the instance has lost its own."""
    is_plain = name in members and not hasattr(type(members[name][0]), "__set__")
    return is_plain and name not in getattr(cls, "__dataclass_fields__", ())


def _fresh_attributes(cls: type, make: Callable[[], object] | None) -> dict[str, object] | None:
    """None if only the game can make an instance."""
    if make is None and signature_of(cls).parameters:
        return None
    try:
        return attributes_of((make or cls)())
    except Exception:  # the game did not ask for this instance, so its load must not fail
        return None
