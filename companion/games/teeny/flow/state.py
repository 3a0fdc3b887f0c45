"""What the table holds in mind between inputs: what it has seen, and what has been chosen but not yet recorded."""

from typing import Literal

from msgspec import Struct

from companion.games.teeny.rules.commands import TeenyCommand


class Shift(Struct, frozen=True):
    """A mini's base, seen on another square."""

    mini: str
    to: str


class Question(Struct, frozen=True):
    """Something on the board that the table will not take on its own word. OK takes the first answer."""

    answers: tuple[Shift, ...]
    since: float
    objection: str = ""
    """Why it is against the rules, in a few words; empty if it is only in doubt."""


class BoardState(Struct, frozen=True, omit_defaults=True):
    """The board itself, as last understood. Nothing that is undone or tapped on a phone moves a real base."""

    camera: Literal["clear", "hidden", "blind"] = "blind"
    ever_clear: bool = False
    letters: dict[str, str] = {}
    """The last clear view, by square."""
    unsure: tuple[str, ...] = ()
    bases: dict[str, str] = {}
    """The square that each mini's base is on, the slain included until they are lifted."""
    lifted: dict[str, float] = {}
    """When each living mini that is off the board left it."""
    strays: dict[str, float] = {}
    """When each square was first seen with a base that is no mini's."""
    left_over: tuple[str, ...] = ()
    """The strays that were there before deployment began, most likely from the last match."""
    ignored: tuple[Shift, ...] = ()
    """Doubts that the players have played on past."""
    amiss_since: float | None = None
    """Since when a mini has been missing, or lying down for no reason."""
    overdue: bool = False
    """Whether that has gone on long enough to mention."""


class FlowState(Struct, frozen=True, omit_defaults=True):
    sight: BoardState = BoardState()
    question: Question | None = None
    move: Shift | None = None
    """A provisional move, by a mini that may act."""
    selected: str | None = None
    special: Literal["focus", "knockdown"] | None = None
    target: str | None = None
    attack: int | None = None
    """The first of the two stats that are typed after a placement."""
    owes_end: bool = False
    """Whether the open strike was made with the buttons, so that its `end` is the table's to give."""
    pass_asked: float | None = None
    warned: int | None = None
    """A die that has just been refused on the camera's word. Pressed again, it is taken."""
    adrift: bool = False
    """Whether minis have acted unseen, so that the record may be behind the board."""
    range_asked: bool = False
    """Whether a die has just been refused for want of a camera, and OK would let the players judge range."""
    trusting: bool = False
    """Whether, with no camera, the players have taken over judging range."""
    plans: dict[int, tuple[TeenyCommand, ...]] = {}
    """What the solo opponent does in the latest positions, by their keys."""
    echo: str = ""
    """The last die, with its owner and its verdict."""
    complaint: str = ""
    """Why the last press was refused."""
