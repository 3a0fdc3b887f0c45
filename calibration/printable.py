"""A true-size board and bases on one sheet of paper. Lengths are in millimetres, from the sheet's bottom left."""

import io
from collections.abc import Callable, Iterable
from functools import partial

from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from calibration.board import BASE_DIAMETER_MM, SQUARE_MM
from calibration.colours import Colours
from companion.engine.squares import FILES, MAX_BASES_A_SIDE, RANKS

SHEET_MM = (210.0, 279.4)
"""A4's width by Letter's height, so that it fits either paper unscaled."""

BOARD_MM = len(FILES) * SQUARE_MM
LEFT_MM = (SHEET_MM[0] - BOARD_MM) / 2
BOARD_BOTTOM_MM = 102.0
BORDER_MM = 9.0

CORK, GROOVE, INK = "#d9c4a0", "#4a3c2c", "#222222"


def printable_board(colours: Colours, more_pages: Iterable[Callable[[Canvas], None]] = ()) -> bytes:
    """A PDF that asks the printer not to scale it. Every page is drawn in millimetres, from the board's left edge."""
    pdf = io.BytesIO()
    sheet = Canvas(pdf, pagesize=(SHEET_MM[0] * mm, SHEET_MM[1] * mm), invariant=True)
    sheet.setTitle("A board and bases for tiny skirmishes")
    sheet.setViewerPreference("PrintScaling", "None")
    pages: list[Callable[[Canvas], None]] = [partial(_draw_first_page, colours=colours), *more_pages]
    for draw in pages:
        sheet.scale(mm, mm)
        sheet.translate(LEFT_MM, 0)
        draw(sheet)
        sheet.showPage()
    sheet.save()
    return pdf.getvalue()


def _draw_first_page(sheet: Canvas, colours: Colours) -> None:
    sheet.setFontSize(3.2)
    _draw_board(sheet, BOARD_BOTTOM_MM)
    _draw_bases(sheet, colours, 74)
    _draw_ruler(sheet, 33)
    sheet.drawString(0, 20, "Print at 100% (“actual size”) on matt paper, and check this ruler against a real one.")
    sheet.drawString(0, 15.5, "Cut along the dashes. Glue the board to card, and each disc to a 16 mm counter.")


def _draw_board(sheet: Canvas, bottom: float) -> None:
    lines = [index * SQUARE_MM for index in range(len(FILES) + 1)]
    sheet.saveState()
    sheet.translate(0, bottom)
    sheet.setFillColor(CORK)
    sheet.rect(0, 0, BOARD_MM, BOARD_MM, stroke=0, fill=1)
    sheet.setStrokeColor(GROOVE)
    sheet.setLineWidth(1.2)
    sheet.setLineCap(2)  # square ends, which close the corners
    sheet.grid(lines, lines)
    sheet.setFillColor(GROOVE)
    sheet.setFontSize(4)
    for line, file, rank in zip(lines, FILES, RANKS, strict=False):
        sheet.drawCentredString(line + SQUARE_MM / 2, -6, file)
        sheet.drawCentredString(-4.8, line + SQUARE_MM / 2 - 1.4, rank)
    sheet.setLineWidth(0.15)
    sheet.setDash(1.5, 2)
    sheet.rect(-BORDER_MM, -BORDER_MM, BOARD_MM + 2 * BORDER_MM, BOARD_MM + 2 * BORDER_MM)
    sheet.restoreState()


def _draw_bases(sheet: Canvas, colours: Colours, top_row: float) -> None:
    radius = BASE_DIAMETER_MM / 2
    pitch = (BOARD_MM - BASE_DIAMETER_MM) / (MAX_BASES_A_SIDE - 1)
    sheet.setStrokeColor(INK)
    sheet.setLineWidth(0.1)  # or white ones could not be seen to be cut out
    for row, colour in enumerate(colours):
        sheet.setFillColor(colour.hex)
        for column in range(MAX_BASES_A_SIDE):
            sheet.circle(radius + column * pitch, top_row - row * pitch, radius, fill=1)


def _draw_ruler(sheet: Canvas, level: float) -> None:
    """Centimetres above the line, and inches below."""
    sheet.setFillColor(INK)
    sheet.setLineWidth(0.15)
    sheet.line(0, level, BOARD_MM, level)
    for tick in range(int(BOARD_MM) + 1):
        sheet.line(tick, level, tick, level + (3.5 if tick % 10 == 0 else 2.5 if tick % 5 == 0 else 1.5))
        if tick % 10 == 0:
            sheet.drawCentredString(tick, level + 4.5, str(tick // 10))
    for quarter in range(4 * len(FILES) + 1):
        at = quarter * SQUARE_MM / 4
        sheet.line(at, level, at, level - (3.5 if quarter % 4 == 0 else 1.5))
        if quarter % 4 == 0:
            sheet.drawCentredString(at, level - 6.8, str(quarter // 4))
    sheet.drawString(BOARD_MM + 3, level + 4.5, "cm")
    sheet.drawString(BOARD_MM + 3, level - 6.8, "inches")
