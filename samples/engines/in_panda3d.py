"""The traffic light in Panda3D, where a task updates the game.

Run it with `python -m samples.engines.in_panda3d`.
"""

from direct.showbase.ShowBase import ShowBase
from panda3d.core import CardMaker, LColor, NodePath, PandaNode, load_prc_file_data

from gameframework import GameFramework, engines

from .light import BACKGROUND, HEIGHT, RADIUS, WIDTH, Color, lamps, put_up_light


def to_panda(color: Color) -> LColor:
    return LColor(*color, 255) / 255


def add_lamp(base: ShowBase, height: int) -> "NodePath[PandaNode]":
    square = CardMaker("lamp")
    square.set_frame(-RADIUS, RADIUS, -RADIUS, RADIUS)
    lamp = base.pixel2d.attach_new_node(square.generate())
    lamp.set_pos(WIDTH / 2, 0, height - HEIGHT)
    return lamp


def main() -> None:
    load_prc_file_data("", f"win-size {WIDTH} {HEIGHT}\naudio-library-name null")
    base = ShowBase()
    base.set_background_color(to_panda(BACKGROUND))

    with GameFramework() as game:
        light = put_up_light(game)
        nodes = {height: add_lamp(base, height) for height, _ in lamps(light)}
        engines.panda3d.attach(game)
        while not game.is_shut_down:
            for height, color in lamps(light):
                nodes[height].set_color(to_panda(color))
            base.task_mgr.step()

    base.destroy()


if __name__ == "__main__":
    main()
