"""Counts the game's frames, and decides which of them run."""

import attrs


@attrs.define
class Clock:
    frame: int = 0
    seconds: float = 0.0
    is_paused: bool = False
    steps: int = 0

    def pause(self) -> None:
        self.is_paused = True

    def resume(self) -> None:
        self.is_paused, self.steps = False, 0

    def step(self) -> None:
        self.is_paused = True
        self.steps += 1

    def admit(self, dt: float, is_page_open: bool) -> bool:
        """Say whether the other modules get this frame."""
        if self.is_paused:
            if not is_page_open:  # nobody is left who could resume it
                self.resume()
            elif self.steps:
                self.steps -= 1
            else:
                return False
        self.frame += 1
        self.seconds += dt
        return True
