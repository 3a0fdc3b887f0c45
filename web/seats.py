"""Which match a phone is with, and where the match that it asks for should go."""

from datetime import timedelta
from typing import TypedDict

from flask import Response, after_this_request, g, request
from msgspec import Struct

from companion.table import LiveMatch, Table

COOKIE = "match"
COOKIE_LIFE = timedelta(hours=12)
"""Longer than an evening, and over by the next one."""


class Seats(Struct):
    """Where the matches are, by id."""

    on_table: str | None
    in_play: list[str]
    """The open matches that are not over."""

    @classmethod
    def of(cls, table: Table) -> "Seats":
        live = table.snapshot.live
        return cls(live.id if live else None, [key for key, each in table.open_matches().items() if not each.is_over])

    @property
    def is_table_alone(self) -> bool:
        return set(self.in_play) <= {self.on_table}


class Placing(TypedDict):
    """As `Table.start` takes them."""

    replacing: str | None
    beside: bool


def asked_placing(table: Table) -> Placing:
    """From the request's `replacing` and `beside`.

    Two players who have the table to themselves, and have finished, both go on to the match that either one starts.
    A match that is nobody's, such as the demo's, gives way if `g.disposable_match` names it.
    """
    replacing, beside = request.args.get("replacing"), "beside" in request.args
    if beside and not replacing:
        seats, own = Seats.of(table), _find_own_match(table)
        replacing = own.id if own and own.id == seats.on_table and not seats.in_play else g.get("disposable_match")
    return Placing(replacing=replacing, beside=beside)


def asked_key() -> str | None:
    """What a page has called its request, so that one that is sent twice starts one match."""
    return request.args.get("beside", "")[:40] or None


def find_phones_match(table: Table) -> LiveMatch | None:
    """The match that this phone was last shown, or else the table's, unless there are others to choose from."""
    return _find_own_match(table) or (table.snapshot.live if Seats.of(table).is_table_alone else None)


def keep_phone_with(live: LiveMatch | None) -> None:
    @after_this_request
    def set_cookie(response: Response) -> Response:
        life = COOKIE_LIFE if live else 0
        response.set_cookie(COOKIE, live.id if live else "", max_age=life, httponly=True, samesite="Lax")
        return response


def _find_own_match(table: Table) -> LiveMatch | None:
    return table.follow(request.cookies.get(COOKIE, ""))
