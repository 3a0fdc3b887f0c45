"""One frame held still, from the camera or from a phone, for the players to check."""

from collections.abc import Sequence
from typing import Self

import cv2
import numpy as np
from msgspec import Struct, structs

from calibration.board import Board, Frame, NoBoard, Point, outline
from calibration.colours import Colours
from calibration.finding import find_board, follow_board
from calibration.photos import check_colour
from calibration.pixels import shrunk
from calibration.reading import Reading, read_squares
from companion.engine.errors import Malformed
from companion.engine.squares import FILES

MIN_SQUARE_PIXELS = 10
FLAT_PIXELS = 48
"""Along a square's side, in the picture that light and focus are judged by."""

Rows = Sequence[str]


class Still(Struct, frozen=True):
    frame: Frame
    colours: Colours
    board: Board | None = None
    reading: Reading | None = None
    trouble: str | None = None
    """Why there is no board."""
    alike: bool = False
    """Whether the sides' bases are alike, so that `colours` tell nothing."""

    @classmethod
    def of_photo(cls, frame: Frame, colours: Colours, expected: Rows | None, alike: bool = False) -> Self:
        if not alike:
            check_colour(frame, colours)
        try:
            return cls(frame, colours, alike=alike).read(find_board(frame), expected)
        except NoBoard as error:
            return cls(frame, colours, trouble=str(error), alike=alike)

    def with_corners(self, shares: Sequence[Point], expected: Rows | None) -> Self:
        """Read within corners that the players placed, which are sharpened if the seams allow."""
        board = board_within(self.frame, shares)
        if self.board:
            board = board.turned_like(self.board.corners)
        try:
            return self.read(follow_board(self.frame, board, afar=False), expected)
        except NoBoard:
            return self.read(board, expected)

    def read(self, board: Board, expected: Rows | None) -> Self:
        """A photo may be taken from any side of the table, so it is turned to agree best with the match."""
        reading = read_squares(self.frame, board, None if self.alike else self.colours)
        still = structs.replace(self, board=board, reading=reading, trouble=None)
        return still.turned(best_turn(reading.rows, expected, self.alike) if expected else 0).with_sides(expected)

    def with_sides(self, expected: Rows | None) -> Self:
        """Where bases are alike, a mini is taken to be of the side that the match has there. Any other is in doubt."""
        if not (self.reading and self.reading.alike and expected):
            return self
        sides = np.strings.upper([list(row) for row in expected])
        of_a = np.select([sides == "A", sides == "B"], [1, 0], 0.5)
        chances = self.reading.chances * np.stack([np.ones_like(of_a), *[2 * of_a] * 2, *[2 - 2 * of_a] * 2], axis=2)
        return structs.replace(self, reading=structs.replace(self.reading, chances=chances, alike=False))

    def turned(self, quarters: int) -> Self:
        if not (self.board and self.reading):
            return self
        return structs.replace(self, board=self.board.turned(quarters), reading=self.reading.turned(quarters))

    @property
    def quarters_to_upright(self) -> int:
        """The turns after which its rows run from the top of the picture, wherever a1 is."""
        board = self.board
        return next(n for n in range(4) if board.turned(n) == board.upright()) if board else 0

    def flatten(self) -> Frame:
        """The board from above, small and grey. With no board, the middle of the frame stands in for it."""
        height, width = self.frame.shape[:2]
        board = self.board or Board.from_corners((outline(2) - 1) * 0.35 * min(width, height) + (width / 2, height / 2))
        factor = min(1, FLAT_PIXELS / board.square_pixels)
        grey = shrunk(cv2.cvtColor(self.frame, cv2.COLOR_BGR2GRAY), factor)
        return board.scaled(factor).straighten(grey, FLAT_PIXELS)

    def carry_corrections(self, earlier: "Still", corrected: Rows) -> tuple[str, ...] | None:
        """This reading, with each square that was corrected in an earlier one of the same frame corrected again.

        A correction stays with its place in the picture, however the board has been turned or its corners moved.
        """
        if not (self.board and self.reading and earlier.board and earlier.reading):
            return None
        letters = [list(row) for row in self.reading.rows]
        for row, column in np.ndindex(earlier.board.grid, earlier.board.grid):
            if (letter := corrected[row][column]) != earlier.reading.rows[row][column]:
                x, y = self.board.to_squares(earlier.board.to_pixels((column + 0.5, row + 0.5)))
                if 0 <= x < self.board.grid and 0 <= y < self.board.grid:
                    letters[int(y)][int(x)] = letter
        return tuple(map("".join, letters))


def board_within(frame: Frame, shares: Sequence[Point]) -> Board:
    """From four corners in any order, each a share of the frame's width and height. Raises Malformed."""
    corners = np.array(shares) * frame.shape[1::-1] - 0.5
    x, y = (corners - corners.mean(axis=0)).T
    try:
        board = Board.from_corners(corners[np.argsort(np.arctan2(y, x))], len(FILES))
    except Malformed:
        raise Malformed("Those four points do not outline a board. Put one on each corner.") from None
    if board.square_pixels < MIN_SQUARE_PIXELS:
        raise Malformed("Those four points are too close together to hold a board that can be read.")
    return board.upright()


def turned_rows(rows: Rows, quarters: int) -> tuple[str, ...]:
    """Clockwise."""
    return tuple(map("".join, np.rot90([list(row) for row in rows], -quarters)))


def best_turn(rows: Rows, expected: Rows, alike: bool = False) -> int:
    """The fewest quarter turns after which most minis are where they are expected."""
    if alike:
        expected = [row.upper().replace("B", "A") for row in expected]
    return max(range(4), key=lambda quarters: agreement(turned_rows(rows, quarters), expected))


def agreement(rows: Rows, expected: Rows) -> int:
    """How many squares hold a mini of the same side in both."""
    return sum(a == b != "." for a, b in zip("".join(rows).upper(), "".join(expected).upper(), strict=True))
