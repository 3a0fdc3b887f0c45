"""What the OLED shows and the buzzer sounds, as values. `hardware` turns them into pixels and tones."""

from typing import Literal

from msgspec import Struct

from companion.engine.signals import Button
from companion.engine.squares import Rows

Cue = Literal["taken", "turn", "no-save", "refused", "won"]
"""A sound: an input was taken; the other side is up; roll no save; an input was refused; the match is over."""

Layout = Literal["card", "menu", "play", "verdict"]
"""How a screen's lines are set under its headline.

A `card` is read from close by, so it wraps them all, in small type if need be. A `menu` gives each a row. A `verdict`
is one huge word over one line. In `play` there are two rows of large type: the first line has one, and any others take
turns in the second. A lone line wraps over both, and takes the headline's row too if it needs a third.
"""

WIDTH_PX, HEIGHT_PX = 128, 64
ROW_LETTERS = 17
"""About how many letters fit in a row. Beside a map there is room for 12."""
DIE_FACES = "⚀⚁⚂⚃⚄⚅"
"""In a line, each of these is drawn as a die."""


class Map(Struct, frozen=True):
    """The board in small, so that nobody needs coordinates."""

    rows: Rows
    """In the letters of a view, and `#` if blocked, `+` for cover, `*` for an objective and `z` for a zone."""
    up: str | None = None
    """The square of the mini that the lines are about."""
    aim: str | None = None
    """The square that it is to strike or to go to."""


class Pips(Struct, frozen=True):
    """The specials or tokens of the side that is up."""

    kept: int
    spending: int = 0
    """Those that the action on show would cost. They are drawn hollow."""


class Verdict(Struct, frozen=True):
    """What the latest die did."""

    word: str
    detail: str
    die: int | None
    key: str
    """Tells this die from the one before it, which may have done just the same."""


class Screen(Struct, frozen=True, omit_defaults=True):
    headline: str
    """About 14 letters fit. Put a name last, since it is the end that is cut."""
    lines: tuple[str, ...] = ()
    qr: str | None = None
    """Text to show as a QR code beside the words."""
    answers: tuple[Button, ...] = ()
    """If the lines are a question, the buttons that answer it. A phone shows both."""
    chores: tuple[str, ...] = ()
    """All that wants doing on the board, for a phone."""
    remark: str = ""
    """What the table has just concluded or refused. The caller says it, and the panel shows it for a moment."""
    verdict: Verdict | None = None
    """The panel shows it for a moment, when it is new."""
    layout: Layout = "card"
    map: Map | None = None
    pips: Pips | None = None
    die: int | None = None
    """Drawn large under a verdict."""
    won: bool = False
    """Whether the headline names a winner, who gets a cup."""


def die_face(value: int) -> str:
    return DIE_FACES[value - 1]


def needed_face(needs: str) -> str:
    """A need such as "4+" with its number as a die. Nothing beats a 6, so that has no plus."""
    return die_face(int(needs[0])) + "+" * (needs[0] != "6")
