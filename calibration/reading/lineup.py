"""A line-up: each side's minis in a row, shown to the camera once so that it knows them afterwards."""

from typing import NamedTuple, Self

import numpy as np

from calibration.board import Board, Floats, Frame, name_squares
from calibration.colours import Colours, too_alike
from calibration.reading.network import Evidence, examine
from companion.engine.errors import Malformed
from companion.engine.signals import LOOK_SCALE, look_log_odds

STRANGER_ODDS = 1e-3
"""That a mini on the board was not in the line-up, or looks nothing like it did there."""
TRUST = 0.7
"""The looks of one picture share its light, and so its errors. Weighed in full, they would be sure too often."""
MAX_MINIS = 16
"""Each one more doubles the work of weighing the pairings."""


class Lineup(NamedTuple):
    names: list[str]
    """Such as "A1"."""
    looks: Floats
    colours: Colours | None = None
    """Those of the sides' bases, if they tell the sides apart."""

    @classmethod
    def of(cls, frame: Frame, board: Board) -> Self:
        """Side A stands along the bottom rank and side B along the top, each numbered from the left."""
        evidence, colours = examine(frame, board, None), None
        a, b = (side.paint for side in _find_sides(evidence))
        if a and b and not too_alike(a, b):
            told = examine(frame, board, (a, b))
            bottom, top = _find_sides(told)
            if (bottom.of_a > 0.8).all() and (top.of_a < 0.2).all():
                evidence, colours = told, (a, b)
        sides = _find_sides(evidence)
        for letter, side, rank in zip("AB", sides, ("bottom", "top"), strict=True):
            if not side.paint:
                raise Malformed(f"The line-up has no mini on its {rank} rank, where side {letter} should stand.")
        names = [f"{letter}{n + 1}" for letter, side in zip("AB", sides, strict=True) for n in range(len(side.look))]
        if len(names) > MAX_MINIS:
            raise Malformed(f"The line-up has {len(names)} minis, and can have at most {MAX_MINIS}.")
        return cls(names, np.vstack([side.look for side in sides]), colours)

    def identify(self, evidence: Evidence) -> tuple[Floats, dict[str, str]]:
        """For each square, the chance that a mini on it is side A's; and the square of each mini that is found."""
        occupied, is_a = evidence.mini > 0.5, np.strings.startswith(self.names, "A")
        seen = evidence.at(occupied)
        nats = [[look_log_odds(LOOK_SCALE * known, LOOK_SCALE * look) for look in seen.look] for known in self.looks]
        bases = 2 * np.where(is_a[:, None], seen.of_a, 1 - seen.of_a)
        chances = weigh_pairings(np.exp(TRUST * np.array(nats)) * bases / STRANGER_ODDS)
        of_a = evidence.of_a.copy()
        of_a[occupied] = is_a @ chances + (1 - chances.sum(axis=0)) * seen.of_a
        squares, found = name_squares(occupied), {}
        while chances.any():
            mini, square = np.unravel_index(chances.argmax(), chances.shape)
            found[self.names[mini]] = squares[square]
            chances[mini] = chances[:, square] = 0
        return of_a, dict(sorted(found.items()))


def _find_sides(evidence: Evidence) -> list[Evidence]:
    """The minis of the bottom rank, and those of the top."""
    return [evidence.at((row, evidence.mini[row] > 0.5)) for row in (-1, 0)]


def weigh_pairings(odds: Floats) -> Floats:
    """The chance that each row goes with each column, given the odds of each pair against leaving both alone.

    No row or column has two partners. It sums over every set of rows, a column at a time, forwards and backwards.
    """
    rows, columns = odds.shape
    # For each column and each set of rows, the weight of pairing that column and the later ones within the set.
    later = np.ones((columns + 1, 2**rows))
    for column in reversed(range(columns)):
        later[column] = _take_a_row(later[column + 1], odds[:, column])
    chances, earlier = np.zeros_like(odds), np.eye(1, 2**rows)[0]
    for column in range(columns):
        for row in range(rows):
            before, after = (each.reshape(-1, 2, 2**row) for each in (earlier, later[column + 1, ::-1]))
            chances[row, column] = odds[row, column] * np.vdot(before[:, 0], after[:, 1])
        earlier = _take_a_row(earlier, odds[:, column])
    return np.asarray(chances / later[0, -1])


def _take_a_row(weights: Floats, odds: Floats) -> Floats:
    """The weight of each set of rows once one more column has had its chance of one of them. Bit n is row n."""
    after = weights.copy()
    for row, each in enumerate(odds):
        after.reshape(-1, 2, 2**row)[:, 1] += each * weights.reshape(-1, 2, 2**row)[:, 0]
    return after
