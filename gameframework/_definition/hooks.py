"""Catches mistakes in a state class that would otherwise be hooks that silently never run."""

import inspect
from collections.abc import Mapping

from .._errors import GameFrameworkError, show, unwrap_class
from .._flags import check_bool
from .._seconds import check_amount
from .callables import check_runs_at_once
from .signatures import accepts, signature_of_method

HOOK_PARAMETERS: Mapping[str, tuple[str, ...]] = {
    "on_init": ("fsm",),
    "on_enter": ("fsm",),
    "on_update": ("fsm", "dt", "real_dt"),
    "on_leave": ("fsm", "is_shutdown"),
    "on_destroy": ("fsm",),
    "on_event": ("fsm", "event"),
    "on_pause": ("fsm",),
    "on_resume": ("fsm",),
    "can_leave": ("fsm",),
    "on_fade": ("fsm", "weight"),
    "on_run": ("fsm",),
    "on_save": ("fsm",),
    "on_restore": ("fsm", "data"),
}

# What other libraries call our hooks, without underscores.
_SYNONYMS = {"onexit": "on_leave", "onentry": "on_enter", "canexit": "can_leave"}

# English words that are one typo away from a word in a hook's name, and so are meant as written.
_FIRST_WORDS = "an in of or ban cab cap car cat con fan man pan ran tan van"
_LAST_WORDS = "eave even fad heave int lease reave relume rescore uprate weave"


def name_of(state_class: type) -> str:
    """A state's name. `state_name` is not inherited, or a family of states would share it."""
    return vars(state_class).get("state_name", state_class.__name__)


def overrides(state_class: type, hook: str, base: type) -> bool:
    return inspect.getattr_static(state_class, hook) is not vars(base)[hook]


def check_state_class(state_class: type, base: type) -> None:
    check_hooks(state_class, base, HOOK_PARAMETERS)
    check_state_name(state_class)
    check_fade_out_time(state_class)
    for setting in ("is_final", "restartable"):
        what = f"{setting} (a plain class attribute, not a field, property or method)"
        check_bool(getattr(state_class, setting), what, state_class.__name__)


def check_state_name(state_class: type) -> None:
    name: object = name_of(state_class)
    if type(name) is not str or not name:
        raise GameFrameworkError(
            f"{state_class.__name__}.state_name is {show(name)}. Set it to text, on the class."
        )


def check_fade_out_time(state_class: type) -> None:
    seconds = getattr(state_class, "fade_out_time", None)
    if seconds is not None:
        check_amount(seconds, "fade_out_time (a plain class attribute)", state_class.__name__)


def check_hooks(state_class: type, base: type, hooks: Mapping[str, tuple[str, ...]]) -> None:
    """Raise if the class misspells one of `hooks`, or defines one that cannot be called so."""
    if unwrap_class(state_class) is not state_class:
        raise GameFrameworkError(
            f"{state_class.__name__} is a proxy of a state class, as a wrapt decorator returns. "
            "Decorate its hooks, not the class."
        )
    for hook, parameters in hooks.items():
        if overrides(state_class, hook, base):
            _check_hook(state_class, hook, parameters)
    absent = list(hooks)  # those that no class has defined so far, from the most derived
    for ancestor in state_class.__mro__:
        if ancestor in base.__mro__:
            continue
        absent = [hook for hook in absent if hook not in vars(ancestor)]
        for name, value in vars(ancestor).copy().items():
            is_method = inspect.isfunction(value) or isinstance(value, staticmethod | classmethod)
            meant = _hook_meant_by(name, absent) if is_method and name not in hooks else None
            if meant:
                raise GameFrameworkError(
                    f"{state_class.__name__}.{name} is not a hook, so it would never be called. "
                    f"Rename it to {meant}, or to _{name} if it is a method of your own."
                )


def _check_hook(state_class: type, hook: str, parameters: tuple[str, ...]) -> None:
    function = getattr(state_class, hook)
    usage = f"{'async ' if hook == 'on_run' else ''}def {hook}(self, {', '.join(parameters)})"
    where = f"{state_class.__name__}.{hook}"
    if not callable(function):
        raise GameFrameworkError(f"{where} is {show(function)}, not a method. Write `{usage}`.")
    if hook != "on_run":
        # Both, as a descriptor such as partialmethod hides its function when it is read.
        for each in function, inspect.getattr_static(state_class, hook):
            check_runs_at_once(each, where, f"Write a plain `{usage}`; only on_run may wait.")
    elif inspect.isasyncgenfunction(function):
        raise GameFrameworkError(f"{where} has a `yield`. In `{usage}`, wait with `await`.")
    elif not any(map(inspect.iscoroutinefunction, (function, inspect.unwrap(function)))):
        raise GameFrameworkError(f"{where} is a script, so it must be async. Write `{usage}`.")
    signature = signature_of_method(state_class, hook)
    if not accepts(signature, len(parameters), or_more=hook == "on_enter"):
        raise GameFrameworkError(f"{where} has the wrong parameters. Write `{usage}`.")


def _hook_meant_by(name: str, hooks: list[str]) -> str | None:
    if name.startswith("_"):
        return None
    written = name.replace("_", "").lower()
    for hook in hooks:
        if _SYNONYMS.get(written) == hook:
            return hook
        if _is_typo(written, hook.replace("_", "")) and not _is_english(written, hook):
            return hook
    return None


def _is_english(written: str, hook: str) -> bool:
    first, last = hook.split("_")
    return (
        written.removesuffix(last) in _FIRST_WORDS.split()
        or written.removeprefix(first) in _LAST_WORDS.split()
    )


def _is_typo(written: str, meant: str) -> bool:
    """Whether the names differ by one typo. It is strict, to allow on_level and on_center."""
    typos = {meant}
    if len(meant) > 5:
        for at in range(3, len(meant)):
            head, letter, tail = meant[:at], meant[at], meant[at + 1 :]
            typos |= {head + tail, head + letter * 2 + tail, head + tail[:1] + letter + tail[1:]}
    if len(meant) > 7 and len(written) == len(meant):
        return written in typos or sum(a != b for a, b in zip(written, meant, strict=True)) == 1
    return written in typos
