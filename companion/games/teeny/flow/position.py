"""A cache of the rules' answers. Stories share most of their states, so the rules are asked about each only once."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from operator import attrgetter

from msgspec import Struct, msgpack
from msgspec.structs import replace

from companion.engine.squares import distance
from companion.engine.values import Side, other
from companion.games.teeny.rules.commands import TeenyCommand
from companion.games.teeny.rules.decide import try_commands
from companion.games.teeny.rules.state import Mini, State, Waiting

USUAL_CACHED_POSITIONS = 1024
MAX_CACHED_POSITIONS = 1536
POOL_BITS = 8
"""Enough for any side's specials. A pool that is unknown counts as this many."""

_encode = msgpack.Encoder().encode
_square = attrgetter("at")
_posture = attrgetter("at", "down", "slain")
_positions: dict[Hashable, Position] = {}


class Layout(Struct, frozen=True, gc=False):
    """What follows from a state's minis alone. Most commands change none, so many positions share one."""

    key: bytes
    """All about every mini. Keys are bytes, which remember their hash and give the garbage collector no work."""
    postures: bytes
    """Each mini's square and posture."""
    occupied: bytes
    """The squares that hold a mini, whoever it is."""
    ranges: dict[str, int] = {}
    """The answers of `range_to_enemy` so far."""

    @classmethod
    def of(cls, state: State) -> Layout:
        minis = state.minis.values()
        occupied = sorted(filter(None, map(_square, minis)))
        return cls(_encode(state.minis), _encode(list(map(_posture, minis))), _encode(occupied))


class Outlook(Struct, frozen=True, gc=False):
    """All that bears on what may happen next, besides the minis. How it came about is left out."""

    order: bytes
    """Whose go it is and how far it has got, with every name left out."""
    involved: tuple[str | None, str | None]
    """The active mini and its target."""
    pools: int
    """A bit for each special that either side has left."""


class Position(Struct, eq=False, gc=False):
    """A state, with what the rules have said about it. Equal states share one."""

    state: State
    layout: Layout
    waiting: Waiting
    may_act: list[Mini]
    following: dict[TeenyCommand, Position | None] = {}
    _outlook: Outlook | None = None

    @classmethod
    def of(cls, state: State, layout: Layout | None = None) -> Position:
        layout = layout or Layout.of(state)
        key = id(state.setup), layout.key, _encode(replace(state, setup=None, minis=None))
        if not (position := _positions.get(key)):
            forget_positions(MAX_CACHED_POSITIONS)
            position = _positions[key] = cls(state, layout, state.waiting, state.may_act())
        return position

    def after(self, commands: Iterable[TeenyCommand]) -> Position | None:
        """The position after these commands; None if the rules refuse one."""
        position = self
        for command in commands:
            if (following := position.following.get(command, position)) is position:
                following = position.following[command] = position._ask_the_rules(command)
            if not following:
                return None
            position = following
        return position

    def range_to_enemy(self, side: Side, square: str) -> int:
        """How far a side's nearest enemy is from that square, in king's moves."""
        ranges, key = self.layout.ranges, side + square
        if key not in ranges:
            ranges[key] = min([distance(square, enemy.square) for enemy in self.state.on_board(other(side))])
        return ranges[key]

    def outlook(self) -> Outlook:
        """It is worked out only on demand, since most positions are only on the way to another."""
        if not self._outlook:
            state = self.state
            involved = state.active.mini if state.active else None, state.strike.target if state.strike else None
            a, b = [(1 << min(count, POOL_BITS)) - 1 for count in state.specials.values()]
            self._outlook = Outlook(_encode(_without_past(state)), involved, a << POOL_BITS | b)
        return self._outlook

    def _ask_the_rules(self, command: TeenyCommand) -> Position | None:
        if not (state := try_commands(self.state, command)):
            return None
        return Position.of(state, self.layout if state.minis is self.state.minis else None)


def forget_positions(limit: int = USUAL_CACHED_POSITIONS) -> None:
    """Empties the cache if it has reached the limit."""
    if len(_positions) >= limit:
        for old in list(_positions.values()):  # or one that is still in use would keep all that followed from it
            old.following = {}
        _positions.clear()


def _without_past(state: State) -> State:
    """The state less its names and what only tells of the past. A field that the rules gain is thus kept."""
    active, strike = state.active, state.strike
    has_rolled = active and active.struck and not (strike and strike.waiting == "hit")
    return replace(
        state,
        setup=None,
        minis=None,
        specials=state.step is None and state.specials["A"],
        pools_unknown=False,
        first=state.step is None and state.first,
        impetus=state.impetus if state.step or state.switches.tie == "swap" else None,
        active=active and (True if has_rolled and state.switches.dash == "free" else replace(active, mini="")),
        strike=strike and replace(strike, target=None, activation_before=None, specials_paid=0, dice=()),
    )
