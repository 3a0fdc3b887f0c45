"""Dice that the camera reads, as far as they are the same in every game."""

from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from companion.engine.screen import ROWS, Screen
from companion.engine.signals import Press, Signal, Timed
from companion.engine.values import Roll

MAX_ECHO_SECONDS = 2.0
"""A digit that is pressed this soon after a read die is about that die."""
MAX_OFFER_SECONDS = 10.0


class ReadDie(Timed, frozen=True, tag="die"):
    """One die of a throw, in its place among the presses. It does what its digit would."""

    digit: int
    colour: str = ""

    @property
    def button(self) -> str:
        return str(self.digit)


Input = Press | ReadDie
"""What the players give, in an order that matters."""
FlowSignal = Signal | ReadDie


def roll_of(die: Input) -> Roll:
    """The command for a digit or a read die, which says if the camera read it."""
    return Roll(int(die.button), die.seconds if isinstance(die, ReadDie) else None)


Request = Literal["Press that die", "Press those dice"]
_OFFER = "The camera can read your dice: see the menu."


@dataclass(frozen=True, slots=True)
class DiceState:
    """None of this lasts more than moments, so it is not stored."""

    tumbling_since: float | None = None
    request: Request | None = None
    """For a throw that could not be read, or whose dice could not be put in order."""
    offered_at: float | None = None

    def annotate(self, screen: Screen) -> Screen:
        """The game's screen, with whatever there is to say about the dice."""
        if self.request:
            lines, chores = (self.request, *screen.lines)[:ROWS], (self.request, *screen.chores)
            return replace(screen, lines=lines, chores=chores, remark=self.request)
        if self.offered_at is not None and not screen.answers:
            lines = (*screen.lines[: ROWS - 1], "Read dice? See menu")
            return replace(screen, lines=lines, chores=(*screen.chores, _OFFER))
        return screen
