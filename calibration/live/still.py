"""One frame held still, from the camera or from a phone, for the players to check."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from msgspec import Struct, structs

from calibration.board import Board, Frame, NoBoard, Point
from calibration.colours import Colours
from calibration.finding import find_board, follow_board
from calibration.photos import check_colour
from calibration.reading import Reading, read_squares
from companion.errors import Malformed
from companion.squares import FILES

LEAST_SQUARE_PIXELS = 10

Rows = Sequence[str]


class Still(Struct, frozen=True):
    frame: Frame
    colours: Colours
    board: Board | None = None
    reading: Reading | None = None
    trouble: str | None = None
    """Why there is no board."""

    @classmethod
    def of_photo(cls, frame: Frame, colours: Colours, expected: Rows | None) -> Self:
        check_colour(frame, colours)
        try:
            return cls(frame, colours).read(find_board(frame), expected)
        except NoBoard as error:
            return cls(frame, colours, trouble=str(error))

    def with_corners(self, shares: Sequence[Point], expected: Rows | None) -> Self:
        """Read within corners that the players placed, which are sharpened if the seams allow."""
        board = board_within(self.frame, shares)
        try:
            return self.read(follow_board(self.frame, board, afar=False), expected)
        except NoBoard:
            return self.read(board, expected)

    def read(self, board: Board, expected: Rows | None) -> Self:
        """A photo may be taken from any side of the table, so it is turned to agree best with the match."""
        reading = read_squares(self.frame, board, self.colours)
        still = structs.replace(self, board=board, reading=reading, trouble=None)
        return still.turned(best_turn(reading.rows, expected) if expected else 0)

    def turned(self, quarters: int) -> Self:
        if not (self.board and self.reading):
            return self
        confidence = tuple(map(tuple, np.rot90(self.reading.confidence, -quarters).tolist()))
        reading = structs.replace(self.reading, rows=turned_rows(self.reading.rows, quarters), confidence=confidence)
        return structs.replace(self, board=self.board.turned(quarters), reading=reading)


def board_within(frame: Frame, shares: Sequence[Point]) -> Board:
    """From four corners in any order, each a share of the frame's width and height. Raises Malformed."""
    corners = np.array(shares) * frame.shape[1::-1] - 0.5
    x, y = (corners - corners.mean(axis=0)).T
    try:
        board = Board.from_corners(corners[np.argsort(np.arctan2(y, x))], len(FILES))
    except Malformed:
        raise Malformed("Those four points do not outline a board. Put one on each corner.") from None
    if board.square_pixels < LEAST_SQUARE_PIXELS:
        raise Malformed("Those four points are too close together to hold a board that can be read.")
    return board.upright()


def turned_rows(rows: Rows, quarters: int) -> tuple[str, ...]:
    """Clockwise."""
    return tuple(map("".join, np.rot90([list(row) for row in rows], -quarters)))


def best_turn(rows: Rows, expected: Rows) -> int:
    """The fewest quarter turns after which most minis are where they are expected."""
    return max(range(4), key=lambda quarters: agreement(turned_rows(rows, quarters), expected))


def agreement(rows: Rows, expected: Rows) -> int:
    """How many squares hold a mini of the same side in both."""
    return sum(a == b != "." for a, b in zip("".join(rows).upper(), "".join(expected).upper(), strict=True))
