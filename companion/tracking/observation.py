"""A view as evidence: what it costs to claim that a square holds each letter.

Costs here and throughout the tracker are negative log-likelihoods in nats, so 2.3 means "one time in ten".
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

from companion.engine.signals import LETTERS, Look, View, look_log_odds
from companion.engine.squares import FILES, RANKS, SQUARES

EMPTY = "."

MISREAD_NATS = 6.0
"""The camera is sure of a square, and wrong."""
MISREAD_POSTURE_NATS = 4.0
"""It has the base and its side right, but takes standing for lying, or lying for standing."""
UNSURE_NATS = 1.5
"""It says that it is unsure of a square, and its best guess is wrong."""
MAX_TRUSTED_UNSURE_SQUARES = 9
MURKY_WEIGHT = 0.6
"""With more squares in doubt than that, the light is bad, and the rest of the view counts for less too."""
REPEAT_WEIGHT = 0.5
"""A misreading lasts until its square is touched, so a square that has not changed is not wholly new evidence."""
MIN_SAME_LOOK_NATS = -1.0
"""A square whose look agrees less than this with its last one may hold another figure now."""

Board = Mapping[str, str]
"""The letter on each occupied square."""


def as_rows(board: Board) -> tuple[str, ...]:
    """The board as a view gives it: a row of letters for each rank, from the last to the first."""
    return tuple("".join(board.get(file + rank, EMPTY) for file in FILES) for rank in reversed(RANKS))


@dataclass(frozen=True)
class Observation:
    costs: Mapping[str, Mapping[str, float]]
    """By square and then by letter; the likeliest letter costs nothing. Hidden squares are left out."""
    looks: Mapping[str, Look] = field(default_factory=dict)
    alike: bool = False
    """Whether the sides' bases are alike, so that each letter costs the same for either side."""

    @classmethod
    def of(cls, view: View | None) -> Observation:
        """The evidence in a view, whether it has scores or only letters."""
        if view is None or view.rows is None:
            return cls({})
        weight = MURKY_WEIGHT if len(set(view.unsure) - set(view.hidden)) > MAX_TRUSTED_UNSURE_SQUARES else 1.0
        costs: dict[str, Mapping[str, float]] = {}
        for square, letter in zip(SQUARES, "".join(view.rows), strict=True):
            if square in view.hidden:
                continue
            if scores := view.scores.get(square):
                costs[square] = {each: -score * weight for each, score in zip(LETTERS, scores, strict=True)}
            else:
                costs[square] = _letter_costs(letter, square in view.unsure, weight)
        if view.alike:
            costs = {square: _for_either_side(each) for square, each in costs.items()}
        return cls(costs, {square: look for square, look in view.looks.items() if square in costs}, view.alike)

    @cached_property
    def letters(self) -> dict[str, str]:
        """The likeliest letter on each visible square. Alike bases all get side A's."""
        return {square: min(costs, key=costs.__getitem__) for square, costs in self.costs.items()}

    @cached_property
    def bases(self) -> dict[str, str]:
        """The likeliest letter on each square that seems occupied, the surest first."""
        occupied = [square for square, letter in self.letters.items() if letter != EMPTY]
        return {square: self.letters[square] for square in sorted(occupied, key=lambda each: -self.cost(each, EMPTY))}

    @cached_property
    def doubted(self) -> dict[str, list[str]]:
        """For each letter, the squares that seem empty but may well hold it."""
        empty = [square for square, seen in self.letters.items() if seen == EMPTY]
        return {letter: [each for each in empty if self.cost(each, letter) <= UNSURE_NATS] for letter in LETTERS}

    def cost(self, square: str, letter: str) -> float:
        return self.costs[square][letter] if square in self.costs else 0.0

    def letter(self, square: str, side: str) -> str | None:
        """The likeliest letter on a square, taking an alike base for one of this side's. None if it is hidden."""
        letter = self.letters.get(square)
        return letter.translate(_AS_SIDE_B) if letter and self.alike and side == "B" else letter

    def shows(self, square: str, side: str) -> bool:
        """Whether the square seems to hold a base that could be of that side."""
        return (self.letter(square, side) or EMPTY).upper() == side

    def rules_out(self, square: str, side: str) -> bool:
        """Whether the square is visible, and seems to hold no base of that side."""
        return (self.letter(square, side) or side).upper() != side

    def misfit(self, board: Board) -> float:
        """What it costs to claim that the whole board is so."""
        vacant = sum(self.costs[square][EMPTY] for square in self.bases if square not in board)
        return vacant + sum(self.cost(square, letter) for square, letter in board.items())

    def after(self, earlier: Observation) -> Observation:
        """This evidence, less what the earlier observation has already been counted for."""
        costs = {
            square: {letter: cost * REPEAT_WEIGHT for letter, cost in costs.items()}
            if earlier.letters.get(square) == self.letters[square]
            else costs
            for square, costs in self.costs.items()
        }
        return replace(self, costs=costs)

    def fresh_looks(self, earlier: Observation) -> dict[str, Look]:
        """The looks that are new evidence. A figure that has not been moved repeats its look, errors and all."""

        def is_fresh(square: str, look: Look) -> bool:
            if last := earlier.looks.get(square):
                return len(last) != len(look) or look_log_odds(last, look) < MIN_SAME_LOOK_NATS
            return square in earlier.costs or not earlier.costs

        return {square: look for square, look in self.looks.items() if square in self.bases and is_fresh(square, look)}

    def without(self, squares: Collection[str]) -> Observation:
        """The same evidence, with nothing known of these squares."""
        if not squares:
            return self
        return replace(self, costs={square: each for square, each in self.costs.items() if square not in squares})

    def turned(self, quarters: int) -> Observation:
        """The same evidence with the board turned clockwise."""
        costs, looks = self.costs, self.looks
        for _ in range(quarters % 4):
            costs = {_CLOCKWISE[square]: each for square, each in costs.items()}
            looks = {_CLOCKWISE[square]: each for square, each in looks.items()}
        return Observation(costs, looks, self.alike)

    def find_turn(self, board: Board) -> int:
        """How many quarter turns the board has been given since it stood so; 0 unless that is plain."""
        misfit = self.misfit(board)
        if misfit < 4 * MISREAD_NATS:  # no more than two moves would explain
            return 0
        turned_misfit, quarters = min((self.turned(quarters).misfit(board), quarters) for quarters in (1, 2, 3))
        return quarters if turned_misfit < misfit / 4 else 0


_CLOCKWISE = {
    file + rank: FILES[row] + RANKS[-1 - column] for column, file in enumerate(FILES) for row, rank in enumerate(RANKS)
}

_AS_SIDE_B = str.maketrans("Aa", "Bb")


def _for_either_side(costs: Mapping[str, float]) -> dict[str, float]:
    standing, lying = min(costs["A"], costs["B"]), min(costs["a"], costs["b"])
    return {EMPTY: costs[EMPTY], "A": standing, "a": lying, "B": standing, "b": lying}


@cache
def _letter_costs(seen: str, unsure: bool, weight: float) -> Mapping[str, float]:
    def cost(letter: str) -> float:
        if unsure:
            return UNSURE_NATS
        return weight * (MISREAD_POSTURE_NATS if letter.upper() == seen.upper() else MISREAD_NATS)

    return {letter: 0.0 if letter == seen else cost(letter) for letter in LETTERS}
