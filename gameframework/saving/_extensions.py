"""Captures for values that keep their contents in C: NumPy's, and engines' vectors and the like."""

from __future__ import annotations

import sys
from functools import partial
from typing import Any

from .._definition.names import module_of
from .._errors import SnapshotError
from .._runtime.machine import class_of
from ._advice import cannot_rewind
from ._contents import Capture, Captured, flatten, for_each, refill


def numpy_capture(cls: type) -> Capture | None:
    # A game that has one of NumPy's objects has imported it, so this package need not.
    numpy, random = sys.modules.get("numpy"), sys.modules.get("numpy.random")
    if numpy is not None and issubclass(cls, numpy.ndarray):
        return partial(_of_arrays, numpy)
    if numpy is not None and issubclass(cls, numpy.void):
        return _of_array_rows
    if random is None:
        return None
    if issubclass(cls, random.Generator):
        return _of_generators
    if issubclass(cls, random.BitGenerator):
        return _of_bit_generators
    if issubclass(cls, random.SeedSequence):
        return _of_seed_sequences
    return _of_random_states if issubclass(cls, random.RandomState) else None


def _of_arrays(numpy: Any, objects: list[Any]) -> Captured:
    held = [numpy.asarray(each).ravel().tolist() for each in objects if each.dtype.hasobject]
    arrays = [each for each in objects if each.flags.writeable]
    copies = [numpy.array(each) for each in arrays]
    return for_each(partial(_refill_array, numpy), arrays, copies), flatten(held)


def _refill_array(numpy: Any, array: Any, copy: Any) -> None:
    if not array.flags.writeable:
        array.flags.writeable = True
    if array.dtype != copy.dtype:
        array.dtype = copy.dtype
    if array.shape != copy.shape:
        if array.flags.c_contiguous or array.size != copy.size:
            # The checkpoint's own reference would fail the check.
            numpy.ndarray.resize(array, copy.shape, refcheck=False)
        else:
            array.shape = copy.shape
    numpy.copyto(numpy.asarray(array), copy)


def _of_array_rows(objects: list[Any]) -> Captured:
    return _of_vectors([each for each in objects if each.flags.writeable])


def _of_generators(objects: list[Any]) -> Captured:
    return None, [each.bit_generator for each in objects]


def _of_bit_generators(objects: list[Any]) -> Captured:
    step = for_each(_set_state, objects, [each.state for each in objects])
    return step, [getattr(each, "seed_seq", None) for each in objects]


def _set_state(generator: Any, state: object) -> None:
    generator.state = state


def _of_seed_sequences(objects: list[Any]) -> Captured:
    """They count the generators that `spawn` has made."""
    return for_each(_set_seeds, objects, [each.state for each in objects]), ()


def _set_seeds(sequence: Any, state: dict[str, Any]) -> None:
    if sequence.n_children_spawned != state["n_children_spawned"]:
        sequence.__init__(**state)


def _of_random_states(objects: list[Any]) -> Captured:
    states = [each.get_state(legacy=False) for each in objects]
    return for_each(class_of(objects[0]).set_state, objects, states), ()


def is_panda3d_entity(cls: type) -> bool:
    """All of Panda3D's classes have an `==`, even those that stand for a thing in the engine."""
    core = sys.modules.get("panda3d.core")
    return core is not None and issubclass(
        cls, (core.ReferenceCount, core.NodePath, core.WeakNodePath, core.ConfigVariableBase)
    )


def extension_capture(base: Any, sample: Any) -> Capture | None:
    """For a class written in C, by what it offers. None if it offers no way to change it."""
    if module_of(base).startswith("panda3d."):
        if hasattr(base, "assign"):
            return partial(_of_assignables, base)
        if hasattr(base, "set_data") and hasattr(base, "pop_back"):
            return _of_panda3d_arrays
    if base is memoryview:
        return _of_views
    if _has_writable_bytes(sample):
        return _of_buffers
    if hasattr(base, "__setitem__") and hasattr(base, "__len__"):
        return _of_mappings if hasattr(base, "items") else _of_vectors
    return None


def _of_assignables(base: Any, objects: list[Any]) -> Captured:
    values = [each for each in objects if not each.this_const]
    return for_each(base.assign, values, list(map(base, values))), ()


def _of_panda3d_arrays(objects: list[Any]) -> Captured:
    """Unlike other buffers, they can change their length."""
    arrays = [each for each in objects if not each.this_const]
    return for_each(_refill_panda3d_array, arrays, [each.get_data() for each in arrays]), ()


def _refill_panda3d_array(array: Any, content: bytes) -> None:
    if content:
        array.set_data(content)
    else:  # set_data(b"") would stop sharing it, as with a shader
        for _ in range(len(array)):
            array.pop_back()


def _has_writable_bytes(value: Any) -> bool:
    try:
        with memoryview(value) as view:
            return not view.readonly and view.c_contiguous
    except (TypeError, ValueError, BufferError):
        return False


def _of_buffers(objects: list[Any]) -> Captured:
    buffers = list(filter(_has_writable_bytes, objects))
    return for_each(_refill_buffer, buffers, [memoryview(each).tobytes() for each in buffers]), ()


def _refill_buffer(value: Any, content: bytes) -> None:
    memoryview(value).cast("B")[:] = content


def _of_views(objects: list[Any]) -> Captured:
    views = list(filter(_is_writable_view, objects))
    for each in views:
        if not each.c_contiguous:  # if it cannot be refilled, raise now and not in a rewind
            try:
                _refill_view(each, each.tobytes())
            except (NotImplementedError, ValueError) as error:
                raise SnapshotError(f"The game {cannot_rewind(each)}") from error
    return for_each(_refill_view, views, [each.tobytes() for each in views]), ()


def _is_writable_view(view: Any) -> bool:
    try:
        return view.nbytes and not view.readonly
    except ValueError:  # it has been released
        return False


def _refill_view(view: Any, content: bytes) -> None:
    if view.c_contiguous:
        _refill_buffer(view, content)
    else:
        view[:] = memoryview(content).cast(view.format)


def _of_vectors(objects: list[Any]) -> Captured:
    items = [[each[at] for at in range(len(each))] for each in objects]
    return for_each(_refill_vector, objects, items), flatten(items)


def _refill_vector(value: Any, items: list[object]) -> None:
    if len(value) != len(items):
        value[:] = items
    else:
        for at, item in enumerate(items):
            value[at] = item


def _of_mappings(objects: list[Any]) -> Captured:
    pairs = [list(each.items()) for each in objects]
    return for_each(refill, objects, pairs), flatten(flatten(pairs))
