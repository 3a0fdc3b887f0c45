"""Habits: things that most players never do, and that some do all the time."""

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
