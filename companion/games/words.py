"""The words that both games are written in: sides, commands, events and refusals."""

import re
from typing import Annotated, Literal

from msgspec import Meta, Struct

Side = Literal["A", "B"]
Winner = Literal["A", "B", "draw"]
SIDES: tuple[Side, Side] = ("A", "B")
USUAL_COLOURS = ("red", "blue")
"""Of the sides' bases, in order, unless the players choose others."""
FACES = (1, 2, 3, 4, 5, 6)

Name = Annotated[str, Meta(min_length=1, max_length=100)]
Text = Annotated[str, Meta(max_length=2000)]


def other(side: Side) -> Side:
    return "B" if side == "A" else "A"


def _hyphenated(class_name: str) -> str:
    return re.sub(r"(?<=.)(?=[A-Z])", "-", class_name).lower()


class Command(Struct, frozen=True, tag_field="do", tag=_hyphenated, omit_defaults=True, forbid_unknown_fields=True):
    """What is asked. Its type checks only its shape; whether it makes sense is for the rules to say."""


class Event(Struct, frozen=True, tag_field="event", tag=_hyphenated, omit_defaults=True, forbid_unknown_fields=True):
    """What then happened. Events are stored for good: a released one keeps its name, its fields and its meaning."""


class Refusal(Struct, frozen=True):
    """Why not, as one player would say it to the other."""

    why: str


class Roll(Command, frozen=True):
    """Answers whichever die is awaited."""

    value: int


class Concede(Command, frozen=True):
    side: Side


class Draw(Command, frozen=True):
    pass


class Undo(Command, frozen=True):
    """Takes back the latest command that still stands. The match does this itself, so no game ever sees one."""
