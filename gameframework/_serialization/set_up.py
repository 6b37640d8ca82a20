"""Which attributes a state's `__init__` or `on_init` sets, as far as its bytecode shows."""

from collections.abc import Iterator
from types import CodeType, FunctionType, MemberDescriptorType

from .._definition.bytecode import codes_of, has_compiled_code
from .self_use import possible_use_by, sure_use_by

Members = dict[str, list[object]]
"""What a class and its bases define under each name, nearest first."""

# Any other descriptor may run code that cannot be found.
_KNOWN = FunctionType, property, staticmethod, classmethod, MemberDescriptorType


class SetUp:
    """What one method of a class does to the instance. Each method that it names may be called."""

    def __init__(self, members: Members, method: str) -> None:
        self._members, self._method = members, method
        self._named, self._assigned = {method}, set[str]()
        self._is_unclear = False
        methods = [method]
        for name in methods:
            for member in members.get(name, ()):
                kind = type(member)
                self._is_unclear |= hasattr(kind, "__get__") and not issubclass(kind, _KNOWN)
                self._is_unclear |= has_compiled_code(member)
                for use in map(possible_use_by, codes_of(member)):
                    methods += use.named - self._named
                    self._named |= use.named
                    self._assigned |= use.assigned
                    self._is_unclear |= use.is_unclear

    def may_use(self, name: str) -> bool:
        return self._is_unclear or name in self._named

    def may_set(self, name: str) -> bool:
        return self._is_unclear or name in self._assigned

    def always_sets(self, name: str) -> bool:
        methods, members = [self._method] if self.may_set(name) else [], self._members
        for method in methods:
            for use in map(sure_use_by, _sure_codes(members, method)):
                if name in use.assigned:
                    return True
                named = use.assigned & members.keys()
                setters = {it for it in named if isinstance(members[it][0], property)}
                methods += setters.union(use.called).difference(methods)
        return False


def members_of(cls: type) -> Members:
    members: Members = {}
    for base in cls.__mro__[:-1]:
        for name, member in vars(base).copy().items():
            members.setdefault(name, []).append(member)
    return members


def _sure_codes(members: Members, method: str) -> Iterator[CodeType]:
    """The method or the setter, and each one that it overrides and always calls."""
    for member in members.get(method, ()):
        codes = codes_of(member.fset if isinstance(member, property) else member)
        yield from codes
        if not any(method in sure_use_by(code).named for code in codes):
            return
