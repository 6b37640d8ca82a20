import json

from tests.programs import run_python

IN_A_WINDOW = """
import gc, json, time, weakref
import arcade
from gameframework import engines
from tests.engines.support import Game

class Window(arcade.Window):
    def on_update(self, delta_time):
        if game.is_shut_down:
            arcade.exit()

def each_frame():
    if len(game.frames) == 2:
        detach()
        counts.append(len(other.frames))
        time.sleep(0.3)
    if len(game.frames) == 6:
        game.shutdown()

Window(64, 64)
game, other, counts = Game(), Game(), []
game.each_frame = each_frame
start = time.perf_counter()
engines.pyglet.attach(game)
detach = engines.pyglet.attach(other)
arcade.run()

report = [game.frames, time.perf_counter() - start, len(other.frames) - counts[0]]
watch = weakref.ref(game)
del game
gc.collect()
print(json.dumps([*report, watch() is None]))
"""

HEADLESS = """
import os
os.environ["ARCADE_HEADLESS"] = "True"
import arcade
from gameframework import engines
from tests.engines.support import Game

class Window(arcade.Window):
    def on_update(self, delta_time):
        fixed.update(1 / 60)
        if len(by_hand.frames) == 10:
            self.close()

attached, by_hand = Game(), Game()
fixed = engines.FixedStep(by_hand)
Window(64, 64)
engines.pyglet.attach(attached, fps=0)
arcade.run()
print(len(attached.frames), len(by_hand.frames))
"""


def test_arcades_loop_passes_seconds_caps_a_stall_detaches_and_releases_the_game():
    output = run_python("-c", IN_A_WINDOW, needs=["arcade", "display"])
    frames, elapsed, frames_after_detaching, was_freed = json.loads(output)

    assert (len(frames), frames_after_detaching, was_freed) == (6, 0, True)
    assert frames[2][0] == 0.25
    assert 0.3 <= frames[2][1] < sum(real_dt for _, real_dt in frames) <= elapsed


def test_arcades_headless_loop_ticks_no_clock_so_on_update_must_drive_the_game():
    # It opens no window, but needs the graphics libraries that come with a virtual display.
    assert run_python("-c", HEADLESS, needs=["arcade", "display"]) == "0 10\n"
