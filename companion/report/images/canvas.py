"""Smooth shapes, and text that fits its place, on a Pillow image."""

import io
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from math import ceil, floor

from PIL import Image, ImageDraw

from companion.engine import fonts

Point = tuple[float, float]
Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""

PAPER, CARD, SUNKEN, LINE, INK, MUTED = "#f5efe3", "#fffcf5", "#eae2d1", "#d9cfba", "#26241f", "#625b4d"
BRASS, BLOOD = "#d9a62e", "#a3281f"
LINE_SPACING = 1.3
_OVERSAMPLING = 3
"""Pillow's shapes have jagged edges, so each is drawn as a larger mask and reduced."""


class Canvas:
    def __init__(self, width: int, height: int, colour: str = PAPER) -> None:
        self.image = Image.new("RGB", (width, height), colour)

    def box(self, box: Box, colour: str, radius: float = 0) -> None:
        left, top, right, bottom = map(round, box)
        mask = rounded_mask(right - left, bottom - top, radius) if radius else None
        self.image.paste(colour, (left, top, right, bottom), mask)

    def polygon(self, points: Sequence[Point], colour: str, opacity: float = 1) -> None:
        self._shape(points, 0, colour, lambda draw, scaled: draw.polygon(scaled, round(255 * opacity)))

    def line(self, points: Sequence[Point], colour: str, width: float) -> None:
        thickness = round(width * _OVERSAMPLING)
        self._shape(points, width, colour, lambda draw, scaled: draw.line(scaled, 255, thickness, "curve"))

    def text(
        self, at: Point, text: str, size: int, room: float, colour: str = INK, *, bold: bool = False, anchor: str = "lm"
    ) -> float:
        """Writes one line, cut short if it is wider than `room`, and gives its width.

        `anchor` is as in Pillow: `l`, `m` or `r` across, and then `m` for the middle or `s` for the baseline.
        """
        line = fitted(text, size, room, bold)
        font, width = fonts.BOLD if bold else fonts.PLAIN, text_width(line, size, bold)
        ascent, descent = fonts.load_font(font, size).getmetrics()
        left = at[0] - width * {"l": 0, "m": 0.5, "r": 1}[anchor[0]]
        baseline = at[1] + {"s": 0, "m": (ascent - descent) / 2}[anchor[1]]
        self.image.paste(colour, (round(left), round(baseline) - fonts.baseline(size)), fonts.render(line, size, font))
        return width

    def paragraph(self, box: Box, text: str, size: int, colour: str = INK) -> None:
        """Writes as many lines as the box holds, the last one cut short."""
        left, top, right, bottom = box
        words, spacing = fonts.drawable(text).split(), size * LINE_SPACING
        lines = int((bottom - top) // spacing)
        for number in range(lines):
            count = len(words) if number == lines - 1 else _words_within(words, size, right - left)
            self.text((left, top + spacing * (number + 0.5)), " ".join(words[:count]), size, right - left, colour)
            words = words[count:]

    def png(self) -> bytes:
        self.image.save(file := io.BytesIO(), "PNG")
        return file.getvalue()

    def jpeg(self) -> bytes:
        """For a picture with a map in it, which as a PNG would be several times the size."""
        self.image.save(file := io.BytesIO(), "JPEG", quality=85, subsampling=0)
        return file.getvalue()

    def _shape(
        self,
        points: Sequence[Point],
        margin: float,
        colour: str,
        draw: Callable[[ImageDraw.ImageDraw, list[Point]], None],
    ) -> None:
        xs, ys = zip(*points, strict=True)
        left, top = floor(min(xs) - margin), floor(min(ys) - margin)
        width, height = ceil(max(xs) + margin) - left + 1, ceil(max(ys) + margin) - top + 1
        mask = Image.new("L", (width * _OVERSAMPLING, height * _OVERSAMPLING))
        draw(ImageDraw.Draw(mask), [((x - left) * _OVERSAMPLING, (y - top) * _OVERSAMPLING) for x, y in points])
        self.image.paste(colour, (left, top), mask.reduce(_OVERSAMPLING))


def around(centre: Point, half: float) -> Box:
    return centre[0] - half, centre[1] - half, centre[0] + half, centre[1] + half


@lru_cache(maxsize=64)
def rounded_mask(width: int, height: int, radius: float) -> Image.Image:
    mask = Image.new("L", (width * _OVERSAMPLING, height * _OVERSAMPLING))
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, mask.width - 1, mask.height - 1), round(radius * _OVERSAMPLING), 255)
    return mask.reduce(_OVERSAMPLING)


def text_width(text: str, size: int, bold: bool = False) -> float:
    return fonts.measure(text, size, fonts.BOLD if bold else fonts.PLAIN)


@lru_cache(maxsize=512)
def fitted(text: str, size: int, room: float, bold: bool = False) -> str:
    """The text as one line no wider than `room`, ending in an ellipsis if it had to be cut."""
    line, measure = fonts.drawable(text), partial(text_width, size=size, bold=bold)
    if measure(line) <= room:
        return line
    line = line[: int(4 * room / size)]  # no letter is narrower than a quarter of the size
    while line and measure(f"{line}…") > room:
        line = line[:-1]
    return f"{line.rstrip()}…"


def _words_within(words: Sequence[str], size: int, room: float) -> int:
    """How many of the words go on the next line: at least one."""
    count = 1
    while count < len(words) and text_width(" ".join(words[: count + 1]), size) <= room:
        count += 1
    return count
