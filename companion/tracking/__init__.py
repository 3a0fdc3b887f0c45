"""From what the camera saw and the players pressed to the likeliest account of a match. It knows no game.

`observation` turns a view into evidence, `beam` searches a game's stories against that evidence, and `matching` pairs
pieces with look-alike bases when there is no history to go by. All of it is pure.
"""
