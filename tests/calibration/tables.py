"""Draws tables whose corners are known exactly: a board of some kind, on some cloth, through a slanted lens."""

import cv2
import numpy as np

from calibration.board import Board, Distortion, outline, project

UNIT = 60
"""Pixels to a square, seen from above."""
SIZE = (960, 720)
RED, BLUE, CORK = (35, 35, 190), (170, 60, 25), (85, 135, 190)


def mottled(random, side, colour, *, grain=(2, 2), depth=0.12):
    noise = random.standard_normal((side // grain[1], side // grain[0]), np.float32)
    noise = cv2.resize(noise, (side, side), interpolation=cv2.INTER_CUBIC)
    return np.clip((1 + depth * noise[..., None]) * np.float32(colour), 0, 255).astype(np.uint8)


def plain(random, side):
    return mottled(random, side, random.uniform(40, 220) * random.uniform(0.85, 1.15, 3), depth=0.03)


def wood(random, side):
    return mottled(random, side, np.array(CORK) * random.uniform(0.5, 1.1), grain=(200, 4), depth=0.1)


def cutting_mat(random, side, pitch=None):
    mat = mottled(random, side, (70, 100, 30), depth=0.02)
    pitch = pitch or UNIT * random.choice([10 / 25.4, 0.5, 1])
    for index, at in enumerate(np.arange(side // 2 % UNIT, side, pitch).round().astype(int)):
        width = 2 if index % 5 else 3
        mat[at : at + width] = mat[:, at : at + width] = (190, 215, 200)
    return mat


def checked_cloth(random, side, pitch=None):
    pitch = pitch or UNIT * random.uniform(0.5, 1.4)
    stripes = ((np.arange(side) - side // 2) // pitch % 2).astype(int)
    dye = np.array([(40, 30, 180), (150, 70, 40), (50, 120, 40)])[random.integers(3)]
    return np.uint8([(230, 230, 230), (230 + dye) / 2, dye])[stripes[:, None] + stripes]


CLOTHS = (plain, wood, cutting_mat, checked_cloth)


def cork(random, grid):
    """Hand-cut squares on a tile. Like the other boards, it comes with a rim, here a narrow one."""
    rim = 3
    side = grid * UNIT + 2 * rim
    tile = np.array(
        [(235, 235, 235), (25, 25, 25), (120, 120, 120), (170, 200, 215), (130, 80, 40)][random.integers(5)]
    )
    board = np.full((side, side, 3), tile, np.uint8)
    sheet, gap = mottled(random, side, CORK), random.uniform(0.02, 0.05)
    for square in np.ndindex(grid, grid):
        cut = outline(1) * (1 - 2 * gap) + gap + random.normal(0, 0.012, (4, 2))
        mask = cv2.fillConvexPoly(np.zeros((side, side), np.uint8), np.int32((cut + square) * UNIT + rim), 1)
        cv2.copyTo(cv2.convertScaleAbs(sheet, alpha=random.uniform(0.93, 1.07)), mask, board)
    return board


def chequered(random, grid):
    light, dark = random.uniform(170, 230, 3), random.uniform(20, 110, 3)
    odd = np.indices((grid, grid)).sum(axis=0) % 2
    squares = np.uint8([light, dark])[odd].repeat(UNIT, axis=0).repeat(UNIT, axis=1)
    rim, frame = int(random.uniform(0.1, 1.1) * UNIT), (light, dark, np.array(CORK))[random.integers(3)]
    return cv2.copyMakeBorder(squares, *[rim] * 4, cv2.BORDER_CONSTANT, value=frame.tolist())


def ruled(random, grid):
    """Green baize with thin black lines, as for Othello."""
    baize = mottled(random, grid * UNIT, np.array((60, 120, 20)) * random.uniform(0.6, 1.4), depth=0.04)
    for at in range(UNIT, grid * UNIT, UNIT):
        baize[at - 1 : at + 1] = baize[:, at - 1 : at + 1] = (20, 25, 15)
    return cv2.copyMakeBorder(baize, *[int(random.uniform(0.2, 0.7) * UNIT)] * 4, cv2.BORDER_CONSTANT, value=(25,) * 3)


def photograph(seed=0, *, kind=cork, cloth=plain, rows=("......",) * 6, colours=(RED, BLUE), base=0.63, **view):
    """A frame and its true board. `base` is a piece's width in squares; `view` is as for `slanted`."""
    random, grid = np.random.default_rng(seed), len(rows)
    askew = view.pop("askew", 20)
    board = kind(random, grid)
    side = 4 * grid * UNIT
    twist = cv2.getRotationMatrix2D((side / 2, side / 2), askew, 1)
    table = cv2.warpAffine(cloth(random, side), twist, (side, side), borderMode=cv2.BORDER_REFLECT)
    start, origin = (side - len(board)) // 2, (side - grid * UNIT) / 2 - 0.5
    table[start : start + len(board), start : start + len(board)] = board
    for y, x in np.ndindex(grid, grid):
        if rows[y][x] != ".":
            middle = np.int32(origin + (np.array([x, y]) + 0.5 + random.uniform(-0.07, 0.07, 2)) * UNIT).tolist()
            cv2.circle(table, middle, round(base * UNIT / 2), colours["AB".index(rows[y][x])], -1, cv2.LINE_AA)
    truth = slanted(grid, **view)
    pixels = np.moveaxis(np.indices(SIZE), 0, -1).swapaxes(0, 1)
    where = np.float32(truth.to_squares(pixels) * UNIT + origin)
    frame = cv2.remap(cv2.GaussianBlur(table, None, 0.7), where, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
    return frame, truth


def slanted(grid, *, tilt=10, towards=0, turn=5, fill=0.65, bend=0.0, shift=(0, 0)):
    """Where a board lands in the frame. Angles are in degrees, `fill` is its share of the frame's height."""
    axis = np.array([np.cos(np.radians(towards)), np.sin(np.radians(towards)), 0])
    rotation = cv2.Rodrigues(axis * np.radians(tilt))[0] @ cv2.Rodrigues(np.array([0, 0, np.radians(turn)]))[0]
    focal, centre = SIZE[0], np.array(SIZE) / 2
    camera = np.array([[focal, 0, centre[0]], [0, focal, centre[1]], [0, 0, 1]])
    pose = np.column_stack([rotation[:, :2], [*shift, focal * grid / (fill * SIZE[1])]])
    lens = Distortion(tuple(centre.tolist()), float(bend / (centre @ centre)))
    return Board.from_corners(lens.distort(project(camera @ pose, outline(grid) - grid / 2)), grid, lens)


def scattered(random, grid, share):
    """Rows with about this share of the squares taken."""
    letters = random.choice(list(".AB"), (grid, grid), p=[1 - share, share / 2, share / 2])
    return tuple("".join(row) for row in letters)
