"""Draws docs/screens.png: `python -m tests.hardware.sheet`."""

from PIL import Image, ImageOps

from companion.engine.screen import HEIGHT_PX, WIDTH_PX
from companion.games.teeny.menu import COLOURS
from hardware.oled.drawing import pages
from hardware.oled.lettering import HEADLINES
from tests import PROJECT
from tests.hardware.tour import (
    menu_screens,
    narrative_particulars,
    narrative_screens,
    one_of_each,
    teeny_particulars,
    teeny_screens,
    trouble_screens,
)

SHEET = PROJECT / "docs" / "screens.png"
COLUMNS, BEZEL, GAP, TITLE = 6, 4, 6, 32
PAPER, GLASS, LIT = (245, 239, 227), (12, 14, 18), (225, 240, 255)


def section(title, screens):
    tiles = [ImageOps.expand(page, BEZEL) for screen in screens for page in pages(screen)]
    across, down = WIDTH_PX + 2 * BEZEL + GAP, HEIGHT_PX + 2 * BEZEL + GAP
    image = Image.new("RGB", (GAP + COLUMNS * across, TITLE + -(-len(tiles) // COLUMNS) * down), PAPER)
    letters = Image.new("1", image.size)
    HEADLINES[0].write(letters, GAP, TITLE - 8, title)
    image.paste(GLASS, mask=letters)
    for number, tile in enumerate(tiles):
        row, column = divmod(number, COLUMNS)
        image.paste(ImageOps.colorize(tile.convert("L"), GLASS, LIT), (GAP + column * across, TITLE + row * down))
    return image


def main():
    sections = [
        section("Welcome and the menu", one_of_each(menu_screens(), [colour.capitalize() for colour in COLOURS])),
        section("Teeny Tiny Skirmishing", one_of_each(teeny_screens(matches=16), teeny_particulars())),
        section("The narrative skirmish", one_of_each(narrative_screens(matches=12), narrative_particulars())),
        section("The table itself", trouble_screens()),
    ]
    sheet, top = Image.new("RGB", (sections[0].width, sum(part.height for part in sections))), 0
    for part in sections:
        sheet.paste(part, (0, top))
        top += part.height
    SHEET.parent.mkdir(exist_ok=True)
    sheet.resize((sheet.width * 2, sheet.height * 2), Image.Resampling.NEAREST).quantize(3).save(SHEET, optimize=True)


if __name__ == "__main__":
    main()
