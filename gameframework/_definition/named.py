"""A blueprint that is pickled by name, so that it may hold lambdas and change between releases."""

from __future__ import annotations

import io
import operator
import pickle
from collections.abc import Callable
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from .._errors import SnapshotError
from .._pickling import FORMAT, check_format
from .bindings import MAIN, Binding, bindings_of, look_up, program_name
from .fingerprint import fingerprint_of
from .pickled import reduce_by_value

if TYPE_CHECKING:
    from .blueprint import Blueprint


class _Finder:
    """Stands for `Blueprint._find`, by a name that lasts even if this module moves."""

    def __reduce__(self) -> tuple[Any, ...]:
        return resolve_name, ("gameframework:Blueprint._find",)


def reduce_blueprint(blueprint: Blueprint[Any], *, with_spare: bool = True) -> tuple[Any, ...]:
    """Pickle by name, if it has one. If no module defines it, also store a copy if possible."""
    modules = [cls.__module__ for cls in blueprint._states]
    bindings = bindings_of(blueprint, blueprint._home, modules)
    if not bindings:
        return reduce_by_value(blueprint)
    is_defined = bindings[0].is_definition and bindings[0].module != MAIN
    if is_defined and len(bindings) == 1:
        return resolve_name, (f"{bindings[0].module}:{bindings[0].name}",)
    if not is_defined and not with_spare:
        return reduce_by_value(blueprint)
    data = {
        "format": FORMAT,
        "names": [list(each) for each in bindings],
        # A program that has the states of its __main__ counts as the same one.
        "program": None if MAIN in modules else program_name(),
        "fingerprint": fingerprint_of(blueprint._whole_spec()),
        "spare": None if is_defined else _spare_of(blueprint),
    }
    return operator.call, (_Finder(), data)


def _spare_of(blueprint: Blueprint[Any]) -> bytes | None:
    """A separate pickle, so that the names in it are needed only if it is used."""

    class SparePickler(pickle.Pickler):
        def reducer_override(self, obj: Any) -> Any:
            if type(obj) is type(blueprint):
                return reduce_blueprint(obj, with_spare=False)
            return NotImplemented

    file = io.BytesIO()
    try:
        SparePickler(file, protocol=4).dump(blueprint)
    except Exception:  # such as for a lambda; its names may well be enough
        return None
    return file.getvalue()


def find_blueprint(data: dict[str, Any], is_blueprint: Callable[[object], bool]) -> Any:
    """The same blueprint under any of its names, or else its new definition, or else the copy."""
    check_format(data.get("format"), "The pickled Blueprint's format")
    redefined: list[object] = []
    for binding in (Binding(*each) for each in data["names"]):
        for place in _places_of(binding, data["program"]):
            may_import = binding.module != MAIN and (
                place.is_definition or not (redefined or data["spare"])
            )
            found: Any = look_up(place, may_import=may_import)
            if is_blueprint(found):
                if _is_the_same(found, data):
                    return found
                if place.is_definition:
                    redefined.append(found)
    if redefined:
        return redefined[0]
    if data["spare"]:
        return pickle.loads(data["spare"])
    name = "{}.{}".format(*data["names"][0])
    raise SnapshotError(
        f"A pickle needs the blueprint {name}, but that name is gone or now refers to something "
        "else. Define the blueprint in a module that can be imported, under a name that is "
        "assigned only once.",
        name,
    )


def _is_the_same(blueprint: Blueprint[Any], data: dict[str, Any]) -> bool:
    if fingerprint_of(blueprint._whole_spec()) != data["fingerprint"]:
        return False
    # A spare also has the values that a fingerprint leaves out.
    return data["spare"] is None or data["spare"] == _spare_of(blueprint)


def _places_of(binding: Binding, program: str | None) -> list[Binding]:
    """Where to look for a name: another program's `__main__` is not the one that was meant."""
    if binding.module != MAIN or program is None or (program and program == program_name()):
        return [binding]
    return [binding._replace(module=program), binding._replace(is_definition=False)]
