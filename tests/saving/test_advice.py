import enum
import json
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from random import Random, SystemRandom

import pytest

from gameframework import Blueprint, Fsm, FsmManager, FsmState, GameFramework, make_state
from gameframework.saving import Codec, SnapshotError, checkpoint, restore, snapshot
from tests.support import refused

from . import game


@dataclass
class Creep:
    def die(self): ...


class Runner(Creep): ...


class Aim(FsmState):
    def on_enter(self, fsm, target=None):
        self.target = target


Idle, Armed = make_state("Idle"), make_state("Armed")
FLAT, NESTED = Blueprint(Aim, Idle), Blueprint(Armed, Idle)
NESTED.nest(Armed, Blueprint(Aim))


def aiming_at(target, blueprint=FLAT):
    fsm = Fsm("tower", blueprint)
    fsm.start(Aim, target)
    return fsm


def message_of(call, *args, **options):
    with pytest.raises(SnapshotError) as caught:
        call(*args, **options)
    return str(caught.value)


def test_saving_an_entity_as_its_id_is_advised_before_saving_a_copy():
    message = message_of(snapshot, aiming_at(Creep()))

    assert "An entity, or anything compared by identity, is saved as its id" in message
    assert message.index("(Creep, dump=") < message.index("register(Creep) alone loads a copy")
    assert "exact class" not in message


def test_a_codec_that_is_passed_is_to_be_kept():
    message = message_of(snapshot, aiming_at(Creep()), codec=Codec().register(game.Hit))

    assert message.endswith("In place of Codec(), use the codec that you already pass.")


def test_an_enum_is_only_to_be_registered():
    message = message_of(snapshot, aiming_at(enum.Enum("Mood", "calm").calm))

    assert message.endswith("hold. Pass codec=Codec().register(Mood).")


@pytest.mark.parametrize("value", [game.Hit(1), game.Point(1, 2)])
def test_an_immutable_value_with_fields_is_only_to_be_registered(value):
    message = message_of(snapshot, aiming_at(value))

    assert message.endswith(f"hold. Pass codec=Codec().register({type(value).__name__}).")


@pytest.mark.parametrize("value", [Decimal(1), Counter(), range(3)])
def test_any_other_value_is_to_be_saved_by_what_it_holds(value):
    message = message_of(snapshot, aiming_at(value))

    assert f"what it holds: pass codec=Codec().register({type(value).__name__}, dump=" in message
    assert "entity" not in message.lower()


def test_the_advice_for_a_vector_works():
    Vector2 = pytest.importorskip("pygame").Vector2  # the core's tests also run without it

    fsm, codec = aiming_at(Vector2(1, 2)), Codec().register(Vector2, dump=list, load=Vector2)

    assert "such as a list of numbers" in message_of(snapshot, fsm)
    assert "engines.pygame.codec()" in message_of(snapshot, fsm)
    restore(twin := aiming_at(None), snapshot(fsm, codec=codec), codec=codec)
    assert twin.current_state.target == Vector2(1, 2)


def test_a_registration_that_would_be_refused_is_not_advised():
    assert "register(object)" not in message_of(snapshot, aiming_at(object()))


@pytest.mark.parametrize("code", [len, lambda: 0, Creep().die, partial(print)])
def test_code_is_to_be_left_out_with_on_save(code):
    message = message_of(snapshot, aiming_at(code))

    assert "on_save" in message
    assert "register" not in message


def test_a_registered_base_class_is_said_not_to_count():
    with refused("base Creep is registered", "by exact class", "register(Runner, dump="):
        snapshot(aiming_at(Runner()), codec=Codec().register(Creep))


@pytest.mark.parametrize("blueprint", [FLAT, NESTED], ids=["flat", "nested"])
@pytest.mark.parametrize("move", [None, "push_state", "change_state"])
def test_only_what_an_inactive_state_holds_is_called_left_over(blueprint, move):
    fsm = aiming_at([Creep()], blueprint)
    if move:
        getattr(fsm, move)(Idle)
    codec = Codec().register(Creep, dump=lambda creep: 7, load=lambda number: {}[number])
    data = snapshot(fsm, codec=codec)

    messages = [
        message_of(snapshot, fsm),
        message_of(restore, fsm, data),
        message_of(restore, fsm, data, codec=codec),
    ]

    advice = " Aim is not active, so this is left over: it can be cleared in Aim.on_leave."
    assert [each.endswith(advice) for each in messages] == [move == "change_state"] * 3


@pytest.mark.parametrize("convert", [str, str.encode])
def test_json_text_is_to_be_parsed_first(convert):
    fsm = aiming_at(None)

    with refused("call json.loads first", error=SnapshotError):
        restore(fsm, convert(json.dumps(snapshot(fsm))))


@pytest.mark.parametrize("host", [FsmManager, GameFramework])
def test_a_host_is_to_be_saved_machine_by_machine(host):
    with refused(f"whole {host.__name__}.", "snapshot on each machine", error=SnapshotError):
        snapshot(host())


def test_on_save_is_not_advised_for_what_it_cannot_leave_out():
    on_board, posted = aiming_at(None), aiming_at(None)
    on_board.blackboard["target"] = Creep()
    posted.post(Creep())

    assert "on_save" in message_of(snapshot, aiming_at(Creep()))
    assert "on_save" not in message_of(snapshot, on_board) + message_of(snapshot, posted)


@pytest.mark.parametrize("cls", [Random, type("Dice", (Random,), {})])
def test_the_advice_for_a_random_generator_works(cls):
    def load(state):
        (made := cls()).setstate(state)
        return made

    fsm, codec = aiming_at(cls(1)), Codec().register(cls, dump=cls.getstate, load=load)

    name = cls.__name__
    assert f"register({name}, dump={name}.getstate, load=...)" in message_of(snapshot, fsm)
    restore(twin := aiming_at(None), snapshot(fsm, codec=codec), codec=codec)
    assert twin.current_state.target.random() == Random(1).random()


def test_a_generator_with_no_state_is_not_to_be_saved_by_it():
    assert "getstate" not in message_of(snapshot, aiming_at(SystemRandom()))


def test_the_advice_for_a_numpy_generator_works():
    random = pytest.importorskip("numpy.random")

    def load(state):
        (made := random.default_rng()).bit_generator.state = state
        return made

    fsm = aiming_at(random.default_rng(1))
    codec = Codec().register(random.Generator, dump=lambda it: it.bit_generator.state, load=load)

    for each in (random.default_rng(), random.PCG64(), random.RandomState()):
        advice = f"Save its state: pass codec=Codec().register({type(each).__name__}, dump="
        assert advice in message_of(snapshot, aiming_at(each))
    restore(twin := aiming_at(None), snapshot(fsm, codec=codec), codec=codec)
    assert twin.current_state.target.random() == random.default_rng(1).random()


def test_the_advice_for_a_machine_still_works_when_that_is_destroyed():
    fsm = aiming_at(foe := aiming_at(None))
    codec = Codec().register(Fsm, dump=lambda it: it.is_destroyed, load=lambda is_dead: is_dead)

    for is_dead in (False, True):
        if is_dead:
            foe.destroy()
        message = message_of(snapshot, fsm)
        assert "of type Fsm, which" in message
        assert "register(Fsm, dump=" in message
        restore(twin := aiming_at(None), snapshot(fsm, codec=codec), codec=codec)
        assert twin.current_state.target is is_dead


def test_a_state_that_the_machine_lacks_is_to_be_saved_by_name():
    with refused("Aim.target is the class Armed", "has that state", "find_state"):
        snapshot(aiming_at(Armed))


def test_a_checkpoint_is_to_be_rewound():
    fsm = aiming_at(None)

    with refused("is a checkpoint", "rewind", error=SnapshotError):
        restore(fsm, checkpoint(fsm))
