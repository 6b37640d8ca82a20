"""Variables and blackboards."""

from typing import assert_type

from gameframework import Blackboard, Fsm, Variable

HP = Variable("hp", default=100)
PATH = Variable[list[int]]("path", factory=list)
TARGET = Variable[str | None]("target", default=None)


def right(fsm: Fsm[object]) -> None:
    assert_type(fsm.blackboard[HP], int)
    assert_type(fsm.blackboard[PATH], list[int])
    assert_type(fsm.get_data(HP), int | None)
    fsm.blackboard[HP] -= 1
    fsm.blackboard[TARGET] = "orc"
    fsm.blackboard["anything"] = 1.5
    fsm.blackboard.parent = Blackboard()
    fsm.set_data(PATH, [])
    fsm.set_data(TARGET, None)


def wrong(fsm: Fsm[object]) -> None:
    fsm.blackboard[HP] = "full"  # type: ignore[misc]  # pyright: ignore[reportArgumentType, reportCallIssue]
    fsm.blackboard[PATH].append("north")  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    fsm.set_data(HP, "full")  # type: ignore[misc]  # pyright: ignore[reportArgumentType, reportCallIssue]
    Variable[int]("hp", default="full")  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
