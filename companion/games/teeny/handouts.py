"""The pages that are printed after the board: roster cards, labels and strips to cut out, and a crib of the rules.

Lengths are in millimetres, and each page is drawn from the top down.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from io import BytesIO

from PIL import Image
from reportlab.lib.colors import HexColor
from reportlab.lib.utils import ImageReader, simpleSplit
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from companion.engine import fonts
from companion.engine.fonts import BOLD, PLAIN
from companion.engine.squares import FILES, RANKS
from companion.games.teeny.rules import dice
from companion.games.teeny.rules.setup import ATTACKS, MAX_MINIS, SPEEDS
from companion.games.teeny.warbands import SavedWarband, Veteran

PICTURED_PX = 96
"""The size of letters that are printed as a picture: about 600 dots to the inch."""
INK, RULE = "#222222", "#999999"
INCH_MM = 25.4
WIDTH_MM, TOP_MM = len(FILES) * INCH_MM, 265.0
ROW_MM, HEAD_MM, LABEL_MM, STRIP_MM = 9.0, 15.0, 7.0, 8.0
CARD_MM = HEAD_MM + MAX_MINIS * ROW_MM
NAME_LEFT_MM, NAME_MM = 18.0, 60.0
COLUMNS_MM = {"Attack": 87.0, "Hits on": 101.5, "Speed": 116.0, "Saves on": 130.5, "Slain": 145.0}
"""Where the middle of each is."""

CRIB = {
    "To win": ["Be the side with the last mini on the board."],
    "To begin": ["The unluckier player places a mini on any square. Take turns until all are down."],
    "Each turn": [
        "Both roll a die, and roll again on a tie. Your number is how many specials you have for this turn. The lower"
        " number has impetus, which means going first.",
        "Count down the Speeds, from 6 to 2. At each, the sides take turns to give one mini of that Speed its go,"
        " starting with the side that has impetus.",
    ],
    "A mini's go: two actions": [
        "Move one square in any direction, diagonals too, onto an empty square.",
        "Stand up. A mini that is down can do nothing else until it has.",
        "Attack an enemy no more squares away than your Attack. That uses any action that is left.",
    ],
    "An attack": [
        "The attacker hits on a die above its Attack. The target then saves on a die above its Speed, or is slain. A"
        " target that is down needs two saves in a row.",
    ],
    "Specials: each costs one, whatever the die then shows": [
        "Dash: one more square, for no action, at any point of the mini's go, as often as you can pay.",
        "Focus: an attack with +1 to hit, which takes both actions. A 1 still misses.",
        "Knockdown: instead of attacking, put down an enemy on a neighbouring square on a 4+.",
    ],
    "The buttons": [
        "Press the number of each die that you roll. OK agrees, NEXT offers another choice, and UNDO takes back the"
        " last thing. Hold OK for the menu.",
    ],
}


def pages(colours: Sequence[str], warband: SavedWarband | None = None) -> list[Callable[[Canvas], None]]:
    """The cut-outs and the crib, in the sides' `colours` as `#rrggbb`. The first card is filled in with `warband`."""
    for name in (PLAIN, BOLD):
        _register_font(name)
    return [partial(_draw_cutouts, colours=colours, warband=warband), _draw_crib]


@cache
def _register_font(name: str) -> None:
    """Registers one of the companion's fonts, since a PDF's own know only Western European letters."""
    pdfmetrics.registerFont(TTFont(name, str(fonts.FOLDER / name)))


def _draw_cutouts(sheet: Canvas, colours: Sequence[str], warband: SavedWarband | None) -> None:
    sheet.setLineWidth(0.15)
    sheet.setStrokeColor(RULE)
    sheet.translate(0, TOP_MM)
    for listed in (warband, None):
        _draw_card(sheet, listed)
        sheet.translate(0, -CARD_MM - 5)
    _write(sheet, 0, -3, "Base labels: stick one to each base, behind the figure. The numbers are those on its card.")
    for row, colour in enumerate(colours):
        for column in range(MAX_MINIS):
            _draw_label(sheet, (column + 0.5) * (LABEL_MM + 3), -9.5 - row * (LABEL_MM + 2), colour, column + 1)
    sheet.translate(0, -29)
    _write(sheet, 0, 0, "Strips for a board of one-inch squares: letters along the bottom, numbers up the left side.")
    for marks, turn in ((FILES, 0), (RANKS, -90)):
        sheet.translate(0, -STRIP_MM - 3)
        _draw_strip(sheet, marks, turn)


def _draw_card(sheet: Canvas, warband: SavedWarband | None) -> None:
    sheet.rect(0, -CARD_MM, WIDTH_MM, CARD_MM)
    name, player = (_fitted(warband.name, 92, BOLD, 5), _fitted(warband.player, 40)) if warband else ("", "")
    _write(sheet, 3, -7, name or "Warband:", BOLD, 5)
    _write(sheet, 98, -7, f"Player: {player}")
    for heading, middle in COLUMNS_MM.items():
        _write(sheet, middle, 2 - HEAD_MM, heading, size=2.8, centred=True)
    for index in range(MAX_MINIS):
        bottom = -HEAD_MM - (index + 1) * ROW_MM
        sheet.line(0, bottom + ROW_MM, WIDTH_MM, bottom + ROW_MM)
        _write(sheet, 4, bottom + 3, str(index + 1), BOLD, 4, centred=True)
        sheet.rect(COLUMNS_MM["Slain"] - 2, bottom + 2.5, 4, 4)
        if warband and index < len(warband.minis):
            _draw_mini(sheet, warband.minis[index], bottom)


def _draw_mini(sheet: Canvas, mini: Veteran, bottom: float) -> None:
    if mini.portrait:
        sheet.drawImage(ImageReader(BytesIO(mini.portrait)), 8, bottom + 0.5, ROW_MM - 1, ROW_MM - 1)
    _write(sheet, NAME_LEFT_MM, bottom + 3, _fitted(mini.name, NAME_MM, PLAIN, 4), size=4)
    cells = (str(mini.attack), _hits_on(mini.attack), str(mini.speed), _saves_on(mini.speed))
    for middle, cell in zip(COLUMNS_MM.values(), cells, strict=False):
        _write(sheet, middle, bottom + 3, cell, size=4, centred=True)


def _draw_label(sheet: Canvas, x: float, y: float, colour: str, number: int) -> None:
    """Draws a mini's label in the colour of its base, so that the camera sees nothing foreign there."""
    sheet.setFillColor(colour)
    sheet.circle(x, y, LABEL_MM / 2, fill=1)
    red, green, blue = HexColor(colour).rgb()
    ink = INK if 0.3 * red + 0.6 * green + 0.1 * blue > 0.5 else "#ffffff"
    _write(sheet, x, y - 1.6, str(number), BOLD, 4.5, centred=True, ink=ink)


def _draw_strip(sheet: Canvas, marks: str, turn_degrees: float) -> None:
    for index, mark in enumerate(marks):
        sheet.rect(index * INCH_MM, 0, INCH_MM, STRIP_MM)
        sheet.saveState()
        sheet.translate((index + 0.5) * INCH_MM, STRIP_MM / 2)
        sheet.rotate(turn_degrees)
        _write(sheet, 0, -1.7, mark, BOLD, 5, centred=True)
        sheet.restoreState()


def _draw_crib(sheet: Canvas) -> None:
    level = TOP_MM - 7
    _write(sheet, 0, level, "Teeny Tiny Skirmishing on one page", BOLD, 7)
    for heading, paragraphs in CRIB.items():
        level -= 10
        _write(sheet, 0, level, heading, BOLD, 4.4)
        for paragraph in paragraphs:
            level -= 1
            for line in simpleSplit(paragraph, PLAIN, 3.7, WIDTH_MM):
                level -= 4.8
                _write(sheet, 0, level, line, size=3.7)
    table = (
        (BOLD, "Attack, and range", map(str, ATTACKS)),
        (PLAIN, "Hits on", map(_hits_on, ATTACKS)),
        (BOLD, "Speed", map(str, SPEEDS)),
        (PLAIN, "Saves on", map(_saves_on, SPEEDS)),
    )
    for font, heading, cells in table:
        level -= 11 if font == BOLD else 6
        _write(sheet, 0, level, heading, font, 4.4)
        for index, cell in enumerate(cells):
            _write(sheet, 58 + 21 * index, level, cell, font, 4.4, centred=True)


def _hits_on(attack: int) -> str:
    return dice.needs(lambda die: dice.hits(die, attack, focus=False))


def _saves_on(speed: int) -> str:
    return dice.needs(lambda die: dice.saves(die, speed, six_saves=False)) or "never"


def _write(
    sheet: Canvas,
    x: float,
    y: float,
    text: str,
    font: str = PLAIN,
    size: float = 3.2,
    centred: bool = False,
    ink: str = INK,
) -> None:
    """Writes drawable text. ReportLab neither joins letters nor sets them from the right, so those are a picture."""
    if fonts.is_simple(text, font):
        sheet.setFillColor(ink)
        sheet.setFont(font, size)
        (sheet.drawCentredString if centred else sheet.drawString)(x, y, text)
        return
    mask, pixel = fonts.render(text, PICTURED_PX, font), size / PICTURED_PX
    picture = Image.new("RGBA", mask.size, ink)
    picture.putalpha(mask)
    width, height = mask.width * pixel, mask.height * pixel
    bottom = y - height + fonts.baseline(PICTURED_PX) * pixel
    sheet.drawImage(ImageReader(picture), x - width / 2 if centred else x, bottom, width, height, mask="auto")


def _fitted(name: str, width: float, font: str = PLAIN, size: float = 3.2) -> str:
    """As much of a name as fits."""
    text = kept = fonts.drawable(name)
    while fonts.measure(text, PICTURED_PX, font) * size / PICTURED_PX > width:
        kept = kept[:-1]
        text = f"{kept}…"
    return text
