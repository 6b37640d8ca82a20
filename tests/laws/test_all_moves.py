"""Games with saves, reloads and rewinds among their moves, and hooks that act and raise.

The laws of hooks hold throughout. And a game that also reloads unchanged files, plays wrong moves
and rewinds has the trace of one that does not.

For a long run: `MIXED_GAMES=2000 MIXED_SEED=1000 pytest tests/laws/test_all_moves.py`.
"""

import copy
import json
import os
from collections import Counter
from random import Random

from gameframework import FsmManager, GameFramework
from gameframework._runtime.tree import all_states
from gameframework.reloading import reload
from gameframework.saving import SnapshotError, checkpoint, restore, rewind, snapshot
from tests.support import wake

from .actions import Action
from .fault_injection import CROWD, FEATURES, FaultyPawn, FaultyWorld, Quit, is_expected
from .games import assert_same
from .plan_files import plans_in

COUNT, FIRST = int(os.environ.get("MIXED_GAMES", "10")), int(os.environ.get("MIXED_SEED", "0"))
STEPS = 100


def edit_file(world, fsm, plan, state):
    if world.begin_new_code():
        plan.rewrite()


def replace_blueprint(world, fsm, plan, state):
    if world.begin_new_code():
        return plan.replace(world.host)


def adopt_a_copy(world, fsm, plan, state):
    if not (fsm.is_destroyed or world.host.is_shut_down) and len(world.pawns) < CROWD:
        twin = FaultyPawn(world, plan)
        twin.join(world.host.adopt(copy.deepcopy(fsm.root, {id(fsm.owner): twin})))
        twin.checker.visits = set(fsm.owner.checker.visits)
        twin.checker.initialised = list(fsm.owner.checker.initialised)


def use_blackboard(world, fsm, plan, state):
    board = fsm.blackboard
    match world.dice.randrange(6):
        case 0:
            board.clear()
        case 1:
            world.saves["board"] = json.dumps(snapshot(board))
        case 2 if "board" in world.saves:
            restore(board, json.loads(world.saves["board"]))
        case _:
            board[state.__name__] = [len(list(board.keys()))]
    return list(board.items())


def set_up_host(world, fsm, plan, state):
    world.game.time_scale = world.dice.choice([0.0, 0.3, 1.0, 1.0, 2.0])
    world.host.ignores_time_scale = world.dice.random() < 0.5
    world.host.stagger_updates = world.dice.random() < 0.7


class Host(FsmManager):
    """Brings the whole world into a checkpoint: a `vars` is a dict, which is wound back."""

    def on_checkpoint(self):
        world = self.world
        parts = [world, *world.plans, *world.pawns, *(pawn.checker for pawn in world.pawns)]
        return list(map(vars, parts))

    def on_rewind(self, data): ...


class MixedWorld(FaultyWorld):
    known_actions = (
        *FaultyWorld.known_actions,
        *(Action(act, 1.5, None) for act in (edit_file, replace_blueprint)),
        *(Action(act, 1.5, None) for act in (adopt_a_copy, use_blackboard, set_up_host)),
    )

    def __init__(self, seed, make_plan):
        host, self.game = Host(), GameFramework()
        host.world, self.code_changes, self.is_guessing = self, 0, False
        self.doing = ()  # the names of the actions under way
        self.game.add_module(host)
        # A checkpoint of the game covers no lone machine. With scripts, it is often refused.
        left_out = {"loners", "copies"} | ({"scripts"} if seed % 2 else set())
        super().__init__(seed, host, FEATURES - left_out, make_plan=make_plan)

    def begin_new_code(self):
        """Wrong moves change no code, since that cannot be rewound."""
        self.code_changes += not self.is_guessing
        return not self.is_guessing

    @property
    def is_changing_code(self):
        """Whether a reload calls the present `on_init`, perhaps early, for another action."""
        is_reloading = not {"edit_file", "replace_blueprint"}.isdisjoint(self.doing)
        return is_reloading and self.doing[-1] not in ("spawn", "remove_or_add_state")

    def _do_action(self, *args):
        outer = self.doing
        try:
            super()._do_action(*args)
        finally:
            self.doing = outer

    def record(self, *line):
        if line[0] == "do":
            self.doing += (line[1],)
        self.trace.append(repr(line))

    def update(self, dt):
        # A frame that on_event runs may or may not update that machine, by whether it is parked.
        for pawn in self.pawns:
            if pawn.fsm._is_handling_event and not pawn.fsm.is_destroyed:
                wake(pawn.fsm)
        self.game.update(dt, 0.02)

    def step(self):
        super().step()
        self.check()


def has_removed_state(pawn):
    """A machine keeps one that a hook went back to, until the next reload."""
    states = () if pawn.fsm.is_destroyed else all_states(pawn.fsm)
    return any(type(state) not in pawn.plan.states for _, state in states)


def guess_and_rewind(world, point, chance):
    world.is_guessing = True
    world.dice.seed(chance.random())
    for _ in range(chance.choice([0, 1, 3, 20])):
        world.step()
    try:
        rewind(point)
    except (Exception, Quit) as error:  # from a script that it closed
        if not is_expected(error):
            raise
    assert not world.is_guessing


def play(seed, make_plan, tally=None):
    """With a `tally`, it also makes the moves that must leave no trace, and counts them."""
    world, chance = MixedWorld(seed, make_plan), Random(seed)
    points, step = {}, 0
    try:
        while step < STEPS:
            luck = 1 if tally is None else chance.random()
            if luck < 0.03 and not any(map(has_removed_state, world.pawns)):
                reload(*[plan.module for plan in world.plans])
                points.clear()
                tally["reloads"] += 1
            elif luck < 0.25:
                try:
                    points[step] = checkpoint(world.game)
                except SnapshotError as error:
                    if "is under way" not in str(error):
                        raise
            elif luck < 0.35 and points:
                step = chance.choice(sorted(points)[-3:])
                guess_and_rewind(world, points[step], chance)
                tally["rewinds"] += 1
            else:
                code_changes, step = world.code_changes, step + 1
                world.step()
                if world.code_changes != code_changes:
                    points.clear()
        world.finish()
        for pawn in world.pawns:
            pawn.checker.see_the_end()
        assert not world.violations, world.story(world.violations)
    except BaseException as error:
        error.add_note(f"seed {seed}")
        raise
    finally:
        world.is_over = True
    return world.trace


def compare(seed, folder, tally):
    with plans_in(folder) as make_plan:
        expected = play(seed, make_plan)
        assert_same(play(seed, make_plan, tally), expected, seed)
    for move in "edit_file", "replace_blueprint", "save", "load", "fail":
        tally[move] += sum(line.startswith(f"('do', '{move}'") for line in expected)


def test_the_laws_hold_with_saves_reloads_and_rewinds_in_one_game(tmp_path):
    tally = Counter()
    for seed in range(FIRST, FIRST + COUNT):
        compare(seed, tmp_path, tally)
    assert len(tally) == 7
    assert min(tally.values()) > COUNT / 2
