"""A small platformer in pygame, drawn from shapes, that can be saved at any frame.

Play it with `python -m samples.platformer`, or add `--demo` to have it play itself with no window.
A and D walk, K jumps, U dashes, P pauses, F5 saves and F9 loads. Dash into the slimes, or land
on them, until none is left. `--demo --picture docs/images/platformer.png` makes the picture.
With `--inspect`, it prints the address of a page that shows its machines as you play.
With `--reload`, edits to `hero` and `enemy` apply as you play. `--save` names the file for F5.

The machines are in `hero`, `enemy` and `procedures`, and the saving is in `savefile`.
"""
