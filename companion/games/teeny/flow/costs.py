"""How unusual each thing is at a real table, in nats: 0.7 is one time in two, 2.3 one in ten, 4.6 one in a hundred.

They are estimates from how the game is played. What matters is their order: a choice that the rules offer is cheaper
than a lapse, a lapse is cheaper than a broken rule, and anything is cheaper than a record that has lost the board.
"""

from math import exp, log1p
from typing import NamedTuple

SIGHTING_NATS = 3.0
"""Each time that players are seen to do a thing, it becomes twenty times as likely to be a habit of theirs."""
QUIET_TURN_NATS = 0.4
"""Each turn in which they are not seen to makes it a little less likely."""
MAX_QUIET_TURNS = 5
MAX_SIGHTINGS = 3
"""After so many, more would change nothing."""


class Habit(NamedTuple):
    """A thing that most players never do, and that some do all the time."""

    name: str
    """It is stored with the stories."""
    cost: float
    """What one instance costs for players who have the habit, in nats."""
    rarity: float
    """The log-odds against players having it, before anything is known of them."""

    def cost_after(self, sightings: tuple[str, ...], turn: int) -> float:
        """What one instance costs in that turn, for players who have been seen to do those things."""
        seen = sightings.count(self.name)
        quiet_turns = min(max(0, turn - 1), MAX_QUIET_TURNS)
        against = self.rarity - SIGHTING_NATS * seen + QUIET_TURN_NATS * quiet_turns / (1 + seen)
        return self.cost + log1p(exp(against))

    def added_to(self, sightings: tuple[str, ...]) -> tuple[str, ...]:
        return (*sightings, self.name) if sightings.count(self.name) < MAX_SIGHTINGS else sightings


# Choices that the rules offer.
MOVE = 0.8
MOVE_FROM_AFAR = 0.2
"""A mini with nobody in range has little else to do."""
STAND_UP = 0.1
FURTHER_SQUARE = 0.9
"""For each square of a move after the first."""
INCH = 0.03
"""Only enough to prefer the shorter ways, when two minis move at once."""
DASH = 0.4
"""For each square: specials are few."""
DASH_AFTER_STRIKING = 1.7
STRIKE_UNMOVED = 0.9
NO_STRIKE = 2.6
"""A mini ends its move with an enemy in range, and lets it be."""
NO_STRIKE_AFTER_RUNNING = 1.2
"""The same when the strike would have taken a Dash."""
OTHER_MINI = 1.1
"""Not the one that the screen has selected."""
OTHER_TARGET = 1.7
"""Not the likeliest kill."""
OTHER_FIGURE = 0.3
"""Not the target that would be the likeliest kill if the record had guessed the names rightly."""
FURTHER_TARGET = 0.5
"""Added for an enemy who is in range only if the striker is another figure than the record has it."""
FOCUS = 1.25
SPECIAL = 0.9
"""Any other strike that costs a special, such as a Knockdown."""
SAVED = 0.9
"""A save succeeds, when nobody says what the die showed."""
PASS = 2.0
PASS_FROM_AFAR = 1.6
ANY_ORDER = 0.05
"""The minis are not placed in warband order. It is only enough to break the tie."""
RANK_FROM_HOME = 0.4
"""With alike bases, for each rank by which a mini is placed towards the other side's edge."""
BUTTON_NOT_PRESSED = 2.5
"""Added to whatever a button could have said, when these players do use the buttons."""

# Habits. Each is dear until these players have shown that they have it.
ROLL_OFF_REVERSED = Habit("roll-off-reversed", 0.7, rarity=0.5)
ROLL_BEFORE_MOVING = Habit("roll-before-moving", 1.9, rarity=2.6)
IDLE_ROLL = Habit("idle-roll", 2.2, rarity=2.4)
EQUAL_ROLL_HITS = Habit("equal-roll-hits", 0.6, rarity=1.6)
EQUAL_ROLL_SAVES = Habit("equal-roll-saves", 0.6, rarity=3.0)
SLAIN_LEFT_LYING = Habit("slain-left-lying", 0.0, rarity=1.1)
UNPRESSED_SAVE = Habit("unpressed-save", 1.8, rarity=1.8)
UNPRESSED_ROLL_OFF = Habit("unpressed-roll-off", 1.6, rarity=2.4)
UNPRESSED_STRIKE = Habit("unpressed-strike", 2.4, rarity=2.0)
OUT_OF_TURN = Habit("out-of-turn", 3.0, rarity=2.5)

# Lapses.
SECOND_THOUGHT = 1.4
"""A mini is moved again in the same activation, or put back."""
STRUCK_BEFORE_MOVING = 1.0
"""A die that was pressed under an arm came before the move which that arm made."""
STRUCK_DURING_A_MOVE = 0.5
"""It was not that mini's die at all, but that of one which stayed where it was."""
NOT_THE_MOVERS_DIE = 2.0
"""A die was pressed just as an arm finished a move, and yet it was not that mini's."""
NOT_LIFTED = 1.6
"""Play goes on with a slain mini still standing on the board."""
NOT_LAID_DOWN = 1.1
"""Play goes on with a tripped mini still upright."""
STILL_NOT_LAID_DOWN = 0.2
"""For each further go. It is in nobody's way, so whoever did not lay it down at once is unlikely to."""
PUSHED_ASIDE = 3.5
"""A slain mini is left lying on a spare square."""
LEFT_STANDING = 9.0
"""A slain mini is left upright on a spare square, where the players themselves would take it for a living one."""
OTHER_SQUARE = 1.0
"""Of several bases that landed together, the first to be placed is not the one that the camera is surest of."""
MISTAKEN_NAME = 4.5
"""The table was sure of two team-mates' names, and had them the wrong way round."""
LOST_THE_ORDER = 7.0
"""The table has been wrong about whose go it is, and no story that it kept is right."""
NAMES_LOST = 0.7
"""The table has just caught up with a board that it had lost, and has team-mates mixed up."""
LATE_DIE = 2.0
NO_MOVE_AFTER_ALL = 4.0
"""A die was taken for that of a move to come, and no move came."""
COVERED_TRACKS = 2.5
"""A mini's old square still shows its colour, as when a team-mate has taken its place."""
IN_HAND = 3.0
"""A living mini is off the board. It is charged again with each input, so it cannot last."""
PRESSED_BEFORE_MOVING = 1.5
"""A button that was pressed under an arm was meant for what came before that arm's move."""
POINTLESS_BUTTON = 3.0
UNUSED_SPECIAL = 8.0
"""Focus or a Knockdown was chosen by button, and then no strike was made."""
SLAIN_UNSEEN = 8.0
"""A mini stays off the board while play goes on, and the strike that slew it can no longer be placed."""
FELLED_UNSEEN = 7.0
STRAY_DIE = 9.0

# Broken rules.
PLACED_OUT_OF_TURN = 2.5
MOVED_AFTER_PLACING = 2.5
OFF_PLAN = 3.0
"""The solo opponent's mini does not do as it was told."""
MINI_OVERTAKEN = 0.8
"""For each that should have gone first, so that passes stay the likelier until one of them moves after all."""
SECOND_ACTIVATION = 9.0
ILLEGAL_MOVE = 6.7
CHANGED_PLACES = 7.0
"""Two enemies stand on each other's squares."""
CORRECTION = 12.0
"""The board shows what no play explains, and the record is put right."""
