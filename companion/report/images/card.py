"""The result card: who won, how, and with whom, in the shape that chats show whole."""

from collections.abc import Sequence

from PIL import ImageOps

from companion.analysis.model import Judgement
from companion.engine.values import SIDES, Side
from companion.report import wording
from companion.report.blocks import Highlights
from companion.report.document import Report
from companion.report.images.canvas import BRASS, CARD, INK, LINE, MUTED, Box, Canvas, Point, text_width
from companion.report.images.diagram import Painter
from companion.report.reporter import Scene

WIDTH, HEIGHT, MARGIN = 1200, 630, 40
DIAGRAM = HEIGHT - 2 * MARGIN
RIGHT = WIDTH - DIAGRAM - 2 * MARGIN
"""Where the words end."""
ROOM = RIGHT - MARGIN
MAX_PIECES = 8
MAX_GRAPH_POINTS = 500


def result_card(report: Report) -> bytes:
    """Draws the card as a PNG."""
    canvas, painter, listing = Canvas(WIDTH, HEIGHT), Painter(report), report.listing
    last = report.scene(report.match.now.depth)
    for side, left in zip(SIDES, (0, WIDTH / 2), strict=True):
        leader = next((each for each in SIDES if each == listing.winner), side)
        canvas.box((left, 0, left + WIDTH / 2, 12), painter.pieces.colours[leader])
    facts = (report.match.game.title, wording.day(listing.started), wording.length(listing))
    canvas.text((MARGIN, 50), " · ".join(filter(None, facts)), 17, ROOM, MUTED)
    _headline(canvas, painter, report)
    canvas.text((MARGIN, 152), painter.shortened(report.title), 24, ROOM, bold=True)
    canvas.paragraph((MARGIN, 174, RIGHT, 230), painter.shortened(report.verdict), 21)
    panel = (MARGIN, 240, RIGHT, 376)
    if (judgement := report.judgement) and judgement.swings:
        _graph(canvas, painter, judgement, panel)
    else:
        _last_turning_point(canvas, painter, report, panel)
    for side, top in zip(SIDES, (392, 500), strict=True):
        _roster(canvas, painter, last, side, top)
    scenes = [report.scene(depth) for depth in (0, *(passage.end for passage in report.passages))]
    diagram = ImageOps.contain(painter.aftermath(scenes).image, (DIAGRAM, DIAGRAM))
    canvas.image.paste(diagram, (WIDTH - MARGIN - (DIAGRAM + diagram.width) // 2, (HEIGHT - diagram.height) // 2))
    return canvas.png()


def _headline(canvas: Canvas, painter: Painter, report: Report) -> None:
    """Writes who won. A long name is made smaller, and then cut short, so that "wins" always shows."""
    winner, at = report.listing.winner, (MARGIN, 120)
    if winner is None or winner == "draw":
        canvas.text(at, "A draw" if winner else "Still in play", 56, ROOM, bold=True, anchor="ls")
        return
    name = painter.names[winner]
    size = next((size for size in (56, 46) if text_width(f"{name} wins", size, True) <= ROOM), 36)
    width = canvas.text(at, name, size, ROOM - text_width(" wins", size, True), bold=True, anchor="ls")
    canvas.text((MARGIN + width + text_width(" ", size, True), at[1]), "wins", size, ROOM, bold=True, anchor="ls")


def _graph(canvas: Canvas, painter: Painter, judgement: Judgement[object], box: Box) -> None:
    canvas.box(box, CARD, 10)
    left, top, right, bottom = box[0] + 14, box[1] + 32, box[2] - 14, box[3] - 10
    canvas.text((left, top - 17), "Who was likelier to win, from start to finish", 14, ROOM, MUTED)
    even, last = (top + bottom) / 2, len(judgement.chances) - 1

    def at(depth: int) -> Point:
        return left + (right - left) * depth / last, bottom - (bottom - top) * judgement.chances[depth]

    line = [at(depth) for depth in (*range(0, last, 1 + last // MAX_GRAPH_POINTS), last)]
    for side, limit in zip(SIDES, (min, max), strict=True):
        ground: Sequence[Point] = [(left, even), *((x, limit(height, even)) for x, height in line), (right, even)]
        canvas.polygon(ground, painter.pieces.colours[side], 0.55)
    canvas.line([(left, even), (right, even)], LINE, 1)
    canvas.line(line, INK, 2)
    for x, y in (at(swing.end) for swing in judgement.turning_points):
        for colour, reach in ((INK, 9), (BRASS, 7)):
            canvas.polygon([(x, y - reach), (x + reach, y), (x, y + reach), (x - reach, y)], colour)


def _last_turning_point(canvas: Canvas, painter: Painter, report: Report, box: Box) -> None:
    blocks = (block for section in report.sections if section.role == "lead" for block in section.blocks)
    if points := [item for block in blocks if isinstance(block, Highlights) for item in block.items]:
        left, top, right, bottom = box
        canvas.box(box, CARD, 10)
        heading = painter.shortened(f"{points[-1].where}. {points[-1].lead}")
        canvas.text((left + 14, top + 22), heading, 16, ROOM - 28, MUTED, bold=True)
        canvas.paragraph((left + 14, top + 36, right - 14, bottom), painter.shortened(points[-1].text), 18)


def _roster(canvas: Canvas, painter: Painter, scene: Scene, side: Side, top: int) -> None:
    width = canvas.text((MARGIN, top + 10), painter.names[side], 19, ROOM / 2, bold=True)
    canvas.text((MARGIN + width + 10, top + 11), scene.score.get(side, ""), 17, ROOM / 2 - 10, MUTED)
    pieces = scene.of(side)
    shown = pieces if len(pieces) <= MAX_PIECES else pieces[: MAX_PIECES - 1]
    pitch = ROOM / min(MAX_PIECES, max(6, *(len(scene.of(each)) for each in SIDES)))
    for count, piece in enumerate(shown):
        x = MARGIN + pitch * (count + 0.5)
        painter.pieces.draw(canvas, piece, (x, top + 52), 25)
        canvas.text((x, top + 88), piece.name, 14, pitch - 4, MUTED if piece.condition == "out" else INK, anchor="mm")
    if more := len(pieces) - len(shown):
        canvas.text((RIGHT - pitch / 2, top + 52), f"+{more}", 20, pitch, MUTED, anchor="mm")
