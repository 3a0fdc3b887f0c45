"""Each player's record and luck, and how each mini and stat line fares, over the library's finished matches."""

import threading
import time
from collections.abc import Callable, Container, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile
from math import sqrt
from typing import Any

import msgspec
from msgspec import Struct

from companion import analysis
from companion.analysis.model import DieRoll
from companion.engine.errors import StorageError, TooLarge
from companion.engine.match import Match, Moment
from companion.engine.prompt import counted
from companion.engine.registry import import_part
from companion.engine.revisions import digest
from companion.engine.values import FACES, SIDES, Side, Winner
from companion.library.search import player_key
from companion.store import Store
from companion.store.matches import Listing, Unreadable
from companion.store.referees import REPLACEMENT

KIND, FORMAT = "match-figures", 3
TIMEOUT_SECONDS = 1.0


class MiniRecord(Struct, frozen=True, array_like=True):
    """How one mini did in one match. `slew` and `died` leave out the play that another match has counted."""

    stat_line: str
    side: Side
    slew: int
    died: bool
    survived: bool
    name: str = ""
    """Empty if the match is no part of any service record of its own."""
    veteran: str = ""
    """Its id in a saved warband, if it is from one."""
    merit: int = 0
    """How good its `feat` was, beside any other."""
    feat: str = ""


@dataclass(frozen=True)
class Scorer:
    """What a game tells the standings about a match, beyond its result and its dice."""

    is_person: Callable[[Any, Side], bool] = lambda setup, side: True
    """Whether a set-up calls that side after its player, and not after a faction or a colour."""
    mini_records: Callable[[Match, int], Sequence[MiniRecord]] = lambda match, shared: ()
    """It is also told how many of the match's commands another match has counted."""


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
        """Empty until there are dice enough. Nobody is called lucky or unlucky for a run that fair dice often give."""
        if self.dice < analysis.MIN_DICE_FOR_LUCK:
            return ""
        if abs(self.made - self.expected) <= analysis.UNUSUAL_SIGMAS * sqrt(self.variance):
            return "Ordinary luck"
        return "Lucky" if self.made > self.expected else "Unlucky"


class Figures(Struct, frozen=True):
    """All that the standings need of one match. They are only a cache: any that do not fit are worked out again."""

    format: int
    stamp: str
    """A digest of how the match stood, and how each older one that shares play with it did."""
    luck: dict[Side, Luck]
    services: list[MiniRecord]
    people: list[Side]
    """The sides that are called after their players."""
    is_repeat: bool = False
    """Whether an older match has counted even its ending."""


Counted = list[tuple[Listing, Figures]]
"""Newest first."""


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


@dataclass
class ServiceRecord(Results):
    """One named mini, as it was called in its latest match."""

    veteran: str = ""
    player: str = ""
    kills: int = 0
    deaths: int = 0
    merit: int = 0
    feat: str = ""
    """The best thing that it did."""
    feat_match: str = ""

    @property
    def summary(self) -> str:
        counts = (self.played, "battle"), (self.kills, "kill"), (self.deaths, "death")
        return ", ".join(counted(*count) for count in counts)


@dataclass(frozen=True)
class Tables:
    players: list[Player]
    factions: list[Player]
    """The sides that no player put a name to."""
    minis: list[ServiceRecord]
    stat_lines: list[StatLine]
    counted: int
    finished: int


class Standings:
    """Opens each finished match once, and keeps what it needs beside it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._counting = threading.Lock()
        self._figures: dict[str, Figures] = {}

    def tables(self, patience_seconds: float = TIMEOUT_SECONDS, only: Container[str] | None = None) -> Tables:
        """Over every match, or those with `only` these ids.

        If too many matches are new to be opened in time, `counted` falls short of `finished`: ask again.
        """
        finished = [listing for listing in self._store.matches.listings() if listing.winner and not listing.deleted]
        finished = [listing for listing in finished if only is None or listing.id in only]
        with self._counting:
            known = self._update_figures(finished, time.monotonic() + patience_seconds)
        counted = [(each, known[each.id]) for each in finished if each.id in known and not known[each.id].is_repeat]
        players, factions = _players(counted, people=True), _players(counted, people=False)
        return Tables(players, factions, _service_records(counted), _stat_lines(counted), len(known), len(finished))

    def _update_figures(self, finished: list[Listing], deadline: float) -> dict[str, Figures]:
        known, opened, replacement = {}, False, self._store.documents.get(*REPLACEMENT)
        for listing, *older in self._with_older_relatives(finished):
            figures = self._figures.get(listing.id) or self._stored(listing.id)
            stamp = digest([replacement, [(each.id, each.revision, each.seconds) for each in (listing, *older)]])
            if not figures or figures.stamp != stamp:
                if opened and time.monotonic() > deadline:
                    continue
                opened = True
                try:
                    figures = self._store.run_on_match(_count_match, listing.id, [each.id for each in older], stamp)
                except (Unreadable, TooLarge):  # its result still counts, though not its dice or minis
                    known[listing.id] = Figures(FORMAT, stamp, dict.fromkeys(SIDES, Luck()), [], [*SIDES])
                    continue
                self._figures[listing.id] = figures
                with suppress(StorageError):
                    self._store.documents.attach(KIND, listing.id, figures)
            known[listing.id] = figures
        return known

    def _with_older_relatives(self, finished: list[Listing]) -> list[list[Listing]]:
        """Each match, followed by the older ones of its family. Play that they share counts in the oldest."""
        families: dict[str, list[Listing]] = {}
        lines = []
        for listing in reversed(finished):
            family = self._store.matches.origin(listing.id).family
            families[family] = [listing, *families.get(family, [])]
            lines.append(families[family])
        return lines[::-1]

    def _stored(self, match_id: str) -> Figures | None:
        with suppress(msgspec.ValidationError):
            if (figures := msgspec.convert(self._store.documents.get(KIND, match_id), Figures)).format == FORMAT:
                return self._figures.setdefault(match_id, figures)
        return None


def _count_match(store: Store, match_id: str, older: list[str], stamp: str) -> Figures:
    match = store.matches.load(match_id)
    moments = match.moments()
    shared = max((_count_shared(store, match_id, moments, other_id) for other_id in older), default=0)
    rolls = [roll for roll in analysis.find_rolls(match) if roll.depth > shared]
    luck = {side: _luck(roll for roll in rolls if roll.side == side) for side in SIDES}
    scorer: Scorer = getattr(import_part(match.game.name, "review"), "SCORER", Scorer())
    people = [side for side in SIDES if scorer.is_person(match.setup, side)]
    is_repeat = match.game.outline(moments[shared].state).winner == match.outline.winner
    return Figures(FORMAT, stamp, luck, list(scorer.mini_records(match, shared)), people, is_repeat)


def _count_shared(store: Store, match_id: str, moments: list[Moment], other_id: str) -> int:
    """How many of the commands that stand in two matches of a family were played only once."""
    try:
        pairs = zip(moments[1:], store.matches.load(other_id).moments()[1:], strict=False)
    except Unreadable:
        return 0
    alike = sum(1 for _ in takewhile(lambda pair: pair[0].entry == pair[1].entry, pairs))
    ours, theirs = store.matches.origin(match_id), store.matches.origin(other_id)
    return alike if ours.match == theirs.match else min(alike, max(ours.inherited, theirs.inherited))


def _luck(rolls: Iterable[DieRoll]) -> Luck:
    luck = Luck()
    for roll in rolls:
        if roll.needs:
            lowest = int(roll.needs.removesuffix("+"))
            chance = sum(face >= lowest for face in FACES) / len(FACES)
            luck += Luck(1, int(roll.value >= lowest), chance, chance * (1 - chance))
    return luck


def _names(listing: Listing) -> dict[Side, str]:
    return {"A": listing.name_a, "B": listing.name_b}


def _players(counted: Counted, people: bool) -> list[Player]:
    players: dict[str, Player] = {}
    for listing, figures in counted:
        for side, name in _names(listing).items():
            if (side in figures.people) == people:
                player = players.setdefault(player_key(name), Player(name))
                player.count(side, listing.winner)
                player.luck += figures.luck[side]
    return sorted(players.values(), key=lambda player: (-player.played, -player.won, player.name))


def _service_records(counted: Counted) -> list[ServiceRecord]:
    """A saved mini is the same whoever plays it. Any other is known by its name and its player's."""
    records: dict[tuple[str, ...], ServiceRecord] = {}
    for listing, figures in counted:
        for service in (each for each in figures.services if each.name):
            player = _names(listing)[service.side]
            key = (service.veteran,) if service.veteran else (player_key(player), player_key(service.name))
            record = records.setdefault(key, ServiceRecord(service.name, veteran=service.veteran, player=player))
            record.count(service.side, listing.winner)
            record.kills += service.slew
            record.deaths += service.died
            if service.merit > record.merit:
                record.merit, record.feat, record.feat_match = service.merit, service.feat, listing.id
    return sorted(records.values(), key=lambda record: (-record.kills, record.deaths, -record.played, record.name))


def _stat_lines(counted: Counted) -> list[StatLine]:
    lines: dict[str, StatLine] = {}
    for listing, figures in counted:
        for service in figures.services:
            line = lines.setdefault(service.stat_line, StatLine(service.stat_line))
            line.count(service.side, listing.winner)
            line.slew += service.slew
            line.survived += service.survived
    return sorted(lines.values(), key=lambda line: (-line.slew / line.played, line.name))
