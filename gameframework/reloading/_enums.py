"""Keeps an enum's members the same objects, since games hold them and compare them."""

from enum import Enum, Flag
from typing import Any

from .._errors import GameFrameworkError
from ._journal import Journal


def keep_members(old: Any, new: Any, members: dict[str, Any], journal: Journal) -> None:
    """Alter `members`, the new class's attributes, to hold the old class's members."""
    kept: dict[int, Enum] = {}
    declared = set(map(id, old.__members__.values()))
    # A flag's combinations compare by identity too.
    combined = {value: it for value, it in old._value2member_map_.items() if id(it) not in declared}
    for name, member in new.__members__.items():
        if id(member) in kept:  # an alias
            continue
        earlier: Any = old.__members__.get(name)
        vars(member)["__objclass__"] = old
        if earlier is None or earlier.name != name:
            object.__setattr__(member, "__class__", old)
            kept[id(member)] = member
            continue
        if earlier._value_ != member._value_:
            if not isinstance(member, Flag):
                combined.clear()
            elif any(earlier in each for each in combined.values()):
                raise GameFrameworkError(
                    f"The value of {old.__name__}.{name} has changed, which would change the "
                    "meaning of the combinations that the game has made. Add new members at the "
                    "end, or restart the game."
                )
            if old._member_type_ is not object:
                raise GameFrameworkError(
                    f"The value of {old.__name__}.{name} has changed, which is not possible for a "
                    f"member that is also a {old._member_type_.__name__}. Restart the game."
                )
        journal.save_dict(earlier.__dict__)
        earlier.__dict__.clear()
        earlier.__dict__.update(vars(member))
        kept[id(member)] = earlier

    def keep(value: Any) -> Any:
        return kept.get(id(value), value)

    by_name = {name: keep(member) for name, member in new.__members__.items()}
    by_value = {
        value: kept[id(member)]
        for value, member in new._value2member_map_.items()
        if id(member) in kept
    }
    by_value = combined | by_value
    for name, value in members.items():
        members[name] = keep(value)
        if name in by_name and hasattr(value.__class__, "member"):  # it shadows an attribute
            value.member = by_name[name]
    members["_member_map_"], members["_value2member_map_"] = by_name, by_value
