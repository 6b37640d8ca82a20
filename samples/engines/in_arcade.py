"""The traffic light in Arcade, which runs on pyglet's clock and so takes its adapter.

Run it with `python -m samples.engines.in_arcade`.
"""

import arcade

from gameframework import GameFramework, engines

from .light import BACKGROUND, HEIGHT, RADIUS, WIDTH, lamps, put_up_light


class LightView(arcade.View):
    def __init__(self, game: GameFramework) -> None:
        super().__init__(background_color=BACKGROUND)
        self.game = game
        self.light = put_up_light(game)

    def on_update(self, delta_time: float) -> None:
        if self.game.is_shut_down:
            arcade.exit()

    def on_draw(self) -> None:
        self.clear()
        for height, color in lamps(self.light):
            arcade.draw_circle_filled(WIDTH / 2, height, RADIUS, color)


def main() -> None:
    window = arcade.Window(WIDTH, HEIGHT)

    with GameFramework() as game:
        window.show_view(LightView(game))
        engines.pyglet.attach(game)
        arcade.run()


if __name__ == "__main__":
    main()
