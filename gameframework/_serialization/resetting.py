"""What becomes of the attributes that a state has, and that a save lacks.

Such an attribute was either set after the save, or comes from a newer version's set-up.
"""

from collections.abc import Callable, Mapping
from typing import Any

from .._definition.signatures import signature_of
from .attributes import attributes_of, delete_attributes, set_attributes
from .set_up import Members, SetUp, has_default, members_of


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
    on_init = SetUp(members, "on_init")
    if not has_run:  # so all is set-up, unless the game has overridden a default from outside
        init = SetUp(members, "__init__")
        extra = {it for it in extra if has_default(members, it)}
        extra = {it for it in extra if not (init.may_set(it) or on_init.may_set(it))}
    elif make is not None or not signature_of(cls).parameters:
        fresh = attributes_of((make or cls)())
        reset = (fresh.keys() & extra) - on_init.used  # which it may have filled in
        set_attributes(state, {name: fresh[name] for name in reset})
        extra -= fresh.keys()
    else:  # it was made with arguments that only the game knows
        fields: dict[str, Any] = getattr(cls, "__dataclass_fields__", {})
        extra -= {name for name, field in fields.items() if field.init}
        init = SetUp(members, "__init__")
        extra = {it for it in extra if not _comes_from(init, members, it)}
    delete_attributes(state, [it for it in extra if not _comes_from(on_init, members, it)])


def _comes_from(set_up: SetUp, members: Members, name: str) -> bool:
    """When in doubt, a state goes back to its class's default, but never loses its only value."""
    return set_up.always_sets(name) if has_default(members, name) else set_up.may_set(name)
