"""How each kind of value is rewound in place.

A *capture* takes a list of objects of one class. It returns the step that gives them their present
contents again, if they can change, and what they hold. Taking them in bulk keeps the loops in C.
"""

from __future__ import annotations

from collections import OrderedDict, deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from itertools import chain, compress
from operator import is_
from typing import Any, TypeAlias, cast

from .._errors import add_note, raise_collected
from .._runtime.machine import class_of

Step: TypeAlias = Callable[[], object]
Captured: TypeAlias = tuple[Step | None, Iterable[object]]
Capture: TypeAlias = Callable[[list[Any]], Captured]

_EMPTY = object()
# Looking a method up on `list[Any]` is slow, so the types are given once, here.
_dict = cast("type[dict[Any, Any]]", dict)
_list = cast("type[list[Any]]", list)
_tuple = cast("type[tuple[Any, ...]]", tuple)
_set = cast("type[set[Any]]", set)
_deque = cast("type[deque[Any]]", deque)
flatten: Callable[[Iterable[Iterable[Any]]], Iterable[Any]] = chain.from_iterable


def run_all(calls: Iterable[object]) -> None:
    deque(calls, maxlen=0)


def for_each(rewind: Callable[[Any, Any], object], objects: list[Any], saved: list[Any]) -> Step:
    return partial(_rewind_each, rewind, objects, saved)


def _rewind_each(
    rewind: Callable[[Any, Any], object], objects: list[Any], saved: list[Any]
) -> None:
    calls = map(rewind, objects, saved)
    errors: list[BaseException] = []
    while True:
        try:
            run_all(calls)
            break
        except Exception as error:  # the next round continues after the one that raised
            name = class_of(objects[0]).__name__
            add_note(error, f"Raised while rewinding a {name}. The other values are rewound.")
            errors.append(error)
    if errors:
        raise_collected(errors)


def of_immutables(objects: list[Any]) -> Captured:
    return None, flatten(objects)


def of_tuples(objects: list[Any]) -> Captured:
    # A subclass may refuse to be iterated, as pygame's key states do.
    return None, flatten(objects if type(objects[0]) is tuple else map(_tuple.__iter__, objects))


def of_mapping_proxies(objects: list[Any]) -> Captured:
    return None, flatten([flatten(each.items()) for each in objects])


def of_lists(objects: list[Any]) -> Captured:
    copies = list(map(_list.copy, objects))
    return for_each(_refill_list, objects, copies), flatten(copies)


def _refill_list(value: Any, items: list[object]) -> None:
    # Here and below, the base's own methods: a subclass's may count, convert or refuse.
    _list.__setitem__(value, slice(None), items)


def of_dicts(objects: list[Any]) -> Captured:
    if type(objects[0]) is dict:
        copies = list(map(_dict.copy, objects))
    else:
        copies = [dict(_dict.items(each)) for each in objects]
    held = chain(flatten(copies), flatten(map(_dict.values, copies)))
    return partial(_refill_dicts, objects, copies), held


def _refill_dicts(dicts: list[Any], copies: list[Any]) -> None:
    run_all(map(_dict.clear, dicts))
    run_all(map(_dict.update, dicts, copies))


def of_ordered_dicts(objects: list[Any]) -> Captured:
    pairs = [list(OrderedDict[Any, Any].items(each)) for each in objects]
    return for_each(_refill_ordered_dict, objects, pairs), flatten(flatten(pairs))


def _refill_ordered_dict(value: Any, pairs: list[tuple[object, object]]) -> None:
    OrderedDict[Any, Any].clear(value)
    for key, item in pairs:
        OrderedDict[Any, Any].__setitem__(value, key, item)


def of_deques(objects: list[Any]) -> Captured:
    items = [tuple(_deque.__iter__(each)) for each in objects]
    return for_each(_refill_deque, objects, items), flatten(items)


def _refill_deque(value: Any, items: tuple[object, ...]) -> None:
    _deque.clear(value)
    _deque.extend(value, items)


def of_sets(objects: list[Any]) -> Captured:
    items = [tuple(_set.__iter__(each)) for each in objects]
    return for_each(_refill_set, objects, items), flatten(items)


def _refill_set(value: Any, items: tuple[object, ...]) -> None:
    # One that has not changed is left alone, so that it keeps its order.
    if not (
        _set.__len__(value) == len(items)
        and all(map(is_, _set.__iter__(value), items))
        and _set.issuperset(value, items)  # false if a member was added under another hash
    ):
        _set.clear(value)
        _set.update(value, items)


def of_weak_containers(objects: list[Any]) -> Captured:
    """The checkpoint keeps their members alive, or it could not put them back."""
    items = [list(each.items() if hasattr(each, "items") else each) for each in objects]
    return for_each(refill, objects, items), flatten(items)


def refill(value: Any, items: list[object]) -> None:
    """For a set or a mapping, by its own methods."""
    value.clear()
    value.update(items)


def of_proxies(objects: list[Any]) -> Captured:
    """Such as wrapt's. What each one wraps is a value or an entity in its own right."""
    wrapped = [each.__wrapped__ for each in objects]
    own = [getattr(each, "__self_dict__", None) for each in objects]  # `vars` is the wrapped one's
    return for_each(_wrap_again, objects, wrapped), wrapped + own


def _wrap_again(proxy: Any, wrapped: object) -> None:
    if proxy.__wrapped__ is not wrapped:
        proxy.__wrapped__ = wrapped


def of_packed(base: Any, objects: list[Any]) -> Captured:
    """A `bytearray` or an `array.array`."""
    copies = [base.__getitem__(each, slice(None)) for each in objects]
    return for_each(partial(_refill_packed, base), objects, copies), ()


def _refill_packed(base: Any, value: Any, copy: object) -> None:
    base.__setitem__(value, slice(None), copy)


def of_generators(objects: list[Any]) -> Captured:
    """Python's random generators."""
    states = [each.getstate() for each in objects]
    return for_each(class_of(objects[0]).setstate, objects, states), ()


def of_attributes(objects: list[Any]) -> Captured:
    """What is in their `__dict__`."""
    dicts: list[Any] = list(map(vars, objects))
    copies = list(map(_dict.copy, compress(dicts, dicts)))
    step = partial(_rewind_attributes, objects, list(compress(objects, dicts)), copies)
    return step, flatten(map(_dict.values, copies))


def _rewind_attributes(objects: list[Any], filled: list[Any], copies: list[Any]) -> None:
    run_all(map(_dict.clear, map(vars, objects)))
    run_all(map(_dict.update, map(vars, filled), copies))


def of_slot(slot: Any, objects: list[Any]) -> Captured:
    """What is in one slot, which is given as its descriptor."""
    try:
        values: list[object] = list(map(slot.__get__, objects))
    except AttributeError:
        values = [_read_slot(slot, each) for each in objects]
        return for_each(partial(_write_slot, slot), objects, values), values
    return for_each(slot.__set__, objects, values), values


def _read_slot(slot: Any, holder: object) -> object:
    try:
        return slot.__get__(holder)
    except AttributeError:
        return _EMPTY


def _write_slot(slot: Any, holder: object, value: object) -> None:
    if value is not _EMPTY:
        slot.__set__(holder, value)
    else:
        with suppress(AttributeError):
            slot.__delete__(holder)
