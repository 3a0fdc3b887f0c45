"""Finding matches among the listings. No match is opened."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta, Struct

from companion.engine.values import SIDES, Side, other
from companion.report import wording
from companion.store.matches import Listing

PAGE_SIZE = 30

_WINNING = ("won", "wins", "beat")
_LOSING = ("lost", "loses")


class Query(Struct, frozen=True, omit_defaults=True):
    q: Annotated[str, Meta(max_length=200)] = ""
    """Words that must all be among a match's title, players, note, date and result. "Sam won" says who did."""
    game: str = ""
    player: str = ""
    show: Literal["all", "unfinished", "deleted"] = "all"
    page: Annotated[int, Meta(ge=1)] = 1


class Found(Struct, frozen=True):
    listings: list[Listing]
    total: int
    page: int
    pages: int


def search(listings: Iterable[Listing], query: Query) -> Found:
    """Returns one page of the matches that fit a query. A page past the last gives the last."""
    words, player = re.sub(r"\bwon\s+by\b", "won", _plain(query.q)).split(), player_key(query.player)
    fitting = [
        listing
        for listing in listings
        if listing.deleted == (query.show == "deleted")
        and not (query.show == "unfinished" and listing.winner)
        and query.game in ("", listing.game)
        and (not player or player in (player_key(listing.name_a), player_key(listing.name_b)))
        and (not words or _mentions(listing, words))
    ]
    pages = max(1, -(-len(fitting) // PAGE_SIZE))
    page = min(query.page, pages)
    return Found(fitting[(page - 1) * PAGE_SIZE : page * PAGE_SIZE], len(fitting), page, pages)


def player_key(name: str) -> str:
    """A name without letter case or stray spaces, so that "Sam" and "sam " are one player."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def _mentions(listing: Listing, words: list[str]) -> bool:
    said = (listing.title, wording.players(listing), listing.note, listing.game, wording.result(listing))
    text = _plain(" ".join((*said, listing.started[:10], wording.day(listing.started))))
    for index, word in enumerate(words):
        subjects = _find_subjects(listing, words, index) if word in _WINNING + _LOSING else []
        if not subjects:
            if word not in text:
                return False
        elif listing.winner not in (subjects if word in _WINNING else map(other, subjects)):
            return False
    return True


def _find_subjects(listing: Listing, words: list[str], verb: int) -> list[Side]:
    """Who is said to have won or lost: the side whose name best fits the words before the verb, or else after it."""
    phrases = [" ".join(words[start:verb]) for start in range(verb)] or [" ".join(words[1:])]
    names = [" ".join(_plain(name).split()) for name in (listing.name_a, listing.name_b)]
    for phrase in filter(None, phrases):
        # With Sam playing Samantha, "Sam" is Sam.
        fits = [(phrase == name) + (f" {phrase} " in f" {name} ") + (phrase in name) for name in names]
        if any(fits):
            return [side for side, fit in zip(SIDES, fits, strict=True) if fit == max(fits)]
    return []


def _plain(text: str) -> str:
    """The text without capitals or accents, so that "zoe" finds Zoë."""
    if text.isascii():
        return text.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
