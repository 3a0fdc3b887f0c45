"""A scene on the battlefield's own map, with each piece by the pin of its place."""

import io
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from math import ceil

from PIL import Image

from companion.engine.values import SIDES
from companion.report.images.board import SPAN, draw_arrow
from companion.report.images.canvas import CARD, INK, MUTED, Canvas, Point, fitted, text_width
from companion.report.images.pieces import PiecePainter
from companion.report.reporter import Piece, Scene

MIN_HEIGHT, MAX_HEIGHT = 200, 480
HALF, PITCH, LABEL = 16, 35, 24
"""Half a piece's width, the step from one piece to the next, and the height of a place's name."""
MAX_ROW = 4
"""How many of one side's pieces are drawn at a place. With more, the last gives way to a number."""

Journey = tuple[str, str, str]
"""From a place, to a place, in a colour."""


def open_map(jpeg: bytes) -> Image.Image | None:
    """The map as wide as a diagram, or None if it cannot be read. One of an odd shape is stretched, pins and all."""
    with (
        suppress(OSError, ValueError, Image.DecompressionBombError),
        Image.open(io.BytesIO(jpeg), formats=["JPEG"]) as map_,
    ):
        height = min(MAX_HEIGHT, max(MIN_HEIGHT, ceil(SPAN * map_.height / map_.width)))
        map_.draft("RGB", (SPAN, height))
        return map_.convert("RGB").resize((SPAN, height), Image.Resampling.LANCZOS)
    return None


def draw_map(ground: Image.Image, scene: Scene, painter: PiecePainter, journeys: Iterable[Journey] = ()) -> Canvas:
    """Side A's pieces stand above their place's name, and side B's below it."""
    canvas = Canvas(*ground.size)
    canvas.image.paste(ground)
    held: defaultdict[str | None, list[Piece]] = defaultdict(list)
    for piece in sorted(scene.pieces, key=lambda piece: piece.condition == "out"):
        held[piece.place].append(piece)

    def locate(place: str) -> Point:
        """Far enough from the edges for a full row on either side."""
        (x, y), across, down = scene.pins[place], PITCH * MAX_ROW / 2 + 4, LABEL / 2 + PITCH + 4
        width, height = ground.size
        return min(width - across, max(across, width * x / 100)), min(height - down, max(down, height * y / 100))

    for start, end, colour in journeys:
        draw_arrow(canvas, locate(start), locate(end), colour)
    for place in sorted(scene.areas or (), key=lambda place: bool(held[place])):
        x, y = locate(place)
        label = fitted(place, 15, PITCH * MAX_ROW - 10, True)
        half = text_width(label, 15, True) / 2 + 6
        canvas.box((x - half, y - LABEL / 2, x + half, y + LABEL / 2), CARD, 6)
        canvas.text((x, y), label, 15, SPAN, INK if held[place] else MUTED, bold=True, anchor="mm")
        for side, way in zip(SIDES, (-1, 1), strict=True):
            row = [piece for piece in held[place] if piece.side == side]
            _draw_row(canvas, painter, row, (x, y + way * (LABEL + PITCH) / 2))
    return canvas


def _draw_row(canvas: Canvas, painter: PiecePainter, pieces: Sequence[Piece], middle: Point) -> None:
    count, (x, y) = min(MAX_ROW, len(pieces)), middle
    shown = pieces if len(pieces) <= MAX_ROW else pieces[: MAX_ROW - 1]
    for index, piece in enumerate(shown):
        painter.draw(canvas, piece, (x + PITCH * (index - (count - 1) / 2), y), HALF)
    if more := len(pieces) - len(shown):
        x += PITCH * (count - 1) / 2
        canvas.box((x - HALF, y - HALF, x + HALF, y + HALF), CARD, 8)
        canvas.text((x, y), f"+{more}", 14, PITCH, bold=True, anchor="mm")
