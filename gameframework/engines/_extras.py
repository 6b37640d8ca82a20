"""The error for an engine that is not installed."""

from importlib import import_module


def require(engine: str) -> None:
    """Import an engine, or say how to install it. Its module, adapter and extra share a name."""
    try:
        import_module(engine)
    except ModuleNotFoundError as error:
        if error.name != engine:
            raise
        raise ModuleNotFoundError(
            f"gameframework.engines.{engine} needs {engine}. "
            f'Install it with: pip install "gameframework[{engine}]"',
            name=engine,
        ) from None
