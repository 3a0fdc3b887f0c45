"""What the OLED shows and the buzzer sounds, as values. `hardware` turns them into pixels and tones."""

from typing import Literal

from msgspec import Struct

from companion.engine.signals import Button
from companion.engine.squares import Rows

Cue = Literal["taken", "turn", "no-save", "refused", "won"]
"""A sound: an input was taken; the other side is up; roll no save; an input was refused; the match is over."""

WIDTH_PX, HEIGHT_PX = 128, 64
ROWS, COLUMNS = 4, 21
"""The room for text under the headline, in the usual font."""
SMALL_COLUMNS, QR_COLUMNS = 25, 12
"""The room in a row of the smaller font: across the display, and beside a QR code."""


class Map(Struct, frozen=True):
    """The board in small, so that nobody needs coordinates."""

    rows: Rows
    """In the letters of a view, and `#` if blocked, `+` for cover, `*` for an objective and `z` for a zone."""
    up: str | None = None
    """The square of the mini that the lines are about."""
    aim: str | None = None
    """The square that it is to strike or to go to."""


class Screen(Struct, frozen=True, omit_defaults=True):
    headline: str
    """Drawn large, to be read from a chair: about 12 characters."""
    lines: tuple[str, ...] = ()
    """The most pressing first. Each is wrapped, into `ROWS` rows of `COLUMNS` in all."""
    qr: str | None = None
    """Text to show as a QR code beside the words."""
    answers: tuple[Button, ...] = ()
    """If the lines are a question, the buttons that answer it. A phone shows both."""
    chores: tuple[str, ...] = ()
    """All that wants doing on the board, for a phone: the lines have room for little of it."""
    remark: str = ""
    """What the table has just concluded or objected to, for the caller. The lines say it too."""
    map: Map | None = None
    """Drawn beside the lines, if they leave it room."""
    won: bool = False
    """Whether the headline names a winner, who gets a cup."""


def clipped(text: str, columns: int = SMALL_COLUMNS) -> str:
    return text if len(text) <= columns else text[: columns - 1].rstrip() + "…"
