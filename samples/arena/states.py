"""What a fighter does. A `FsmState[Fighter]` serves guards and monsters alike."""

from gameframework import Fsm, FsmState, Variable

from .fighters import Fighter

TARGET = Variable[Fighter | None]("target", default=None)
HAS_RESTED = Variable("has_rested", default=False)

REACTION_SECONDS = 0.42
SWING_SECONDS = 0.82
REST_SECONDS = 2.0
REACH = 1.5


class Search(FsmState[Fighter]):
    """Go after the squad's target, or choose a new one for the whole squad."""

    def on_update(self, fsm: Fsm[Fighter], dt: float, real_dt: float) -> None:
        if fsm.current_state_time < REACTION_SECONDS:
            return
        target = fsm.blackboard[TARGET]  # Read through to the squad's board, the parent.
        if target is None or not target.is_alive:
            target = fsm.owner.squad[TARGET] = fsm.owner.nearest_enemy()
        if target is not None:
            return fsm.change_state(Chase, target)  # Type-checked against Chase.on_enter.


class Chase(FsmState[Fighter]):
    """Close in until the target is within reach."""

    def on_enter(self, fsm: Fsm[Fighter], target: Fighter) -> None:
        self.target = target

    def on_update(self, fsm: Fsm[Fighter], dt: float, real_dt: float) -> None:
        if not self.target.is_alive:
            return fsm.change_state(Search)
        if fsm.owner.distance_to(self.target) <= REACH:
            return fsm.change_state(Attack, self.target)
        fsm.owner.walk_towards(self.target, dt)


class Attack(FsmState[Fighter]):
    """Swing once, and then go on fighting or rest."""

    def on_enter(self, fsm: Fsm[Fighter], target: Fighter) -> None:
        self.target = target

    def on_update(self, fsm: Fsm[Fighter], dt: float, real_dt: float) -> None:
        fighter = fsm.owner
        if not self.target.is_alive:
            return fsm.change_state(Search)
        if fsm.current_state_time < SWING_SECONDS:
            return
        self.target.take_hit(fighter.damage)
        if fighter.hp < fighter.max_hp / 2 and not fsm.blackboard[HAS_RESTED]:
            return fsm.change_state(Rest, heal_per_second=20)
        return fsm.change_state(Chase, self.target)


class Rest(FsmState[Fighter]):
    """Heal. Each fighter does this only once."""

    def on_enter(self, fsm: Fsm[Fighter], heal_per_second: float) -> None:
        self.heal_per_second = heal_per_second
        fsm.blackboard[HAS_RESTED] = True  # Written to this fighter's own board, not the squad's.

    def on_update(self, fsm: Fsm[Fighter], dt: float, real_dt: float) -> None:
        fsm.owner.hp += self.heal_per_second * dt
        if fsm.current_state_time >= REST_SECONDS:
            return fsm.change_state(Search)
