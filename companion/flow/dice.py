"""A die that the camera has read, as one more input beside the presses."""

from companion.engine.signals import Press, Signal, Timed
from companion.engine.values import Roll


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
