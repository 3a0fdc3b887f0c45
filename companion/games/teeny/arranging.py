"""From the position in a photo to the placements and corrections that would make a match agree with it."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from companion.engine.errors import Refused
from companion.engine.squares import distance, letters
from companion.engine.values import SIDES, Name, Refusal, Side
from companion.games.teeny.rules.commands import Correct, Place
from companion.games.teeny.rules.decide import decide, is_legal
from companion.games.teeny.rules.events import apply_all
from companion.games.teeny.rules.state import Mini, State
from companion.tracking.matching import match_bases

# Each outweighs any sum of the costs before it, the least being squared distances.
_OFF_BOARD_COST = 1_000
_WISH_REWARD = 100_000


class Choice(Struct, frozen=True):
    """Which mini the players say is on a square, since a photo shows only a base's side."""

    mini: Name | None = None
    attack: int | None = None
    speed: int | None = None


class Arrival(Struct, frozen=True):
    """A square that a side holds in the photo but not in the match."""

    square: str
    mini: Mini
    candidates: tuple[Mini, ...]


class Arrangement(Struct, frozen=True):
    arrivals: tuple[Arrival, ...]
    other_changes: tuple[str, ...]
    commands: tuple[Place | Correct, ...] = ()
    missing: str | None = None
    """What the players must still say before there can be commands."""


def arrange(state: State, rows: Sequence[str], chosen: Mapping[str, Choice]) -> Arrangement:
    """Proposes the commands, for the players to read and then send. Raises Refused for an impossible position."""
    # Whatever stands on a blocked square is scenery.
    seen = {square: letter for square, letter in letters(rows).items() if square not in state.scenario.blocked}
    arrivals = [arrival for side in SIDES for arrival in _arrivals(state, side, seen, chosen)]
    places = {mini.id: mini.square for mini in state.minis.values() if _has_stayed(mini, seen, chosen)}
    places |= {arrival.mini.id: arrival.square for arrival in arrivals}
    changes = tuple(filter(None, (_change(state, mini, places.get(mini.id), seen) for mini in state.minis.values())))
    for arrival in arrivals:
        choice = chosen.get(arrival.square, Choice())
        if not (arrival.mini.attack or (choice.attack and choice.speed)):
            missing = f"Give the Attack and Speed of the mini on {arrival.square}."
            return Arrangement(tuple(arrivals), changes, missing=missing)

    commands = []
    while command := next(_remaining_commands(state, places, seen, chosen), None):
        if isinstance(events := decide(state, command), Refusal):
            raise Refused(events.why)
        state = apply_all(state, *events)
        commands.append(command)
    return Arrangement(tuple(arrivals), changes, tuple(commands))


def _has_stayed(mini: Mini, seen: Mapping[str, str], chosen: Mapping[str, Choice]) -> bool:
    square = mini.at or ""
    return seen.get(square, "").upper() == mini.side and chosen.get(square, Choice()).mini in (None, mini.id)


def _arrivals(state: State, side: Side, seen: Mapping[str, str], chosen: Mapping[str, Choice]) -> list[Arrival]:
    """Fills a side's new squares: with minis that moved, by the shortest way in all, then unplaced ones, then slain."""
    own = [mini for mini in state.minis.values() if mini.side == side]
    held = [square for square, letter in seen.items() if letter.upper() == side]
    if len(held) > len(own):
        raise Refused(f"The photo shows {len(held)} minis for {state.name(side)}, who has only {len(own)}.")
    stayed = {mini.at for mini in own if _has_stayed(mini, seen, chosen)}
    squares = [square for square in held if square not in stayed]
    free = sorted((mini for mini in own if mini.at not in stayed), key=lambda mini: (not mini.at, mini.slain))

    def cost(mini: Mini, square: str) -> int:
        wished = chosen.get(square, Choice()).mini == mini.id
        way = distance(square, mini.at) ** 2 if mini.at else _OFF_BOARD_COST * (1 + mini.slain)
        return way - _WISH_REWARD * wished

    owners = {square: mini for mini, square in match_bases(free, squares, cost).items()}
    return [Arrival(square, owners[square], tuple(free)) for square in squares]


def _change(state: State, mini: Mini, square: str | None, seen: Mapping[str, str]) -> str | None:
    if not square:
        return f"{mini.name} is not in the photo, so it is slain." if mini.at else None
    if seen[square].islower() != mini.down:
        return f"{mini.name} {'stands up' if mini.down else 'is knocked down'}."
    return None


def _remaining_commands(
    state: State, places: Mapping[str, str], seen: Mapping[str, str], chosen: Mapping[str, Choice]
) -> Iterator[Place | Correct]:
    """Yields a command for each difference. The first is possible now, as squares are cleared before being filled."""
    minis = state.minis.values()
    yield from (Correct(mini.id, slain=True) for mini in minis if mini.at and mini.id not in places)
    astray = [mini for mini in minis if mini.at != places.get(mini.id)]
    for mini in sorted(astray, key=lambda mini: (not mini.at, not mini.slain, mini.side != state.side)):
        square = places[mini.id]
        choice = Choice() if mini.attack else chosen[square]
        if in_the_way := state.on(square):
            yield Correct(mini.id, swap=in_the_way.id)
        elif mini.at or mini.slain or state.waiting != "place":
            yield Correct(mini.id, at=square, attack=choice.attack, speed=choice.speed)
        else:
            place = Place(mini.id, square, choice.attack, choice.speed)
            yield place if is_legal(state, place) else Correct(allow=place)
    for mini in minis:
        if mini.at and mini.down != seen[mini.at].islower():
            yield Correct(mini.id, down=not mini.down)
