"""Each player's record and luck, and how each stat line fares, over the finished matches in the library."""

import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from math import sqrt

import msgspec
from msgspec import Struct

from companion.errors import StorageError, TooLarge
from companion.games.values import FACES, SIDES, Side, Winner
from companion.match import Match
from companion.review import analysis, copies
from companion.review.findings import DieRoll
from companion.review.game_review import MiniRecord, review_for
from companion.review.search import player_key
from companion.store import Store
from companion.store.matches import Listing, Unreadable

KIND, FORMAT = "match-figures", 1
TIMEOUT_SECONDS = 1.0


class Luck(Struct, frozen=True, array_like=True):
    """Of the dice that needed a number: how many made it, against how many should have."""

    dice: int = 0
    made: int = 0
    expected: float = 0
    variance: float = 0

    def __add__(self, more: "Luck") -> "Luck":
        return Luck(
            self.dice + more.dice, self.made + more.made, self.expected + more.expected, self.variance + more.variance
        )

    @property
    def verdict(self) -> str:
        """Nobody is called lucky or unlucky for a run that fair dice often give."""
        if abs(self.made - self.expected) <= analysis.UNUSUAL_SIGMAS * sqrt(self.variance):
            return "Ordinary luck"
        return "Lucky" if self.made > self.expected else "Unlucky"


class Figures(Struct, frozen=True):
    """All that the standings need of one match. They are only a cache: any that do not fit are worked out again."""

    format: int
    revision: int
    luck: dict[Side, Luck]
    services: list[MiniRecord]


@dataclass
class Results:
    name: str
    won: int = 0
    drawn: int = 0
    lost: int = 0

    @property
    def played(self) -> int:
        return self.won + self.drawn + self.lost

    def count(self, side: Side, winner: Winner | None) -> None:
        self.won += winner == side
        self.drawn += winner == "draw"
        self.lost += winner not in (side, "draw")


@dataclass
class Player(Results):
    luck: Luck = field(default_factory=Luck)


@dataclass
class StatLine(Results):
    """Each mini counts once, so a warband with two of a kind counts twice."""

    slew: int = 0
    survived: int = 0


@dataclass(frozen=True)
class Tables:
    players: list[Player]
    stat_lines: list[StatLine]
    counted: int
    finished: int


class Standings:
    """Opens each finished match once, and keeps what it needs beside it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._counting = threading.Lock()
        self._figures: dict[str, Figures] | None = None

    def tables(self, patience_seconds: float = TIMEOUT_SECONDS) -> Tables:
        """If too many matches are new to be opened in time, `counted` falls short of `finished`: ask again."""
        finished = [listing for listing in self._store.matches.listings() if listing.winner and not listing.deleted]
        with self._counting:
            known = self._update_figures(finished, time.monotonic() + patience_seconds)
        return Tables(_players(finished, known), _stat_lines(finished, known), len(known), len(finished))

    def _update_figures(self, finished: list[Listing], deadline: float) -> dict[str, Figures]:
        if self._figures is None:
            self._figures = self._stored()
        known, opened = {}, False
        for listing in finished:
            figures = self._figures.get(listing.id)
            if not figures or figures.revision != listing.revision:
                if opened and time.monotonic() > deadline:
                    continue
                opened = True
                try:
                    figures = self._store.run_on_match(_count_match, listing.id)
                except (Unreadable, TooLarge):  # its result still counts, though not its dice or minis
                    known[listing.id] = Figures(FORMAT, listing.revision, dict.fromkeys(SIDES, Luck()), [])
                    continue
                self._figures[listing.id] = figures
                with suppress(StorageError):
                    self._store.documents.replace(KIND, listing.id, figures)
            known[listing.id] = figures
        return known

    def _stored(self) -> dict[str, Figures]:
        stored = {}
        for match_id, plain in self._store.documents.all(KIND).items():
            with suppress(msgspec.ValidationError):
                if (figures := msgspec.convert(plain, Figures)).format == FORMAT:
                    stored[match_id] = figures
        return stored


def _count_match(store: Store, match_id: str) -> Figures:
    return compute_figures(store.matches.load(match_id), copies.inherited(store.documents, match_id))


def compute_figures(match: Match, inherited: int) -> Figures:
    """The dice of its `inherited` revisions count in the match that they were rolled in, and not again here."""
    moments = match.moments()
    rolls = [roll for roll in analysis.find_rolls(match) if moments[roll.depth].revision > inherited]
    luck = {side: _luck(roll for roll in rolls if roll.side == side) for side in SIDES}
    return Figures(FORMAT, match.revision, luck, list(review_for(match.game).mini_records(match)))


def _luck(rolls: Iterable[DieRoll]) -> Luck:
    luck = Luck()
    for roll in rolls:
        if roll.needs:
            lowest = int(roll.needs.removesuffix("+"))
            chance = sum(face >= lowest for face in FACES) / len(FACES)
            luck += Luck(1, int(roll.value >= lowest), chance, chance * (1 - chance))
    return luck


def _players(finished: list[Listing], known: dict[str, Figures]) -> list[Player]:
    players: dict[str, Player] = {}
    for listing in finished:
        for side, name in zip(SIDES, (listing.name_a, listing.name_b), strict=True):
            player = players.setdefault(player_key(name), Player(name))
            player.count(side, listing.winner)
            if figures := known.get(listing.id):
                player.luck += figures.luck[side]
    return sorted(players.values(), key=lambda player: (-player.played, -player.won, player.name))


def _stat_lines(finished: list[Listing], known: dict[str, Figures]) -> list[StatLine]:
    lines: dict[str, StatLine] = {}
    for listing in finished:
        for service in known[listing.id].services if listing.id in known else ():
            line = lines.setdefault(service.stat_line, StatLine(service.stat_line))
            line.count(service.side, listing.winner)
            line.slew += service.slew
            line.survived += service.survived
    return sorted(lines.values(), key=lambda line: (-line.slew / line.played, line.name))
