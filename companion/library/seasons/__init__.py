"""A season: players who each meet every other once. It stores who meets whom, and works out everything else."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Self

from msgspec import UNSET, Meta, Struct, UnsetType, structs

from companion.engine.errors import Malformed, NotFound, Refused
from companion.engine.parsing import check, check_document
from companion.engine.registry import PACKAGES, has_part, import_part
from companion.engine.revisions import Id, check_fresh, new_id
from companion.engine.values import Name
from companion.library.search import player_key
from companion.library.seasons.schedule import Pairing, Rounds, reschedule
from companion.library.shelf import Shelf
from companion.store.documents import Documents

FORMAT = 1
MAX_PLAYERS = 24
DRAW = "draw"


class Player(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    id: Annotated[str, Meta(pattern=r"\A([0-9a-f]{12})?\Z")] = ""
    name: Name
    force: Name | None = None
    """The key of their warband or army list."""
    has_left: bool = False


class Plan(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What the players say of their season."""

    name: Name
    game: Name
    players: Annotated[tuple[Player, ...], Meta(min_length=2, max_length=MAX_PLAYERS)]
    scenarios: Annotated[tuple[Name | None, ...], Meta(max_length=2 * MAX_PLAYERS)] = ()
    """The key of each round's scenario or battlefield."""
    switches: dict[str, str | bool] | UnsetType = UNSET
    """The house rules of every match that has yet to begin, as in a set-up."""

    def __post_init__(self) -> None:
        names, ids = [player_key(each.name) for each in self.players], [each.id for each in self.players if each.id]
        if not (self.name.strip() and all(names)):
            raise ValueError("The season and each of its players need a name")
        if twice := next((each for each in self.players if names.count(player_key(each.name)) > 1), None):
            raise ValueError(f"Two players are called {twice.name}")
        if len(set(ids)) < len(ids):
            raise ValueError("Two players have the same id")


class Season(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    id: Id | None = None
    plan: Plan
    rounds: Rounds = ()

    def __post_init__(self) -> None:
        if not {player for each in self.pairings() for player in each.players} <= {p.id for p in self.plan.players}:
            raise ValueError("A pairing names somebody who is not among the players")

    @property
    def name(self) -> str:
        return self.plan.name

    @property
    def members(self) -> tuple[()]:
        """None, since a second version of a season must keep the ids by which its pairings know its players."""
        return ()

    def with_ids(self, own: str | None, members: Sequence[str | None]) -> Self:
        return structs.replace(self, id=own)

    def pairings(self) -> Iterator[Pairing]:
        return (pairing for pairings in self.rounds for pairing in pairings)

    def scenario(self, round_number: int) -> str | None:
        return next(iter(self.plan.scenarios[round_number - 1 :]), None)

    def with_pairing(self, changed: Pairing) -> Self:
        rounds = (tuple(changed if each.key == changed.key else each for each in pairings) for pairings in self.rounds)
        return structs.replace(self, rounds=tuple(rounds))


def kind_of(game: str) -> str:
    return f"{game}-season"


def open_shelf(game: str, documents: Documents) -> Shelf[Season]:
    return Shelf(documents, kind_of(game), "season", lambda plain, what: check_document(plain, Season, FORMAT, what))


def list_games() -> list[str]:
    """Those that can have a season."""
    return [name for name in PACKAGES if has_part(name, "seasons")]


class Seasons:
    """Every game's seasons, by key."""

    def __init__(self, documents: Documents) -> None:
        self._documents = documents
        self._shelves = {game: open_shelf(game, documents) for game in list_games()}

    def browse(self) -> dict[str, Season | Malformed]:
        """Each season, or why it cannot be opened. Within a game, the newest is first."""
        return {key: found for shelf in self._shelves.values() for key, found in reversed(list(shelf.browse()))}

    def titles(self) -> dict[str, str]:
        """Each season's name, numbered if it has a namesake."""
        titles: dict[str, str] = {}
        for shelf in self._shelves.values():
            titles |= shelf.titles({key: each.name for key, each in shelf.browse() if isinstance(each, Season)})
        return titles

    def get(self, key: str) -> Season:
        return self._shelf_with(key).get(key)

    def find_key(self, match_id: str) -> str | None:
        """The season that a match is part of, if any."""
        keys = (key for shelf in self._shelves.values() for key in self._documents.keys(shelf.kind, match_id))
        return next(keys, None)

    def add(self, plan: Plan) -> str:
        if plan.game not in self._shelves:
            raise Malformed(f"A season's game is {' or '.join(self._shelves)}.")
        plan = _identified(_with_checked_switches(plan), ())
        return self._shelves[plan.game].add(Season(plan=plan, rounds=reschedule((), _list_playing(plan))))

    def replan(self, key: str, plan: Plan, seen: str | None) -> None:
        """Takes a new plan, and pairs whoever has come or gone. Raises Stale if `seen` is not the old one's digest."""
        with self._documents.transaction():
            season = self.get(key)
            if plan.game != season.plan.game:
                raise Refused("A season cannot change its game. Start another.")
            plan = _identified(_with_checked_switches(plan), season.plan.players)
            check_fresh(seen, season.plan, plan, "The season")
            has_played = {player for each in season.pairings() if each.is_begun for player in each.players}
            for player in season.plan.players:
                if player.id in has_played - {each.id for each in plan.players}:
                    raise Refused(f"{player.name} has played, and must stay on the list. Tick “Has left” instead.")
            self.put(Season(id=key, plan=plan, rounds=reschedule(season.rounds, _list_playing(plan))))

    def put(self, season: Season) -> None:
        assert season.id
        self._shelves[season.plan.game].replace(season.id, season, None)

    def remove(self, key: str) -> None:
        self._shelf_with(key).remove(key)

    def _shelf_with(self, key: str) -> Shelf[Season]:
        for shelf in self._shelves.values():
            if key in self._documents.keys(shelf.kind):
                return shelf
        raise NotFound("There is no such season. It may have been deleted.")


def _with_checked_switches(plan: Plan) -> Plan:
    """Keeps only the switches that depart from the usual rules. Raises Malformed."""
    schema = import_part(plan.game, "seasons").RULES.switches_type
    chosen = structs.asdict(check(plan.switches or {}, schema, "A house rule"))
    unusual = {name: value for name, value in chosen.items() if value != getattr(schema(), name)}
    return structs.replace(plan, switches=unusual or UNSET)


def _list_playing(plan: Plan) -> list[str]:
    return [player.id for player in plan.players if not player.has_left]


def _identified(plan: Plan, earlier: Sequence[Player]) -> Plan:
    """Gives each player an id. One whom a script sent without any keeps that of their earlier namesake."""
    given = {player.id for player in plan.players}
    known = {player_key(player.name): player.id for player in earlier if player.id not in given}
    players = (structs.replace(p, id=p.id or known.get(player_key(p.name)) or new_id()) for p in plan.players)
    return structs.replace(plan, players=tuple(players))
