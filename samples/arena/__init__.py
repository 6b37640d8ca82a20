"""Guards fight monsters in an arena, with one state machine for every fighter.

    python -m samples.arena
    python -m samples.arena --inspect    in real time, with a live page for your browser

It needs no display, and the same seed always gives the same battle. Read it in this order:

    fighters.py      the entities, which own the machines
    states.py        what a fighter does: search, chase, attack, rest
    battlefield.py   a module of the game's own, which places fighters and replaces dead ones
    procedures.py    the flow of the game: launch, battle, result
    __main__.py      the game loop
"""
