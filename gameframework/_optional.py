"""The error for a package that an extra would have brought."""

from importlib import import_module
from types import ModuleType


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
