"""The live camera's dice, as the camera page shows them: those in view, and whether the table suits them."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from calibration.board import Board, Frame
from calibration.dice import Die, read_dice
from calibration.dice.reader import MIN_DIE_PX
from calibration.dice.viewpoint import count_quarters, estimate_die_px, measure_tilt
from calibration.live.still import Still

MAX_TILT_DEGREES = 35
"""At the board's middle. Any further, and the network takes a die's side for its top."""
MIN_ROOM_DICE = 4
"""The width of the least patch beside the board in which a die is seen to roll."""


def find_dice(still: Still) -> list[Die]:
    """The dice that lie in view. It searches the whole frame, so it is for a player who asks, not for every frame."""
    dice = read_dice(still.frame, count_quarters(still.board) if still.board else 0)
    return [die for die in dice if die.sure or not _is_on_board(die, still.board)]


def dice_advice(still: Still, dice: Sequence[Die]) -> Iterator[str]:
    """With no die in view, it goes by the size that a common one would be."""
    sides = [die.side_px for die in dice if die.sure] or [die.side_px for die in dice]
    side_px = float(np.median(sides)) if sides else still.board and estimate_die_px(still.board)
    if side_px and side_px < 0.9 * MIN_DIE_PX:  # the reader's measure is good to about a tenth
        yield "Dice are too small in the picture. Bring the camera closer, or use larger dice."
    if still.board and measure_tilt(still.board) > MAX_TILT_DEGREES:
        yield "The camera is too low to read dice. Raise it, or press the dice that you roll."
    if side_px and still.board and _measure_room(still.frame, still.board) < MIN_ROOM_DICE * side_px:
        yield "There is no room to roll beside the board. Move the board to one side of the picture."


def _is_on_board(die: Die, board: Board | None) -> bool:
    return board is not None and cv2.pointPolygonTest(np.array(board.corners, np.float32), die.at, False) > 0


def _measure_room(frame: Frame, board: Board) -> float:
    """The width in pixels of the largest circle that is in the frame and off the board."""
    cell_px = 8
    free = np.ones((frame.shape[0] // cell_px, frame.shape[1] // cell_px), np.uint8)
    cv2.fillConvexPoly(free, (np.array(board.corners) / cell_px).round().astype(np.int32), 0)
    return 2 * cell_px * float(cv2.distanceTransform(np.pad(free, 1), cv2.DIST_L2, 3).max())
