"""A scene in areas: on the battlefield's own map if it has one, and otherwise in a panel for each."""

import io
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from math import ceil

from PIL import Image

from companion.engine.values import SIDES
from companion.report.images.board import SPAN, Stroke, draw_arrow
from companion.report.images.canvas import (
    BLOOD,
    BRASS,
    CARD,
    INK,
    MUTED,
    SUNKEN,
    Box,
    Canvas,
    Point,
    fitted,
    text_width,
)
from companion.report.images.pieces import PiecePainter
from companion.report.reporter import Piece, Scene

MIN_HEIGHT, MAX_HEIGHT = 200, 480
HALF, PITCH, LABEL = 16, 35, 24
"""Half a piece's width, the step from one piece to the next, and the height of a place's name."""
MAX_ROW = 4
"""How many of one side's pieces are drawn at a place. With more, the last gives way to a number."""
MAX_AREAS = 12
"""How many areas are drawn. Beyond this, the emptiest are left out."""
MAX_RANK = 8
"""How many of one side's pieces are drawn in one area. The rest are shown as a number."""
GAP, HEADING, TILE, GUTTER = 8, 36, 52, 40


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


def draw_map(ground: Image.Image, scene: Scene, painter: PiecePainter, strokes: Iterable[Stroke]) -> Canvas:
    """Draws a scene on its map, with side A's pieces above their place's name and side B's below it."""
    canvas = Canvas(*ground.size)
    canvas.image.paste(ground)
    held: defaultdict[str | None, list[Piece]] = defaultdict(list)
    for piece in sorted(scene.pieces, key=lambda piece: piece.condition == "out"):
        held[piece.place].append(piece)

    def locate(place: str) -> Point:
        """A place's pin, moved far enough from the edges for a full row on either side."""
        (x, y), across, down = scene.pins[place], PITCH * MAX_ROW / 2 + 4, LABEL / 2 + PITCH + 4
        width, height = ground.size
        return min(width - across, max(across, width * x / 100)), min(height - down, max(down, height * y / 100))

    for start, end, colour in strokes:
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


def draw_areas(scene: Scene, painter: PiecePainter, changed: Collection[str]) -> Canvas:
    """Draws the areas as wide as the board and as tall as they need, picking out the pieces in `changed`."""
    held = {area: [piece for piece in scene.pieces if piece.place == area] for area in scene.areas or ()}
    fullest = sorted(held, key=lambda area: -len(held[area]))[:MAX_AREAS]
    panels = [(area, pieces) for area, pieces in held.items() if area in fullest]
    heights = [HEADING + TILE * min(MAX_RANK + 1, _longest_rank(pieces)) + 2 * bool(pieces) for _, pieces in panels]
    canvas, top = Canvas(SPAN, sum(heights) + GAP * (len(panels) + 1)), GAP
    for (area, pieces), height in zip(panels, heights, strict=True):
        canvas.box((GAP, top, SPAN - GAP, top + height), SUNKEN, 10)
        title = area[:1].upper() + area[1:]
        canvas.text((SPAN / 2, top + HEADING / 2), title, 18, SPAN - 6 * GAP, bold=True, anchor="mm")
        _ranks(canvas, painter, pieces, top + HEADING, changed, scene.melees)
        top += height + GAP
    return canvas


def with_ranks(drawn: Canvas, scene: Scene, painter: PiecePainter, changed: Collection[str]) -> Canvas:
    """Puts both sides' pieces under a map, as a key to their names and chits."""
    top = drawn.image.height + GAP
    canvas = Canvas(SPAN, top + TILE * min(MAX_RANK + 1, _longest_rank(scene.pieces)) + 2, SUNKEN)
    canvas.image.paste(drawn.image)
    _ranks(canvas, painter, scene.pieces, top, changed, scene.melees)
    return canvas


def _longest_rank(pieces: Sequence[Piece]) -> int:
    return max(sum(piece.side == side for piece in pieces) for side in SIDES)


def _ranks(
    canvas: Canvas,
    painter: PiecePainter,
    pieces: Sequence[Piece],
    top: float,
    changed: Collection[str],
    melees: Iterable[tuple[str, str]],
) -> None:
    """Draws side A's pieces on the left and side B's on the right, with a line for each melee."""
    width, ends = ceil((SPAN - GUTTER) / 2) - 2 * GAP, {}
    for side, left in zip(SIDES, (2 * GAP, (SPAN + GUTTER) / 2), strict=True):
        rank = sorted((piece for piece in pieces if piece.side == side), key=lambda piece: piece.condition == "out")
        for row, piece in enumerate(rank[:MAX_RANK]):
            box = (left, top + row * TILE, left + width, top + (row + 1) * TILE - 6)
            _tile(canvas, painter, piece, box, piece.id in changed)
            ends[piece.id] = (box[2] if side == "A" else left, (box[1] + box[3]) / 2)
        if more := len(rank[MAX_RANK:]):
            canvas.text((left + GAP, top + (MAX_RANK + 0.4) * TILE), f"and {more} more", 16, width, MUTED)
    for one, another in melees:
        if one in ends and another in ends:
            canvas.line([ends[one], ends[another]], BLOOD, 3)


def _tile(canvas: Canvas, painter: PiecePainter, piece: Piece, box: Box, is_changed: bool) -> None:
    left, top, right, bottom = box
    middle, room, edge = (top + bottom) / 2, right - left - 56, 3 * is_changed
    canvas.box(box, BRASS if is_changed else CARD, 9)
    canvas.box((left + edge, top + edge, right - edge, bottom - edge), CARD, 7)
    painter.draw(canvas, piece, (left + 25, middle), 17)
    ink = MUTED if piece.condition == "out" else INK
    canvas.text((left + 50, middle - 8 * bool(piece.notes)), piece.name, 17, room, ink, bold=True)
    canvas.text((left + 50, middle + 11), " · ".join(piece.notes), 14, room, MUTED)
