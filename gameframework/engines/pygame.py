"""For pygame-ce and pygame: the frame loop, events for `on=`, and a codec.

Every function raises `ModuleNotFoundError` if neither is installed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from time import sleep
from typing import TYPE_CHECKING, Any

from .._definition.event_patterns import EventPattern
from .._errors import GameFrameworkError, show
from .._integers import is_integer
from .._optional import LazyModule, require
from ..saving import Codec
from ._link import MAX_DELTA
from ._loop import Loop
from ._target import Updatable

if TYPE_CHECKING:
    from pygame import event as pygame_event
else:
    pygame_event = LazyModule("pygame.event")

__all__ = ["codec", "event_of", "frames", "key_down", "key_up"]

# What a game may read from an event, though its pattern does not mention it.
_OF_KEY: dict[str, object] = {"key": 0, "mod": 0, "unicode": "", "scancode": 0}
_OF_BUTTON: dict[str, object] = {"pos": (0, 0), "button": 1}
_OF_PAD: dict[str, object] = {"joy": 0, "instance_id": 0}
_USUAL_ATTRIBUTES: dict[str, dict[str, object]] = {
    "KEYDOWN": _OF_KEY,
    "KEYUP": _OF_KEY,
    "MOUSEBUTTONDOWN": _OF_BUTTON,
    "MOUSEBUTTONUP": _OF_BUTTON,
    "MOUSEMOTION": {"pos": (0, 0), "rel": (0, 0), "buttons": (0, 0, 0)},
    "MOUSEWHEEL": {"x": 0, "y": 0, "flipped": False},
    "JOYBUTTONDOWN": _OF_PAD | {"button": 0},
    "JOYBUTTONUP": _OF_PAD | {"button": 0},
    "JOYAXISMOTION": _OF_PAD | {"axis": 0, "value": 0.0},
    "JOYHATMOTION": _OF_PAD | {"hat": 0, "value": (0, 0)},
}


def frames(
    game: Updatable,
    fps: float = 60,
    *,
    max_delta: float | None = MAX_DELTA,
    read_input: Callable[[], object] | None = None,
) -> Iterator[float]:
    """Wait for each frame, call `read_input()`, update the game and yield the capped seconds.

    Read events in `read_input`, so that a key acts in the same frame. Draw in the loop's body. The
    loop ends when the game shuts down, and neither runs after that. Leaving the loop detaches the
    game. An `fps` of 0 is no limit, and a `max_delta` of None is no cap.

    Raises:
        GameFrameworkError: The game has no `update(dt, real_dt)`, or another argument is invalid.
    """
    loop = Loop(game, fps, max_delta, read_input, "engines.pygame.frames")
    _import_pygame().time.Clock()  # starts pygame.time.get_ticks, even with no pygame.init()
    return _run(loop)


def _run(loop: Loop) -> Iterator[float]:
    for seconds in loop.waits():
        sleep(seconds)  # pygame's Clock counts whole milliseconds, and so turns 144 fps into 166.
        if (dt := loop.run_frame()) is not None:
            yield dt


def key_down(key: int, /) -> EventPattern[pygame_event.Event]:
    """A value for `on=` and `wait_for` that matches a press of a key, such as `pygame.K_ESCAPE`.

    Raises:
        GameFrameworkError: `key` is not a key's number.
    """
    return event_of(_import_pygame().KEYDOWN, key=_check_key(key, "key_down"))


def key_up(key: int, /) -> EventPattern[pygame_event.Event]:
    """A value for `on=` and `wait_for` that matches the release of a key.

    Raises:
        GameFrameworkError: `key` is not a key's number.
    """
    return event_of(_import_pygame().KEYUP, key=_check_key(key, "key_up"))


def event_of(event_type: int, /, **attributes: object) -> EventPattern[pygame_event.Event]:
    """A value for `on=` and `wait_for` that matches events with this type and these attributes.

    An example is `event_of(pygame.MOUSEBUTTONDOWN, button=1)`. You can also compare it to an event
    with `==`.

    Raises:
        GameFrameworkError: `event_type` is not a pygame event type, or a keyboard event's `key` is
            not a key's number.
    """
    return _Pattern(event_type, attributes)


def codec() -> Codec:
    """A new `Codec` that knows `Vector2`, `Vector3`, `Rect`, `FRect`, `Color` and `Event`.

    Register your own classes on it. Only pygame-ce has `FRect`.
    """
    pygame, result = _import_pygame(), Codec()
    for name in "Vector2", "Vector3", "Rect", "FRect", "Color":
        if cls := getattr(pygame, name, None):
            size = 2 if name == "Vector2" else 3 if name == "Vector3" else 4
            result.register(cls, dump=list, load=partial(_load_numbers, cls, size), name=name)
    return result.register(
        pygame.event.Event,
        dump=_dump_event,
        load=lambda data: pygame.event.Event(*data),
        name="Event",
    )


def _load_numbers(cls: type, size: int, numbers: Any) -> object:
    if len(numbers) != size:  # pygame would fill in the rest
        raise ValueError(f"it takes {size} numbers")
    return cls(*numbers)


def _dump_event(event: Any) -> object:
    """A window cannot be saved, so the event is saved without it."""
    return [event.type, event.dict | ({"window": None} if "window" in event.dict else {})]


def _import_pygame() -> Any:
    return require("pygame", package="pygame-ce")


def _check_key(key: Any, who: str) -> int:
    if not is_integer(key):
        raise GameFrameworkError(f"{who} got {show(key)}. Give a key's number, as in pygame.K_a.")
    return int(key)


class _Pattern(EventPattern["pygame_event.Event"]):
    __slots__ = ("_attributes", "_event_class", "_type")

    def __init__(self, kind: Any, attributes: Mapping[str, object]) -> None:
        pygame = _import_pygame()
        if not is_integer(kind) or not 0 <= int(kind) < pygame.NUMEVENTS:
            raise GameFrameworkError(
                f"event_of got {show(kind)}. Give an event's type, as in pygame.MOUSEBUTTONDOWN."
            )
        if "key" in attributes and kind in (pygame.KEYDOWN, pygame.KEYUP):
            _check_key(attributes["key"], "event_of")
        self._event_class: type = pygame.event.Event
        self._type = int(kind)
        self._attributes = dict(attributes)

    def _example(self) -> pygame_event.Event:
        name = _name_of_type(_import_pygame(), self._type)
        return self._event_class(self._type, _USUAL_ATTRIBUTES.get(name, {}) | self._attributes)

    def _values(self) -> list[object]:
        return list(self._attributes.values())

    def _is_within(self, wide: object) -> bool:
        if isinstance(wide, type):
            return wide in self._event_class.__mro__
        return type(wide) is _Pattern and wide == self._event_class(
            self._type, {**self._attributes}
        )

    def __eq__(self, other: Any) -> bool:
        if type(other) is _Pattern:
            return self._type == other._type and self._attributes == other._attributes
        if not isinstance(other, self._event_class):
            return NotImplemented
        event: Any = other
        return event.type == self._type and self._attributes.items() <= event.dict.items()

    def __hash__(self) -> int:
        return hash(self._type)

    def __repr__(self) -> str:
        pygame, attributes = _import_pygame(), self._attributes
        words = {name: show(value) for name, value in attributes.items()}
        verb = {pygame.KEYDOWN: "key_down", pygame.KEYUP: "key_up"}.get(self._type)
        if verb is not None and "key" in attributes:
            keys = (name for name in dir(pygame) if name.startswith("K_"))
            names = (name for name in keys if getattr(pygame, name) == attributes["key"])
            words["key"] = next(names, words["key"])
            if len(words) == 1:
                return f"{verb}({words['key']})"
        parts = [_name_of_type(pygame, self._type), *(f"{k}={v}" for k, v in words.items())]
        return f"event_of({', '.join(parts)})"

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(event_of, self._type, **self._attributes), ()  # only public names


def _name_of_type(pygame: Any, kind: int) -> str:
    if kind > pygame.USEREVENT:
        return f"USEREVENT + {kind - pygame.USEREVENT}"
    name = pygame.event.event_name(kind).upper()
    return name if getattr(pygame, name, None) == kind else str(kind)
