"""The size of a mini, and the parallax that displaces each part of it by its height above the board."""

import numpy as np

from calibration.board import Board, Frame
from calibration.reading.rectify import SQUARE_MM, Floats

BASE_DIAMETER_MM = 16.0
BASE_THICKNESS_MM = 2.8
BASE_SLACK_MM = (SQUARE_MM - BASE_DIAMETER_MM) / 2
"""How far off centre a base may be, and still be wholly within its square."""
FIGURE_HEIGHT_MM = 30.0
FIGURE_WIDTH_MM = 12.0
BODY_HEIGHT_MM = 5.0
"""Of the middle of a figure that lies down."""

USUAL_FOCAL_LENGTH = 1.0
"""In frame widths. A board seen square on says nothing of the lens, so this is assumed until its slant says more."""
SQUARENESS = 0.01
"""How nearly a hand-cut board, as found, has equal sides and right angles."""


def leans(frame: Frame, board: Board) -> Floats:
    """For each square, the (x, y) by which a point above it is displaced, for each unit of its height."""
    height, width = frame.shape[:2]
    centred = np.array([[1, 0, -width / 2], [0, 1, -height / 2], [0, 0, 1]]) @ board.homography
    octaves = np.linspace(-1, 2, 31)
    focal_lengths = USUAL_FOCAL_LENGTH * max(width, height) * 2**octaves
    poses = centred / np.stack([focal_lengths, focal_lengths, np.ones_like(octaves)], axis=1)[..., None]
    poses /= np.linalg.norm(poses[:, :, :2], axis=1).mean(axis=1)[:, None, None]
    across, down, origin = poses.transpose(2, 0, 1)
    skew = np.hypot((across * down).sum(axis=1), np.linalg.norm(across, axis=1) - np.linalg.norm(down, axis=1))
    best = np.argmin((skew / SQUARENESS) ** 2 + (2 * octaves) ** 2)
    axes = np.stack([across[best], down[best], np.cross(across[best], down[best])], axis=1)
    lens = np.linalg.solve(axes, -origin[best])
    middles = np.indices((board.grid, board.grid))[::-1].transpose(1, 2, 0) + 0.5
    return np.asarray((middles - lens[:2]) / abs(lens[2]), np.float32)
