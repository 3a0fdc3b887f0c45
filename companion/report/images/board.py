"""A scene on the 6×6 board."""

from collections.abc import Iterable, Mapping
from math import cos, dist, pi, sin

from companion.engine.squares import FILES, RANKS, SQUARES
from companion.report.images.canvas import BLOOD, BRASS, CARD, INK, Canvas, Point, around, fitted, text_width
from companion.report.images.pieces import PiecePainter
from companion.report.reporter import Piece, Scene, Terrain

SQUARE, RIM = 100, 20
SPAN = len(FILES) * SQUARE + 2 * RIM
PIECE_HALF = 34
_RIM, _ON_RIM, _CORKS, _STONE, _BUSH = "#5b452c", "#f3e7cd", ("#dcc396", "#eddcb8"), "#6f6a60", "#7fa36b"

Stroke = tuple[str, str, str]
"""An arrow: from a square or an area, to another, in a colour."""


def draw_board(
    scene: Scene,
    painter: PiecePainter,
    strokes: Iterable[Stroke] = (),
    fallen: Iterable[Piece] = (),
    sliding: Mapping[str, Point] | None = None,
) -> Canvas:
    """Draws a scene. `fallen` are shown where they last stood, and `sliding` gives the pieces between squares."""
    canvas = _empty_board(scene)
    standing = {piece.place: piece for piece in scene.pieces if piece.place}
    taken = set(standing)
    for piece in fallen:
        assert piece.place
        x, y = centre(piece.place)
        if piece.place in taken:
            painter.draw(canvas, piece, (x - 36, y - 36), 13)
        else:
            painter.draw(canvas, piece, (x, y - 6), 24)
            _ribbon(canvas, (x, y + 32), piece.name, 13, BLOOD, CARD)
        taken.add(piece.place)
    for start, end, colour in strokes:
        draw_arrow(canvas, centre(start), centre(end), colour)
    for square, piece in standing.items():
        x, y = (sliding or {}).get(piece.id) or centre(square)
        painter.draw(canvas, piece, (x, y - 4), PIECE_HALF)
        _ribbon(canvas, (x, y + 36), piece.name, 15, CARD, INK)
        if piece.condition == "down":
            _ribbon(canvas, (x, y - 38), "DOWN", 13, CARD, BLOOD)
        elif piece.notes:
            _ribbon(canvas, (x, y - 39), piece.notes[0], 14, INK, CARD)
    return canvas


def centre(square: str) -> Point:
    return RIM + SQUARE * (FILES.index(square[0]) + 0.5), SPAN - RIM - SQUARE * (RANKS.index(square[1]) + 0.5)


def _empty_board(scene: Scene) -> Canvas:
    canvas = Canvas(SPAN, SPAN, _RIM)
    for square in SQUARES:
        canvas.box(around(centre(square), SQUARE / 2), _CORKS[(FILES.index(square[0]) + RANKS.index(square[1])) % 2])
    for file, rank in zip(FILES, RANKS, strict=True):
        x, y = centre(file + rank)
        canvas.text((x, SPAN - RIM / 2), file, 14, RIM, _ON_RIM, anchor="mm")
        canvas.text((RIM / 2, y), rank, 14, RIM, _ON_RIM, anchor="mm")
    for kind, squares in scene.terrain.items():
        for square in squares:
            _terrain(canvas, kind, centre(square))
    return canvas


def _terrain(canvas: Canvas, kind: Terrain, at: Point) -> None:
    """Draws one square's terrain out to its edge, so that it still shows under a piece."""
    x, y = at
    left, top, right, bottom = around(at, SQUARE / 2 - 4)
    if kind == "blocked":
        canvas.box((left, top, right, bottom), _STONE, 8)
        for row, course in enumerate((y - 46, y - 15, y + 15)):
            if row:
                canvas.box((left, course - 1, right, course + 1), _CORKS[0])
            for joint in (x - 18, x + 18) if row % 2 else (x,):
                canvas.box((joint - 1, course, joint + 1, course + 31), _CORKS[0])
    elif kind == "cover":
        for across, down in ((-1, -1), (1, -1), (-1, 1), (1, 1)):
            canvas.box(around((x + 20 * across, y + 20 * down), 27), _BUSH, 27)
        canvas.box(around(at, 20), _BUSH)
    else:
        canvas.line([(x, top), (right, top), (right, bottom), (left, bottom), (left, top), (x, top)], BRASS, 7)
        reaches = ((26 if n % 2 == 0 else 11, n * pi / 5) for n in range(10))
        canvas.polygon([(x + reach * sin(angle), y - reach * cos(angle)) for reach, angle in reaches], BRASS)


def draw_arrow(canvas: Canvas, start: Point, end: Point, colour: str) -> None:
    if not (length := dist(start, end)):
        return
    across, down, tip = (end[0] - start[0]) / length, (end[1] - start[1]) / length, length - PIECE_HALF - 12
    half = [(0, 4), (tip - 20, 4), (tip - 20, 13)]
    outline = [*half, (tip, 0), *((along, -aside) for along, aside in reversed(half))]
    points = [(start[0] + a * across - b * down, start[1] + a * down + b * across) for a, b in outline]
    canvas.polygon(points, colour, 0.8)


def _ribbon(canvas: Canvas, at: Point, text: str, size: int, ink: str, ground: str) -> None:
    if line := fitted(text, size, SQUARE - 10, True):
        across, down = text_width(line, size, True) / 2 + 4, size / 2 + 2
        canvas.box((at[0] - across, at[1] - down, at[0] + across, at[1] + down), ground, 5)
        canvas.text(at, line, size, SQUARE, ink, bold=True, anchor="mm")
