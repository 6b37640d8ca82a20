"""Writes a world to a JSON file and reads it back.

A snapshot holds a machine but not its owner, so the game saves, and checks, the owners itself.
"""

import json
import os
from pathlib import Path
from typing import Any

from gameframework import Fsm
from gameframework.saving import Codec, SnapshotError, restore, snapshot

from .body import Body
from .enemy import Enemy, Phase
from .hero import Hero
from .level import BEATS, GEMS, GROUND, WIDTH
from .world import World

VERSION = 1
CODEC = Codec().register(Phase)

# What is saved of an owner, with the values that each field may take.
Fields = dict[str, tuple[float, float] | range]
# These are wide, so that a save still loads after you tune speeds, hearts or hit points.
SPEEDS, POINTS, HIGHEST = (-10_000, 10_000), range(10_000), -25_000
BODY_FIELDS: Fields = {
    "x": (0, WIDTH),
    "y": (HIGHEST, GROUND.top),
    "vx": SPEEDS,
    "vy": SPEEDS,
    "facing": range(-1, 2, 2),
}
HERO_FIELDS = BODY_FIELDS | {"hearts": POINTS, "air_speed": (0, SPEEDS[1])}
ENEMY_FIELDS = BODY_FIELDS | {"hp": POINTS, "beat": range(len(BEATS))}


class SaveFileError(Exception):
    """The file cannot be written or used. The message is for the player."""


def save(world: World, path: Path) -> None:
    """Replace the file in one step, so that a crash or a full disk leaves the last save whole."""
    data = {
        "version": VERSION,
        "hero": _record(world.hero, HERO_FIELDS),
        "enemies": [_record(fsm, ENEMY_FIELDS) for fsm in world.enemies],
        "gems": sorted(world.gems),
    }
    draft = path.with_name(f"{path.name}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("w", encoding="utf-8") as file:
                json.dump(data, file, indent=2)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise SaveFileError(f"{path.name}: {error.strerror}.") from error


def load(path: Path) -> World:
    """Build a new world, so that no fault in the file can harm the one being played."""
    try:
        # Given bytes, json copes with the byte order marks and the UTF-16 that editors write.
        data = json.loads(path.read_bytes())
    except FileNotFoundError as error:
        raise SaveFileError("There is no saved game yet. F5 makes one.") from error
    except OSError as error:
        raise SaveFileError(f"{path.name}: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise SaveFileError(f"{path.name} is damaged: {error}.") from error

    if (version := _get(data, "version", "the file")) != VERSION:
        raise SaveFileError(f"The file has version {version!r:.20}; this game reads {VERSION}.")
    records = {"hero": _get(data, "hero", "the file")}
    hero = Hero(**_fields(records["hero"], HERO_FIELDS, "hero"))
    enemies: list[Enemy] = []
    for index, record in enumerate(_list(data, "enemies")):
        records[place := f"enemies[{index}]"] = record
        enemies.append(Enemy(**_fields(record, ENEMY_FIELDS, place), hero=hero))
    gems = [int(_number(gem, range(len(GEMS)), "a gem")) for gem in _list(data, "gems")]

    world = World(hero, enemies, gems)
    for fsm, (place, record) in zip(world.machines, records.items(), strict=True):
        try:
            restore(fsm, _get(record, "fsm", place), codec=CODEC)
        except SnapshotError as error:
            raise SaveFileError(f"{place} is damaged at {error.place!r}.") from error
        if not fsm.is_running:  # a valid snapshot, but not one that this game writes
            raise SaveFileError(f"{place} is in no state.")
    return world


def _record(fsm: Fsm[Body], fields: Fields) -> dict[str, Any]:
    return {name: getattr(fsm.owner, name) for name in fields} | {"fsm": snapshot(fsm, codec=CODEC)}


def _get(record: Any, name: str, place: str) -> Any:
    try:
        return record[name]
    except (KeyError, TypeError):
        raise SaveFileError(f'"{name}" is missing from {place}.') from None


def _list(data: Any, name: str) -> list[Any]:
    if not isinstance(_get(data, name, "the file"), list):
        raise SaveFileError(f'"{name}" is not a list.')
    return data[name]


def _fields(record: Any, fields: Fields, place: str) -> dict[str, Any]:
    return {
        name: _number(_get(record, name, place), allowed, f"{place}.{name}")
        for name, allowed in fields.items()
    }


def _number(value: object, allowed: tuple[float, float] | range, place: str) -> float:
    """An int from a range or a float between two bounds, whether it is written as 2 or as 2.0."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        if isinstance(allowed, range) and value in allowed:
            return int(value)
        if isinstance(allowed, tuple) and allowed[0] <= value <= allowed[1]:
            return float(value)
    raise SaveFileError(f"{place} cannot be {json.dumps(value):.40}.")
