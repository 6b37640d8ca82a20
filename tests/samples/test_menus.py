import pytest

from gameframework import Fsm
from samples.menus import SCREENS, App, World, draw, main


@pytest.fixture
def screens():
    screens = Fsm(App(World()), SCREENS)
    screens.start()
    return screens


def test_the_runner_stands_still_under_the_menus_and_runs_on_afterwards(capsys):
    main()

    assert capsys.readouterr().out.splitlines() == [
        "        [Title]",
        "enter   [Game: 3 m]",
        "        [Game: 6 m]",
        "escape  [Game: 6 m] [Pause: 1 s]",
        "options [Game: 6 m] [Pause: 1 s] [Options: volume 5]",
        "louder  [Game: 6 m] [Pause: 1 s] [Options: volume 6]",
        "escape  [Game: 6 m] [Pause: 2 s]",
        "escape  [Game: 9 m]",
        "        [Game: 12 m]",
        "escape  [Game: 12 m] [Pause: 1 s]",
        "quit    [Title]",
    ]


def test_options_go_back_to_whichever_screen_opened_them(screens):
    screens.send("options")
    assert draw(screens) == "[Title] [Options: volume 5]"

    screens.send("escape")
    assert draw(screens) == "[Title]"


def test_a_game_started_after_quitting_from_the_pause_menu_runs_in_a_fresh_world(screens):
    for key in "enter", "escape", "quit", "enter":
        screens.send(key)
        screens.owner.world.update(1.0)

    assert draw(screens) == "[Game: 3 m]"
    assert screens.owner.world.count == 1
