"""Files a manager's machines by owner type and name, and numbers the unnamed."""

from __future__ import annotations

from typing import Any

from .._machine.fsm import Fsm


class Registry:
    __slots__ = ("last_number", "machines")

    def __init__(self) -> None:
        # In order of creation. A generated name is filed by its number alone, which is cheaper.
        self.machines: dict[tuple[type, str] | int, Fsm[Any]] = {}
        self.last_number = 0

    def find(self, owner_type: type, name: str) -> Fsm[Any] | None:
        fsm = self.machines.get((owner_type, name)) or self.machines.get(_number_in(name))
        return fsm if fsm is not None and fsm._owner_type is owner_type else None

    def reserve(self, name: str) -> None:
        """Make sure that this name is never generated."""
        self.last_number = max(self.last_number, _number_in(name))

    def add(self, fsm: Fsm[Any]) -> None:
        self.machines[_key_of(fsm)] = fsm

    def discard(self, fsm: Fsm[Any]) -> bool:
        """Take it out, unless it was never filed and its key is another machine's."""
        key = _key_of(fsm)
        is_filed = self.machines.get(key) is fsm
        if is_filed:
            del self.machines[key]
        return is_filed


def _key_of(fsm: Fsm[Any]) -> tuple[type, str] | int:
    name = fsm._name
    return (fsm._owner_type, name) if isinstance(name, str) else name


def _number_in(name: str) -> int:
    """The number of a name that looks generated, or else 0."""
    digits = name[1:]
    is_number = name[:1] == "#" and digits.isascii() and digits.isdigit() and len(digits) < 20
    return int(digits) if is_number and digits[0] != "0" else 0
