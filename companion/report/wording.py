"""Matches and figures in a few words, the same in the library, the reports and the exports."""

import calendar
from datetime import datetime

from companion.engine.prompt import counted
from companion.engine.values import SIDES
from companion.store.matches import Listing

_MONTHS = tuple(calendar.month_name)  # looked up once, since a search reads every match's date
_JOINERS = "\u200c\u200d"
"""Characters that are invisible, but part of how Persian words and many emoji are spelt."""


def title(listing: Listing) -> str:
    return listing.title or players(listing)


def players(listing: Listing) -> str:
    return f"{listing.name_a} v {listing.name_b}"


def result(listing: Listing) -> str:
    if listing.winner in SIDES:
        return f"{listing.name_a if listing.winner == 'A' else listing.name_b} won"
    return "Drawn" if listing.winner else "Unfinished"


def day(started: str) -> str:
    """A date as in "3 March 2026", by the clock of the table that it was played at; empty if that is not known."""
    try:
        date = datetime.fromisoformat(started)
    except ValueError:
        return ""
    return f"{date.day} {_MONTHS[date.month]} {date.year}"


def length_in_turns(listing: Listing) -> str:
    return counted(listing.turn, "turn") if listing.turn else "Setting up"


def length(listing: Listing) -> str:
    """A match's length, as in "4 turns, 23 min". A record with no clock gives only its turns."""
    turns = length_in_turns(listing)
    hours, minutes = divmod(round(listing.seconds / 60), 60)
    if hours:
        return f"{turns}, {hours} h {minutes:02} min"
    return f"{turns}, {minutes} min" if minutes else turns


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−") if number else "0"


def points(change: float) -> int:
    """A change in win chance, in whole percentage points."""
    return round(100 * change)


def percent(chance: float) -> str:
    """A chance as a percentage, which is never 0% or 100% while there is any doubt."""
    return f"{points(chance) if chance in (0, 1) else min(99, max(1, points(chance)))}%"


def printable(text: str) -> str:
    """The text on one line, with nothing that could steer a terminal or turn the words after it around."""
    return " ".join("".join(c if c.isprintable() or c in _JOINERS else " " for c in text).split())
