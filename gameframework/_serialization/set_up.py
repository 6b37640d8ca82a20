"""Which attributes a state's `__init__` or `on_init` sets, as far as its bytecode shows."""

from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, MemberDescriptorType

from .._definition.bytecode import assigned_by, codes_in, codes_of, hides_use_of_self, sure_use_of

Members = dict[str, list[object]]
"""What a class and its bases define under each name, nearest first."""


class SetUp:
    """What one method of a class does to the instance, with the methods that it uses."""

    def __init__(self, members: Members, method: str) -> None:
        self._members, self._method = members, method
        self.used = {method}
        """Every name in it. Each method among them counts as called."""
        self._assigned = set[str]()
        self._is_unclear = False
        methods = [method]
        for name in methods:
            for member in members.get(name, ()):
                for code in codes_of(member):
                    stored, names = _names_in(code)
                    methods += names - self.used
                    self.used |= names
                    self._assigned |= stored
                    self._is_unclear |= hides_use_of_self(code)
        for name in self._assigned & members.keys():
            self._is_unclear |= _has_own_storage(members[name][0])

    def may_set(self, name: str) -> bool:
        return self._is_unclear or name in self._assigned

    def always_sets(self, name: str) -> bool:
        methods, members = [self._method] if self.may_set(name) else [], self._members
        for method in methods:
            for code in _sure_codes(members, method):
                use = sure_use_of(code)
                if name in use.assigned:
                    return True
                named = use.assigned & members.keys()
                setters = {it for it in named if isinstance(members[it][0], property)}
                methods += setters.union(use.called).difference(methods)
        return False


def members_of(cls: type) -> Members:
    members: Members = {}
    for base in cls.__mro__[:-1]:
        for name, member in vars(base).items():
            members.setdefault(name, []).append(member)
    return members


def has_default(members: Members, name: str) -> bool:
    """Whether the attribute can be read from the class once the instance has lost it."""
    return name in members and not hasattr(type(members[name][0]), "__set__")


def _has_own_storage(member: object) -> bool:
    is_descriptor = hasattr(type(member), "__set__")
    return is_descriptor and not isinstance(member, property | MemberDescriptorType)


@lru_cache(maxsize=256)
def _names_in(code: CodeType) -> tuple[frozenset[str], frozenset[str]]:
    """Those that it may assign to, and all of them."""
    codes = codes_in(code)
    texts = [it for each in codes for it in each.co_consts if type(it) is str]  # for setattr
    stored = frozenset(texts).union(*map(assigned_by, codes))
    return stored, stored.union(*[each.co_names for each in codes])


def _sure_codes(members: Members, method: str) -> Iterator[CodeType]:
    """The method or the setter, and each one that it overrides and always calls."""
    for member in members.get(method, ()):
        codes = codes_of(member.fset if isinstance(member, property) else member)
        yield from codes
        if not any(method in sure_use_of(code).named for code in codes):
            return
