import pytest

from tests.programs import run_python

LAMPS = ["Green is lit", "Amber is lit", "Red is lit"]


def run_sample(engine, *needs):
    return run_python("-m", f"samples.engines.in_{engine}", needs=[engine, *needs]).splitlines()


def test_the_light_goes_round_once_in_pygame():
    assert run_sample("pygame") == LAMPS


@pytest.mark.parametrize("engine", ["pyglet", "arcade", "panda3d"])
def test_the_light_goes_round_once_in_a_window(engine):
    assert [line for line in run_sample(engine, "display") if line.endswith("lit")] == LAMPS


def test_cars_pass_in_esper_only_while_it_is_green():
    cars = [f"  a car passes, {waiting} waiting" for waiting in (4, 3, 2)]
    assert run_sample("esper") == [LAMPS[0], *cars, *LAMPS[1:]]


def test_a_pedestrian_in_another_task_crosses_on_red():
    assert run_sample("asyncio") == [*LAMPS, "  a pedestrian crosses"]
