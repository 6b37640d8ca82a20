"""A manager's machines by owner type and name, and the numbers of unnamed ones."""

from __future__ import annotations

from .._runtime.machine import Machine, OwnerType

Key = tuple[OwnerType, str] | int


class Registry:
    __slots__ = ("last_number", "machines")

    def __init__(self) -> None:
        # In order of creation. A generated name has only its number as its key, which is cheaper.
        self.machines: dict[Key, Machine] = {}
        self.last_number = 0

    def find(self, owner_type: OwnerType, name: str) -> Machine | None:
        machine = self.machines.get((owner_type, name)) or self.machines.get(_number_in(name))
        # Not `is`: a proxy of a class is equal to it, as in the keys.
        return machine if machine is not None and machine._owner_type == owner_type else None

    def reserve(self, name: str) -> None:
        """Make sure that this name is never generated."""
        self.last_number = max(self.last_number, _number_in(name))

    def discard(self, machine: Machine) -> bool:
        """Remove the machine, unless it was never added and its key is another machine's."""
        key = key_of(machine)
        is_filed = self.machines.get(key) is machine
        if is_filed:
            del self.machines[key]
        return is_filed


def key_of(machine: Machine) -> Key:
    name = machine._name
    return (machine._owner_type, name) if isinstance(name, str) else name


def _number_in(name: str) -> int:
    """The number of a name that looks generated, or else 0."""
    digits = name[1:]
    is_number = name[:1] == "#" and digits.isascii() and digits.isdigit() and len(digits) < 20
    return int(digits) if is_number and digits[0] != "0" else 0
