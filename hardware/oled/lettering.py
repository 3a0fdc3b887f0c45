"""Text as lit pixels: each letter's picture, dice among the words, and how words are fitted into rows.

Latin letters come from bitmap fonts, since outlines are ragged at so few pixels. All others come from `engine.fonts`.
"""

import gzip
import re
from dataclasses import dataclass
from functools import cache, lru_cache
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from companion.engine import fonts
from companion.engine.screen import DIE_FACES

FALLBACK_PX = 16
DIE_PX = 15
_BITMAPS = Path(__file__).parent / "fonts"
_PIPS = ("4", "26", "246", "0268", "02468", "023568")
"""Which places of a three-by-three grid each face fills."""
_PIECES = re.compile(f"([{DIE_FACES}…])")
_TAIL = re.compile(rf"(:? ([a-z\d{DIE_FACES}][a-z\d+]{{0,5}}|OK|NEXT)){{0,2}}[?!]?$")
"""The small words after a name, such as " wins" or " on c4", and the number that tells it from a namesake."""


@dataclass(frozen=True)
class Style:
    """A size of lettering. Letters are set a fixed gap apart, which fits more in a row than their own spacing does."""

    size: int
    """In pixels. Capitals are about three quarters as high."""
    font: str = fonts.PLAIN
    bitmap: tuple[str, int] | None = None
    """The name and size of the bitmap font that has its Latin letters."""

    @property
    def gap(self) -> int:
        return max(1, self.size // 12)

    def width(self, text: str) -> int:
        return max(0, sum(glyph.width + self.gap for glyph in self._glyphs(text)) - self.gap)

    def write(self, image: Image.Image, left: int, baseline: int, text: str) -> None:
        for glyph in self._glyphs(text):
            image.paste(1, (left, baseline - glyph.height * 3 // 4), glyph)
            left += glyph.width + self.gap

    def shorten(self, text: str, room: int) -> str:
        """Cuts text to a width. What is cut is the end of the name in it, so that the rest still reads."""
        text = fonts.drawable(text)
        if self.width(text) <= room:
            return text
        tail = match[0] if (match := _TAIL.search(text)) else ""
        while self.width(tail) > room * 0.6:
            tail = tail[tail.find(" ", 1) :] if " " in tail[1:] else ""
        start = self._take_fitting(text.removesuffix(tail), room - self.width(f"…{tail}") - self.gap)
        return f"{start.rstrip(' …')}…{tail}"

    def wrap(self, text: str, room: int) -> list[str]:
        """The rows of a line. A word is broken only if it is wider than a row."""
        rows, rest = [], fonts.drawable(text)
        while rest:
            row = self._take_fitting(rest, room)
            if " " in row and rest[len(row) : len(row) + 1].strip():
                row = row.rpartition(" ")[0]
            rows.append(row.rstrip())
            rest = rest[len(row) :].lstrip()
        return rows

    def _take_fitting(self, text: str, room: int) -> str:
        """As many of the first letters as fit, and at least one."""
        count = 1
        while count < len(text) and self.width(text[: count + 1]) <= room:
            count += 1
        return text[:count]

    def _glyphs(self, text: str) -> list[Image.Image]:
        """A picture for each letter, or for a whole word of a script whose letters join or change places."""
        return [
            _draw_glyph(each, self, font)
            for piece in _PIECES.split(text)
            for run, font in fonts.split_runs(piece, self.font)
            for each in ([run] if fonts.needs_shaping(run) else run)
        ]


BODY = Style(16, bitmap=("helvR12", 17))
"""The smallest that is used in play. Its capitals are 12 pixels high."""
SMALL = Style(11, bitmap=("helvR08", 11))
HEADLINES = (Style(19, fonts.BOLD, ("helvB14", 20)), Style(16, fonts.BOLD, ("helvB12", 17)), BODY)
VERDICTS = tuple(Style(size, fonts.BOLD) for size in range(44, 23, -4))


def draw_die(value: int, side: int) -> Image.Image:
    """A lit die with dark pips. `side` is in pixels, and odd."""
    image = Image.new("1", (side, side))
    draw, pip = ImageDraw.Draw(image), side // 5 | 1
    draw.rounded_rectangle((0, 0, side - 1, side - 1), side // 7, fill=1)
    for place in _PIPS[value - 1]:
        top, left = ((side - pip) // 2 + (each - 1) * (pip + 1) for each in divmod(int(place), 3))
        (draw.ellipse if pip > 3 else draw.rectangle)((left, top, left + pip - 1, top + pip - 1), fill=0)
    return image


@lru_cache(maxsize=1024)
def _draw_glyph(text: str, style: Style, font: str) -> Image.Image:
    """The picture of a letter, just as wide as its ink. Its baseline is three quarters of the way down."""
    size = FALLBACK_PX if font in fonts.FALLBACKS else style.size
    if text == " ":
        return Image.new("1", (size // 5, 2 * size))
    image, baseline = Image.new("L", ((len(text) + 2) * size, 2 * size)), 2 * size * 3 // 4
    if text in DIE_FACES:
        image.paste(draw_die(DIE_FACES.index(text) + 1, DIE_PX), (0, baseline + 1 - DIE_PX))
    else:
        face = _find_bitmap(text, style) or fonts.load_font(font, size, text)
        ImageDraw.Draw(image).text((size, baseline), text, 255, face, "ls")
    image = image.convert("1", dither=Image.Dither.NONE)
    left, _, right, _ = image.getbbox() or (0, 0, 0, 0)
    return image.crop((left, 0, right + (text in ".:1"), image.height))  # so thin a mark is lost without more room


def _find_bitmap(text: str, style: Style) -> ImageFont.FreeTypeFont | None:
    """The style's bitmap font, if this is one letter and the font has it."""
    bitmap = _load_bitmap(*style.bitmap) if style.bitmap and len(text) == 1 else None
    return bitmap if bitmap and fonts.has_glyph(bitmap, text) else None


@cache
def _load_bitmap(name: str, size: int) -> ImageFont.FreeTypeFont:
    packed = (_BITMAPS / f"{name}.pcf.gz").read_bytes()
    return ImageFont.truetype(BytesIO(gzip.decompress(packed)), size, layout_engine=ImageFont.Layout.BASIC)
