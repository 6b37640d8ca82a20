"""A machine as plain, versioned data: the one form behind snapshots, pickles and copies.

`writing` makes the data, `reading` checks it into a `parsed` form, and `installing` applies that.
"""
