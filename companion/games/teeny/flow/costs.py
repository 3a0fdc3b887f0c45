"""How unusual each thing is at a real table, in nats: 0.7 is one time in two, 2.3 one in ten, 4.6 one in a hundred.

They are estimates from how the game is played. What matters is their order: a choice that the rules offer is cheaper
than a lapse, a lapse is cheaper than a broken rule, and anything is cheaper than a record that has lost the board.
"""

# Choices that the rules offer.
MOVE = 0.2
INCH = 0.03
"""Only enough to prefer the shorter ways, when two minis move at once."""
DASH = 0.5
"""For each square: specials are few."""
STRIKE_UNMOVED = 0.4
NO_STRIKE = 0.5
OTHER_MINI = 0.3
"""Not the one that the screen has selected."""
OTHER_TARGET = 0.4
FOCUS = 0.9
SPECIAL = 1.3
"""Any other strike that costs a special, such as a Knockdown."""
PASS = 2.3
FURTHER_PASS = 1.8
"""Passes come in runs, as when both sides hold their ground."""
UNSAID = 2.5
"""Added to whatever a button could have said, when these players do use the buttons."""

# Lapses.
SECOND_THOUGHT = 1.2
"""A mini is moved again in the same activation, or put back."""
STRUCK_BEFORE_MOVING = 1.8
"""A die that was pressed under an arm came before the move which that arm made."""
STRUCK_DURING_A_MOVE = 0.5
"""It was not that mini's die at all, but that of one which stayed where it was."""
NOT_LIFTED = 1.5
"""Play goes on with a slain mini still on the board."""
NOT_LAID_DOWN = 0.7
"""Or with a tripped one still upright, which is in nobody's way."""
PUSHED_ASIDE = 3.5
"""A slain mini is left lying on a spare square."""
LEFT_STANDING = 9.0
"""Or upright, where the players themselves would take it for a living one."""
OTHER_NAME = 1.0
"""A mini that was placed with others is not the one that it was taken for."""
MISTAKEN_NAME = 2.8
"""The same after the first turn, for one that was moved together with a team-mate."""
LATE_DIE = 2.0
COVERED_TRACKS = 4.0
"""A mini's old square still shows its colour, as when a team-mate has taken its place."""
IN_HAND = 3.0
"""A living mini is off the board. It is charged again with each input, so it cannot last."""
POINTLESS_BUTTON = 3.0
UNPRESSED_SAVE = 3.5
UNPRESSED_ROLL_OFF = 4.0
UNPRESSED_STRIKE = 4.5
UNUSED_SPECIAL = 8.0
"""Focus or a Knockdown was chosen by button, and then no strike was made."""
SLAIN_UNSEEN = 8.0
"""A mini stays off the board while play goes on, and the strike that slew it can no longer be placed."""
STRAY_DIE = 9.0

# Broken rules.
PLACED_OUT_OF_TURN = 2.5
MOVED_AFTER_PLACING = 2.5
OFF_PLAN = 3.0
"""The solo opponent's mini does not do as it was told."""
OUT_OF_TURN = 5.5
MINI_OVERTAKEN = 0.8
"""For each that should have gone first, so that passes stay the likelier until one of them moves after all."""
SECOND_ACTIVATION = 9.0
ILLEGAL_MOVE = 7.0
CHANGED_PLACES = 7.0
"""Two enemies stand on each other's squares."""
CORRECTION = 12.0
"""The board shows what no play explains, and the record is put right."""
