"""From what the camera saw and the players pressed to the likeliest account of a match. It knows no game.

`observation` turns a view into evidence, and `beam` searches a game's stories against that evidence. `identity` keeps
track of which figure has which name, `looks` weighs what each figure looks like, and `matching` pairs pieces with
bases at the least cost. All of it is pure.
"""
