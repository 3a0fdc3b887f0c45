"""Playing a season's pairing, or entering its result."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from msgspec import Struct, structs

from companion.engine.errors import NotFound, Refused
from companion.engine.record import Record, opening
from companion.engine.registry import import_part
from companion.engine.revisions import check_fresh
from companion.engine.values import SIDES, USUAL_COLOURS, Side
from companion.library.seasons import DRAW, Player, Season, Seasons
from companion.library.seasons.results import Fixture, list_fixtures
from companion.store import Store
from companion.store.documents import Documents
from companion.table import LiveMatch, Table

_starting = threading.Lock()


@dataclass(frozen=True)
class Contender:
    """One side of a pairing that is about to be played."""

    player: Player
    colour: str
    history: Sequence[tuple[str, Side]]
    """The matches of this season that they have finished with the same force, and their side in each, newest first."""


@dataclass(frozen=True)
class SeasonRules:
    """What a game tells a season."""

    force_noun: str
    """What a player brings, as in "warband"."""
    no_force: str
    """What one who brings none plays with."""
    scenario_noun: str
    no_scenario: str
    list_forces: Callable[[Documents], Mapping[str, str]]
    """Their names, by key."""
    list_scenarios: Callable[[Documents], Mapping[str, str]]
    set_up: Callable[[Store, Mapping[Side, Contender], str | None], Record]
    """A pairing's match, with no command yet, in the scenario that has this key. Raises Refused."""
    switches_type: type[Struct]
    """What the season's house rules must fit."""
    carries_on: bool = False
    """Whether a force comes to each match as the last one left it."""


def rules_for(game: str) -> SeasonRules:
    rules: SeasonRules = import_part(game, "seasons").RULES
    return rules


def play_pairing(table: Table, seasons: Seasons, key: str, pairing_key: str) -> LiveMatch:
    """Starts a pairing's match beside any others, or gives the one that it has. Raises NotFound or Refused."""
    store = table.store
    with _starting:
        season = seasons.get(key)
        fixtures = list_fixtures(season, store.matches)
        fixture = _find(fixtures, pairing_key)
        if fixture.is_on_paper:
            raise Refused(f"{fixture.title} was played on paper. To play it here, first clear its result.")
        if fixture.match:
            return table.resume(fixture.match.id, beside=True)
        table.check_room(None, beside=True)
        record = _set_up(table, season, fixtures, fixture)
        match, forces = opening(record), (fixture.players["A"].force, fixture.players["B"].force)
        with store.documents.transaction():
            season = seasons.get(key)  # another phone may have entered a result meanwhile
            pairing = _find(list_fixtures(season, store.matches), pairing_key).pairing
            match_id = store.matches.add(record, match, [])
            players = fixture.pairing.players
            seasons.put(season.with_pairing(structs.replace(pairing, players=players, match=match_id, forces=forces)))
        return table.resume(match_id, beside=True)


def enter_result(
    store: Store, seasons: Seasons, key: str, pairing_key: str, winner: str | None, seen: str | None
) -> None:
    """Sets the result of a game on paper, or clears it. `seen` is the digest of the one that the sender last saw."""
    with store.documents.transaction():
        season = seasons.get(key)
        fixture = _find(list_fixtures(season, store.matches), pairing_key)
        if winner not in (None, DRAW, *fixture.pairing.players):
            raise Refused(f"The winner of {fixture.title} must be one of the two.")
        if winner and fixture.match and fixture.match.winner:
            raise Refused(f"{fixture.title} was played here. To change its result, undo its ending or delete it.")
        check_fresh(seen, fixture.pairing.paper, winner, "The result")
        seasons.put(season.with_pairing(structs.replace(fixture.pairing, paper=winner)))


def find_later_fixture(store: Store, seasons: Seasons, match_id: str, side: Side) -> Fixture | None:
    """The latest match of a season to which one side's force has gone on since this one, if there is any."""
    fixtures = list_fixtures(seasons.get(key), store.matches) if (key := seasons.find_key(match_id)) else []
    fixture = next((each for each in fixtures if each.match and each.match.id == match_id), None)
    earlier = _list_earlier(store, fixtures, fixture.players[side]) if fixture else []
    return earlier[0][0] if any(each is fixture for each, _, _ in earlier[1:]) else None


def _list_earlier(store: Store, fixtures: Sequence[Fixture], player: Player) -> list[tuple[Fixture, str, Side]]:
    """The matches to which a player has brought their present force, newest first, each with its id and their side."""
    found = {
        each.match.id: (each, each.match.id, side)
        for each in fixtures
        if each.match and not each.is_on_paper and (side := each.side_of(player.id))
        if each.pairing.forces[SIDES.index(side)] == player.force
    }
    return [found[listing.id] for listing in store.matches.listings() if listing.id in found]


def _find(fixtures: Sequence[Fixture], pairing_key: str) -> Fixture:
    if fixture := next((each for each in fixtures if each.pairing.key == pairing_key), None):
        return fixture
    raise NotFound("The season no longer has that pairing.")


def _set_up(table: Table, season: Season, fixtures: Sequence[Fixture], fixture: Fixture) -> Record:
    """The sides take the colours of the match on the table, since the camera knows those bases."""
    rules, live, contenders = rules_for(season.plan.game), table.snapshot.live, {}
    colours = live.match.outline.colours if live else dict(zip(SIDES, USUAL_COLOURS, strict=True))
    for side, player in fixture.players.items():
        earlier = _list_earlier(table.store, fixtures, player) if rules.carries_on else []
        if unfinished := next((each for each, _, _ in earlier if not each.winner), None):
            raise Refused(f"{unfinished.title} is not over, so nobody knows yet what {player.name} has left to field.")
        contenders[side] = Contender(player, colours[side], [(match_id, was) for _, match_id, was in earlier])
    record = rules.set_up(table.store, contenders, season.scenario(fixture.round))
    if season.plan.switches:  # a battlefield may have set one already
        switches = record.setup.get("switches", {}) | season.plan.switches
        record = structs.replace(record, setup=record.setup | {"switches": switches})
    return structs.replace(record, title=f"{fixture.title[:120]} ({season.name[:60]}, round {fixture.round})")
