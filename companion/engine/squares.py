"""The 6×6 board's squares, named `a1` to `f6`."""

from collections.abc import Sequence
from functools import cache

FILES = "abcdef"
RANKS = "123456"
SQUARES = tuple(file + rank for rank in reversed(RANKS) for file in FILES)
"""Every square in reading order, as in a view's rows: a6 first, f1 last."""
MAX_BASES_A_SIDE = 8
PICTURE_MARGIN_SQUARES = 0.25
"""The margin round the board in the straightened pictures that the camera keeps."""

Rows = tuple[str, ...]


@cache
def distance(a: str, b: str) -> int:
    """How far apart two squares are, in king's moves."""
    return max(abs(ord(a[0]) - ord(b[0])), abs(ord(a[1]) - ord(b[1])))


NEIGHBOURS = {square: tuple(other for other in SQUARES if distance(square, other) == 1) for square in SQUARES}


def square_beyond(origin: str, square: str) -> str | None:
    """The next square on from `square`, going away from `origin` in file and in rank; None if it is off the board."""
    beyond = "".join(chr(ord(to) + (to > start) - (to < start)) for start, to in zip(origin, square, strict=True))
    return beyond if beyond in NEIGHBOURS else None


def letters(rows: Sequence[str]) -> dict[str, str]:
    """The letter on each occupied square of a view's rows."""
    return {square: letter for square, letter in zip(SQUARES, "".join(rows), strict=True) if letter != "."}
