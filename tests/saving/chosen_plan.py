"""A blueprint whose only name is a variable. `version_2/chosen_plan.pickle` needs it unchanged."""

from gameframework import Blueprint, FsmState


class Watch(FsmState): ...


class Alarm(FsmState): ...


class Noise: ...


class Light: ...


def make(limit):
    plan = Blueprint(Watch, Alarm)
    plan.add_transition(Watch, Alarm, when=lambda fsm: [n for n in fsm.owner if abs(n) > limit])
    plan.add_transition(Alarm, Watch, on=Noise | Light)
    return plan


CHOSEN = None
CHOSEN = make(2)
