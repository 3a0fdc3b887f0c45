"""Sets a line of text in any script, for the OLED, for images and for print.

DejaVu Sans draws what it can, and GNU Unifont the rest. Pillow joins and orders the letters of scripts such as Arabic
and Hebrew, for which it needs the system's FriBiDi library.
"""

import re
import unicodedata
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

FOLDER = Path(__file__).parent
PLAIN, BOLD = "DejaVuSansCondensed.ttf", "DejaVuSansCondensed-Bold.ttf"
FALLBACKS = ("unifont.otf", "unifont_upper.otf")
"""Their letters are drawn on a grid of 16 pixels, so they are sharp only at that size and its multiples."""

_JOINERS = "\u200c\u200d"
_RUN = re.compile(r"[ -~]+|[^ -~]+(?:[ '.-]+[^ -~]+)*")
"""Words beyond ASCII stay together, so that a name that is read from the right keeps its order."""


def drawable(text: str) -> str:
    """The text on one line, without control characters or the few symbols that no font has."""
    kept = (
        letter
        for letter in unicodedata.normalize("NFC", " ".join(text.split()))
        if letter in _JOINERS or (letter.isprintable() and (letter.isalnum() or _find_font(letter, PLAIN)))
    )
    return " ".join("".join(kept).split())


def is_simple(text: str, font: str = PLAIN) -> bool:
    """Whether this font alone sets the text, one letter after another from the left."""
    return not needs_shaping(text) and all(_covers(font, letter) for letter in text)


def split_runs(text: str, font: str = PLAIN) -> list[tuple[str, str]]:
    """Splits drawable text into runs from left to right, each with the one font that sets it."""
    runs = []
    for run in _RUN.findall(text):
        if found := _find_font(run, font):
            runs.append((run, found))
        else:
            groups = groupby(run, lambda letter: _find_font(letter, font) or font)
            runs += [("".join(letters), found) for found, letters in groups]
    return runs


def load_font(font: str, size: int, text: str = "") -> ImageFont.FreeTypeFont:
    """The font, ready to set this text. Shaping spaces small letters unevenly, so only text that needs it gets it."""
    return _load_font(font, size, needs_shaping(text))


def measure(text: str, size: int, font: str = PLAIN) -> float:
    """The width of drawable text, in pixels."""
    return sum(load_font(name, size, run).getlength(run) for run, name in split_runs(text, font))


def render(text: str, size: int, font: str = PLAIN) -> Image.Image:
    """Drawable text as a mask. It is twice `size` high, to leave room for accents above and below."""
    mask, left = Image.new("L", (round(measure(text, size, font)) + size // 8 + 1, 2 * size)), 0.0
    for run, name in split_runs(text, font):
        loaded = load_font(name, size, run)
        ImageDraw.Draw(mask).text((left, baseline(size)), run, 255, loaded, "ls")
        left += loaded.getlength(run)
    return mask


def baseline(size: int) -> int:
    """How far down a rendered mask its baseline is."""
    return size * 5 // 4


def needs_shaping(text: str) -> bool:
    """Whether the text has letters that are read from the right, or marks that belong on other letters."""
    return any(unicodedata.bidirectional(each) in ("R", "AL") or unicodedata.category(each)[0] == "M" for each in text)


def has_glyph(font: ImageFont.FreeTypeFont, letter: str) -> bool:
    """Whether the font draws the letter, and not the box that it draws for what is no letter at all."""
    return letter.isascii() or bytes(font.getmask(letter, "L")) != bytes(font.getmask("\U0010ffff", "L"))


def _find_font(text: str, first: str) -> str | None:
    return next((font for font in (first, *FALLBACKS) if all(_covers(font, letter) for letter in text)), None)


@lru_cache(maxsize=4096)
def _covers(font: str, letter: str) -> bool:
    return letter.isascii() or letter in _JOINERS or has_glyph(_load_font(font, 16, False), letter)


@lru_cache(maxsize=48)
def _load_font(font: str, size: int, shaping: bool) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FOLDER / font, size, layout_engine=None if shaping else ImageFont.Layout.BASIC)
