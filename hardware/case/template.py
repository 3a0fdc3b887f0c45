"""The console's lid as a paper template, for drilling a box of your own."""

from pathlib import Path

from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from hardware.case import bought, console
from hardware.case.shapes import Point

SHEET = (210.0, 279.4)
"""It fits on both A4 and Letter."""
LID_CORNER = ((SHEET[0] - console.WIDTH) / 2, 110.0)
RULER = 100
ADVICE = (
    "Print this at 100%, not 'fit to page', and check the line below with a ruler.",
    f"Tape it to the lid of a box of at least {console.WIDTH:.0f} × {console.DEPTH:.0f} × {console.HEIGHT:.0f} mm.",
    f"Drill the buttons' holes at {bought.BUTTON_THREAD:.0f} mm, and the buzzer's at {console.SOUND_HOLE:.0f} mm.",
    "Hold your OLED against its window before you cut it, since makes differ.",
    "Cut a slot in the side for the camera's ribbon, and a hole for the power lead.",
    "You can glue a second copy to the lid, to label the buttons.",
)


def write_template(path: Path) -> None:
    page = Canvas(str(path), pagesize=(SHEET[0] * mm, SHEET[1] * mm), invariant=True)
    page.setTitle("Drilling template for the console")
    page.scale(mm, mm)
    page.translate(*LID_CORNER)
    page.setLineWidth(0.3)
    _draw_lid(page)
    page.setFont("Helvetica-Bold", 6)
    page.drawString(0, console.DEPTH + 12, "Drilling template for the console")
    page.setFont("Helvetica", 4)
    for number, line in enumerate(ADVICE):
        page.drawString(0, -14 - 6.5 * number, line)
    page.lines([(0, -68, RULER, -68), (0, -70, 0, -66), (RULER, -70, RULER, -66)])
    page.drawCentredString(RULER / 2, -65, f"{RULER} mm")
    page.save()


def _draw_lid(page: Canvas) -> None:
    page.roundRect(0, 0, console.WIDTH, console.DEPTH, console.CORNER_RADIUS)
    page.setFont("Helvetica-Bold", console.LABEL_SIZE)
    for name, (x, y) in console.BUTTONS.items():
        _draw_hole(page, (x, y), bought.BUTTON_THREAD)
        page.drawCentredString(x, y - console.LABEL_DROP - 0.35 * console.LABEL_SIZE, name)
    _draw_hole(page, console.BUZZER, console.SOUND_HOLE)
    (x, y), (width, height) = console.WINDOW, console.WINDOW_SIZE
    page.rect(x - width / 2, y - height / 2, width, height)
    page.setFont("Helvetica", 3)
    page.drawCentredString(x, y - 1, "OLED, pins at the top")
    page.drawCentredString(console.BUZZER[0], console.BUZZER[1] - 6, "Buzzer")


def _draw_hole(page: Canvas, middle: Point, diameter: float) -> None:
    """Draws a circle, with a cross for the punch."""
    (x, y), arm = middle, diameter / 4
    page.circle(x, y, diameter / 2)
    page.lines([(x - arm, y, x + arm, y), (x, y - arm, x, y + arm)])
