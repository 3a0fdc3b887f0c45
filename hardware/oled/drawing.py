"""A screen as pixels. Words that need more rows than there are turn as pages."""

import io
from collections.abc import Sequence

from PIL import Image, ImageChops, ImageDraw

from companion.engine.fonts import drawable, is_simple
from companion.engine.screen import HEIGHT_PX, WIDTH_PX, Map, Pips, Screen
from companion.engine.squares import FILES, SQUARES
from hardware.oled.lettering import BODY, HEADLINES, SMALL, VERDICTS, Style, draw_die

PAGE_SECONDS = 3.0
PNG_SCALE = 4

PLAY_HEADLINE, CARD_HEADLINE = 15, 12
"""Their baselines. Two-colour OLEDs are yellow in their top 16 rows."""
PLAY_BASELINES = (35, 53)
CARD_BASELINES = {BODY: (28, 44, 60), SMALL: (27, 38, 49, 60)}
QR_BASELINES = (8, 19, 30, 41, 52, 62)
SCROLL_BAR_PX = 3
BESIDE_QR = WIDTH_PX - HEIGHT_PX - 1
CELL_PX = 6
PICTURE_PX = CELL_PX * len(FILES) + 1
PICTURE_TOP = 21
BESIDE_PICTURE = WIDTH_PX - PICTURE_PX - 2
VERDICT_DIE_PX = 23
PIP_PX = 6
MAX_PIPS = 12
"""Any more are shown as a plus."""


def pages(screen: Screen) -> list[Image.Image]:
    """Draws a screen as the pictures to show in turn. Nearly every screen has just one."""
    if screen.qr:
        return _draw_invitation(screen, screen.qr)
    if screen.layout == "verdict":
        return [_draw_verdict(screen)]
    if screen.layout == "play":
        return _draw_play(screen)
    image = _draw_headline(screen.headline, HEADLINES[1:], WIDTH_PX, CARD_HEADLINE)
    return [_draw_menu(image, screen.lines)] if screen.layout == "menu" else _draw_card(image, screen.lines)


def as_png(screen: Screen) -> bytes:
    """The same pixels for a browser, animated if there are pages to turn. They are enlarged, to scale down evenly."""
    size = WIDTH_PX * PNG_SCALE, HEIGHT_PX * PNG_SCALE
    first, *others = (page.convert("L").resize(size, Image.Resampling.NEAREST) for page in pages(screen))
    png = io.BytesIO()
    first.save(png, "PNG", save_all=bool(others), append_images=others, duration=PAGE_SECONDS * 1000)
    return png.getvalue()


def _blank() -> Image.Image:
    return Image.new("1", (WIDTH_PX, HEIGHT_PX))


def _draw_play(screen: Screen) -> list[Image.Image]:
    picture = _draw_cup() if screen.won else screen.map and _draw_map(screen.map)
    room = BESIDE_PICTURE if picture else WIDTH_PX
    first, *others = screen.lines or ("",)
    if not others and len(BODY.wrap(first, room)) > len(PLAY_BASELINES):
        return _draw_rows(_blank(), [first], BODY, (PLAY_HEADLINE, *PLAY_BASELINES), WIDTH_PX)
    image = _draw_headline(screen.headline, HEADLINES, WIDTH_PX, PLAY_HEADLINE)
    if picture:
        image.paste(picture, (WIDTH_PX - PICTURE_PX, PICTURE_TOP))
    if screen.pips:
        _draw_pips(image, screen.pips)
    turns = [[BODY.shorten(line, room) for line in (first, other)] for other in others] or [[first]]
    return [page for lines in turns for page in _draw_rows(image, lines, BODY, PLAY_BASELINES, room)]


def _draw_pips(image: Image.Image, pips: Pips) -> None:
    """Draws a row of pips along the foot, in fives."""
    draw, top, count = ImageDraw.Draw(image), HEIGHT_PX - PIP_PX, pips.kept + pips.spending
    for number in range(min(count, MAX_PIPS + 1)):
        left = number * (PIP_PX + 3) + number // 5 * 3
        if number == MAX_PIPS:
            SMALL.write(image, left, HEIGHT_PX, "+")
        else:
            draw.rounded_rectangle((left, top, left + PIP_PX - 1, HEIGHT_PX - 1), 1, int(number < pips.kept), outline=1)


def _draw_verdict(screen: Screen) -> Image.Image:
    """Draws the word as large as it goes, over the die and what it was about."""
    image, style = _blank(), _choose_style(screen.headline, VERDICTS, WIDTH_PX)
    style.write(image, (WIDTH_PX - style.width(screen.headline)) // 2, 18 + style.size * 3 // 8, screen.headline)
    indent = VERDICT_DIE_PX + 5 if screen.die else 0
    detail = BODY.shorten(" ".join(screen.lines), WIDTH_PX - indent)
    left = (WIDTH_PX - indent - BODY.width(detail)) // 2
    if screen.die:
        image.paste(draw_die(screen.die, VERDICT_DIE_PX), (left, HEIGHT_PX - VERDICT_DIE_PX))
    BODY.write(image, left + indent, HEIGHT_PX - 5, detail)
    return image


def _draw_menu(image: Image.Image, lines: Sequence[str]) -> Image.Image:
    """Draws the items, with the one that has the arrow dark on light."""
    bar = Image.new("1", image.size)
    for line, baseline in zip(lines, CARD_BASELINES[BODY], strict=False):
        BODY.write(image, 1, baseline, BODY.shorten(line.removeprefix("→"), WIDTH_PX - 2))
        if line.startswith("→"):
            bar.paste(1, (0, baseline - 13, WIDTH_PX, baseline + 4))
    return ImageChops.logical_xor(image, bar)


def _draw_card(image: Image.Image, lines: Sequence[str]) -> list[Image.Image]:
    """Draws the lines in small type if that saves a page. Letters that need the fallback font cannot be made small."""
    styles = (BODY, SMALL) if is_simple(drawable(" ".join(lines))) else (BODY,)
    return min((_draw_rows(image, lines, style, CARD_BASELINES[style], WIDTH_PX) for style in styles), key=len)


def _draw_invitation(screen: Screen, text: str) -> list[Image.Image]:
    image = _draw_headline(screen.headline, (SMALL,), BESIDE_QR, QR_BASELINES[0])
    image.paste(_draw_qr(text), (WIDTH_PX - HEIGHT_PX, 0))
    return _draw_rows(image, screen.lines, SMALL, QR_BASELINES[1:], BESIDE_QR)


def _draw_qr(text: str) -> Image.Image:
    """Draws a QR code dark on light, as every phone expects. Up to 53 bytes get two pixels a module."""
    import segno  # not needed for the first screen of a match in progress

    matrix = segno.make_qr(text, error="L").matrix
    modules = Image.new("1", (len(matrix), len(matrix)))
    modules.putdata([not dark for row in matrix for dark in row])
    side = len(matrix) * max(1, (HEIGHT_PX - 4) // len(matrix))
    square = Image.new("1", (HEIGHT_PX, HEIGHT_PX), 1)
    square.paste(modules.resize((side, side), Image.Resampling.NEAREST), ((HEIGHT_PX - side) // 2,) * 2)
    return square


def _choose_style(text: str, styles: Sequence[Style], room: int) -> Style:
    """The first style in which the text fits, or else the last."""
    return next((each for each in styles if each.width(drawable(text)) <= room), styles[-1])


def _draw_headline(headline: str, styles: Sequence[Style], room: int, baseline: int) -> Image.Image:
    image, style = _blank(), _choose_style(headline, styles, room)
    style.write(image, 0, baseline, style.shorten(headline, room))
    return image


def _draw_rows(
    head: Image.Image, lines: Sequence[str], style: Style, baselines: Sequence[int], room: int
) -> list[Image.Image]:
    """Wraps the lines on to as many copies of `head` as they need."""
    paged = _paginate([style.wrap(line, room) for line in lines], len(baselines))
    if len(paged) > 1:
        paged = _paginate([style.wrap(line, room - SCROLL_BAR_PX) for line in lines], len(baselines))
    images = [head.copy() for _ in paged]
    for image, rows in zip(images, paged, strict=True):
        for row, baseline in zip(rows, baselines, strict=False):
            style.write(image, 0, baseline, row)
    if len(images) > 1:
        _draw_scroll_bars(images, room)
    return images


def _paginate(lines: list[list[str]], height: int) -> list[list[str]]:
    """The rows of each page, given those of each line. A line is split between pages only if it is longer than one."""
    paged: list[list[str]] = [[]]
    for rows in lines:
        if len(rows) <= height < len(paged[-1]) + len(rows):
            paged.append([])
        for row in rows:
            if len(paged[-1]) == height:
                paged.append([])
            paged[-1].append(row)
    return paged


def _draw_scroll_bars(images: list[Image.Image], width: int) -> None:
    """Draws a scroll bar on each page, in the margin that no row reaches."""
    top = PLAY_HEADLINE + 5
    span = (HEIGHT_PX - top) / len(images)
    for number, image in enumerate(images):
        draw = ImageDraw.Draw(image)
        draw.point([(width - 1, y) for y in range(top, HEIGHT_PX, 3)], fill=1)
        draw.line([(width - 1, top + number * span), (width - 1, top + (number + 1) * span)], fill=1)


# Only the mini that is up and what it aims at fill their cells, so that they are the first things seen.
_MARKS = {
    ".": "...../...../..#../...../.....",
    "A": "...../.###./.###./.###./.....",
    "B": "...../.###./.#.#./.###./.....",
    "a": "...../...../.###./.###./.....",
    "b": "...../...../.#.#./.###./.....",
    "#": "#.#.#/.#.#./#.#.#/.#.#./#.#.#",
    "+": "...../...../...../#.#.#/#####",
    "*": ".#.../.###./.###./.#.../.#...",
    "z": "...../..#../.###./..#../.....",
}


def _draw_map(board: Map) -> Image.Image:
    """Draws the board. Side A is solid and B hollow; the mini that is up is a large block, and its aim a cross."""
    image = Image.new("1", (PICTURE_PX, PICTURE_PX))
    draw = ImageDraw.Draw(image)
    draw.rectangle((0, 0, PICTURE_PX - 1, PICTURE_PX - 1), outline=1)
    for number, (square, letter) in enumerate(zip(SQUARES, "".join(board.rows), strict=True)):
        top, left = (CELL_PX * place for place in divmod(number, len(FILES)))
        right, bottom = left + CELL_PX, top + CELL_PX
        if square == board.up:
            draw.rectangle((left, top, right, bottom), fill=1)
        elif square == board.aim:
            draw.line((left, top, right, bottom), fill=1)
            draw.line((left, bottom, right, top), fill=1)
        else:
            for y, row in enumerate(_MARKS[letter].split("/"), top + 1):
                draw.point([(x, y) for x, pixel in enumerate(row, left + 1) if pixel == "#"], fill=1)
    return image


def _draw_cup() -> Image.Image:
    image = Image.new("1", (PICTURE_PX, PICTURE_PX))
    draw = ImageDraw.Draw(image)
    for handle in ((2, 4, 14, 16), (22, 4, 34, 16)):
        draw.ellipse(handle, outline=1, width=2)
    draw.pieslice((8, -18, 28, 22), 0, 180, fill=1)
    draw.rectangle((16, 21, 20, 29), fill=1)
    draw.rectangle((10, 30, 26, 34), fill=1)
    draw.line((12, 5, 13, 12), fill=0)
    return image
