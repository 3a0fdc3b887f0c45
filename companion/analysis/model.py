"""What a review finds.

A `depth` indexes `Match.moments()`. A chance runs from 0 to 1 and is side A's, unless its field says whose it is.
"""

from collections import Counter
from fractions import Fraction
from typing import Any, Generic, Literal, TypeVar

from msgspec import Struct

from companion.engine.values import FACES, Side

GameCommand = TypeVar("GameCommand")
GameJudgement = TypeVar("GameJudgement", bound="Judgement[Any]")
SwingKind = Literal["placement", "roll-off", "activation", "agreement"]
"""An agreement is a correction, a concession or a draw."""


class DieRoll(Struct, frozen=True):
    """One die, with what each of its faces would have done."""

    depth: int
    """The moment just after it."""
    turn: int
    side: Side
    purpose: str
    needs: str
    value: int
    outcomes: tuple[str, ...]
    luck: float | None = None
    """The win chance that it gave the side that rolled it; None if the match has no judgement."""

    @property
    def outcome(self) -> str:
        return self.outcomes[FACES.index(self.value)]

    @property
    def odds(self) -> dict[str, Fraction]:
        """The exact chance that each outcome had."""
        return {outcome: Fraction(count, len(FACES)) for outcome, count in Counter(self.outcomes).items()}


class Tally(Struct, frozen=True):
    outcome: str
    seen: int
    expected: float


class DiceSummary(Struct, frozen=True):
    """One side's dice against expectation."""

    faces: tuple[int, ...]
    """How often each of 1 to 6 came up."""
    mean: float | None
    """None if it rolled nothing."""
    tallies: tuple[Tally, ...]
    words: str


class Swing(Struct, frozen=True):
    """A segment of the match, and how it moved the win chance: after - before = luck + choice + drift."""

    kind: SwingKind
    start: int
    end: int
    turn: int
    side: Side | None
    """Who placed or acted."""
    words: str
    before: float
    after: float
    luck: float
    choice: float
    drift: float
    """The rest: what the players agreed, and the evaluator changing its mind as it sees one activation further."""


class Mistake(Struct, Generic[GameCommand], frozen=True):
    """A choice that cost more than the evaluator's noise, on a first look and again on a deeper one."""

    start: int
    """The moment of choosing, from which `better` is legal."""
    end: int
    turn: int
    side: Side
    loss: float
    """The win chance that `side` gave away."""
    sure: Literal["likely", "clear"]
    played: tuple[GameCommand, ...]
    played_words: str
    better: tuple[GameCommand, ...]
    better_words: str


class Account(Struct, frozen=True):
    """What the dice and one side's choices did to that side's win chance."""

    luck: float
    """What both sides' dice gave it, so the two sides' luck adds up to nothing."""
    given_away: float
    """What all of its choices cost it, the small ones too."""
    choices: int
    specials: dict[str, int]
    """How many it was given, spent on each use, and left unspent, under the game's own headings."""


class Judgement(Struct, Generic[GameCommand], frozen=True):
    """What a game's evaluator makes of a match."""

    chances: tuple[float, ...]
    """Side A's win chance at each moment."""
    swings: tuple[Swing, ...]
    """End to end, they cover the match."""
    turning_points: tuple[Swing, ...]
    """The few largest swings, in the order of play."""
    mistakes: tuple[Mistake[GameCommand], ...]
    """The worst first."""
    accounts: dict[Side, Account]
    noise: float
    """A loss no larger than this is never called a mistake."""
    verdict: str
    """One line on whether the dice or the play decided it."""
    caveat: str
    """How sure all this is."""


class Analysis(Struct, Generic[GameJudgement], frozen=True):
    """Everything that a review finds in one revision of a match."""

    game: str
    revision: int
    rolls: tuple[DieRoll, ...]
    dice: dict[Side, DiceSummary]
    judgement: GameJudgement | None = None
    """None for a game that has no evaluator, and for a set-up that its evaluator does not know."""


def for_side(side: Side, chance: float) -> float:
    """Converts side A's win chance to that side's, or back."""
    return chance if side == "A" else 1 - chance


def gain_for(side: Side, gain: float) -> float:
    """Converts a change in side A's win chance to one in that side's, or back."""
    return gain if side == "A" else 0.0 - gain  # not -gain, which would be shown as -0
