"""The flat parts of a scene, seen from straight above: a board of cork, tiles, print or chequers, on some table."""

import cv2
import numpy as np

from training.board.meshes import Array, Random, any_colour, one_of

CORKS = [(185, 135, 85), (165, 110, 65), (205, 165, 115), (175, 145, 105), (140, 95, 55), (215, 170, 125)]
WOODS = [(150, 105, 60), (95, 60, 42), (200, 165, 115), (120, 70, 45), (60, 38, 28), (225, 200, 155)]
PAPERS = [(240, 240, 235), (225, 218, 195), (200, 200, 200), (235, 225, 170)]
INKS = [(25, 25, 27), (45, 45, 52), (60, 45, 35), (35, 35, 35)]
BAIZES = [(30, 115, 60), (20, 70, 45), (70, 150, 60), (35, 130, 105)]


def noise(random: Random, side: int, pixels: float, stretch: float = 1) -> Array:
    """Of about unit strength, with features so many pixels across, and `stretch` times as long."""
    shape = max(2, round(side / pixels)), max(2, round(side / pixels / stretch))
    return cv2.resize(random.standard_normal(shape, np.float32), (side, side), interpolation=cv2.INTER_CUBIC)


def draw_surface(random: Random, kind: str, grid: int, square: int, margin: int) -> Array:
    """A board of that kind on a table, with `square` pixels to a square and `margin` pixels round it."""
    side = grid * square + 2 * margin
    picture = _table(random, side, square)
    card = one_of(random, PAPERS * 2 + INKS + WOODS[:3], 4) if random.random() < 0.8 else any_colour(random)
    border = round(
        square * (random.uniform(0, 0.1) if kind == "cork" or random.random() < 0.25 else random.uniform(0.1, 0.7))
    )
    start, end = max(margin - border, 0), side - max(margin - border, 0)
    edge = random.integers(square // 4)  # the board's near side, or its shadow
    picture[end : end + edge, start:end] = card * random.uniform(0.1, 0.9)
    picture[start:end, start:end] = card
    if border > square / 4 and random.random() < 0.7:
        _letter(random, picture, grid, square, margin)
    squares, gap = _squares(random, kind, grid, square, card)
    seams = _seams(random, grid, square, gap, by_hand=kind == "cork" and random.random() < 0.8)
    inside = picture[margin:-margin, margin:-margin]
    seam_colour = card if kind == "cork" or random.random() < 0.3 else one_of(random, INKS + INKS + PAPERS, 4)
    if kind == "cork":  # the card shows only where the light gets down between the tiles
        seam_colour = (
            seam_colour
            * np.exp(noise(random, len(inside), square) * random.uniform(0, 0.5) - random.uniform(-0.2, 0.5))[..., None]
        )
        shade = np.roll(cv2.GaussianBlur(seams, (0, 0), 1), random.integers(-2, 3, 2), (0, 1))
        squares *= 1 - random.uniform(0, 0.6) * shade[..., None]
    inside[:] = squares + (seam_colour - squares) * seams[..., None]
    if random.random() < 0.15:
        _mark(random, inside, square)
    return picture.clip(0, 1)


def _tinted(colour: Array, tones: Array) -> Array:
    return np.ascontiguousarray(np.exp(tones)[..., None] * colour.astype(np.float32))


def _wood(random: Random, side: int, colour: Array) -> Array:
    grain = noise(random, side, random.uniform(2, 6), 20) + noise(random, side, 25, 8)
    return _tinted(colour, np.rot90(grain, random.integers(2)) * random.uniform(0.02, 0.18))


def _table(random: Random, side: int, square: int) -> Array:
    if (kind := random.random()) < 0.35:
        return _wood(random, side, one_of(random, WOODS, 5))
    colour = one_of(random, PAPERS + INKS + BAIZES, 5) if random.random() < 0.6 else any_colour(random)
    table = _tinted(colour, noise(random, side, random.uniform(2, 12)) * random.uniform(0, 0.15))
    if kind > 0.65:  # gingham, stripes or a cutting mat
        angle, period = random.uniform(0, np.pi), square * random.uniform(0.3, 2.5)
        y, x = np.indices((side, side), np.float32) / np.float32(period)
        share, other = random.choice([0.5, 0.5, 0.08]), random.choice([any_colour(random), one_of(random, PAPERS)])
        for turn in (angle, angle + np.pi / 2):
            stripes = (x * float(np.cos(turn)) + y * float(np.sin(turn))) % 1 < share
            table += (other.astype(np.float32) - table) * (stripes[..., None] * np.float32(0.65))
    return table


def _squares(random: Random, kind: str, grid: int, square: int, card: Array) -> tuple[Array, float]:
    """The playing area without its seams, and their width in squares."""
    side = grid * square
    tiles = np.kron(random.standard_normal((grid, grid), np.float32), np.ones((square, square), np.float32))
    if kind == "cork":
        size = square / 64 * random.uniform(1.5, 4.5)
        flecks = np.maximum(noise(random, side, size * random.uniform(1.2, 2)) - random.uniform(0.9, 1.8), 0)
        tones = noise(random, side, size) * random.uniform(0.05, 0.25) - np.minimum(flecks, 0.6) * random.uniform(
            0.3, 2
        )
        tones += noise(random, side, 5 * size) * 0.04 + tiles * random.uniform(0, 0.08)
        return _tinted(one_of(random, CORKS, 5), tones), random.uniform(0.015, 0.1)
    if kind == "chequered":
        light = one_of(random, PAPERS + WOODS[2::3], 6) if random.random() < 0.7 else any_colour(random, value=(0.6, 1))
        dark = (
            one_of(random, INKS + INKS + WOODS[:5] + BAIZES[:2], 5)
            if random.random() < 0.8
            else any_colour(random, value=(0.2, 0.8))
        )
        if random.random() < 0.12:  # printed at home, in two loud inks
            light, dark = (any_colour(random, (0.6, 1), (0.4, 1)) for _ in range(2))
        odd = np.kron((np.indices((grid, grid)).sum(axis=0) + random.integers(2)) % 2, np.ones((square, square), bool))
        grain = (
            _wood(random, side, np.ones(3)) ** random.choice([0.1, 1])
            * np.exp(tiles * random.uniform(0, 0.06))[..., None]
        )
        return np.where(odd[..., None], dark, light).astype(np.float32) * grain, random.choice(
            [0, 0, random.uniform(0, 0.06)]
        )
    colour = one_of(random, BAIZES + PAPERS + WOODS + CORKS, 8) if random.random() < 0.7 else any_colour(random)
    if kind == "tiled":  # flagstones, or a printed map
        tones = sum(noise(random, side, square / n) * random.uniform(0, 0.2) for n in (1, 3, 8, 20))
        patches = (noise(random, side, square * random.uniform(0.5, 2)) - 0.5).clip(0, 1)[..., None] * random.uniform(
            0, 0.7
        )
        ground = _tinted(colour, tones + tiles * random.uniform(0, 0.2))
        return ground + (any_colour(random, (0, 0.7)).astype(np.float32) - ground) * patches, random.uniform(0.02, 0.12)
    return _tinted(colour, noise(random, side, 2) * random.uniform(0, 0.07)), random.uniform(0.015, 0.09)


def _seams(random: Random, grid: int, square: int, gap: float, by_hand: bool) -> Array:
    """How much of each pixel is between the squares."""
    if not gap:
        return np.zeros((grid * square,) * 2, np.float32)
    seams = np.full((grid * square,) * 2, 255, np.uint8)
    outline = 0.5 + np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (0.5 - gap / 2)
    wobble = random.uniform(0.004, 0.018) * by_hand
    for place in np.ndindex(grid, grid):
        corners = (outline + place + random.normal(0, wobble, (4, 2))) * square - 0.5
        cv2.fillConvexPoly(seams, np.rint(corners * 16).astype(np.int32), 0, cv2.LINE_AA, 4)
    return seams / np.float32(255)


def _letter(random: Random, picture: Array, grid: int, square: int, margin: int) -> None:
    """Rules a line round the board, and prints marks along it as a chessboard has letters."""
    ink, out = one_of(random, INKS + PAPERS).tolist(), int(square * random.uniform(0.03, 0.25))
    cv2.rectangle(picture, (margin - out,) * 2, (len(picture) - margin + out,) * 2, ink, int(random.integers(1, 5)))
    for along in margin + (np.arange(grid) + 0.5) * square:
        for away in (margin - 0.25 * square, len(picture) - margin + 0.25 * square):
            for at in ((along, away), (away, along)):
                cv2.polylines(picture, [random.normal(at, square / 14, (4, 2)).astype(np.int32)], False, ink, 2)


def _mark(random: Random, board: Array, square: int) -> None:
    """Pen strokes, stains and printed dots."""
    for _ in range(random.integers(1, 5)):
        marked, at, ink = board.copy(), random.uniform(0, len(board), 2), any_colour(random).tolist()
        if random.random() < 0.5:
            cv2.polylines(marked, [random.normal(at, square / 4, (4, 2)).astype(np.int32)], False, ink, 2)
        else:
            cv2.circle(marked, at.astype(int).tolist(), int(square * random.uniform(0.04, 0.2)), ink, -1)
        board += (marked - board) * random.uniform(0.3, 1)
