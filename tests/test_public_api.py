"""Every exported name and signature is a promise, so a change to one must be deliberate.

After adding to the API, write the list again with `python -m tests.test_public_api`.
"""

import enum
import inspect
import pkgutil
import re
from importlib import import_module
from pathlib import Path

import gameframework

PINNED = Path(__file__).with_name("public_api.txt")
PROTOCOLS = {"__init__", "__enter__", "__iter__", "__len__", "__contains__", "__getitem__"}
PROTOCOLS |= {"__setitem__", "__delitem__"}


def unexported():
    """Objects that users reach through an exported one, by the way that they write it."""
    fsm = gameframework.Fsm("owner", gameframework.FsmState())
    return {"ANY.excluding": type(gameframework.ANY).excluding, "Fsm.timers": type(fsm.timers)}


def public_modules():
    found = pkgutil.walk_packages(gameframework.__path__, "gameframework.")
    return ["gameframework", *(each.name for each in found if "._" not in each.name)]


def signature_of(function):
    """Names, kinds and defaults. The typing tests hold the types."""
    signature = inspect.signature(function)
    parameters = [
        each.replace(
            annotation=each.empty,
            name=each.name.replace("_state", "state")
            if each.kind is each.POSITIONAL_ONLY
            else each.name,
        )
        for each in signature.parameters.values()
    ]
    text = str(signature.replace(parameters=parameters, return_annotation=signature.empty))
    return re.sub("<[^>]*>", "...", text)  # a default's repr may hold an address or a private path


def is_compiled(member):
    return "__mypyc_attrs__" in vars(getattr(member, "__objclass__", object))


def describe(name, value):
    if name.endswith(("Inspector.priority", ".COMPILED")):
        yield name  # they depend on the platform and the build
    elif inspect.isfunction(value):
        yield name + signature_of(value)
    elif inspect.ismethoddescriptor(value) and is_compiled(value):
        yield name + signature_of(value).replace("(self, /", "(self")  # C makes `self` positional
    elif isinstance(value, property):
        yield name + (" (settable property)" if value.fset else " (property)")
    elif inspect.isgetsetdescriptor(value) and is_compiled(value):
        yield name + " (property)"
    elif isinstance(value, int):
        yield f"{name} = {value}"
    else:
        yield name
    if inspect.isclass(value):
        ours = [each for each in value.__mro__ if each.__module__.startswith("gameframework")]
        members = {key: each for cls in reversed(ours) for key, each in vars(cls).items()}
        if issubclass(value, enum.Enum):
            members = value.__members__
        for key, member in sorted(members.items()):
            if not key.startswith("_") or key in PROTOCOLS:
                yield from describe(f"{name}.{key}", member)


def public_api():
    lines = []
    for module in map(import_module, public_modules()):
        for name in sorted(module.__all__):
            lines += describe(f"{module.__name__}.{name}", getattr(module, name))
    for name, value in unexported().items():
        described = describe(f"gameframework.{name}", value)
        lines += [line for line in described if "(" in line and "__init__" not in line]
    return lines


def test_the_exported_names_and_their_signatures_are_the_pinned_ones():
    assert public_api() == PINNED.read_text(encoding="utf-8").splitlines()


if __name__ == "__main__":
    PINNED.write_text("\n".join(public_api()) + "\n", encoding="utf-8")
