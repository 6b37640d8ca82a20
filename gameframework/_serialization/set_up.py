"""Which attributes a state's `__init__` or `on_init` sets, as far as its bytecode shows."""

from collections.abc import Iterator
from inspect import getattr_static, isdatadescriptor
from types import CodeType, MemberDescriptorType

from .._definition.bytecode import assigned_by, codes_in, codes_of, hides_use_of_self, sure_use_of

_MISSING = object()


class SetUp:
    """What one method of a class does to the instance, with the methods that it uses."""

    def __init__(self, cls: type, method: str) -> None:
        self._cls, self._method = cls, method
        self.used = {method}
        """Every name in it. Each method among them counts as called."""
        self._assigned = set[str]()
        self._is_unclear = False
        methods = [method]
        for name in methods:
            for code in (it for base in cls.__mro__ for it in codes_of(vars(base).get(name))):
                self._is_unclear |= hides_use_of_self(code)
                for each in codes_in(code):
                    texts = [it for it in each.co_consts if type(it) is str]  # for setattr
                    stored = assigned_by(each).union(texts)
                    names = stored.union(each.co_names)
                    methods += names - self.used
                    self.used |= names
                    self._assigned |= stored
        self._is_unclear |= any(_has_own_storage(cls, name) for name in self._assigned)

    def may_set(self, name: str) -> bool:
        return self._is_unclear or name in self._assigned

    def always_sets(self, name: str) -> bool:
        methods = [self._method]
        for method in methods:
            for code in _sure_codes(self._cls, method):
                use = sure_use_of(code)
                if name in use.assigned:
                    return True
                setters = {it for it in use.assigned if isinstance(_on(self._cls, it), property)}
                methods += setters.union(use.called).difference(methods)
        return False


def has_default(cls: type, name: str) -> bool:
    """Whether the attribute can be read from the class once the instance has lost it."""
    value = _on(cls, name)
    return value is not _MISSING and not isdatadescriptor(value)


def _on(cls: type, name: str) -> object:
    return getattr_static(cls, name, _MISSING)


def _has_own_storage(cls: type, name: str) -> bool:
    value = _on(cls, name)
    return isdatadescriptor(value) and not isinstance(value, property | MemberDescriptorType)


def _sure_codes(cls: type, method: str) -> Iterator[CodeType]:
    """The method or the setter, and each one that it overrides and always calls."""
    for member in (vars(base)[method] for base in cls.__mro__ if method in vars(base)):
        codes = codes_of(member.fset if isinstance(member, property) else member)
        yield from codes
        if not any(method in sure_use_of(code).named for code in codes):
            return
