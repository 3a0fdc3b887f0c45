"""The value types that every game is written in: sides, commands, events and refusals."""

import unicodedata
from typing import Annotated, Literal

from msgspec import Meta, Struct

Side = Literal["A", "B"]
Winner = Literal["A", "B", "draw"]
SIDES: tuple[Side, Side] = ("A", "B")
USUAL_COLOURS = ("red", "blue")
"""The colours of side A's and side B's bases, unless the players choose others."""
FACES = (1, 2, 3, 4, 5, 6)

Name = Annotated[str, Meta(min_length=1, max_length=100)]
Text = Annotated[str, Meta(max_length=2000)]


def other(side: Side) -> Side:
    return "B" if side == "A" else "A"


def rival_name(name: str, first: str) -> str:
    """What the second side is called: its own name, unless that reads the same as the first side's."""
    ours, theirs = (unicodedata.normalize("NFKC", each).casefold().split() for each in (name, first))
    return f"Rival {name}" if ours == theirs else name


class Command(Struct, frozen=True, tag_field="do", omit_defaults=True, forbid_unknown_fields=True):
    """A request to the rules. Each subclass spells out its stored `tag`, and only the rules judge its content."""


class Event(Struct, frozen=True, tag_field="event", omit_defaults=True, forbid_unknown_fields=True):
    """The result of a command. It is stored for good, so a released one keeps its `tag`, fields and meaning."""


class Refusal(Struct, frozen=True):
    """Why a command is not allowed, as one player would say it to the other."""

    why: str


class Roll(Command, frozen=True, tag="roll"):
    """Answers whichever die is awaited."""

    value: int
    read_at: Annotated[float, Meta(ge=0, le=1e9)] | None = None
    """If the camera read it, when its throw came to rest, in seconds on the match's clock."""
    by_table: bool = False
    """Whether the table rolled it, because a player asked it to."""


class Concede(Command, frozen=True, tag="concede"):
    side: Side


class Draw(Command, frozen=True, tag="draw"):
    pass


class Undo(Command, frozen=True, tag="undo"):
    """Takes back the latest command that still stands. `Match` handles it, so no game ever sees one."""
