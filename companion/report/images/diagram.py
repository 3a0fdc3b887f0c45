"""A match's diagrams, on the board, on a map or in areas, under a bar that says how the sides stand."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from math import ceil

from msgspec import structs
from PIL import Image

from companion.engine.fonts import drawable
from companion.engine.values import SIDES
from companion.report.document import Report
from companion.report.images.battlefield import draw_map, open_map
from companion.report.images.board import SPAN, centre, draw_board
from companion.report.images.canvas import BLOOD, BRASS, CARD, INK, MUTED, SUNKEN, Box, Canvas
from companion.report.images.pieces import PiecePainter
from companion.report.reporter import Arrow, Piece, Scene, reporter_for

BAR = 60
MAX_NAME_LETTERS = 20


class Painter:
    """Draws the diagrams of one report."""

    def __init__(self, report: Report) -> None:
        outline = report.match.outline
        self.pieces = PiecePainter(outline.colours, report.portraits)
        self.names = {side: drawable(outline.names[side]) or f"Side {side}" for side in SIDES}
        self._map = open_map(reporter_for(report.match.game).map(report.match.setup))
        names = {*outline.names.values(), *(piece.name for piece in report.scene(report.match.now.depth).pieces)}
        self._long_names = sorted((name for name in names if len(name) > MAX_NAME_LETTERS), key=len, reverse=True)

    def shortened(self, text: str) -> str:
        """Cuts any long name, which would crowd out the words around it."""
        for name in self._long_names:
            text = text.replace(name, f"{name[: MAX_NAME_LETTERS - 4].rstrip()}…")
        return text

    def aftermath(self, scenes: Sequence[Scene]) -> Canvas:
        """Draws the last of the scenes, marking where everybody fell."""
        last = scenes[-1]
        return draw_board(last, self.pieces, (), _fallen(scenes)) if last.areas is None else self.diagram([last])

    def turn(self, title: str, scenes: Sequence[Scene]) -> Canvas:
        """Draws the last of the scenes under its bar, showing how it came from the first."""
        return self.with_bar(title, scenes[-1], self.diagram(scenes).image)

    def diagram(self, scenes: Sequence[Scene], arrows: Iterable[Arrow] = ()) -> Canvas:
        """Draws the last of the scenes, with the moves and losses since the first, and any strikes among `arrows`."""
        first, last = scenes[0], scenes[-1]
        moves = [(start, end, self.pieces.colours[piece.side]) for piece, start, end in _moves(first, last)]
        if last.areas is not None:
            changed = {piece.id for piece in last.pieces if piece not in first.pieces}
            if not (self._map and last.pins):
                return draw_areas(last, self.pieces, changed)
            journeys = sorted({move for move in moves if move[0] in last.pins})
            return _with_ranks(draw_map(self._map, last, self.pieces, journeys), last, self.pieces, changed)
        strikes = {(arrow.start, arrow.to, INK) for arrow in arrows if arrow.kind == "strike"}
        return draw_board(last, self.pieces, [*moves, *sorted(strikes)], _fallen(scenes))

    def between(self, before: Scene, after: Scene, shares: Iterable[float]) -> Iterator[Canvas]:
        """Draws the moving pieces at each of these fractions of their way. It gives nothing if none moves."""
        ways = {} if after.areas is not None else {p.id: (centre(a), centre(b)) for p, a, b in _moves(before, after)}
        for share in shares if ways else ():
            sliding = {
                piece: (x + share * (to_x - x), y + share * (to_y - y))
                for piece, ((x, y), (to_x, to_y)) in ways.items()
            }
            yield draw_board(before, self.pieces, sliding=sliding)

    def with_bar(self, title: str, scene: Scene, diagram: Image.Image, foot: int = 0) -> Canvas:
        """Puts the title and the score above a diagram, and leaves `foot` pixels free below it."""
        canvas = Canvas(SPAN, BAR + diagram.height + foot)
        canvas.image.paste(diagram, ((SPAN - diagram.width) // 2, BAR))
        canvas.text((SPAN / 2, BAR / 2), title, 22, 170, bold=True, anchor="mm")
        for side, mark, x, anchor in zip(SIDES, (24, SPAN - 24), (44, SPAN - 44), ("lm", "rm"), strict=True):
            self.pieces.mark(canvas, side, (mark, BAR / 2), 12)
            canvas.text((x, 20), self.names[side], 19, 185, bold=True, anchor=anchor)
            canvas.text((x, 42), scene.score.get(side, ""), 16, 185, MUTED, anchor=anchor)
        return canvas


def _moves(before: Scene, after: Scene) -> Iterator[tuple[Piece, str, str]]:
    starts = {piece.id: piece.place for piece in before.pieces}
    for piece in after.pieces:
        if (start := starts.get(piece.id)) and piece.place and start != piece.place:
            yield piece, start, piece.place


def _fallen(scenes: Sequence[Scene]) -> list[Piece]:
    """Those that went out in the course of the scenes, each where it last stood."""
    places = {piece.id: piece.place for scene in scenes for piece in scene.pieces if piece.place}
    lost = scenes[-1].became("out", scenes[0])
    return [structs.replace(piece, place=places[piece.id]) for piece in lost if piece.id in places]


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
        _ranks(canvas, painter, pieces, top + HEADING, changed, scene.melees)
        top += height + GAP
    return canvas


def _with_ranks(drawn: Canvas, scene: Scene, painter: PiecePainter, changed: Collection[str]) -> Canvas:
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
