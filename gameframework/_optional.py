"""Imports a package that an extra brings, and that may therefore be missing."""

from importlib import import_module
from types import GenericAlias, ModuleType


def require(module: str, extra: str | None = None, package: str | None = None) -> ModuleType:
    """Import a module, or say how to install it. Its extra and package default to its name."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        if error.name != module:
            raise
        raise ModuleNotFoundError(
            f"This needs {module}, which comes with the extra gameframework[{extra or module}]. "
            f"Install it with: pip install {package or module}",
            name=module,
        ) from None


class _Absent:
    def __class_getitem__(cls, item: object) -> GenericAlias:
        return GenericAlias(cls, item)


class LazyModule:
    """Stands for an optional module in annotations, and imports it only when they are resolved.

    If it is not installed, each name is an empty class: no argument could be of that type anyway.
    """

    def __init__(self, module: str) -> None:
        self._module = module

    def __getattr__(self, name: str) -> object:
        if name.startswith("_"):  # tools such as doctest probe every global
            raise AttributeError(name)
        try:
            return getattr(import_module(self._module), name)
        except ModuleNotFoundError:
            return type(name, (_Absent,), {"__module__": self._module})
