"""A season's results and standings. They are read from its matches each time, so they follow any undo or deletion."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from companion.engine.values import SIDES, Side, Winner
from companion.library.seasons import DRAW, Player, Season
from companion.library.seasons.schedule import Pairing
from companion.library.standings import Results
from companion.report.exports import text_cell, write_csv
from companion.store.matches import Listing, Matches

WIN_POINTS, DRAW_POINTS = 3, 1
SCORING = (
    f"A win is worth {WIN_POINTS} points, a draw {DRAW_POINTS}, and a bye none. Players who are level on points are "
    "parted by their games against each other, and then by most wins. Any who are still level share the place."
)


@dataclass(frozen=True)
class Fixture:
    """A pairing as it stands."""

    round: int
    pairing: Pairing
    players: dict[Side, Player]
    match: Listing | None
    """None if it has none, or that has been deleted."""

    @property
    def winner(self) -> Winner | None:
        """A finished match outranks a result on paper."""
        if self.match and self.match.winner:
            return self.match.winner
        if self.pairing.paper == DRAW:
            return "draw"
        return self.side_of(self.pairing.paper)

    @property
    def is_on_paper(self) -> bool:
        return bool(self.pairing.paper) and not (self.match and self.match.winner)

    @property
    def title(self) -> str:
        return f"{self.players['A'].name} v {self.players['B'].name}"

    @property
    def result(self) -> str:
        if self.winner in SIDES:
            return f"{self.players[self.winner].name} won"
        return "Drawn" if self.winner else ""

    def side_of(self, player_id: str | None) -> Side | None:
        return next((side for side, player in self.players.items() if player.id == player_id), None)


@dataclass
class Standing(Results):
    id: str = ""
    has_left: bool = False
    place: int = 1

    @property
    def points(self) -> int:
        return WIN_POINTS * self.won + DRAW_POINTS * self.drawn


def list_fixtures(season: Season, matches: Matches) -> list[Fixture]:
    players = {player.id: player for player in season.plan.players}

    def fixture(number: int, pairing: Pairing) -> Fixture:
        listing = matches.listing(pairing.match) if pairing.match and matches.has(pairing.match) else None
        sides = {side: players[player] for side, player in zip(SIDES, pairing.players, strict=True)}
        return Fixture(number, pairing, sides, listing if listing and not listing.deleted else None)

    return [fixture(number, each) for number, pairings in enumerate(season.rounds, 1) for each in pairings]


def rank(players: Sequence[Player], fixtures: Sequence[Fixture]) -> list[Standing]:
    """The standings, from the top, as `SCORING` says."""
    standings = _tally(players, fixtures)
    merits: dict[str, tuple[int, int, int]] = {}
    for points in {each.points for each in standings.values()}:
        level = _tally([player for player in players if standings[player.id].points == points], fixtures)
        merits |= {key: (points, among.points, standings[key].won) for key, among in level.items()}
    for key, standing in standings.items():
        standing.place = 1 + sum(merit > merits[key] for merit in merits.values())
    return sorted(standings.values(), key=lambda each: (each.place, each.name.casefold()))


def _tally(players: Iterable[Player], fixtures: Iterable[Fixture]) -> dict[str, Standing]:
    """Counts only the games in which these players met each other."""
    standings = {player.id: Standing(player.name, id=player.id, has_left=player.has_left) for player in players}
    for fixture in fixtures:
        if fixture.winner and all(player in standings for player in fixture.pairing.players):
            for side, player in fixture.players.items():
                standings[player.id].count(side, fixture.winner)
    return standings


def standings_csv(standings: Iterable[Standing]) -> bytes:
    counts = ("played", "won", "drawn", "lost", "points")
    rows = ((each.place, text_cell(each.name), *(getattr(each, count) for count in counts)) for each in standings)
    return write_csv(("place", "player", *counts), rows)


def results_csv(fixtures: Iterable[Fixture]) -> bytes:
    def row(fixture: Fixture) -> tuple[object, ...]:
        match = None if fixture.is_on_paper else fixture.match
        names = (text_cell(fixture.players[side].name) for side in SIDES)
        played = ("paper", "") if fixture.is_on_paper else (match.id, match.started[:10]) if match else ("", "")
        return fixture.round, *names, fixture.winner or "", *played

    return write_csv(("round", "A", "B", "winner", "match", "date"), map(row, fixtures))
