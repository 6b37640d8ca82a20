"""Snapshots and codecs."""

from copy import deepcopy
from typing import Any, assert_type

from gameframework import Fsm, FsmState
from gameframework.saving import Codec, checkpoint, restore, snapshot


class Hero:
    number = 0


class Idle(FsmState[Hero]): ...


def describe(text: str) -> str:
    return text


def right(fsm: Fsm[Hero], heroes: dict[int, Hero]) -> None:
    codec = Codec().register(Hero, dump=lambda hero: hero.number, load=lambda key: heroes[key])
    data = assert_type(snapshot(fsm, codec=assert_type(codec, Codec)), dict[str, Any])
    restore(fsm, data, codec=codec, renamed={"Old": "New", "Gone": None})
    restore(Fsm(Hero(), Idle()), snapshot(Fsm(Hero(), Idle())))
    checkpoint(Fsm(Hero(), Idle()))
    assert_type(deepcopy(fsm), Fsm[Hero])


def wrong(fsm: Fsm[Hero]) -> None:
    snapshot(fsm.owner)  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    restore(fsm, {}, renamed={"Old": Hero})  # type: ignore[dict-item]  # pyright: ignore[reportArgumentType]
    Codec().register(Hero, dump=id)  # type: ignore[call-overload]  # pyright: ignore[reportCallIssue]
    Codec().register(Hero, dump=describe, load=lambda key: Hero())  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
