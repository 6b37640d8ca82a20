"""A million agents wander, flee from hunters and rest, as the rows of one batch.

    python -m samples.swarm [--agents 1000000] [--seconds 6] [--seed 1] [--picture swarm.png]

It needs the `batch` extra and no display. The same seed always gives the same counts. Read it in
this order:

    field.py      the game's own arrays, and the hunters
    states.py     what an agent does, and when it changes its mind
    picture.py    draws the field, colouring each agent by its states' weights
    __main__.py   the game loop
"""
