"""The framework, modules and procedures."""

from typing import assert_type

from gameframework import (
    Fsm,
    FsmManager,
    FsmState,
    GameFramework,
    GameFrameworkModule,
    Procedure,
    ProcedureManager,
)
from gameframework.batch import BatchManager


class Score(GameFrameworkModule):
    priority = 3

    def update(self, dt: float, real_dt: float) -> None:
        assert_type(self.framework, GameFramework)


class Play(Procedure):
    def on_enter(self, fsm: Fsm[ProcedureManager], level: int) -> None:
        fsm.owner.framework.shutdown()


class Menu(FsmState[ProcedureManager]): ...


def procedures_of(flow: ProcedureManager) -> list[Procedure | None]:
    return [Play(), Menu(), flow.current_procedure, flow.fsm.current_state]


def right() -> None:
    with GameFramework() as game:
        assert_type(game.get_module(Score), Score)
        game.time_scale = 0.5
        game.max_delta = None
        flow = game.get_module(ProcedureManager)
        flow.initialize(Play())
        flow.start_procedure(Play, 1)
        assert_type(flow.get_procedure(Play), Play | None)
        game.update(0.5)


def wrong(game: GameFramework, flow: ProcedureManager) -> None:
    game.get_module(str)  # type: ignore[type-var]  # pyright: ignore[reportArgumentType]
    game.add_module(FsmManager)  # type: ignore[type-var]  # pyright: ignore[reportArgumentType]
    flow.initialize(Play)  # type: ignore[arg-type]  # pyright: ignore[reportArgumentType]
    flow.start_procedure(Play, "one")  # type: ignore[call-overload]  # pyright: ignore[reportArgumentType]


def misspelt_settings(machines: FsmManager, batches: BatchManager) -> None:
    machines.paused = batches.paused = True
    machines.time_scale = 0  # type: ignore[attr-defined]  # pyright: ignore[reportAttributeAccessIssue]
    batches.pasued = True  # type: ignore[attr-defined]  # pyright: ignore[reportAttributeAccessIssue]
