"""The traffic light in pyglet, whose clock updates the game.

Run it with `python -m samples.engines.in_pyglet`.
"""

import pyglet
from pyglet.shapes import Circle, Rectangle

from gameframework import GameFramework, engines

from .light import BACKGROUND, HEIGHT, RADIUS, WIDTH, lamps, put_up_light


def main() -> None:
    window = pyglet.window.Window(WIDTH, HEIGHT)

    with GameFramework() as game:
        light = put_up_light(game)

        def draw() -> None:
            Rectangle(0, 0, WIDTH, HEIGHT, BACKGROUND).draw()
            for height, color in lamps(light):
                Circle(WIDTH / 2, height, RADIUS, color=color).draw()
            if game.is_shut_down:
                pyglet.app.exit()

        window.push_handlers(on_draw=draw)
        engines.pyglet.attach(game)
        pyglet.app.run()


if __name__ == "__main__":
    main()
