"""Tools that read annotations at run time can resolve those of public names."""

import inspect
import typing
from importlib import import_module

import pytest

from gameframework import Fsm, FsmManager, FsmState
from tests.programs import run_python
from tests.requirements import need_module
from tests.test_public_api import PROTOCOLS, public_modules


def annotated(name, value):
    if isinstance(value, property):
        yield from ((name, each) for each in (value.fget, value.fset) if each)
    elif isinstance(value, classmethod | staticmethod):
        yield name, value.__func__
    elif inspect.isfunction(value):
        yield name, value
    elif inspect.isclass(value) and value.__module__.startswith("gameframework"):
        yield name, value
        for cls in value.__mro__:
            for key, member in vars(cls).items() if "gameframework" in cls.__module__ else ():
                if not key.startswith("_") or key in PROTOCOLS:
                    yield from annotated(f"{name}.{key}", member)


def unresolved(name, value):
    failures = {}
    for place, each in annotated(name, value):
        try:
            typing.get_type_hints(each)
        except (NameError, TypeError, AttributeError) as error:
            failures[place] = str(error)
    return failures


@pytest.mark.parametrize("module", public_modules())
def test_the_annotations_of_every_public_name_resolve(module):
    names = vars(import_module(module))
    assert [each for name in names["__all__"] if (each := unresolved(name, names[name]))] == []


def test_a_hooks_machine_is_the_public_class():
    assert typing.get_origin(typing.get_type_hints(FsmState.on_update)["fsm"]) is Fsm
    assert typing.get_type_hints(Fsm.manager.fget)["return"] == FsmManager | None


def test_the_classes_of_an_extra_are_the_real_ones():
    need_module("pyglet")
    from pyglet.clock import Clock

    from gameframework.batch import BatchManager, BatchState, FsmBatch
    from gameframework.engines.pyglet import attach
    from gameframework.inspector import Inspector

    assert typing.get_origin(typing.get_type_hints(BatchState.on_enter)["batch"]) is FsmBatch
    assert typing.get_type_hints(attach)["clock"] == Clock | None
    watched = FsmManager | Fsm[object] | BatchManager | FsmBatch[object]
    assert typing.get_type_hints(Inspector.watch)["target"] == watched


WITHOUT_EXTRAS = """
import sys, typing
from gameframework.engines.pyglet import attach
from gameframework.inspector import Inspector

assert not {"numpy", "pyglet"} & set(sys.modules)
sys.modules.update(numpy=None, pyglet=None)
print(typing.get_type_hints(attach)["clock"], typing.get_type_hints(Inspector.watch)["target"])
"""


def test_annotations_neither_load_an_extra_early_nor_need_it():
    printed = run_python("-c", WITHOUT_EXTRAS)
    assert "pyglet.clock.Clock" in printed
    assert "gameframework.batch.FsmBatch[object]" in printed
