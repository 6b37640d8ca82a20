"""Keeps an enum's members the same objects, since games hold them and compare them."""

from enum import Enum, Flag
from typing import Any

from .._errors import GameFrameworkError
from ._journal import Journal

# A class's members that a reload has removed. The game may hold them, and a later one restore them.
_REMOVED = "__removed_members__"


def keep_members(old: Any, new: Any, members: dict[str, Any], journal: Journal) -> None:
    """Alter `members`, the new class's attributes, to hold the old class's members."""
    kept: dict[int, Enum] = {}
    combined = _keep_combinations(old, new, journal)
    present: dict[str, Any] = {each.name: each for each in old.__members__.values()}
    left_over: dict[str, Any] = {**getattr(old, _REMOVED, {}), **present}
    for name, member in new.__members__.items():
        if id(member) in kept:  # an alias
            continue
        vars(member)["__objclass__"] = old
        earlier: Any = left_over.pop(name) if name in left_over else member
        can_keep = old._member_type_ is object or earlier._value_ == member._value_
        if not can_keep and name in present:
            raise GameFrameworkError(
                f"The value of {old.__name__}.{name} has changed, which is not possible for a "
                f"member that is also a {old._member_type_.__name__}. Restart the game."
            )
        if earlier is member or not can_keep:
            object.__setattr__(member, "__class__", old)
            kept[id(member)] = member
            continue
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
    for name, value in members.items():
        members[name] = keep(value)
        if name in by_name and hasattr(value.__class__, "member"):  # it shadows an attribute
            value.member = by_name[name]
    members["_member_map_"], members["_value2member_map_"] = by_name, combined | by_value
    members[_REMOVED] = left_over


def _keep_combinations(old: Any, new: Any, journal: Journal) -> dict[object, Enum]:
    """The undeclared members that the game has made, by their new values.

    They compare by identity too. A flag's combination goes on meaning the same members, unless
    one of them has gone.
    """
    declared = set(map(id, old.__members__.values()))
    made = {id(each): each for each in old._value2member_map_.values() if id(each) not in declared}
    kept: dict[object, Enum] = {}
    for each in made.values():
        if isinstance(each, Flag):
            parts: list[Any] = [part for part in old if part in each]
            if any(part._name_ not in new.__members__ for part in parts):
                continue
            value = each._value_ - sum(part._value_ for part in parts)  # the bits with no name
            for part in parts:
                value |= new[part._name_]._value_
            fields: Any = vars(each)
            journal.save_dict(fields)
            fields.pop("_inverted_", None)  # there may be more members now
            fields["_value_"] = value
        kept[each._value_] = each
    return kept
