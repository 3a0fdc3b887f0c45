"""The one gate that every press and read die passes through before a game's flow judges it.

An input is held while a hand hides the move that it belongs to. A press that is made while a die tumbles waits behind
that die, and a digit that follows a read die at once is about that die.
"""

from dataclasses import dataclass, replace
from typing import Literal

from msgspec import structs

from companion.engine.screen import Screen, die_face
from companion.engine.signals import MAX_TUMBLE_SECONDS, Press
from companion.flow.flow import Input, ReadDie

MAX_HELD_SECONDS = 10.0
"""How long an input waits for a clear view. Two arms in turn can hide the board for most of that."""
MAX_HELD_INPUTS = 10
MAX_ECHO_SECONDS = 2.0
"""A digit that is pressed this soon after a read die is about that die."""
MAX_OFFER_SECONDS = 10.0

Request = Literal["Press that die", "Press those dice"]
_OFFER = "To have your dice read, see the menu"
_HELD_IN_A_ROW = 3


@dataclass(frozen=True, slots=True)
class Gate:
    """Only the inputs are stored. The rest lasts for moments."""

    held: tuple[Input, ...] = ()
    """The inputs that have yet to be judged, in order."""
    tumbling_since: float | None = None
    behind_the_die: tuple[Press, ...] = ()
    """The presses that have been made while a die tumbles."""
    request: Request | None = None
    """What the players are asked, after a throw that could not be read or put in order."""
    offered_at: float | None = None
    """When the table said that the camera could read the dice."""

    @property
    def inputs(self) -> tuple[Input, ...]:
        """All that is waiting."""
        return (*self.held, *self.behind_the_die)

    def without_last(self) -> "Gate":
        """The gate after an UNDO has taken back the last input that is waiting."""
        if self.behind_the_die:
            return replace(self, behind_the_die=self.behind_the_die[:-1])
        return replace(self, held=self.held[:-1])

    def is_overdue(self, seconds: float) -> bool:
        """Whether the held inputs must now be judged on whatever can be seen."""
        return len(self.held) >= MAX_HELD_INPUTS or seconds - self.held[0].seconds >= MAX_HELD_SECONDS

    def has_tumbled_too_long(self, seconds: float) -> bool:
        return self.tumbling_since is not None and seconds - self.tumbling_since >= MAX_TUMBLE_SECONDS

    def has_offered_long_enough(self, seconds: float) -> bool:
        return self.offered_at is not None and seconds - self.offered_at >= MAX_OFFER_SECONDS

    def annotate(self, screen: Screen, answered: int) -> Screen:
        """A game's screen with what the gate has to say. It already gives the verdicts of the first `answered` dice."""
        if self.request:
            chores = self.request, *screen.chores
            return structs.replace(screen, lines=(self.request,), map=None, chores=chores, remark=self.request)
        if waiting := self.held[answered:]:
            latest = [die_face(each.digit) if each.digit else each.button for each in waiting[-_HELD_IN_A_ROW:]]
            lines = f"Got {' '.join(latest) if all(each.digit for each in waiting) else latest[-1]}", "Hands away"
            chores = f"Holding {' '.join(each.button for each in waiting)} until the board is clear", *screen.chores
            return structs.replace(screen, lines=lines, map=None, answers=(), chores=chores)
        if self.offered_at is not None and not screen.answers:
            return structs.replace(screen, chores=(*screen.chores, _OFFER), remark=screen.remark or _OFFER)
        return screen


def last_die_among(inputs: tuple[Input, ...]) -> ReadDie | None:
    """The last die of these inputs, if the camera read it."""
    die = next((each for each in reversed(inputs) if each.digit), None)
    return die if isinstance(die, ReadDie) else None


def is_about(press: Press, die: ReadDie) -> bool:
    """Whether a press repeats or corrects a die that the camera has read."""
    return bool(press.digit) and press.seconds - die.seconds <= MAX_ECHO_SECONDS


def corrected(inputs: tuple[Input, ...], wrong: Input, press: Press) -> tuple[Input, ...]:
    return tuple(press if each is wrong else each for each in inputs)
