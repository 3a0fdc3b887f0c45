"""A screen as pixels. No line is ever dropped: the type gets smaller, and after that the lines turn as pages."""

import io

from PIL import Image, ImageDraw

from companion.engine.screen import HEIGHT_PX, ROWS, WIDTH_PX, Map, Screen
from companion.engine.squares import FILES, SQUARES
from hardware.oled.lettering import BODY, HUGE, LARGE, MEDIUM, SMALL, Font, plain, shortened, wrapped

PAGE_SECONDS = 3.0
PNG_SCALE = 4

HEADLINE_BASELINE = 16
"""Two-colour OLEDs are yellow down to here."""
SMALL_ROWS = 5
BESIDE_QR = WIDTH_PX - HEIGHT_PX - 2
CELL_PX = 6
PICTURE_PX = CELL_PX * len(FILES) + 1
BESIDE_PICTURE = WIDTH_PX - PICTURE_PX - 1


def pages(screen: Screen) -> list[Image.Image]:
    """Draws a screen as the pictures to show in turn. Nearly every screen has just one."""
    if screen.qr:
        return _beside_qr(screen, screen.qr)
    large = _paged(screen.lines, BODY.columns(WIDTH_PX), ROWS)
    small = _paged(screen.lines, SMALL.columns(WIDTH_PX), SMALL_ROWS)
    head = _draw_headline(screen.headline, (HUGE, LARGE, MEDIUM), WIDTH_PX, HEADLINE_BASELINE)
    picture = draw_cup() if screen.won else screen.map and draw_map(screen.map)
    if picture and (illustrated := _beside_picture(head, screen.lines, picture)):
        return [illustrated]
    if len(small) < len(large):
        return _with_scroll_bar([_filled(head, rows, SMALL, 27, 9) for rows in small], WIDTH_PX)
    return _with_scroll_bar([_filled(head, rows, BODY, 29, 11) for rows in large], WIDTH_PX)


def as_png(screen: Screen) -> bytes:
    """The same pixels for a browser, animated if there are pages to turn. They are enlarged, to scale down evenly."""
    size = WIDTH_PX * PNG_SCALE, HEIGHT_PX * PNG_SCALE
    first, *others = (page.convert("L").resize(size, Image.Resampling.NEAREST) for page in pages(screen))
    png = io.BytesIO()
    first.save(png, "PNG", save_all=bool(others), append_images=others, duration=PAGE_SECONDS * 1000)
    return png.getvalue()


def page_at(seconds: float, count: int) -> int:
    """Which page is up, this long after the screen first was."""
    return int(seconds // PAGE_SECONDS) % count


def _beside_picture(head: Image.Image, lines: tuple[str, ...], picture: Image.Image) -> Image.Image | None:
    """Lays lines out beside a picture, each in the largest type that fits. None if they need the picture's room."""
    rows = [
        (BODY if len(plain(line)) <= BODY.columns(BESIDE_PICTURE) else SMALL, row)
        for line, its_rows in zip(lines, wrapped(lines, SMALL.columns(BESIDE_PICTURE)), strict=True)
        for row in its_rows
    ]
    if len(rows) > SMALL_ROWS:
        return None
    image = head.copy()
    image.paste(picture, (WIDTH_PX - PICTURE_PX, HEIGHT_PX - PICTURE_PX - 2))
    for number, (font, row) in enumerate(rows):
        if len(rows) > ROWS:
            SMALL.write(image, 0, 27 + number * 9, row)
        else:
            font.write(image, 0, 29 + number * 11, row)
    return image


def _beside_qr(screen: Screen, text: str) -> list[Image.Image]:
    """Lays lines out beside a QR code, in the larger type where they fit: in the smaller an M is much like an H."""
    head, images = _draw_headline(screen.headline, (LARGE, MEDIUM), BESIDE_QR, 11), []
    head.paste(_qr(text), (WIDTH_PX - HEIGHT_PX, 0))
    for rows in _paged(screen.lines, SMALL.columns(BESIDE_QR), SMALL_ROWS):
        images.append(head.copy())
        for number, row in enumerate(rows):
            font = BODY if len(row) <= BODY.columns(BESIDE_QR) else SMALL
            font.write(images[-1], 0, 22 + number * BODY.height, row)
    return _with_scroll_bar(images, BESIDE_QR)


def _qr(text: str) -> Image.Image:
    """Draws a QR code dark on light, as every phone expects. Up to 53 bytes get two pixels a module."""
    import segno  # not needed for the first screen of a match in progress

    matrix = segno.make_qr(text, error="L").matrix
    modules = Image.new("1", (len(matrix), len(matrix)))
    modules.putdata([not dark for row in matrix for dark in row])
    side = len(matrix) * max(1, (HEIGHT_PX - 4) // len(matrix))
    square = Image.new("1", (HEIGHT_PX, HEIGHT_PX), 1)
    square.paste(modules.resize((side, side), Image.Resampling.NEAREST), ((HEIGHT_PX - side) // 2,) * 2)
    return square


def _draw_headline(headline: str, types: tuple[Font, ...], width: int, baseline: int) -> Image.Image:
    """A blank picture with its headline in the largest type that holds it."""
    image, text = Image.new("1", (WIDTH_PX, HEIGHT_PX)), plain(headline)
    font = next((each for each in types if len(text) <= each.columns(width)), types[-1])
    font.write(image, 0, baseline, shortened(text, font.columns(width)))
    return image


def _paged(lines: tuple[str, ...], columns: int, height: int) -> list[list[str]]:
    """The rows of each page. A line is split between pages only if it is longer than one."""
    paged: list[list[str]] = [[]]
    for rows in wrapped(lines, columns):
        if len(rows) <= height < len(paged[-1]) + len(rows):
            paged.append([])
        for row in rows:
            if len(paged[-1]) == height:
                paged.append([])
            paged[-1].append(row)
    return paged


def _filled(head: Image.Image, rows: list[str], font: Font, first_baseline: int, pitch: int) -> Image.Image:
    image = head.copy()
    for number, row in enumerate(rows):
        font.write(image, 0, first_baseline + number * pitch, row)
    return image


def _with_scroll_bar(images: list[Image.Image], width: int) -> list[Image.Image]:
    """Adds a scroll bar, in the margin that no row reaches, if there is more than one page."""
    top = HEADLINE_BASELINE + 5
    span = (HEIGHT_PX - top) / len(images)
    for number, image in enumerate(images if len(images) > 1 else ()):
        draw = ImageDraw.Draw(image)
        draw.point([(width - 1, y) for y in range(top, HEIGHT_PX, 3)], fill=1)
        draw.line([(width - 1, top + number * span), (width - 1, top + (number + 1) * span)], fill=1)
    return images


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


def draw_map(board: Map) -> Image.Image:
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


def draw_cup() -> Image.Image:
    image = Image.new("1", (PICTURE_PX, PICTURE_PX))
    draw = ImageDraw.Draw(image)
    for handle in ((2, 4, 14, 16), (22, 4, 34, 16)):
        draw.ellipse(handle, outline=1, width=2)
    draw.pieslice((8, -18, 28, 22), 0, 180, fill=1)
    draw.rectangle((16, 21, 20, 29), fill=1)
    draw.rectangle((10, 30, 26, 34), fill=1)
    draw.line((12, 5, 13, 12), fill=0)
    return image
