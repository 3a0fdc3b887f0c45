"""The pictures that stand beside a screen's words: the board in small, and the winner's cup."""

from PIL import Image, ImageDraw

from companion.engine.screen import Map
from companion.engine.squares import FILES, SQUARES

CELL_PX = 6
SIDE_PX = CELL_PX * len(FILES) + 1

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
    """Side A is solid and side B hollow. The mini that is up is a large block, and its aim a cross."""
    image = Image.new("1", (SIDE_PX, SIDE_PX))
    draw = ImageDraw.Draw(image)
    draw.rectangle((0, 0, SIDE_PX - 1, SIDE_PX - 1), outline=1)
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
    image = Image.new("1", (SIDE_PX, SIDE_PX))
    draw = ImageDraw.Draw(image)
    for handle in ((2, 4, 14, 16), (22, 4, 34, 16)):
        draw.ellipse(handle, outline=1, width=2)
    draw.pieslice((8, -18, 28, 22), 0, 180, fill=1)
    draw.rectangle((16, 21, 20, 29), fill=1)
    draw.rectangle((10, 30, 26, 34), fill=1)
    draw.line((12, 5, 13, 12), fill=0)
    return image
