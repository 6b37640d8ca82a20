"""The traffic light in pygame, where `frames` is the game loop.

Run it with `python -m samples.engines.in_pygame`.
"""

import pygame

from gameframework import GameFramework, engines

from .light import BACKGROUND, HEIGHT, RADIUS, WIDTH, lamps, put_up_light


def main() -> None:
    pygame.display.init()
    screen = pygame.display.set_mode((WIDTH, HEIGHT))

    with GameFramework() as game:
        light = put_up_light(game)

        def read_input() -> None:
            if any(event.type == pygame.QUIT for event in pygame.event.get()):
                game.shutdown()

        for _ in engines.pygame.frames(game, read_input=read_input):
            screen.fill(BACKGROUND)
            for height, color in lamps(light):
                pygame.draw.circle(screen, color, (WIDTH / 2, HEIGHT - height), RADIUS)
            pygame.display.flip()

    pygame.quit()


if __name__ == "__main__":
    main()
