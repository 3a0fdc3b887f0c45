"""A match's diagrams, on the board, on a map or in areas, under a bar that says how the sides stand."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import structs
from PIL import Image

from companion.engine.fonts import drawable
from companion.engine.values import SIDES
from companion.report.document import Report
from companion.report.images.battlefield import draw_areas, draw_map, open_map, with_ranks
from companion.report.images.board import SPAN, centre, draw_board
from companion.report.images.canvas import INK, MUTED, Canvas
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
            return with_ranks(draw_map(self._map, last, self.pieces, journeys), last, self.pieces, changed)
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
