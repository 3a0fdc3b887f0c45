"""Draws what was seen onto the picture that it was seen in."""

from collections.abc import Iterable

import cv2
import numpy as np

from calibration.board import Board, Frame, Points
from calibration.colours import Colours
from calibration.dice import Die
from calibration.reading import SURE, Reading

WHITE, BLACK, CYAN, AMBER = (255, 255, 255), (0, 0, 0), (255, 230, 0), (0, 190, 255)
MIN_SIDE_PIXELS = 720
"""A smaller picture is enlarged, so that the letters can be read."""


def annotated(frame: Frame, board: Board, reading: Reading, colours: Colours | None) -> Frame:
    """The lattice, its files and ranks, a badge in its side's colour on each mini, and amber round a doubt."""
    zoom = max(1.0, MIN_SIDE_PIXELS / max(frame.shape[:2]))
    picture, board = cv2.resize(frame, None, fx=zoom, fy=zoom), board.scaled(zoom)
    size = board.square_pixels
    for line in lattice_lines(board):
        stroke(picture, line, CYAN, size / 60)
    for index in range(board.grid):
        write(picture, chr(ord("a") + index), board.to_pixels((index + 0.5, board.grid + 0.32)), size / 2.8)
        write(picture, str(board.grid - index), board.to_pixels((-0.32, index + 0.5)), size / 2.8)
    for y, row in enumerate(reading.rows):
        for x, letter in enumerate(row):
            if reading.confidence[y, x] < SURE:
                stroke(picture, board.to_pixels(square_outline(x, y)), AMBER, size / 20)
                write(picture, "?", board.to_pixels((x + 0.8, y + 0.22)), size / 3)
            if letter != ".":
                colour = colours["AB".index(letter.upper())].bgr if colours else BLACK
                badge = board.to_pixels((x + 0.2, y + 0.2))
                middle = badge.round().astype(int).tolist()
                cv2.circle(picture, middle, round(size / 5), colour, -1, cv2.LINE_AA)
                write(picture, letter, badge, size / 3.3)
    return picture


def annotated_dice(frame: Frame, dice: Iterable[Die]) -> Frame:
    """A ring round each die, amber if it is unsure, with its value beside it."""
    picture = frame.copy()
    for die in dice:
        middle, radius, colour = np.array(die.at), 0.8 * die.side_px, CYAN if die.sure else AMBER
        cv2.circle(picture, middle.round().astype(int).tolist(), round(radius), colour, 2, cv2.LINE_AA)
        write(picture, die.label, middle + 0.9 * radius, radius)
    return picture


def lattice_lines(board: Board) -> Points:
    """Each line as a run of pixels, since a lens bends it."""
    crossings = board.to_pixels(np.moveaxis(np.indices((board.grid + 1, board.grid + 1)), 0, -1))
    return np.concatenate([crossings, crossings.swapaxes(0, 1)])


def square_outline(x: int, y: int) -> Points:
    return np.add([(0.06, 0.06), (0.94, 0.06), (0.94, 0.94), (0.06, 0.94), (0.06, 0.06)], (x, y), dtype=np.float64)


def stroke(picture: Frame, pixels: Points, colour: tuple[int, int, int], width: float) -> None:
    cv2.polylines(picture, [pixels.round().astype(np.int32)], False, colour, max(1, round(width)), cv2.LINE_AA)


def write(picture: Frame, text: str, middle: Points, height: float) -> None:
    """White with a black edge, which shows on any table."""
    font, size, weight = cv2.FontFace("sans"), max(10, round(height)), 700
    left, top, width, tall = cv2.getTextSize((0, 0), text, (0, 0), font, size, weight)
    x, y = round(middle[0] - left - width / 2), round(middle[1] - top - tall / 2)
    edge = max(1, size // 14)
    for dx in (-edge, 0, edge):
        for dy in (-edge, 0, edge):
            cv2.putText(picture, text, (x + dx, y + dy), BLACK, font, size, weight)
    cv2.putText(picture, text, (x, y), WHITE, font, size, weight)
