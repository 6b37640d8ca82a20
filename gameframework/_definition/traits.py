"""What the library needs to know about a state class, found out once."""

from __future__ import annotations

from collections.abc import Mapping
from inspect import isfunction
from typing import Any, Final
from weakref import WeakKeyDictionary, WeakValueDictionary

from .._native import mypyc_attr
from .cues import cues_of
from .hooks import HOOK_PARAMETERS, check_state_class, name_of, overrides
from .signatures import EnterParameters
from .state import FsmState

StateClass = type[FsmState[Any]]

_MAX_ACCEPTED_CALLS: Final = 64


@mypyc_attr(weakrefs=True)
class Traits:
    __slots__ = (
        "__weakref__", "accepted_calls", "cls", "cues", "enter", "fade_out_time", "game_hooks",
        "has_destroy", "has_event", "has_fade", "has_init", "has_lock", "has_save", "has_script",
        "has_update", "is_final", "name", "patches",
    )  # fmt: skip

    def __init__(self, cls: StateClass) -> None:
        # Checked again: a decorator may have changed the class since it was defined.
        check_state_class(cls, FsmState)
        hooks = {hook for hook in HOOK_PARAMETERS if overrides(cls, hook, FsmState)}
        self.cls = cls
        self.patches = PatchDetector([cls])
        self.name = name_of(cls)
        self.enter = EnterParameters.of(cls) if "on_enter" in hooks else EnterParameters.none()
        # Calls known to fit on_enter: by their number of arguments, and their keywords if any.
        self.accepted_calls: set[object] = set(self.enter.counts[:4])
        self.cues = cues_of(cls, FsmState)
        self.game_hooks: WeakKeyDictionary[Any, Any] | None = None  # see find_hook
        self.has_init = "on_init" in hooks
        self.has_update = "on_update" in hooks
        self.has_destroy = "on_destroy" in hooks
        self.has_event = "on_event" in hooks
        self.has_lock = "can_leave" in hooks
        self.has_fade = "on_fade" in hooks
        self.has_save = "on_save" in hooks
        self.has_script = "on_run" in hooks
        settings: Any = cls  # or mypyc would insist on their declared types
        fade_out_time = settings.fade_out_time
        self.fade_out_time = None if fade_out_time is None else float(fade_out_time)
        self.is_final = bool(settings.is_final)

    def check_call(
        self, shape: object, args: tuple[object, ...], kwargs: Mapping[str, object]
    ) -> str | None:
        """Say why these arguments do not fit `on_enter`, or else remember that they do."""
        mismatch = self.enter.mismatch(args, kwargs)
        if mismatch is None and len(self.accepted_calls) < _MAX_ACCEPTED_CALLS:
            self.accepted_calls.add(shape)
        return mismatch


class PatchDetector:
    """Tells quickly whether a hook or setting has been added to some classes, or taken away.

    It also notices a replaced `on_enter`, whose signature is kept. Any other hook that is merely
    replaced needs no notice, since hooks are looked up as they are called.
    """

    __slots__ = ("_classes", "_suspects")

    def __init__(self, classes: list[StateClass]) -> None:
        bases = {base: None for cls in classes for base in cls.__mro__}
        dicts = [vars(base) for base in bases if base not in FsmState.__mro__]
        # A view of the items is live, and quicker to search than the proxy that `vars` gives.
        self._classes = [
            (members.items(), len(members), _on_enter_item(members)) for members in dicts
        ]
        # The next patch could take the place of these, and leave the size as it is.
        self._suspects = [
            (members, name)
            for members in dicts
            for name in HOOK_PARAMETERS
            if name in members and _may_be_patch(members[name], name)
        ]

    def has_changed(self) -> bool:
        for items, size, on_enter in self._classes:
            if len(items) != size or (on_enter is not None and on_enter not in items):
                return True
        if self._suspects:
            return any(name not in members for members, name in self._suspects)
        return False


def _on_enter_item(members: Mapping[str, object]) -> tuple[str, object] | None:
    return ("on_enter", members["on_enter"]) if "on_enter" in members else None


def _may_be_patch(value: object, name: str) -> bool:
    return not isfunction(value) or value.__name__ != name or hasattr(value, "mock")


# Charts keep these alive. A class can hold a game's entity, so no cache may keep the class.
_known: Final[WeakValueDictionary[int, Traits]] = WeakValueDictionary()


def traits_of(state_class: StateClass) -> Traits:
    traits = _known.get(id(state_class))
    if traits is None or traits.patches.has_changed():
        traits = _known[id(state_class)] = Traits(state_class)
    return traits


def forget_traits(changed: set[type]) -> None:
    for cls in changed:
        _known.pop(id(cls), None)
