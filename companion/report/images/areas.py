"""A scene that is played in areas: a panel for each, with side A's pieces on its left and B's on its right."""

from collections.abc import Collection, Sequence
from math import ceil

from companion.engine.values import SIDES
from companion.report.images.board import SPAN
from companion.report.images.canvas import BLOOD, BRASS, CARD, INK, MUTED, SUNKEN, Box, Canvas, Point
from companion.report.images.pieces import PiecePainter
from companion.report.reporter import Piece, Scene

MAX_AREAS = 12
"""How many areas are drawn. Beyond this, the emptiest are left out."""
MAX_RANK = 8
"""How many of one side's pieces are drawn in one area. The rest are shown as a number."""
GAP, HEADING, TILE, GUTTER = 8, 36, 52, 40


def draw_areas(scene: Scene, painter: PiecePainter, changed: Collection[str] = ()) -> Canvas:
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
        ends = _ranks(canvas, painter, pieces, top + HEADING, changed)
        for one, another in scene.melees:
            if one in ends and another in ends:
                canvas.line([ends[one], ends[another]], BLOOD, 3)
        top += height + GAP
    return canvas


def _longest_rank(pieces: Sequence[Piece]) -> int:
    return max(sum(piece.side == side for piece in pieces) for side in SIDES)


def _ranks(
    canvas: Canvas, painter: PiecePainter, pieces: Sequence[Piece], top: float, changed: Collection[str]
) -> dict[str, Point]:
    """Draws an area's pieces, and gives the point at which a melee's line meets each."""
    width, ends = ceil((SPAN - GUTTER) / 2) - 2 * GAP, {}
    for side, left in zip(SIDES, (2 * GAP, (SPAN + GUTTER) / 2), strict=True):
        rank = sorted((piece for piece in pieces if piece.side == side), key=lambda piece: piece.condition == "out")
        for row, piece in enumerate(rank[:MAX_RANK]):
            box = (left, top + row * TILE, left + width, top + (row + 1) * TILE - 6)
            _tile(canvas, painter, piece, box, piece.id in changed)
            ends[piece.id] = (box[2] if side == "A" else left, (box[1] + box[3]) / 2)
        if more := len(rank[MAX_RANK:]):
            canvas.text((left + GAP, top + (MAX_RANK + 0.4) * TILE), f"and {more} more", 16, width, MUTED)
    return ends


def _tile(canvas: Canvas, painter: PiecePainter, piece: Piece, box: Box, is_changed: bool) -> None:
    left, top, right, bottom = box
    middle, room, edge = (top + bottom) / 2, right - left - 56, 3 * is_changed
    canvas.box(box, BRASS if is_changed else CARD, 9)
    canvas.box((left + edge, top + edge, right - edge, bottom - edge), CARD, 7)
    painter.draw(canvas, piece, (left + 25, middle), 17)
    ink = MUTED if piece.condition == "out" else INK
    canvas.text((left + 50, middle - 8 * bool(piece.notes)), piece.name, 17, room, ink, bold=True)
    canvas.text((left + 50, middle + 11), " · ".join(piece.notes), 14, room, MUTED)
