"""Text in fixed-width bitmap type: which letters can be drawn, and how words are fitted into rows."""

import gzip
import io
import re
import textwrap
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

from PIL import Image, ImageDraw, ImageFont

NO_SUCH_LETTER = "\U0010ffff"
DOTS = {".": (2,), ":": (2, 5)}
"""How far above the baseline. The small fonts' own dots are little crosses, and a need of "4+" must not be in doubt."""


@dataclass(frozen=True)
class Font:
    name: str
    width: int
    height: int
    ascent: int

    def columns(self, pixels: int) -> int:
        return pixels // self.width

    def write(self, image: Image.Image, x: int, baseline: int, text: str) -> None:
        for column, letter in enumerate(text):
            image.paste(1, (x + column * self.width, baseline - self.ascent), _glyph(self, letter))


HUGE = Font("10x20", 10, 20, 16)
LARGE = Font("9x18B", 9, 18, 14)
MEDIUM = Font("7x14B", 7, 14, 12)
BODY = Font("6x10", 6, 10, 8)
SMALL = Font("5x8", 5, 8, 7)


def plain(text: str) -> str:
    """The text with one character to a cell: accents joined to their letters, and nothing that is not printed."""
    spaced = re.sub(r"\s", " ", unicodedata.normalize("NFC", text))
    return "".join(letter for letter in spaced if unicodedata.category(letter)[0] not in "CM")


def shortened(text: str, columns: int) -> str:
    """Fits text to a width by cutting its longest word first, which is usually a name, so that the rest still reads."""
    words = text.split()
    while len(" ".join(words)) > columns:
        longest = max(reversed(range(len(words))), key=lambda index: len(words[index]))
        if len(words[longest]) > 6:
            words[longest] = words[longest][:-2] + "…"
        elif len(words) > 3:  # a name of many words: its middle goes
            words[-3:-1] = [words[-3].rstrip("…") + "…"]
        else:
            return " ".join(words)[: columns - 1] + "…"
    return " ".join(words)


def wrapped(lines: tuple[str, ...], columns: int) -> list[list[str]]:
    """The rows of each line. An empty line is an empty row, and an indent is kept."""
    return [textwrap.wrap(plain(line), columns, break_on_hyphens=False) or [""] for line in lines]


@lru_cache(maxsize=2048)
def _glyph(font: Font, letter: str) -> Image.Image:
    """Finds a letter's picture. One that the font lacks loses its accents, or failing that becomes an empty box."""
    if letter in DOTS and font in (BODY, SMALL):
        return _dotted(font, DOTS[letter])
    missing = _drawn(font, NO_SUCH_LETTER)
    glyph = _drawn(font, letter)
    return glyph if glyph != missing else _drawn(font, unicodedata.normalize("NFKD", letter)[0])


def _dotted(font: Font, heights: tuple[int, ...]) -> Image.Image:
    cell = Image.new("1", (font.width, font.height))
    for height in heights:
        cell.paste(1, (1, font.ascent - height, 3, font.ascent - height + 2))
    return cell


def _drawn(font: Font, letter: str) -> Image.Image:
    cell = Image.new("1", (font.width, font.height))
    ImageDraw.Draw(cell).text((0, 0), letter, fill=1, font=_font(font))
    return cell


@cache
def _font(font: Font) -> ImageFont.FreeTypeFont:
    packed = (files(__package__) / "fonts" / f"{font.name}.pcf.gz").read_bytes()
    return ImageFont.truetype(io.BytesIO(gzip.decompress(packed)), font.height, layout_engine=ImageFont.Layout.BASIC)
