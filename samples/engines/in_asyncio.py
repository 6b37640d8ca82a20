"""The traffic light in asyncio, with a pedestrian who waits for it in another task.

Run it with `python -m samples.engines.in_asyncio`.
"""

import asyncio

from gameframework import GameFramework, engines

from .light import Red, put_up_light


async def cross_when(safe: asyncio.Event) -> None:
    await safe.wait()
    print("  a pedestrian crosses")


async def main() -> None:
    safe = asyncio.Event()
    pedestrian = asyncio.create_task(cross_when(safe))

    with GameFramework() as game:
        light = put_up_light(game)
        async for _ in engines.asyncio.frames(game):
            if light.is_in(Red):
                safe.set()

    await pedestrian


if __name__ == "__main__":
    asyncio.run(main())
