"""The table's inputs: presses, views, throws and ticks, each stamped in seconds on one clock."""

from math import dist, log
from typing import Annotated, Any, Literal, get_args

from msgspec import Meta, Struct

Button = Literal["1", "2", "3", "4", "5", "6", "OK", "NEXT", "SPECIAL", "UNDO", "MENU"]
"""MENU has no button of its own: it is OK held down."""

BUTTONS: tuple[Button, ...] = get_args(Button)


class Timed(Struct, frozen=True, tag_field="signal", omit_defaults=True):
    seconds: float


class Press(Timed, frozen=True, tag="press"):
    """One debounced button."""

    button: Button

    @property
    def digit(self) -> int | None:
        return int(self.button) if self.button.isdigit() else None


LETTERS = ".AaBb"
"""What a square may hold: nothing, or either side's mini, standing (a capital) or lying."""

Scores = tuple[int, ...]
"""A log-likelihood for each of `LETTERS`, in whole nats below the best: from 0 down to `MIN_SCORE`."""
MIN_SCORE = -6

Look = tuple[int, ...]
"""What a mini looks like, however it is turned or lit: a vector of length `LOOK_SCALE`, rounded to whole numbers."""
LOOK_SCALE = 100
EVEN_DISTANCE, LOOK_POWER = 60, 4.5
"""The distance at which two looks say nothing, and the power of it by which the odds fall, as measured on renders."""
SPOILT_LOOKS = 0.05
"""The share of looks that are nothing like their mini, as when another figure leans into the outline."""


def look_log_odds(first: Look, second: Look) -> float:
    """How much likelier these looks are of one mini than of two, in nats. Identical figures count as one mini."""
    distance = max(dist(first, second), EVEN_DISTANCE / 3)  # any closer is only chance
    return log(SPOILT_LOOKS + (EVEN_DISTANCE / distance) ** LOOK_POWER)


class View(Timed, frozen=True, tag="view"):
    """What the camera shows of each square from this moment on; `rows` is None while it shows nothing of any.

    Rows run from rank 6 down to rank 1, each from file a, in `LETTERS`. Squares are named as in "c4".
    """

    rows: tuple[str, ...] | None
    unsure: tuple[str, ...] = ()
    """The squares whose letter is only a best guess. The hidden ones are among them."""
    hidden: tuple[str, ...] = ()
    """The squares of which there is no evidence now. Each keeps the letter that it last showed."""
    hand: bool = False
    """Whether a hand is over the board, so that a move may be half made. A thing left lying there is no hand."""
    scores: dict[str, Scores] = {}
    """The evidence for each visible square where a second letter is plausible. A views file gives none."""
    looks: dict[str, Look] = {}
    """The look of the mini on each visible square that has one."""
    alike: bool = False
    """Whether the sides' bases are alike. Every mini is then given as side A's, with the same scores for side B."""

    @property
    def is_settled(self) -> bool:
        """Whether the board is in view with no hand over it."""
        return self.rows is not None and not self.hand


class Blind(Timed, frozen=True, tag="blind"):
    """The camera is lost, or cannot find the board: no view is worth waiting for."""


class Tumble(Timed, frozen=True, tag="tumble"):
    """A die may be rolling. Within `MAX_TUMBLE_SECONDS` a `Throw` follows, with no dice if it was no throw."""


MAX_TUMBLE_SECONDS = 3.0


class ThrownDie(Struct, frozen=True, omit_defaults=True):
    value: Annotated[int, Meta(ge=1, le=6)] | None
    """None if it is cocked, hidden or unclear."""
    colour: Annotated[str, Meta(pattern=r"\A(#[0-9a-f]{6})?\Z")] = ""
    """Its body's, as "#rrggbb"."""


class Throw(Timed, frozen=True, tag="throw"):
    """The dice that the camera saw rolled together, now at rest. With none, it only ends a `Tumble`."""

    dice: tuple[ThrownDie, ...] = ()


class Tick(Timed, frozen=True, tag="tick"):
    """Nothing happened, but time has passed."""


class Tap(Timed, frozen=True, tag="tap"):
    """What one tap on a phone, or one request from a script, asked for. With no commands, it is the phone's Undo."""

    commands: list[dict[str, Any]] = []


class AiMove(Timed, frozen=True, tag="advice"):
    """The solo opponent's move for the position that has this key."""

    position: int
    commands: list[dict[str, Any]]


CameraSignal = View | Blind | Tumble | Throw
Signal = Press | CameraSignal | Tick
