"""The flow of the game. Procedures are the states of one machine, owned by `ProcedureManager`."""

from gameframework import Fsm, FsmManager, Procedure, ProcedureManager

from .battlefield import Army, Battlefield
from .fighters import Fighter
from .states import Attack, Chase, Rest, Search

REPORT_SECONDS = 5
COLUMNS = (Search, Chase, Attack, Rest)


class Launch(Procedure):
    """Send in the armies."""

    def on_enter(self, fsm: Fsm[ProcedureManager]) -> None:
        battlefield = fsm.owner.framework.get_module(Battlefield)
        battlefield.deploy()
        guards, monsters = len(battlefield.guards.fighters), len(battlefield.monsters.fighters)
        print(f"Launch: {guards} guards face {monsters} monsters.")
        return fsm.change_state(Battle, battlefield)


class Battle(Procedure):
    """Report on the fight until one army is gone."""

    def on_enter(self, fsm: Fsm[ProcedureManager], battlefield: Battlefield) -> None:
        self.guards, self.monsters = battlefield.guards, battlefield.monsters
        self.manager = fsm.owner.framework.get_module(FsmManager)
        self.elapsed = 0.0
        self.next_report = 0
        print("Battle:")
        print_row("time", "guards", "monsters", *(state.__name__ for state in COLUMNS), "fallen")

    def on_update(self, fsm: Fsm[ProcedureManager], dt: float, real_dt: float) -> None:
        if not self.monsters.fighters:
            return fsm.change_state(Result, winner=self.guards, loser=self.monsters)
        if not self.guards.fighters:
            return fsm.change_state(Result, winner=self.monsters, loser=self.guards)
        self.elapsed += dt
        if self.elapsed >= self.next_report:
            self.report()
            self.next_report += REPORT_SECONDS

    def report(self) -> None:
        machines = self.manager.get_all_fsms(Fighter)
        print_row(
            f"{self.next_report}s",
            len(self.guards.fighters),
            len(self.monsters.fighters),
            *(sum(machine.is_in(state) for machine in machines) for state in COLUMNS),
            self.guards.fallen + self.monsters.fallen,
        )


class Result(Procedure):
    """Name the winner and end the game."""

    def on_enter(self, fsm: Fsm[ProcedureManager], winner: Army, loser: Army) -> None:
        print(
            f"Result: the {winner.kind.__name__.lower()}s win with {len(winner.fighters)} standing."
            f" They lost {winner.fallen} and felled {loser.fallen}."
        )
        fsm.owner.framework.shutdown()


def print_row(*cells: object) -> None:
    print("".join(f"{cell:>10}" for cell in cells))
