"""The two sides' colours, as players name them."""

import re
from types import MappingProxyType

import cv2
import numpy as np
from msgspec import Struct

from companion.engine.errors import Malformed

MIN_DIFFERENCE = 12.0
"""In CIELAB units with lightness halved, since a shadow alone can take away that half."""


class Colour(Struct, frozen=True):
    """An sRGB colour, each part from 0 to 255."""

    red: int
    green: int
    blue: int

    @property
    def hex(self) -> str:
        return f"#{self.red:02x}{self.green:02x}{self.blue:02x}"

    @property
    def bgr(self) -> tuple[int, int, int]:
        return self.blue, self.green, self.red


Colours = tuple[Colour, Colour]
"""Side A's, then side B's."""

NAMED = MappingProxyType(
    {
        "red": Colour(190, 40, 40),
        "blue": Colour(40, 70, 180),
        "green": Colour(40, 145, 70),
        "yellow": Colour(225, 195, 45),
        "white": Colour(230, 230, 230),
        "black": Colour(35, 35, 35),
        "orange": Colour(230, 120, 30),
        "purple": Colour(115, 55, 160),
        "pink": Colour(235, 130, 175),
        "brown": Colour(105, 65, 40),
        "grey": Colour(128, 128, 128),
        "gray": Colour(128, 128, 128),
    }
)
"""Paint as a camera sees it, which is never as pure as a screen's primaries."""


def parse_colour(text: str) -> Colour:
    """An everyday name, or `#rrggbb`."""
    name = text.strip().lower()
    if name in NAMED:
        return NAMED[name]
    if re.fullmatch("#[0-9a-f]{6}", name):
        return Colour(*bytes.fromhex(name[1:]))
    raise Malformed(f"{text.strip()!r} is not a colour: use #rrggbb, or one of {', '.join(NAMED)}.")


def parse_colours(text: str) -> Colours:
    """Two colours that can be told apart, as in `red,blue`."""
    names = [name.strip() for name in text.split(",")]
    if len(names) != 2:
        raise Malformed(f"Give two colours, one for each side, as in red,blue; not {text!r}.")
    first, second = map(parse_colour, names)
    if too_alike(first, second):
        raise Malformed(f"The colours {names[0]} and {names[1]} are too alike to tell apart.")
    return first, second


def too_alike(a: Colour, b: Colour) -> bool:
    """Whether a change of light could turn one into the other."""
    first, second = cv2.cvtColor(np.array([[a.bgr, b.bgr]], np.float32) / 255, cv2.COLOR_BGR2Lab)[0]
    return bool(np.linalg.norm((first - second) * (0.5, 1, 1)) < MIN_DIFFERENCE)
