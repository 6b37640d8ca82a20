"""Small, complete games to read and copy. Run one with `python -m samples.NAME`."""
