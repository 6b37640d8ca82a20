import re
import subprocess
import sys
from pathlib import Path

import pytest

from gameframework import FsmManager, GameFramework
from samples.arena.__main__ import main
from samples.arena.battlefield import RESERVES, SQUAD_SIZE, SQUADS, Battlefield
from samples.arena.states import REACTION_SECONDS, TARGET, Chase, Search

STATES = ["Search", "Chase", "Attack", "Rest"]
ARMY_SIZE = SQUADS * SQUAD_SIZE


@pytest.fixture(scope="module")
def output():
    command = [sys.executable, "-m", "samples.arena"]
    return subprocess.check_output(command, cwd=Path(__file__).parents[2], text=True, timeout=120)


@pytest.fixture(scope="module")
def reports(output):
    header, *rows = (line.split() for line in output.splitlines() if line.startswith(" "))
    return [dict(zip(header[1:], map(int, row[1:]), strict=True)) for row in rows]


@pytest.fixture
def battlefield():
    with GameFramework() as game:
        game.add_module(battlefield := Battlefield(seed=1))
        battlefield.deploy()
        yield battlefield


def test_procedures_lead_from_launch_through_battle_to_result(output):
    assert re.findall(r"^(\w+):", output, re.MULTILINE) == ["Launch", "Battle", "Result"]


def test_every_living_fighter_is_in_exactly_one_state(reports):
    in_states = [sum(report[state] for state in STATES) for report in reports]
    assert in_states == [report["guards"] + report["monsters"] for report in reports]
    assert in_states[0] == 2 * ARMY_SIZE >= 300


@pytest.mark.parametrize("state", STATES)
def test_every_state_is_seen_in_the_battle(reports, state):
    assert any(report[state] for report in reports)


def test_the_result_accounts_for_every_fighter_and_reserve(output):
    standing, lost, felled = map(int, re.findall(r"\d+", output.splitlines()[-1]))
    assert standing + lost == felled == ARMY_SIZE + RESERVES


def test_the_same_seed_gives_the_same_battle_in_another_process(output, capsys):
    main()
    assert capsys.readouterr().out == output


def test_another_seed_gives_another_battle(output, capsys):
    main(seed=2)
    assert capsys.readouterr().out != output


def test_a_squad_chases_the_target_on_its_shared_blackboard(battlefield):
    battlefield.framework.update(REACTION_SECONDS)

    squad = battlefield.guards.fighters[0].squad
    members = [guard for guard in battlefield.guards.fighters if guard.squad is squad]
    assert [guard.fsm.get_state(Chase).target for guard in members] == [squad[TARGET]] * SQUAD_SIZE


def test_a_fallen_fighter_loses_its_machine_and_a_reserve_joins_its_squad(battlefield):
    manager = battlefield.framework.get_module(FsmManager)
    fallen = battlefield.guards.fighters[0]

    fallen.take_hit(fallen.hp)
    assert fallen.fsm.is_destroyed
    assert manager.count == 2 * ARMY_SIZE - 1

    battlefield.framework.update(0)
    reserve = battlefield.guards.fighters[-1]
    assert manager.count == 2 * ARMY_SIZE
    assert reserve.fsm.is_in(Search)
    assert reserve.fsm.blackboard.parent is fallen.squad
